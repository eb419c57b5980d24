// A tree whose children are fetched when they are first shown, and of which only the rows in
// sight are in the document. It serves files, pieces and fields alike.

import { emit, fill, h } from "./dom.js";
import { dropTarget } from "./drop-target.js";
import { icon } from "./icons.js";
import { TypeAhead } from "./type-ahead.js";

const ROW_HEIGHT = 22;
const SPARE_ROWS = 3;
/** A long jump is filled in over a few frames, none of which then holds up the page. */
const NEW_ROWS_WHILE_SCROLLING = 10;

/**
 * @template T
 * @typedef {object} TreeNode
 * @property {T} item
 * @property {TreeNode<T> | null} parent
 * @property {number} depth
 * @property {number} place Among its siblings.
 * @property {boolean} open
 * @property {TreeNode<T>[] | null} children
 * @property {Promise<TreeNode<T>[]> | null} loading
 */

/**
 * @template T
 * @typedef {object} TreeModel
 * @property {string} label For screen readers.
 * @property {(item: T) => string} name What typing a few letters looks for.
 * @property {(item: T) => boolean} isBranch
 * @property {(item: T) => Promise<T[]>} children
 * @property {(item: T) => import("./dom.js").Child[]} render
 * @property {(item: T) => import("./drop-target.js").DropTarget | null} [takesDrop]
 * @property {(items: T[]) => void} [inSight] Told which rows have just been drawn.
 * @property {boolean} [staysOpen] Whether a click on a selected branch leaves it open.
 * @property {boolean} [followsFocus] Whether moving by key selects, rather than Enter.
 * @property {boolean} [selectsForMenu] Whether a right click selects too.
 */

let trees = 0;

/**
 * Events, each with an item as its detail: `select` (the user chose a row), `activate` (Enter or
 * a double click) and `hover` (null on leaving).
 * @template T
 */
export class TreeView extends EventTarget {
  /** @type {TreeModel<T>} */ #model;
  /** @type {TreeNode<T>[]} */ #roots = [];
  /** @type {TreeNode<T>[]} */ #rows = [];
  /** @type {TreeNode<T> | null} */ #selected = null;
  /** @type {TreeNode<T> | null} */ #cursor = null;
  /** @type {TreeNode<T> | null} */ #hovered = null;
  /** @type {Map<TreeNode<T>, HTMLElement>} */ #drawn = new Map();
  #body = h("div", { class: "tree-body", role: "presentation" });
  #id = `tree${trees++}`;
  #typed = new TypeAhead();
  #reveals = 0;
  #frame = 0;

