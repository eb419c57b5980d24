// The field under the pointer, whether that is over the bytes or the tree.

import { byteAt, clip, isSame } from "../spans.js";

/** @import { Span } from "../protocol.js" */
/** @import { Trail } from "./dissection.js" */
/** @import { HexView } from "./hex-view.js" */

export class Hover {
  /** @type {Span | null} */ span = null;
  /** @type {Trail | null} Null until the loader has said which field it is. */ trail = null;
  /** @type {number | null} A byte whose field has yet to be asked for. */ #unnamed = null;
  #isAsking = false;
  #hex;
  #onMove;
  #onName;

  /**
   * @param {HexView} hex
   * @param {(span: Span | null) => void} onMove
   * @param {() => void} onName
   */
  constructor(hex, onMove, onName) {
    this.#hex = hex;
    this.#onMove = onMove;
    this.#onName = onName;
  }

  /** @param {number | null} offset */
  overByte(offset) {
    const mark = offset === null ? undefined : this.#hex.dissection?.markAt(offset);
    this.#hex.grid.classList.toggle("on-pointer", mark?.role === "pointer");
    if (offset === null) return this.overField(null);
    // Bulk data may fill the pane, and would flash whenever the pointer crossed it.
    this.#hex.hover(mark && mark.role !== "bulk" ? mark.span : byteAt(offset));
    if (!this.#moveTo(mark?.span ?? null) && mark) return;
    this.#unnamed = mark ? offset : null;
    if (mark) this.#ask();
    else this.#name([]);
  }

  /** @param {Trail | null} trail */
  overField(trail) {
    const span = trail?.at(-1)?.[1].span;
    this.#unnamed = null;
    this.#moveTo(span ? clip(span, 0, this.#hex.dissection?.size ?? 0) : null);
    this.#hex.hover(this.span);
    this.#name(trail);
  }

  /** @param {Span | null} span */
  #moveTo(span) {
    if (isSame(span, this.span)) return false;
    this.span = span;
    this.#onMove(span);
    return true;
  }

  /** @param {Trail | null} trail */
  #name(trail) {
    if (trail === this.trail) return;
    this.trail = trail;
    this.#onName();
  }

  /** One question at a time, so that a sweep of the pointer leaves no queue. */
  async #ask() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#unnamed !== null) {
      const [offset, span] = [this.#unnamed, this.span];
      this.#unnamed = null;
      const trail = await this.#hex.dissection?.locate(byteAt(offset));
      if (trail && span === this.span) this.#name(trail);
    }
    this.#isAsking = false;
  }
}
