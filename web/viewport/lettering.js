/** @import { MarkerLabel } from "../protocol.js" */

import { h } from "../ui/dom.js";

/** @typedef {[string, [number, number, number]][]} Legend Each name, and its colour. */

const FLASH_MS = 1200;

/** The words over the 3D view: markers' names, what colours mean, and a passing notice. */
export class Lettering {
  #labels = h("div", { id: "marker-labels", "aria-hidden": "true" });
  #notice = h("div", { id: "flight-speed", "aria-live": "polite" });
  #legend = h("ul", { id: "legend", "aria-label": "Legend" });
  #noticeTimer = 0;
  element = h("div", { class: "lettering" }, this.#labels, this.#legend, this.#notice);

  /**
   * @param {MarkerLabel[]} labels
   * @param {Legend} legend
   */
  label(labels, legend) {
    const elements = labels.map(({ name, x, y }) => {
      const element = h("span", {}, name);
      element.style.translate = `${x + 7}px ${y - 7}px`;
      return element;
    });
    this.#labels.replaceChildren(...elements);
    const entries = legend.map(([name, rgb]) => {
      const swatch = h("span", { class: "swatch" });
      swatch.style.background = `rgb(${rgb.join(" ")})`;
      return h("li", {}, swatch, name);
    });
    this.#legend.replaceChildren(...entries);
  }

  /** @param {string} text */
  flash(text) {
    this.#notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => this.#notice.replaceChildren(), FLASH_MS);
  }
}
