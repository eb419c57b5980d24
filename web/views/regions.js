// The parts of a picture that have bytes of their own, as outlines over it.

import { holds } from "../spans.js";

/** @import { Region, Span } from "../protocol.js" */

/** @type {(tag: string, attributes?: Record<string, number>) => SVGElement} */
const svg = (tag, attributes = {}) => {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
};

export class Regions {
  element = svg("svg");
  /** @type {Map<EventTarget | null, Span>} */ #spans = new Map();
  /** @type {Span | null} */ #selected = null;

  /**
   * @param {Region[]} regions
   * @param {number} across The picture's size.
   * @param {number} down
   */
  show(regions, across, down) {
    this.element.setAttribute("viewBox", `0 0 ${across} ${down}`);
    this.element.ariaHidden = "true";
    for (const { label, rectangle, span } of regions) {
      const [x, y, width, height] = rectangle;
      const outline = svg("rect", { x, y, width, height });
      outline.append(Object.assign(svg("title"), { textContent: label }));
      this.element.append(outline);
      this.#spans.set(outline, span);
    }
    this.mark(this.#selected);
  }

  /** @param {Event} event */
  at({ target }) {
    return this.#spans.get(target);
  }

  /**
   * Says whether one has those bytes.
   * @param {Span | null} selected
   */
  mark(selected) {
    this.#selected = selected;
    const marked = [...this.#spans].map(([outline, span]) =>
      /** @type {Element} */ (outline).classList.toggle(
        "chosen",
        holds(span, selected?.start ?? -1),
      ),
    );
    return marked.includes(true);
  }
}
