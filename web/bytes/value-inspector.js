// The bytes at the selection, read as every common type.

import { h, segments } from "../ui/dom.js";
import { isPrintable } from "./notation.js";

/** As many bytes as the longest reading uses. */
export const INSPECTED_BYTES = 32;

/**
 * The fewest digits that give the same 32-bit float back.
 * @param {number} value
 */
function shortestFloat(value) {
  for (let digits = 1; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return tidy(Object.is(value, -0) ? value : rounded);
  }
  return tidy(value);
}

/** @param {number} value */
function tidy(value) {
  if (Object.is(value, -0)) return "-0";
  return Math.abs(value) >= 1e12 ? value.toExponential() : String(value);
}

/** @param {DataView} view */
function textIn(view) {
  const bytes = new Uint8Array(view.buffer);
  const end = bytes.findIndex((byte) => !isPrintable(byte));
  return `"${String.fromCharCode(...(end < 0 ? bytes : bytes.subarray(0, end)))}"`;
}

/** @type {[string, number, (view: DataView, little: boolean) => number | bigint | string][]} */
const READINGS = [
  ["u8", 1, (view) => view.getUint8(0)],
  ["i8", 1, (view) => view.getInt8(0)],
  ["u16", 2, (view, little) => view.getUint16(0, little)],
  ["i16", 2, (view, little) => view.getInt16(0, little)],
  ["u32", 4, (view, little) => view.getUint32(0, little)],
  ["i32", 4, (view, little) => view.getInt32(0, little)],
  ["u64", 8, (view, little) => view.getBigUint64(0, little)],
  ["i64", 8, (view, little) => view.getBigInt64(0, little)],
  ["f32", 4, (view, little) => shortestFloat(view.getFloat32(0, little))],
  ["f64", 8, (view, little) => tidy(view.getFloat64(0, little))],
  // Five places tell any two of these apart.
  ["16.16", 4, (view, little) => Number((view.getInt32(0, little) / 65536).toFixed(5))],
  ["binary", 1, (view) => view.getUint8(0).toString(2).padStart(8, "0")],
  ["text", 1, textIn],
];

export class ValueInspector {
  #bytes = new Uint8Array();
  #little = true;
  #cells = READINGS.map(() => h("td"));
  #orders = segments("Byte order", ["Little", "Big"], (place) => this.setOrder(place === 1));

  constructor() {
    const rows = READINGS.map(([name], index) =>
      h("tr", {}, h("th", { scope: "row" }, name), this.#cells[index]),
    );
    for (const button of this.#orders.buttons) button.ariaLabel = `${button.textContent} endian`;
    this.element = h(
      "section",
      { class: "values", "aria-label": "Values" },
      h("div", { class: "values-head" }, "endian", this.#orders.element),
      h("div", { class: "values-body", tabindex: 0 }, h("table", {}, h("tbody", {}, ...rows))),
    );
    this.#draw();
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes They must fill their buffer. */
  show(bytes) {
    this.#bytes = bytes;
    this.#draw();
  }

  /** @param {boolean} isBigEndian */
  setOrder(isBigEndian) {
    this.#little = !isBigEndian;
    this.#draw();
  }

  #draw() {
    const view = new DataView(this.#bytes.buffer);
    for (const [index, [, size, read]] of READINGS.entries()) {
      const text = size <= view.byteLength ? String(read(view, this.#little)) : "";
      this.#cells[index].textContent = this.#cells[index].title = text;
    }
    this.#orders.press(this.#little ? 0 : 1);
  }
}
