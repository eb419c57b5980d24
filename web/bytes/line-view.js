// A text file as numbered lines, each token coloured by its field. Only the rows in sight exist.

import { byteAt, clamp, endOf, holds } from "../spans.js";
import { fill, h } from "../ui/dom.js";
import { ROW_HEIGHT } from "./hex-layout.js";
import { Scroller } from "./scroller.js";

/** @import { Line, Span } from "../protocol.js" */
/** @import { Dissection } from "./dissection.js" */
/** @import { HexActions } from "./hex-input.js" */

/** In pixels, no less than the real ones. */
const LETTER = 7.3;
const GUTTER = 76;

/** Keeps every letter to one place on the row. */
const printable = (/** @type {string} */ text) =>
  [...text].map((it) => (it >= " " ? it : "\t\n\r".includes(it) ? " " : ".")).join("");

export class LineView {
  /** @type {Dissection | null} */ #dissection = null;
  /** @type {{ selected: Span[], related: Span[], hovered: Span[] }} */
  #lit = { selected: [], related: [], hovered: [] };
  #cursor = 0;
  /** @type {number | null} A byte to bring into sight. */ #sought = null;
  /** @type {{ first: number, total: number, rows: Line[] }} */
  #sight = { first: 0, total: 0, rows: [] };
  encoding = "utf-8";
  #room = { width: 0, height: 0 };
  /** The height that the scrollbar was last told of. */
  #fitted = 0;
  #sheet = h("div", { class: "line-sheet" });
  #isStale = false;
  /** @type {Span | null} The end of a stretched selection that stays put. */ #anchor = null;
  /** @type {Promise<void> | null} */ #updating = null;
  #scroller;
  #actions;

