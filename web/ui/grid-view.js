// Tiles to choose among, of which only those in sight are in the document.

import { emit, h } from "./dom.js";
import { TypeAhead } from "./type-ahead.js";

const LEAST_WIDTH = 132;
const TILE_HEIGHT = 156;
const MARGIN = 6;
const SPARE_ROWS = 1;

/**
 * @template T
 * @typedef {object} GridModel
 * @property {string} label For screen readers.
 * @property {(item: T) => string} name What typing a few letters looks for.
 * @property {(item: T) => import("./dom.js").Child[]} render
 * @property {(tiles: [T, HTMLElement][]) => void} inSight Told of all tiles, the spare ones last.
 */

let grids = 0;

/**
 * Sends `select`, with the item, on a click or Enter.
 * @template T
 */
export class GridView extends EventTarget {
  /** @type {GridModel<T>} */ #model;
  /** @type {T[]} */ #items = [];
  /** @type {Map<number, HTMLElement>} By place. */ #drawn = new Map();
  #body = h("div", { class: "tiles-body", role: "presentation" });
  #id = `grid${grids++}`;
  #columns = 1;
  #cursor = -1;
  #typed = new TypeAhead();

  /** @param {GridModel<T>} model */
  constructor(model) {
    super();
    this.#model = model;
    const properties = { class: "tiles", role: "listbox", tabindex: 0, "aria-label": model.label };
    this.element = h("div", properties, this.#body);
    this.element.addEventListener("scroll", () => this.#draw());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("focus", () => {
      if (this.#cursor < 0 && this.element.matches(":focus-visible")) this.#moveTo(0);
    });
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {T[]} items */
  setItems(items) {
    this.#items = items;
    this.#cursor = -1;
    this.#drawn.clear();
    this.#body.replaceChildren();
    this.element.scrollTop = 0;
    this.#draw();
  }

  /** @returns {import("../views/view.js").ViewPlace} */
  get place() {
    const hasFocus = this.element.contains(document.activeElement);
    return { scroll: this.element.scrollTop, cursor: this.#cursor, hasFocus };
  }

  /** @param {import("../views/view.js").ViewPlace} place */
  returnTo({ scroll, cursor, hasFocus }) {
    this.#cursor = Math.min(cursor, this.#items.length - 1);
    if (hasFocus) this.element.focus({ preventScroll: true });
    this.element.scrollTop = scroll;
    this.#draw();
  }

  #draw() {
    const { clientWidth, clientHeight, scrollTop } = this.element;
    const columns = Math.max(1, Math.floor((clientWidth - 2 * MARGIN) / LEAST_WIDTH));
    this.#columns = columns;
    this.#body.style.height = `${Math.ceil(this.#items.length / columns) * TILE_HEIGHT}px`;
    this.#body.style.setProperty("--columns", String(columns));

    const top = Math.floor(scrollTop / TILE_HEIGHT);
    const bottom = clientHeight ? Math.ceil((scrollTop + clientHeight) / TILE_HEIGHT) : -SPARE_ROWS;
    const first = Math.max(0, (top - SPARE_ROWS) * columns);
    const end = Math.min(this.#items.length, (bottom + SPARE_ROWS) * columns);
    for (const [place, tile] of this.#drawn) {
      if ((place < first || place >= end) && this.#drawn.delete(place)) tile.remove();
    }
    this.element.removeAttribute("aria-activedescendant");
    /** @type {[T, HTMLElement][]} */
    const tiles = [];
    for (let place = first; place < end; place++) {
      const tile = this.#drawn.get(place) ?? this.#add(place);
      tile.style.top = `${Math.floor(place / columns) * TILE_HEIGHT}px`;
      tile.style.setProperty("--column", String(place % columns));
      tile.ariaSelected = String(place === this.#cursor);
      if (place === this.#cursor) this.element.setAttribute("aria-activedescendant", tile.id);
      tiles.push([this.#items[place], tile]);
    }
    const above = tiles.splice(0, top * columns - first);
    this.#model.inSight([...tiles, ...above]);
  }

  /** @param {number} place */
  #add(place) {
    const item = this.#items[place];
    const onclick = () => {
      this.#cursor = place;
      emit(this, "select", item);
    };
    const properties = { id: `${this.#id}-${place}`, class: "tile", role: "option", onclick };
    const tile = h("div", properties, ...this.#model.render(item));
    tile.ariaPosInSet = String(place + 1);
    tile.ariaSetSize = String(this.#items.length);
    const before = this.#drawn.get(place - 1);
    if (before) before.after(tile);
    else this.#body.prepend(tile);
    this.#drawn.set(place, tile);
    return tile;
  }

  /** @param {number} place */
  #moveTo(place) {
    this.#cursor = Math.max(0, Math.min(this.#items.length - 1, place));
    const top = Math.floor(this.#cursor / this.#columns) * TILE_HEIGHT;
    const { scrollTop, clientHeight } = this.element;
    const least = top + TILE_HEIGHT + 2 * MARGIN - clientHeight;
    this.element.scrollTop = Math.min(top, Math.max(least, scrollTop));
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || this.#items.length === 0) return;
    const row = this.#columns;
    const page = row * Math.max(1, Math.floor(this.element.clientHeight / TILE_HEIGHT));
    const arrows = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: row, ArrowUp: -row };
    const jumps = { PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = { ...arrows, ...jumps }[event.key];
    if (step) {
      this.#moveTo(this.#cursor + step);
    } else if (event.key === "Enter" && this.#cursor >= 0) {
      emit(this, "select", this.#items[this.#cursor]);
    } else if (this.#typed.takes(event)) {
      const found = this.#typed.find(event, this.#items.map(this.#model.name), this.#cursor);
      if (found >= 0) this.#moveTo(found);
    } else {
      return;
    }
    event.preventDefault();
  }
}
