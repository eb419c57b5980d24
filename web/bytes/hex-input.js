// What the mouse, touch and keys mean in the grid of bytes.

import { byteAt, clamp, endOf, holds, through } from "../spans.js";
import { ROW_HEIGHT } from "./hex-layout.js";
import { drag } from "./scroller.js";

/** @import { Span } from "../protocol.js" */
/** @import { HexView } from "./hex-view.js" */

/**
 * @typedef {object} HexActions
 * @property {(offset: number) => unknown} pick Selects the field of a byte.
 * @property {(span: Span, cursor: number) => unknown} range Selects exactly these bytes.
 * @property {(offset: number) => unknown} follow Follows the pointer there, if it is one.
 * @property {(key: string, offset: number, side: "hex" | "text") => boolean | null} type Whether
 *   that completed the byte, or null if the key was not taken.
 * @property {(offset: number | null) => unknown} hover
 */

export class HexInput {
  /** @type {Span | null} The range that was last stretched out by hand. */
  #stretched = null;
  #view;
  #actions;

  /**
   * @param {HexView} view
   * @param {HexActions} actions
   */
  constructor(view, actions) {
    this.#view = view;
    this.#actions = actions;
    const { grid } = view;
    grid.addEventListener("keydown", (event) => this.#onKey(event));
    grid.addEventListener("pointerdown", (event) => this.#onPress(event));
    grid.addEventListener("pointerleave", () => actions.hover(null));
    grid.addEventListener("wheel", () => actions.hover(null), { passive: true });
    grid.addEventListener("pointermove", (event) => {
      actions.hover(event.buttons === 0 ? (this.#hit(event)?.offset ?? null) : null);
    });
    grid.addEventListener("pointerup", (event) => {
      const isTap = event.pointerType === "touch" && !view.scroller.swiped;
      const hit = isTap && this.#hit(event);
      if (!hit) return;
      view.side = hit.side;
      actions.pick(hit.offset);
    });
    grid.addEventListener("contextmenu", (event) => {
      const [hit, { selection }] = [event.button === 2 && this.#hit(event), view];
      if (hit && !(selection && holds(selection, hit.offset))) actions.pick(hit.offset);
    });
    grid.addEventListener("dblclick", (event) => {
      const hit = this.#hit(event);
      if (hit) actions.follow(hit.offset);
    });
  }

  get #size() {
    return this.#view.dissection?.size ?? 0;
  }

  /**
   * @param {MouseEvent} event
   * @returns {{ side: "hex" | "text", offset: number } | null}
   */
  #hit(event) {
    const { grid, layout, scroller } = this.#view;
    const { left, top } = grid.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top + scroller.position];
    const side = layout.sideAt(x);
    const offset = side ? layout.offsetAt(side, x, y) : -1;
    return side && offset >= 0 && offset < this.#size ? { side, offset } : null;
  }

  /**
   * The end of the selection that stays put while the other moves to `offset`.
   * @param {number} offset
   */
  #anchor(offset) {
    const { selection, cursor } = this.#view;
    if (!selection) return cursor;
    const last = endOf(selection) - 1;
    if (selection === this.#stretched) return cursor === selection.start ? last : selection.start;
    return offset < selection.start ? last : selection.start;
  }

  /**
   * @param {number} anchor
   * @param {number} offset
   */
  #stretch(anchor, offset) {
    this.#stretched = through(anchor, offset);
    this.#actions.range(this.#stretched, offset);
  }

  /** @param {PointerEvent} press */
  async #onPress(press) {
    const hit = press.button === 0 && press.pointerType !== "touch" && this.#hit(press);
    if (!hit) return;
    const { grid, scroller } = this.#view;
    this.#view.side = hit.side;
    const anchor = press.shiftKey ? this.#anchor(hit.offset) : hit.offset;
    if (press.shiftKey) this.#stretch(anchor, hit.offset);
    else this.#actions.pick(hit.offset);

    let [pointer, reached, frame] = [press, hit.offset, 0];
    const extend = () => {
      const { left, top, height } = grid.getBoundingClientRect();
      const y = pointer.clientY - top;
      const inside = clamp(y, 0, height - 1);
      // Past an edge it keeps scrolling, faster with distance.
      cancelAnimationFrame(frame);
      if (y !== inside) {
        scroller.moveTo(scroller.position + (y - inside) / 2);
        frame = requestAnimationFrame(extend);
      }
      const x = pointer.clientX - left;
      const under = this.#view.layout.offsetAt(hit.side, x, inside + scroller.position);
      const offset = clamp(under, 0, this.#size - 1);
      if (offset !== reached) this.#stretch(anchor, offset);
      reached = offset;
    };
    await drag(grid, press, (move) => {
      pointer = move;
      extend();
    });
    cancelAnimationFrame(frame);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (this.#size === 0) return;
    if (this.#types(event)) return event.preventDefault();
    if (event.altKey) return;
    const view = this.#view;
    const isCommand = event.ctrlKey || event.metaKey;
    const target = this.#target(event.key, isCommand);
    if (target !== undefined) {
      const offset = clamp(target, 0, this.#size - 1);
      if (event.key.startsWith("Page")) {
        const rows = view.layout.rowOf(offset) - view.layout.rowOf(view.cursor);
        view.scroller.moveTo(view.scroller.position + rows * ROW_HEIGHT);
      }
      view.scrollTo(byteAt(offset), true);
      if (event.shiftKey) this.#stretch(this.#anchor(offset), offset);
      else if (isCommand && event.key.startsWith("Arrow")) this.#actions.pick(offset);
      else this.#actions.range(byteAt(offset), offset);
    } else if (event.key === " ") {
      this.#actions.pick(view.cursor);
    } else if (event.key === "Enter") {
      this.#actions.follow(view.cursor);
    } else if (event.key === "a" && isCommand) {
      this.#actions.range({ start: 0, len: this.#size }, view.cursor);
    } else if (event.key === "Insert") {
      view.side = view.side === "hex" ? "text" : "hex";
      this.#actions.range(view.selection ?? byteAt(view.cursor), view.cursor);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Types over the byte at the cursor, if that is what the key means on its side.
   * @param {KeyboardEvent} event
   */
  #types({ key, ctrlKey, altKey, metaKey }) {
    const view = this.#view;
    // AltGr shows as Ctrl and Alt together.
    if (metaKey || ctrlKey !== altKey) return false;
    if (!(view.side === "hex" ? /^[\da-f]$/i : /^.$/u).test(key)) return false;
    const isWhole = this.#actions.type(key, view.cursor, view.side);
    if (isWhole) {
      const next = Math.min(view.cursor + 1, this.#size - 1);
      view.scrollTo(byteAt(next), true);
      this.#actions.range(byteAt(next), next);
    }
    return isWhole !== null;
  }

  /**
   * Where a key moves the cursor, if it does.
   * @param {string} key
   * @param {boolean} isCommand
   * @returns {number | undefined}
   */
  #target(key, isCommand) {
    const { cursor, dissection, layout, pageRows } = this.#view;
    const { columns } = layout;
    if (isCommand) {
      const field = dissection?.markAt(cursor)?.span ?? byteAt(cursor);
      return { ArrowLeft: field.start - 1, ArrowRight: endOf(field), Home: 0, End: Infinity }[key];
    }
    const rowStart = cursor - (cursor % columns);
    const page = Math.max(1, pageRows - 1) * columns;
    return {
      ArrowLeft: cursor - 1,
      ArrowRight: cursor + 1,
      ArrowUp: Math.max(cursor % columns, cursor - columns),
      ArrowDown: cursor + columns,
      PageUp: Math.max(cursor % columns, cursor - page),
      PageDown: cursor + page,
      Home: rowStart,
      End: rowStart + columns - 1,
    }[key];
  }
}
