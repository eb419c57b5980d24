/** @import { MarkerLabel } from "../protocol.js" */

const FLASH_MS = 1200;

/** The words over the 3D view: markers' names, and a passing notice. */
export class Lettering {
  element = document.createElement("div");
  #labels = document.createElement("div");
  #notice = document.createElement("div");
  #noticeTimer = 0;

  constructor() {
    // The colours suit a stage's picture, which the theme does not change.
    this.element.style.cssText =
      "position: absolute; inset: 0; overflow: hidden; pointer-events: none; user-select: none; " +
      "white-space: pre; color: #f2f0e6; text-shadow: 0 0 2px #000, 0 1px 3px #000";
    this.#labels.id = "marker-labels";
    this.#labels.setAttribute("aria-hidden", "true");
    this.#notice.id = "flight-speed";
    this.#notice.setAttribute("aria-live", "polite");
    this.#notice.style.cssText =
      "position: absolute; inset: auto 0 15%; text-align: center; font-size: 16px; font-weight: 600";
    this.element.append(this.#labels, this.#notice);
  }

  /** @param {MarkerLabel[]} labels */
  label(labels) {
    const elements = labels.map(({ name, x, y }) => {
      const element = document.createElement("span");
      element.textContent = name;
      element.style.cssText = `position: absolute; font-size: 11px; line-height: 14px; translate: ${x + 7}px ${y - 7}px`;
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
