// Gives the selected bytes a name and a type.

import { fill, h } from "../ui/dom.js";
import { counted, hexOffset } from "../ui/format.js";

/** @import { Span } from "../protocol.js" */
/** @typedef {{ name: string, typeName: string, span: Span, records: [number, number] | null }} NewField */

const TYPES = {
  u1: "u1, a byte",
  u2: "u2",
  u4: "u4",
  u8: "u8, 64 bits",
  s1: "s1, signed",
  s2: "s2",
  s4: "s4",
  s8: "s8",
  f4: "f4, a float",
  f8: "f8",
  str: "text",
  strz: "text up to a 0",
  bytes: "bytes",
  magic: "magic",
};

export class FieldForm {
  #where = h("span", { class: "muted" });
  #name = h("input", {
    type: "text",
    name: "field",
    required: true,
    spellcheck: "false",
    autocomplete: "off",
    placeholder: "Name",
    "aria-label": "Name of the field",
  });
  #type = h(
    "select",
    { "aria-label": "Type of the field" },
    ...Object.entries(TYPES).map(([value, label]) => h("option", { value }, label)),
  );
  #stride = h("input", {
    type: "number",
    min: 1,
    placeholder: "Stride",
    "aria-label": "Stride",
    title: "To repeat it: the bytes in each record, of which it is the first field",
  });
  #count = h("input", {
    type: "number",
    min: 1,
    placeholder: "Count",
    "aria-label": "Count",
    title: "How many records; empty for as many as fit",
  });
  #fields = h(
    "fieldset",
    {},
    this.#name,
    this.#type,
    this.#stride,
    this.#count,
    h("button", {}, "Add field"),
  );
  element = h("form", { class: "field-form" }, this.#where, this.#fields);
  /** @type {Span | null} */ #span = null;

  /**
   * @param {number} size The file's.
   * @param {(field: NewField) => Promise<boolean>} add Says whether it was added.
   */
  constructor(size, add) {
    this.aim(null);
    this.element.onsubmit = async (event) => {
      event.preventDefault();
      const span = this.#span;
      if (!span) return;
      const stride = this.#stride.valueAsNumber || (this.#count.value ? span.len : 0);
      const count = this.#count.valueAsNumber || Math.floor((size - span.start) / stride);
      const isAdded = await add({
        name: this.#name.value,
        typeName: this.#type.value,
        span,
        records: stride ? [count, stride] : null,
      });
      if (isAdded) this.#name.value = this.#stride.value = this.#count.value = "";
    };
  }

  /** @param {Span | null} span */
  aim(span) {
    if (span && span.len !== this.#span?.len)
      this.#type.value = [1, 2, 4, 8].includes(span.len) ? `u${span.len}` : "bytes";
    [this.#span, this.#fields.disabled] = [span, !span];
    fill(
      this.#where,
      span ? `${counted(span.len, "byte")} at ${hexOffset(span.start)}` : "Select bytes below",
    );
  }

  /** @param {number} stride */
  useStride(stride) {
    this.#stride.value = String(stride);
  }
}
