// Where each byte lies in the grid, and the outlines of spans.

import { clamp, endOf } from "../spans.js";

/** @import { Span } from "../protocol.js" */

export const ROW_HEIGHT = 18;
const HEX_CELL = 21;
const TEXT_CELL = 8;
const DIGIT = 7.3;
const GAP = 10;

export class HexLayout {
  /**
   * @param {number} size Of the file, which decides how many digits an offset needs.
   * @param {number} width Of the room there is.
   */
  constructor(size, width) {
    this.digits = Math.max(4, size.toString(16).length);
    this.hexLeft = Math.ceil(this.digits * DIGIT) + 2 * GAP;
    const fits = Math.floor((width - this.hexLeft - GAP) / (HEX_CELL + TEXT_CELL));
    this.columns = [32, 16, 8].find((columns) => columns <= fits) ?? 4;
    /** The room that 16 columns need. */
    this.usualWidth = this.hexLeft + 16 * (HEX_CELL + TEXT_CELL) + GAP;
    this.textLeft = this.hexLeft + this.columns * HEX_CELL + GAP;
  }

  /**
   * Gives the style sheet the same measures.
   * @param {HTMLElement} element
   */
  applyTo(element) {
    const measures = {
      "--row": ROW_HEIGHT,
      "--hex-cell": HEX_CELL,
      "--text-cell": TEXT_CELL,
      "--hex-left": this.hexLeft,
      "--text-left": this.textLeft,
    };
    for (const [name, pixels] of Object.entries(measures)) {
      element.style.setProperty(name, `${pixels}px`);
    }
  }

  /** @param {number} offset */
  rowOf(offset) {
    return Math.floor(offset / this.columns);
  }

  /**
   * Which half of the grid lies at `x`, if either does.
   * @param {number} x
   */
  sideAt(x) {
    if (x >= this.hexLeft && x < this.textLeft - GAP) return "hex";
    return x >= this.textLeft && x < this.textLeft + this.columns * TEXT_CELL ? "text" : null;
  }

  /**
   * The byte of one half that is nearest a point, with `y` counted from the top of the file.
   * @param {"hex" | "text"} side
   * @param {number} x
   * @param {number} y
   */
  offsetAt(side, x, y) {
    const column = side === "hex" ? (x - this.hexLeft) / HEX_CELL : (x - this.textLeft) / TEXT_CELL;
    const row = Math.floor(y / ROW_HEIGHT);
    return row * this.columns + clamp(Math.floor(column), 0, this.columns - 1);
  }

  /**
   * An SVG path around a span, in both halves.
   * @param {Span} span
   * @param {number} topRow The row at which y is 0.
   * @param {"hex" | "text"} [side] In this half alone.
   */
  outline(span, topRow, side) {
    const last = endOf(span) - 1;
    const [from, to] = [span.start % this.columns, (last % this.columns) + 1];
    const [top, bottom] = [this.rowOf(span.start) - topRow, this.rowOf(last) - topRow + 1];
    /** @type {(left: number, cell: number) => string} */
    const around = (left, cell) => {
      // Half a pixel puts a thin line on whole pixels.
      const x = (/** @type {number} */ column) => left + column * cell - 0.5;
      const y = (/** @type {number} */ row) => row * ROW_HEIGHT + 0.5;
      const [start, edge] = [`M${x(from)} ${y(top)}`, x(this.columns)];
      if (bottom - top === 1) return `${start}H${x(to)}V${y(bottom)}H${x(from)}z`;
      if (bottom - top === 2 && to <= from) {
        const tail = `M${x(0)} ${y(top + 1)}H${x(to)}V${y(bottom)}H${x(0)}z`;
        return `${start}H${edge}V${y(top + 1)}H${x(from)}z${tail}`;
      }
      return `${start}H${edge}V${y(bottom - 1)}H${x(to)}V${y(bottom)}H${x(0)}V${y(top + 1)}H${x(from)}z`;
    };
    const halves = { hex: around(this.hexLeft, HEX_CELL), text: around(this.textLeft, TEXT_CELL) };
    return side ? halves[side] : halves.hex + halves.text;
  }
}
