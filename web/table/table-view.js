// A list of records as a table, in the field tree's place. Only the rows in sight exist.

import { Scroller } from "../bytes/scroller.js";
import { clamp, isSame } from "../spans.js";
import { fill, h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { counted, messageOf } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { AS_STORED, Records } from "./records.js";

/** @import { Dissection, Trail } from "../bytes/dissection.js" */
/** @import { Span, TableCell, TablePage, TableRow } from "../protocol.js" */

/**
 * @typedef {object} TableActions
 * @property {(span: Span) => unknown} choose
 * @property {() => unknown} close
 */

const ROW = 22;
/** In letters. A longer value is cut, and shown whole on hovering. */
const WIDEST = 28;

/**
 * @param {Trail} list The way to the field that holds the records.
 * @param {TableActions} actions
 */
export function makeTable(list, actions) {
  return new TableView(list, actions);
}

export class TableView {
  /** @type {Dissection | undefined} */ #dissection;
  /** @type {Records | undefined} */ #records;
  /** @type {TablePage | undefined} */ #page;
  /** @type {number[]} They only grow, so that columns hold still while the rows scroll. */
  #widths = [];
  #order = AS_STORED;
  /** The row at which `#page` starts. */
  #first = 0;
  #isFetching = false;
  /** @type {{ place: number, span: Span } | null} The selection, if it lies in the list. */
  #selected = null;
  /** @type {number | null} */ #row = null;
  /** Whether `#row` has yet to be found. */
  #isLost = false;
  /** The column that the keys keep to, or -1 for whole records. */
  #column = -1;
  #head = h("tr");
  #body = h("tbody");
  #status = h("span", { class: "records-status muted clipped", role: "status" });
  #grid = h(
    "table",
    { id: "records", role: "grid", tabindex: 0, onkeydown: (event) => this.#onKey(event) },
    h("thead", {}, this.#head),
    this.#body,
  );
  #sight = h("div", { class: "records-sight" }, this.#grid);
  #scroller = new Scroller(this.#grid, ROW, () => this.#update());
  #list;
  #actions;

  /**
   * @param {Trail} list
   * @param {TableActions} actions
   */
  constructor(list, actions) {
    this.#list = list;
    this.#actions = actions;
    const title =
      list.map(([, row]) => `${row.label} ${row.value}`.trim()).join(" › ") || "Records";
    this.#grid.ariaLabel = title;
    const bar = h(
      "div",
      { class: "records-bar" },
      iconButton("back", "Back to the fields", actions.close),
      h("span", { class: "clipped", title }, title),
      this.#status,
      h("button", { type: "button", onclick: () => this.#save() }, icon("save"), "Save as CSV"),
    );
    const body = h("div", { class: "records-body" }, this.#sight, this.#scroller.element);
    this.element = h("div", { class: "records" }, bar, body);
    // The scroller takes every turn of the wheel, and follows only those up and down.
    this.#grid.addEventListener("wheel", ({ deltaX }) => this.#sight.scrollBy(deltaX, 0));
    new ResizeObserver(() => this.#resize()).observe(this.#sight);
  }

  /** @param {Dissection} dissection The file, at first or as an edit has left it. */
  show(dissection) {
    this.#dissection = dissection;
    if (this.#records) this.#records.isDropped = true;
    const parent = this.#list.map(([place]) => place);
    this.#records = new Records(dissection, parent, this.#order, (doing, share) =>
      this.#say(`${doing}… ${Math.floor(100 * share)}%`),
    );
    this.#isLost = true;
    this.#update();
  }

  focus() {
    this.#grid.focus();
  }

  remove() {
    if (this.#records) this.#records.isDropped = true;
    this.#records = undefined;
    this.element.remove();
  }

  /** @param {Trail} trail The selected field, wherever it was chosen. */
  reveal(trail) {
    const isInside = this.#list.every(([place], depth) => trail[depth]?.[0] === place);
    const record = isInside && trail[this.#list.length];
    this.#selected = record ? { place: record[0], span: trail[trail.length - 1][1].span } : null;
    this.#isLost = true;
    this.#update();
  }

  get #height() {
    return Math.max(ROW, this.#sight.clientHeight - ROW);
  }

  #resize() {
    // Rows move whole, so a part of one at the foot is no room.
    this.#scroller.resize((this.#page?.total ?? 0) * ROW + (this.#height % ROW), this.#height);
  }

  /** Fetches until the rows in sight are those drawn, one request at a time. */
  async #update() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      while (this.#records && (await this.#step(this.#records)));
    } catch (error) {
      this.#say(messageOf(error), true);
    } finally {
      this.#isFetching = false;
    }
  }

  /**
   * Says whether there was anything to fetch.
   * @param {Records} records
   */
  async #step(records) {
    const start = Math.round(this.#scroller.position / ROW);
    const count = Math.ceil(this.#height / ROW);
    const { rows = [], total = 0 } = this.#page ?? {};
    const wasLost = this.#isLost;
    const isDrawn = start === this.#first && rows.length >= Math.min(count, total - start);
    if (isDrawn && !wasLost) return false;
    this.#isLost = false;
    const find = wasLost ? (this.#selected?.place ?? null) : null;
    const page = await records.ask({ start, count, find });
    if (!page) return true;
    [this.#page, this.#first] = [page, start];
    if (wasLost && !this.#isLost) this.#row = page.found;
    this.#draw(page, wasLost);
    this.#resize();
    if (wasLost && this.#row !== null) this.#scrollTo(this.#row);
    return page.rows.length > 0;
  }

  /** @param {number} row */
  #scrollTo(row) {
    const lowest = (row + 1 - Math.floor(this.#height / ROW)) * ROW;
    this.#scroller.moveTo(clamp(this.#scroller.position, lowest, row * ROW));
  }

  /**
   * @param {TablePage} page
   * @param {boolean} showsCell
   */
  #draw({ columns, rows, total }, showsCell) {
    this.#say(counted(total, "record"));
    this.#grid.ariaRowCount = String(total + 1);
    const names = ["#", ...columns];
    // Headings stay, since one of them may have the focus.
    for (let at = this.#head.children.length; at < names.length; at++) {
      const button = h("button", { type: "button", onclick: () => this.#sortBy(at - 1) });
      this.#head.append(h("th", { scope: "col" }, button));
    }
    let width = 0;
    [...this.#head.cells].forEach((heading, at) => {
      const cells = rows.map((row) => row.cells[at - 1]);
      const lengths = at === 0 ? [String(total).length] : cells.map(lengthOf);
      const name = names[at] ?? "";
      const letters = Math.min(WIDEST, Math.max(name.length + 2, ...lengths));
      this.#widths[at] = Math.max(this.#widths[at] ?? 0, letters + 3);
      width += this.#widths[at];
      heading.style.width = `${this.#widths[at]}ch`;
      heading.classList.toggle(
        "number",
        at === 0 || cells.some((cell) => cell?.isNumber && !cell.meaning),
      );
      const { column, isDescending } = this.#order;
      const direction = isDescending ? "descending" : "ascending";
      heading.ariaSort = column === at - 1 ? direction : null;
      heading.title = heading.children[0].textContent = name;
    });
    this.#grid.style.width = `${width}ch`;
    fill(this.#body, ...rows.map((row, at) => this.#drawRow(row, this.#first + at, columns)));
    const chosen = this.#body.querySelector("#chosen-cell");
    if (chosen) this.#grid.setAttribute("aria-activedescendant", chosen.id);
    else this.#grid.removeAttribute("aria-activedescendant");
    if (showsCell && this.#column >= 0)
      chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * @param {TableRow} record
   * @param {number} row
   * @param {string[]} columns
   */
  #drawRow(record, row, columns) {
    const isSelected = row === this.#row;
    const span = this.#selected?.span ?? null;
    const chosen = record.cells.findIndex((cell) => cell && isSame(cell.span, span));
    if (isSelected) this.#column = chosen;
    /** @param {number} column */
    const common = (column) => ({
      id: isSelected && column === chosen && "chosen-cell",
      onclick: () => this.#scroller.swiped || this.#choose(record, column),
    });
    const cells = columns.map((_, column) => {
      const { text, meaning, isNumber } = record.cells[column] ?? {};
      const title = [text, meaning].filter(Boolean).join(" · ");
      const note = meaning && h("span", { class: "muted" }, meaning);
      return h(
        "td",
        { class: isNumber && !note && "number", title, ...common(column) },
        text,
        note,
      );
    });
    const number = h("th", { scope: "row", class: "number", ...common(-1) }, String(record.index));
    const state = { "aria-selected": String(isSelected), "aria-rowindex": row + 2 };
    return h("tr", state, number, ...cells);
  }

  /**
   * @param {TableRow} record
   * @param {number} column
   */
  #choose(record, column) {
    this.#actions.choose((record.cells[column] ?? record).span);
  }

  /**
   * Rising, then falling, then as stored.
   * @param {number} column
   */
  #sortBy(column) {
    const isAgain = column === this.#order.column;
    const isPlain = column < 0 || (isAgain && this.#order.isDescending);
    this.#order = isPlain ? AS_STORED : { column, isDescending: isAgain };
    if (this.#dissection) this.show(this.#dissection);
    this.#scroller.moveTo(0);
  }

  /** @param {KeyboardEvent} event */
  async #onKey(event) {
    const [page, last] = [Math.floor(this.#height / ROW), (this.#page?.total ?? 0) - 1];
    /** @type {Record<string, number[]>} */
    const moves = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [-last, 0],
      End: [last + 1, 0],
    };
    if (!Object.hasOwn(moves, event.key) || event.altKey) return;
    event.preventDefault();
    const [down, across] = moves[event.key];
    const row = clamp((this.#row ?? this.#first - 1) + down, 0, last);
    const column = clamp(this.#column + across, -1, (this.#page?.columns.length ?? 0) - 1);
    [this.#row, this.#column] = [row, column];
    const found = await this.#records?.ask({ start: row, count: 1 }).catch(() => null);
    if (found?.rows[0]) this.#choose(found.rows[0], column);
  }

  async #save() {
    const file = this.#dissection?.file.path.split("/").at(-1);
    const name = `${file}-${this.#list.at(-1)?.[1].label ?? "records"}.csv`;
    try {
      const parts = await this.#records?.csv();
      if (!parts) return;
      download(name, parts);
      this.#say(counted(this.#page?.total ?? 0, "record"));
    } catch (error) {
      this.#say(messageOf(error), true);
    }
  }

  /**
   * @param {string} text
   * @param {boolean} [isError]
   */
  #say(text, isError = false) {
    if (text !== this.#status.textContent) this.#status.textContent = this.#status.title = text;
    this.#status.classList.toggle("error", isError);
  }
}

/** @param {TableCell | null | undefined} cell */
const lengthOf = (cell) => (cell?.text.length ?? 0) + (cell?.meaning ? cell.meaning.length + 1 : 0);
