// The grid of bytes. Only the rows in sight exist, and they are reused as it scrolls.

import { byteAt, clip, endOf, holds } from "../spans.js";
import { fill, h, textButton } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { HexLayout, ROW_HEIGHT } from "./hex-layout.js";
import { HexRow } from "./hex-row.js";
import { Scroller } from "./scroller.js";

/** @import { Span } from "../protocol.js" */
/** @import { Dissection } from "./dissection.js" */

const SVG = "http://www.w3.org/2000/svg";
/** Bytes fetched beyond each edge, so that ordinary scrolling never shows a blank. */
const READ_AHEAD = 1024;
/** Room under the last row. */
const FOOT = 4;

export class HexView {
  /** @type {Dissection | null} */ dissection = null;
  /** @type {Span | null} */ selection = null;
  /** The byte that the keys are on. */
  cursor = 0;
  /** @type {"hex" | "text"} The half that typing goes to. */ side = "hex";
  layout = new HexLayout(0, 0);
  /** @type {Span[]} */ #related = [];
  /** @type {Span | null} */ #hovered = null;
  /** @type {HexRow[]} */ #rows = [];
  /** @type {Dissection | null} */ #fetching = null;
  /** @type {Span | null} What to scroll to once there is room. */ #awaited = null;
  /** @type {string | null} */ #failureShown = null;
  #room = { width: 0, height: 0 };
  #frame = 0;
  #ruler = h("div", { class: "hex-ruler", "aria-hidden": "true" });
  #sheet = h("div", { class: "hex-sheet", role: "rowgroup" });
  #overlay = document.createElementNS(SVG, "svg");
  #failure = h("div", { class: "hex-failure", role: "alert", hidden: true });
  #outlines = {
    related: this.#outline("related"),
    hovered: this.#outline("hovered"),
    selected: this.#outline("selected"),
    cursor: this.#outline("caret"),
  };

  constructor() {
    this.grid = h("div", {
      id: "hex",
      role: "grid",
      tabindex: 0,
      "aria-label": "Bytes",
      "aria-multiselectable": "true",
    });
    this.#overlay.ariaHidden = "true";
    this.grid.append(this.#sheet, this.#overlay);
    this.scroller = new Scroller(this.grid, ROW_HEIGHT, () => this.#drawSoon());
    const parts = [this.#ruler, this.grid, this.scroller.element, this.#failure];
    this.element = h("div", { class: "hex-view" }, ...parts);
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = contentRect;
      if (contentRect.height > 0) this.#layOut(false);
    }).observe(this.grid);
  }

  /** The number of whole rows in sight. */
  get pageRows() {
    return Math.max(1, Math.floor(this.#room.height / ROW_HEIGHT));
  }

  /** @param {Dissection | null} dissection */
  show(dissection) {
    this.dissection = dissection;
    this.side = "hex";
    this.#hovered = this.#awaited = null;
    this.scroller.moveTo(0);
    this.#layOut(true);
    this.select(null, 0, []);
  }

  /** @param {Dissection} dissection The same file, edited. */
  swap(dissection) {
    this.dissection = dissection;
    this.#layOut(true);
  }

  /**
   * @param {Span | null} span
   * @param {number} cursor
   * @param {Span[]} related
   */
  select(span, cursor, related) {
    this.selection = span;
    this.cursor = cursor;
    this.#related = related;
    const { dataset } = this.grid;
    if (span) Object.assign(dataset, { start: span.start, len: span.len });
    else for (const key of ["start", "len"]) delete dataset[key];
    const { size = 0, faultOffset = null } = this.dissection ?? {};
    const fault = faultOffset && faultOffset / size;
    this.scroller.setTicks({ selected: span && span.start / size, fault });
    this.#draw();
  }

  /** @param {Span | null} span */
  hover(span) {
    this.#hovered = span;
    this.#drawSoon();
  }

  /**
   * Brings a span into sight, or the start of one that is too long.
   * @param {Span} span
   * @param {boolean} [barely] By the least movement, rather than with some rows above it.
   */
  scrollTo(span, barely) {
    const { height } = this.#room;
    this.#awaited = height === 0 ? span : null;
    const { position } = this.scroller;
    const top = this.layout.rowOf(span.start) * ROW_HEIGHT;
    const bottom = (this.layout.rowOf(endOf(span) - 1) + 1) * ROW_HEIGHT + FOOT;
    const needed = bottom - top > height ? top + ROW_HEIGHT : bottom;
    if (height === 0 || (top >= position && needed <= position + height)) return;
    const spareRows = Math.floor(Math.max(0, height - (bottom - top)) / ROW_HEIGHT / 3);
    const nearest = top < position ? top : needed - height;
    this.scroller.moveTo(barely ? nearest : top - spareRows * ROW_HEIGHT);
  }

  /** Resolves once the rows in sight show their bytes. */
  async settle() {
    const { dissection } = this;
    while (dissection && dissection === this.dissection) {
      const missing = dissection.firstMissing(this.#sight);
      if (missing === undefined) return this.#draw();
      await dissection.load(missing);
    }
  }

  /** @param {string} name */
  #outline(name) {
    const path = this.#overlay.appendChild(document.createElementNS(SVG, "path"));
    path.classList.add(name);
    return path;
  }

  get #topRow() {
    return Math.floor(this.scroller.position / ROW_HEIGHT);
  }

  get #rowCount() {
    const { size = 0, faultOffset = null } = this.dissection ?? {};
    return Math.ceil((faultOffset === size ? size + 1 : size) / this.layout.columns);
  }

  /** @returns {Span} */
  get #sight() {
    const { columns } = this.layout;
    return { start: this.#topRow * columns, len: (this.pageRows + 2) * columns };
  }

  /** @param {boolean} isNewFile */
  #layOut(isNewFile) {
    const before = this.layout.columns;
    const position = this.scroller.position;
    const wasInSight = this.selection && holds(this.#sight, this.cursor);
    const layout = new HexLayout(this.dissection?.size ?? 0, this.#room.width);
    if (isNewFile || layout.columns !== before) {
      this.layout = layout;
      layout.applyTo(this.element);
      const labels = Array.from({ length: layout.columns }, (_, column) => column.toString(16));
      fill(this.#ruler, ...(this.dissection ? labels : []).map((label) => h("span", {}, label)));
      this.#rows = [];
      this.#sheet.replaceChildren();
    }
    this.grid.ariaRowCount = String(this.#rowCount);
    this.grid.classList.toggle("empty", this.dissection?.size === 0 && this.#rowCount === 0);
    this.scroller.resize(this.#rowCount * ROW_HEIGHT + FOOT, this.#room.height);
    this.scroller.moveTo((position * before) / layout.columns);
    if (this.#awaited) this.scrollTo(this.#awaited);
    else if (wasInSight && !isNewFile && layout.columns !== before)
      this.scrollTo(byteAt(this.cursor));
    this.#draw();
  }

  #drawSoon() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#drawRows();
    this.#drawOutlines();
    this.#drawFailure();
    this.#fetch();
  }

  #drawRows() {
    const { dissection, cursor } = this;
    const top = this.#topRow;
    const count = Math.max(0, Math.min(this.pageRows + 2, this.#rowCount - top));
    // Rows that stay in sight keep their elements, and the others move to the far end.
    const shift = top + 1 - Number(this.#rows[0]?.element.ariaRowIndex ?? top + 1);
    if (Math.abs(shift) < this.#rows.length) {
      const moved = shift < 0 ? this.#rows.splice(shift) : this.#rows.splice(0, shift);
      this.#rows = shift < 0 ? [...moved, ...this.#rows] : [...this.#rows, ...moved];
      this.#sheet[shift < 0 ? "prepend" : "append"](...moved.map((row) => row.element));
    }
    for (const row of this.#rows.splice(count)) row.element.remove();
    for (let index = 0; dissection && index < count; index++) {
      this.#rows[index] ??= new HexRow(dissection, this.layout);
      const row = this.#rows[index];
      if (!row.element.parentNode) this.#sheet.append(row.element);
      row.show(top + index);
      row.mark(this.selection, cursor);
    }
    const translate = `0 ${Math.round(top * ROW_HEIGHT - this.scroller.position)}px`;
    this.#sheet.style.translate = this.#overlay.style.translate = translate;
    if (count > 0 && holds(this.#sight, cursor)) {
      this.grid.setAttribute("aria-activedescendant", `hex-${cursor}`);
    } else {
      this.grid.removeAttribute("aria-activedescendant");
    }
  }

  #drawOutlines() {
    const sight = this.#sight;
    // Reaching a row beyond sight keeps an outline open where its span runs on.
    const from = Math.max(0, sight.start - this.layout.columns);
    const to = Math.min(endOf(sight), this.dissection?.size ?? 0);
    /** @type {(path: SVGPathElement, spans: (Span | null)[], side?: "hex" | "text") => void} */
    const trace = (path, spans, side) => {
      const parts = spans.flatMap((span) => (span && clip(span, from, to)) ?? []);
      const outlines = parts.map((part) => this.layout.outline(part, this.#topRow, side));
      path.setAttribute("d", outlines.join(""));
    };
    trace(this.#outlines.related, this.#related);
    trace(this.#outlines.hovered, [this.#hovered]);
    trace(this.#outlines.selected, [this.selection]);
    trace(this.#outlines.cursor, [byteAt(this.cursor)], this.side);
  }

  #drawFailure() {
    const sight = this.#sight;
    const edges = [sight.start, endOf(sight) - 1].map((edge) => this.dissection?.peek(edge));
    const failure = edges.find((block) => block?.failure)?.failure ?? null;
    if (failure === this.#failureShown) return;
    this.#failureShown = failure;
    this.#failure.hidden = !failure;
    const onclick = () => {
      this.dissection?.forgetFailures();
      this.grid.focus();
      this.#draw();
    };
    const retry = textButton("Try again", onclick);
    fill(
      this.#failure,
      ...(failure ? [icon("error"), h("span", { class: "cause" }, failure), retry] : []),
    );
  }

  /** One block at a time, so that dragging the scrollbar leaves no queue of places gone by. */
  async #fetch() {
    const { dissection } = this;
    if (!dissection || dissection === this.#fetching) return;
    const sight = this.#sight;
    const around = { start: sight.start - READ_AHEAD, len: sight.len + 2 * READ_AHEAD };
    const missing = dissection.firstMissing(sight) ?? dissection.firstMissing(around);
    if (missing === undefined) return;
    this.#fetching = dissection;
    await dissection.load(missing);
    if (dissection === this.#fetching) this.#fetching = null;
    this.#drawSoon();
    this.#fetch();
  }
}
