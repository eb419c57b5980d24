/** @import { MarkerLabel } from "../protocol.js" */

const FLASH_MS = 1200;

/** The words over the 3D view: markers' names, and a passing notice. */
export class Lettering {
  element = document.createElement("div");
  #labels = document.createElement("div");
  #notice = document.createElement("div");
  #noticeTimer = 0;

  constructor() {
    this.element.className = "lettering";
    this.#labels.id = "marker-labels";
    this.#labels.setAttribute("aria-hidden", "true");
    this.#notice.id = "flight-speed";
    this.#notice.setAttribute("aria-live", "polite");
    this.element.append(this.#labels, this.#notice);
  }

  /** @param {MarkerLabel[]} labels */
  label(labels) {
    const elements = labels.map(({ name, x, y }) => {
      const element = document.createElement("span");
      element.textContent = name;
      element.style.translate = `${x + 7}px ${y - 7}px`;
      return element;
    });
    this.#labels.replaceChildren(...elements);
  }

  /** @param {string} text */
  flash(text) {
    this.#notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => this.#notice.replaceChildren(), FLASH_MS);
  }
}
