// One row of the grid: its offset, its bytes in hex, and the same bytes as text.

import { endOf, holds } from "../spans.js";
import { h } from "../ui/dom.js";
import { HEX, isPrintable } from "./notation.js";

/** @import { Span } from "../protocol.js" */
/** @import { Block, Dissection } from "./dissection.js" */
/** @import { HexLayout } from "./hex-layout.js" */

export class HexRow {
  /** @type {HTMLElement[]} */ #cells = [];
  /** @type {HTMLElement[]} */ #letters = [];
  /** @type {Block | undefined} */ #block;
  #header = h("span", { class: "offset", role: "rowheader" });
  #start = -1;
  #layout;
  #dissection;

  /**
   * @param {Dissection} dissection
   * @param {HexLayout} layout
   */
  constructor(dissection, layout) {
    this.#dissection = dissection;
    this.#layout = layout;
    for (let column = 0; column < layout.columns; column++) {
      this.#cells.push(h("span", { role: "gridcell" }));
      this.#letters.push(h("span"));
    }
    this.element = h(
      "div",
      { class: "hex-row", role: "row" },
      this.#header,
      h("span", { class: "cells", role: "presentation" }, ...this.#cells),
      h("span", { class: "letters", "aria-hidden": "true" }, ...this.#letters),
    );
  }

  /**
   * Becomes a row of the file. It does nothing if it shows that row as it stands.
   * @param {number} row
   */
  show(row) {
    const start = row * this.#layout.columns;
    const block = this.#dissection.peek(start);
    if (start === this.#start && block === this.#block) return;
    this.#start = start;
    this.#block = block;
    this.element.ariaRowIndex = String(row + 1);
    this.#header.textContent = start.toString(16).padStart(this.#layout.digits, "0");
    for (const [column, cell] of this.#cells.entries()) {
      const offset = start + column;
      const { look, hex, letter } = this.#describe(offset);
      cell.id = `hex-${offset}`;
      if (look) cell.dataset.offset = String(offset);
      else delete cell.dataset.offset;
      cell.hidden = !look;
      cell.className = look;
      cell.textContent = hex;
      this.#letters[column].className = letter ? look : `${look} unprintable`;
      this.#letters[column].textContent =
        letter || (hex && offset < this.#dissection.size ? "·" : "");
    }
  }

  /**
   * @param {Span | null} selection
   * @param {number} cursor
   */
  mark(selection, cursor) {
    const own = { start: this.#start, len: this.#layout.columns };
    this.#header.classList.toggle("current", !!selection && holds(own, cursor));
    for (const [column, cell] of this.#cells.entries()) {
      const selected = String(holds(selection, this.#start + column));
      if (cell.ariaSelected !== selected) cell.ariaSelected = selected;
    }
  }

  /** @param {number} offset */
  #describe(offset) {
    const { size, faultOffset, overview } = this.#dissection;
    const block = this.#block;
    // A cut file's fault has no byte to sit on, so it gets a cell past the end.
    if (offset >= size) {
      const isFault = offset === faultOffset;
      return { look: isFault ? "fault" : "", hex: isFault ? "✕" : "", letter: "" };
    }
    if (!block) return { look: "waiting", hex: "", letter: "" };
    const byte = block.bytes[offset - block.start];
    if (byte === undefined) return { look: "unreadable", hex: "??", letter: "" };

    const mark = block.owners[offset - block.start];
    const looks = [
      mark ? `${mark.role} tint-${mark.tint}` : overview.fields > 0 ? "unclaimed" : "plain",
      mark?.span.start === offset && "first",
      mark && endOf(mark.span) === offset + 1 && "last",
      this.#dissection.isChanged(offset) && "changed",
      byte === 0 && "zero",
      (offset === faultOffset || block.faults.has(offset)) && "fault",
    ];
    const letter = isPrintable(byte) ? String.fromCharCode(byte) : "";
    return { look: looks.filter(Boolean).join(" "), hex: HEX[byte], letter };
  }
}
