// What was clicked, where it has its bytes in another file than the opened one.

import { nameOf } from "../link.js";
import { emit, fill, h, textButton } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";

/** @import { FileSpan, Hit, Span } from "../protocol.js" */

/** Sends `bytes`, with a {@link FileSpan}. */
export class Picked extends EventTarget {
  element = h("section", { id: "picked", "aria-label": "Picked", hidden: true });

  /** @param {Hit | null} hit */
  show(hit) {
    this.element.hidden = !hit?.path && !hit?.record;
    if (!hit) return;
    const { path, span, record, material, label } = hit;
    /** @type {(name: string, place: FileSpan) => HTMLElement} */
    const button = (name, place) => textButton(name, () => emit(this, "bytes", place));
    /** @type {(path: string, span: Span, text: string) => HTMLElement} */
    const link = (path, { start, len }, text) =>
      pathLink({ path, keys: { at: String(start), len: String(len) } }, text);
    const model = path && path !== record?.path ? path : null;
    fill(
      this.element,
      h("span", {}, label),
      record && button("Record", record),
      model && button("Triangle", { path: model, span }),
      model && link(model, span, `Open ${nameOf(model)}`),
      model && material?.span && link(model, material.span, `Material ${material.name}`),
    );
  }
}
