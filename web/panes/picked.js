// What was clicked in a world, where each thing has its bytes in a file of its own.

import { nameOf } from "../link.js";
import { emit, fill, h } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";

/** @import { FileSpan, Hit } from "../protocol.js" */

/** Sends `bytes`, with a {@link FileSpan}. */
export class Picked extends EventTarget {
  element = h("section", { id: "picked", "aria-label": "Picked", hidden: true });

  /** @param {Hit | null} hit */
  show(hit) {
    this.element.hidden = !hit;
    if (!hit) return;
    const { path, span, record, label } = hit;
    /** @type {(name: string, place: FileSpan) => HTMLElement} */
    const button = (name, place) =>
      h("button", { type: "button", onclick: () => emit(this, "bytes", place) }, name);
    const model = path && path !== record?.path ? path : null;
    const keys = { at: String(span.start), len: String(span.len) };
    fill(
      this.element,
      h("span", {}, label),
      record && button("Record", record),
      model && button("Triangle", { path: model, span }),
      model && pathLink({ path: model, keys }, `Open ${nameOf(model)}`),
    );
  }
}