  /** @param {TreeModel<T>} model */
  constructor(model) {
    super();
    this.#model = model;
    const properties = { class: "tree", role: "tree", tabindex: 0, "aria-label": model.label };
    this.element = h("div", properties, this.#body);
    this.element.addEventListener("scroll", () => this.#drawSoon());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.element.addEventListener("click", (event) => this.#onClick(event));
    // A menu is for the row that the keys are on.
    this.element.addEventListener("contextmenu", (event) =>
      this.#moveTo(this.#nodeAt(event), model.selectsForMenu),
    );
    this.element.addEventListener("pointermove", (event) => this.#hover(this.#nodeAt(event)));
    this.element.addEventListener("pointerleave", () => this.#hover(null));
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {T[]} items */
  setRoots(items) {
    this.#reveals++;
    this.#roots = this.#nodes(items, null);
    this.#selected = this.#cursor = null;
    this.element.scrollTop = 0;
    this.#layOut();
  }

  /** The item that the keys are on. */
  get current() {
    return this.#cursor?.item;
  }

  /** @returns {import("../views/view.js").ViewPlace} */
  get place() {
    const hasFocus = this.element.contains(document.activeElement);
    const cursor = this.#cursor ? this.#rows.indexOf(this.#cursor) : -1;
    return { scroll: this.element.scrollTop, cursor, hasFocus };
  }

  /** @param {import("../views/view.js").ViewPlace} place */
  returnTo({ scroll, cursor, hasFocus }) {
    this.#cursor = this.#selected = this.#rows[cursor] ?? null;
    if (hasFocus) this.element.focus({ preventScroll: true });
    this.element.scrollTop = scroll;
    this.#draw();
  }

  /**
   * Draws the rows again, after their items changed.
   * @param {(item: T, row: HTMLElement) => void} [touchUp] Mends a row in place, which is quicker.
   */
  refresh(touchUp) {
    for (const [node, row] of this.#drawn) {
      if (touchUp) touchUp(node.item, row);
      else this.#paint(node, row);
    }
  }

  /**
   * Opens the branches that `wanted` accepts, as deep as it goes on accepting.
   * @param {(item: T, depth: number) => boolean} wanted
   */
  async openWhere(wanted) {
    const pending = [...this.#roots];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (!this.#model.isBranch(node.item) || !wanted(node.item, node.depth)) continue;
      for (const child of await this.#load(node)) pending.push(child);
      node.open = true;
    }
    this.#layOut();
  }

  /**
   * Walks down from the top, then selects the last row reached and scrolls to it. It sends no
   * event, and a later call overtakes an earlier one.
   * @param {(items: T[], depth: number) => number} choose The place to go on from, or -1 to stop.
   */
  async reveal(choose) {
    const turn = ++this.#reveals;
    /** @type {TreeNode<T> | null} */
    let reached = null;
    for (let nodes = this.#roots, depth = 0; ; depth++) {
      const items = nodes.map((node) => node.item);
      const next = nodes[choose(items, depth)];
      if (!next) break;
      if (reached) reached.open = true;
      reached = next;
      if (!this.#model.isBranch(next.item)) break;
      nodes = await this.#load(next);
      if (turn !== this.#reveals) return;
    }
    this.#selected = reached;
    this.#cursor = reached ?? this.#cursor;
    this.#layOut();
    this.#scrollTo(reached, true);
  }

  /** Opens the selected row. */
  async openSelected() {
    if (this.#selected) await this.#setOpen(this.#selected, true);
  }

  /**
   * @param {T[]} items
   * @param {TreeNode<T> | null} parent
   * @returns {TreeNode<T>[]}
   */
  #nodes(items, parent) {
    const depth = parent ? parent.depth + 1 : 0;
    return items.map((item, place) => {
      return { item, parent, depth, place, open: false, children: null, loading: null };
    });
  }

  /** @param {TreeNode<T>} node */
  #load(node) {
    node.loading ??= this.#model.children(node.item).then(
      (items) => {
        node.children = this.#nodes(items, node);
        return node.children;
      },
      // Whoever owns the tree shows the failure; opening the row again tries again.
      () => {
        node.loading = null;
        return [];
      },
    );
    return node.loading;
  }

  /**
   * @param {TreeNode<T>} node
   * @param {boolean} open
   */
  async #setOpen(node, open) {
    if (!this.#model.isBranch(node.item)) return;
    node.open = open;
    if (open) await this.#load(node);
    this.#layOut();
  }

  #layOut() {
    this.#rows = [];
    /** @param {TreeNode<T>[]} nodes */
    const add = (nodes) => {
      for (const node of nodes) {
        this.#rows.push(node);
        if (node.open && node.children) add(node.children);
      }
    };
    add(this.#roots);
    this.#body.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    this.#draw();
  }

  #drawSoon() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw(NEW_ROWS_WHILE_SCROLLING);
    });
  }

  #draw(newRowsLeft = Infinity) {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const nodes = this.#rows.slice(first, first + clientHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
    // Rows that stay are kept, so that a click is not lost between its press and its release.
    const inSight = new Set(nodes);
    for (const [node, row] of this.#drawn) {
      if (!inSight.has(node) && this.#drawn.delete(node)) row.remove();
    }
    this.element.removeAttribute("aria-activedescendant");
    /** @type {Element | null} */
    let before = null;
    for (const [index, node] of nodes.entries()) {
      let row = this.#drawn.get(node);
      if (!row && newRowsLeft-- <= 0) {
        this.#drawSoon();
        continue;
      }
      if (!row) {
        row = this.#paint(node, h("div", { class: "row", role: "treeitem" }));
        this.#drawn.set(node, row);
        if (before) before.after(row);
        else this.#body.prepend(row);
      }
      before = row;
      row.id = `${this.#id}-${first + index}`;
      row.style.top = `${(first + index) * ROW_HEIGHT}px`;
      row.ariaSelected = String(node === this.#selected);
      row.ariaExpanded = this.#model.isBranch(node.item) ? String(node.open) : null;
      row.classList.toggle("cursor", node === this.#cursor);
      if (node === this.#cursor) this.element.setAttribute("aria-activedescendant", row.id);
    }
    this.#model.inSight?.(nodes.map((node) => node.item));
  }

  /**
   * @param {TreeNode<T>} node
   * @param {HTMLElement} row
   */
  #paint(node, row) {
    row.ariaLevel = String(node.depth + 1);
    row.ariaPosInSet = String(node.place + 1);
    row.ariaSetSize = String((node.parent?.children ?? this.#roots).length);
    row.style.setProperty("--depth", String(node.depth));
    const twisty = h(
      "span",
      { class: "twisty" },
      this.#model.isBranch(node.item) && icon("chevron"),
    );
    fill(row, twisty, ...this.#model.render(node.item));
    row.ariaChecked = row.querySelector("input")?.checked.toString() ?? null;
    return dropTarget(row, this.#model.takesDrop?.(node.item) ?? null);
  }

  /**
   * @param {TreeNode<T> | null} node
   * @param {boolean} [toMiddle]
   */
  #scrollTo(node, toMiddle) {
    const top = node ? this.#rows.indexOf(node) * ROW_HEIGHT : -1;
    const { scrollTop, clientHeight } = this.element;
    if (top < 0 || (top >= scrollTop && top + ROW_HEIGHT <= scrollTop + clientHeight)) return;
    const nearest = top < scrollTop ? top : top + ROW_HEIGHT - clientHeight;
    this.element.scrollTop = toMiddle ? top - clientHeight / 3 : nearest;
    this.#draw();
  }

  /** @param {Event} event */
  #nodeAt(event) {
    const row = /** @type {Element} */ (event.target).closest(".row");
    for (const [node, drawn] of this.#drawn) if (drawn === row) return node;
    return null;
  }

  /** @param {TreeNode<T> | null} node */
  #hover(node) {
    if (node !== this.#hovered) emit(this, "hover", node?.item ?? null);
    this.#hovered = node;
  }

  /**
   * @param {TreeNode<T> | null | undefined} node
   * @param {boolean | undefined} selects
   */
  #moveTo(node, selects) {
    if (!node) return;
    this.#cursor = node;
    if (selects) this.#selected = node;
    this.#draw();
    this.#scrollTo(node);
    if (selects) emit(this, "select", node.item);
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = /** @type {Element} */ (event.target);
    const node = this.#nodeAt(event);
    if (!node || target.closest("button, a")) return;
    if (target.closest(".twisty") && this.#model.isBranch(node.item)) {
      this.#cursor = node;
      this.#setOpen(node, !node.open);
    } else if (event.detail === 2) {
      emit(this, "activate", node.item);
    } else {
      this.#setOpen(node, this.#model.staysOpen || node !== this.#selected || !node.open);
      this.#moveTo(node, true);
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const node = this.#cursor;
    const place = node ? this.#rows.indexOf(node) : -1;
    const page = Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    const follows = this.#model.followsFocus;
    if (step) {
      this.#moveTo(this.#rows[Math.max(0, Math.min(this.#rows.length - 1, place + step))], follows);
    } else if (node && event.key === "ArrowRight") {
      if (node.open) this.#moveTo(node.children?.[0], follows);
      else this.#setOpen(node, true);
    } else if (node && event.key === "ArrowLeft") {
      if (node.open) this.#setOpen(node, false);
      else this.#moveTo(node.parent, follows);
    } else if (node && event.key === "Enter") {
      this.#moveTo(node, true);
      emit(this, "activate", node.item);
    } else if (this.#typed.takes(event)) {
      const names = this.#rows.map(({ item }) => this.#model.name(item));
      this.#moveTo(this.#rows[this.#typed.find(event, names, place)], follows);
    } else {
      return;
    }
    event.preventDefault();
  }
}