  /** @param {HexActions} actions */
  constructor(actions) {
    this.#actions = actions;
    const properties = { id: "lines", role: "group", tabindex: 0, "aria-label": "Lines" };
    this.surface = h("div", properties, this.#sheet);
    this.#scroller = new Scroller(this.surface, ROW_HEIGHT, () => this.update());
    this.element = h("div", { class: "line-view", hidden: true }, this.surface);
    this.element.append(this.#scroller.element);
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect;
      if (this.#lit.selected.length > 0) this.#sought ??= this.#cursor;
      this.update();
    }).observe(this.surface);

    /** @param {Event} event */
    const offsetAt = ({ target }) => {
      const { offset } = /** @type {HTMLElement} */ (target).dataset;
      return offset === undefined ? null : Number(offset);
    };
    // A press, not a click: the rows are drawn again in between.
    this.surface.addEventListener("pointerdown", (event) => {
      const offset = offsetAt(event);
      const [selected] = this.#lit.selected;
      const letter = event.button === 0 ? this.#letterAt(event) : null;
      if (letter && event.shiftKey) return this.#stretch(letter);
      this.#anchor = letter;
      const isForMenu =
        event.button === 2 && offset !== null && !(selected && holds(selected, offset));
      if (offset !== null && (event.button === 0 || isForMenu)) actions.pick(offset);
    });
    this.surface.addEventListener("pointermove", (event) => {
      const letter = event.buttons === 1 && event.pointerType !== "touch" && this.#letterAt(event);
      if (letter && this.#anchor && letter.start !== this.#anchor.start) this.#stretch(letter);
      else actions.hover(offsetAt(event));
    });
    this.surface.addEventListener("pointerleave", () => actions.hover(null));
    this.surface.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /**
   * The letter under the pointer, or its whole token if letters there are not single bytes.
   * Beside a row's text it is the row's first or last byte.
   * @param {MouseEvent} event
   * @returns {Span | null}
   */
  #letterAt({ target, clientX }) {
    if (!(target instanceof HTMLElement)) return null;
    const { offset, len } = target.dataset;
    if (offset === undefined) {
      const row =
        this.#sight.rows[[...this.#sheet.children].findIndex((it) => it.contains(target))];
      return row ? byteAt(target.matches(".line") ? endOf(row.span) - 1 : row.span.start) : null;
    }
    const token = { start: Number(offset), len: Number(len) };
    if (target.textContent.length !== token.len) return token;
    const { left, width } = target.getBoundingClientRect();
    return byteAt(
      token.start + clamp(Math.floor(((clientX - left) / width) * token.len), 0, token.len - 1),
    );
  }

  /** @param {Span} to */
  #stretch(to) {
    const from = this.#anchor ?? this.#lit.selected[0] ?? to;
    this.#anchor = from;
    const start = Math.min(from.start, to.start);
    this.#actions.range({ start, len: Math.max(endOf(from), endOf(to)) - start }, to.start);
  }

  /** @param {Dissection | null} dissection */
  show(dissection) {
    this.#anchor = null;
    this.#dissection = dissection;
    this.#sought = null;
    this.#sight = { first: 0, total: 0, rows: [] };
    this.#draw();
    this.#scroller.moveTo(0);
  }

  /** @param {Dissection} dissection The same file, edited. */
  swap(dissection) {
    this.#dissection = dissection;
  }

  /**
   * @param {Span | null} span
   * @param {number} cursor
   * @param {Span[]} related
   */
  select(span, cursor, related) {
    this.#cursor = cursor;
    Object.assign(this.#lit, { selected: span ? [span] : [], related });
    this.#scroller.setTicks({ selected: span && span.start / (this.#dissection?.size ?? 1) });
    this.#draw();
  }

  /** @param {Span | null} span */
  hover(span) {
    if (span === (this.#lit.hovered[0] ?? null)) return;
    this.#lit.hovered = span ? [span] : [];
    this.#draw();
  }

  /** @param {number} offset */
  scrollTo(offset) {
    this.#sought = offset;
    this.update();
  }

  /** Resolves once the rows in sight are drawn. One fetch runs at a time, and leaves no queue. */
  update() {
    this.#isStale = true;
    this.#updating ??= Promise.resolve().then(async () => {
      // The hex view reports bytes that cannot be read.
      while (this.#isStale) await this.#fetch().catch(() => {});
      this.#updating = null;
    });
    return this.#updating;
  }

  get #pageRows() {
    return Math.max(1, Math.floor(this.#room.height / ROW_HEIGHT));
  }

  /** In letters. It goes in steps, because each new width costs a pass over the file. */
  get #width() {
    return Math.max(16, Math.floor((this.#room.width - GUTTER) / LETTER / 8) * 8);
  }

  async #fetch() {
    this.#isStale = false;
    const dissection = this.#dissection;
    if (!dissection || this.#room.height === 0) return;
    const [width, sought] = [this.#width, this.#sought];
    let first = Math.floor(this.#scroller.position / ROW_HEIGHT);
    const row = sought === null ? first : await dissection.ask("lineOf", { width, offset: sought });
    const jumps = row < first || row >= first + this.#pageRows;
    if (jumps) first = Math.max(0, row - Math.floor(this.#pageRows / 3));
    const count = this.#pageRows + 2;
    const { total, encoding, rows } = await dissection.ask("lines", { width, first, count });
    await Promise.all(
      rows.flatMap(({ span }) => [span.start, endOf(span) - 1].map((it) => dissection.load(it))),
    );
    if (dissection !== this.#dissection) return;
    if (sought === this.#sought) this.#sought = null;
    const isResized = total !== this.#sight.total || this.#fitted !== this.#room.height;
    this.#sight = { first, total, rows };
    this.encoding = encoding;
    this.#fitted = this.#room.height;
    if (isResized) this.#scroller.resize(total * ROW_HEIGHT + 4, this.#room.height);
    if (jumps) this.#scroller.moveTo(first * ROW_HEIGHT);
    this.#draw();
  }

  #draw() {
    if (this.element.hidden) return;
    const { first, rows } = this.#sight;
    const elements = rows.map(({ span, number, continues }) =>
      h(
        "div",
        { class: "line" },
        h("span", { class: "line-number" }, continues ? "" : String(number)),
        ...this.#tokens(span),
      ),
    );
    fill(this.#sheet, ...elements);
    this.#sheet.style.translate = `0 ${Math.round(first * ROW_HEIGHT - this.#scroller.position)}px`;
  }

  /** @param {Span} row */
  #tokens(row) {
    const dissection = /** @type {Dissection} */ (this.#dissection);
    const { faultOffset, size } = dissection;
    /** @type {{ offset: number, look: string, mark: unknown, bytes: number[] }[]} */
    const runs = [];
    for (let offset = row.start; offset < endOf(row); offset++) {
      const [block, mark] = [dissection.peek(offset), dissection.markAt(offset)];
      const byte = block?.bytes[offset - block.start] ?? 0;
      const lit = Object.entries(this.#lit).filter(([, all]) =>
        all.some((it) => holds(it, offset)),
      );
      const isFault = faultOffset !== null && offset === Math.min(faultOffset, size - 1);
      const looks = [mark ? `${mark.role} tint-${mark.tint}` : "unclaimed", isFault && "fault"];
      if (dissection.isChanged(offset)) looks.push("changed");
      const look = [...looks, ...lit.map(([name]) => name)].filter(Boolean).join(" ");
      const last = runs.at(-1);
      if (last?.look === look && last.mark === mark) last.bytes.push(byte);
      else runs.push({ offset, look, mark, bytes: [byte] });
    }
    // One stream, because a letter's bytes may lie in two runs.
    const decoder = new TextDecoder(this.encoding, { ignoreBOM: true });
    return runs.map(({ offset, look, bytes }, index) => {
      const text = decoder.decode(Uint8Array.from(bytes), { stream: index < runs.length - 1 });
      return h(
        "span",
        { class: look, "data-offset": offset, "data-len": bytes.length },
        printable(text),
      );
    });
  }

  /** @param {KeyboardEvent} event */
  async #onKey(event) {
    const dissection = this.#dissection;
    const { first, total, rows } = this.#sight;
    if (!dissection || rows.length === 0 || event.altKey) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "a") {
      event.preventDefault();
      return this.#actions.range({ start: 0, len: dissection.size }, this.#cursor);
    }
    const place = Math.max(
      0,
      rows.findIndex(({ span }) => holds(span, this.#cursor)),
    );
    const field = dissection.markAt(this.#cursor)?.span ?? byteAt(this.#cursor);
    const page = this.#pageRows;
    const down = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[event.key];
    const ends = { Home: 0, End: Infinity };
    let target = { ArrowLeft: field.start - 1, ArrowRight: endOf(field), ...ends }[event.key];
    if (down === undefined && target === undefined) return;
    event.preventDefault();
    if (target === undefined) {
      const row = clamp(first + place + (down ?? 0), 0, total - 1);
      const wanted = { width: this.#width, first: row, count: 1 };
      const [{ span }] = (await dissection.ask("lines", wanted)).rows;
      target = span.start + clamp(this.#cursor - rows[place].span.start, 0, span.len - 1);
    }
    target = clamp(target, 0, dissection.size - 1);
    this.scrollTo(target);
    if (event.shiftKey) return this.#stretch(dissection.markAt(target)?.span ?? byteAt(target));
    this.#anchor = null;
    this.#actions.pick(target);
  }
}
