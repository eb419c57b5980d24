/** @import { MarkerLabel } from "../protocol.js" */

import { h } from "../ui/dom.js";

const FLASH_MS = 1200;

/** The words over the 3D view: markers' names, and a passing notice. */
export class Lettering {
  #labels = h("div", { id: "marker-labels", "aria-hidden": "true" });
  #notice = h("div", { id: "flight-speed", "aria-live": "polite" });
  #noticeTimer = 0;
  element = h("div", { class: "lettering" }, this.#labels, this.#notice);

  /** @param {MarkerLabel[]} labels */
  label(labels) {
    const elements = labels.map(({ name, x, y }) => {
      const element = h("span", {}, name);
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
