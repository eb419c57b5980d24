// What was clicked, where it has more to tell than its bytes in the opened file.

import { nameOf } from "../link.js";
import { emit, fill, h, textButton } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";

/** @import { FileSpan, Hit, Span } from "../protocol.js" */

/** Sends `bytes`, with a {@link FileSpan}. */
export class Picked extends EventTarget {
  element = h("section", { id: "picked", "aria-label": "Picked", hidden: true });

  /** @param {Hit | null} hit */
  show(hit) {
    this.element.hidden = !hit?.path && !hit?.record && !hit?.attributes;
    if (!hit) return;
    const { path, span, record, attributes, material, label } = hit;
    /** @type {(name: string, place: FileSpan) => HTMLElement} */
    const button = (name, place) => textButton(name, () => emit(this, "bytes", place));
    /** @type {(path: string, span: Span, text: string) => HTMLElement} */
    const link = (path, { start, len }, text) =>
      pathLink({ path, keys: { at: String(start), len: String(len) } }, text);
    const model = path && path !== record?.path ? path : null;
    const facts = (record ?? attributes)?.facts ?? [];
    const terms = facts.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
    fill(
      this.element,
      h("span", {}, label),
      record && button("Record", record),
      model && button("Triangle", { path: model, span }),
      attributes?.path && button("Attributes", attributes),
      model && link(model, span, `Open ${nameOf(model)}`),
      model && material?.span && link(model, material.span, `Material ${material.name}`),
      terms.length > 0 && h("dl", {}, ...terms),
    );
  }
}
