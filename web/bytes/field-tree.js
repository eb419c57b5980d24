// The fields of a dissection as a tree, in which long lists fold into ranges of indices.

import { withExtras } from "../load-extras.js";
import { h, on } from "../ui/dom.js";
import { counted, hexOffset, visible } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { TreeView } from "../ui/tree-view.js";

/** @import { Row } from "../protocol.js" */
/** @import { Dissection, Trail } from "./dissection.js" */

/**
 * A field, or with no `row`, a fold over `count` of its siblings.
 * @typedef {{ above: Trail, place: number, count: number, row: Row | null }} Item
 */

/**
 * @typedef {object} FieldActions
 * @property {(trail: Trail) => unknown} select
 * @property {(trail: Trail | null) => unknown} hover
 * @property {(trail: Trail) => unknown} follow
 * @property {(span: import("../protocol.js").Span) => unknown} choose
 * @property {(error: unknown) => unknown} fail
 */

const MOST_UNFOLDED = 200;
const FOLD = 100;
/** A record of no more fields than this opens when it is revealed. */
const SMALL_RECORD = 16;

/**
 * @param {Item | null} item
 * @returns {Trail | null}
 */
const trailOf = (item) => (item?.row ? [...item.above, [item.place, item.row]] : null);

/** @param {Item} item */
const nameOf = (item) => item.row?.label ?? `[${item.place} … ${item.place + item.count - 1}]`;

export class FieldTree {
  /** @type {Dissection | null} */ #dissection = null;
  /** @type {TreeView<Item>} */ #tree;
  /** @type {Trail} */ #revealed = [];
  #note = h("p", { class: "fields-note muted", hidden: true }, "No fields are known in this file.");
  /** @type {import("../table/table-view.js").TableView | undefined} */ #table;
  #topTable = this.#tableButton([]);
  #actions;

  /** @param {FieldActions} actions */
  constructor(actions) {
    this.#actions = actions;
    this.#tree = new TreeView({
      label: "Fields",
      followsFocus: true,
      selectsForMenu: true,
      name: nameOf,
      isBranch: (item) => !item.row || item.row.children > 0,
      children: (item) => this.#children(item),
      render: (item) => this.#render(item),
    });
    /** @type {(item: Item, act: (trail: Trail) => unknown) => void} */
    const choose = (item, act) => {
      const trail = trailOf(item);
      this.#revealed = trail ?? this.#revealed;
      if (trail) act(trail);
    };
    on(this.#tree, "select", (item) => choose(item, actions.select));
    on(this.#tree, "activate", (item) => choose(item, actions.follow));
    on(this.#tree, "hover", (item) => actions.hover(trailOf(item)));
    const titles = ["name", "value", "type", "offset"];
    const columns = titles.map((title) => h("span", { class: `field-${title}` }, title));
    columns[1].append(this.#topTable);
    const head = h("div", { class: "fields-head" }, ...columns);
    this.element = h("div", { class: "fields" }, head, this.#note, this.#tree.element);

    this.#tree.element.addEventListener("keydown", (event) => {
      if (!event.altKey || event.code !== "KeyT") return;
      event.preventDefault();
      const depth = this.#revealed.findLastIndex(([, row]) => row.hasRecords);
      if (depth >= 0 || !this.#topTable.hidden) this.#tabulate(this.#revealed.slice(0, depth + 1));
    });

    // A hidden tree cannot scroll, so it catches up when it is shown.
    let wasHidden = false;
    new ResizeObserver(([{ contentRect }]) => {
      if (wasHidden && contentRect.height > 0) this.reveal(this.#revealed);
      wasHidden = contentRect.height === 0;
    }).observe(this.element);
  }

  /** @param {Dissection | null} dissection */
  async show(dissection) {
    this.#dissection = dissection;
    this.#revealed = [];
    if (dissection) this.#table?.show(dissection);
    else this.#closeTable();
    this.#topTable.hidden = !dissection?.overview.hasRecords;
    this.#tree.setRoots([]);
    this.#note.hidden = dissection?.overview.fields !== 0;
    if (!dissection?.overview.fields) return;
    const digits = hexOffset(dissection.size).length;
    this.element.style.setProperty("--offset-digits", String(Math.max(6, digits)));
    const roots = await this.#items([], 0, dissection.overview.fields).catch(() => []);
    if (dissection !== this.#dissection) return;
    this.#tree.setRoots(roots);
    // The first record, and the way down to it, give a file something to read at once.
    await this.#tree.openWhere(
      (item, depth) => item.place === 0 && depth < 2 && isSmallRecord(item.row),
    );
  }

  /**
   * Selects a field and scrolls to it; an empty trail selects none.
   * @param {Trail} trail
   */
  async reveal(trail) {
    this.#revealed = trail;
    this.#table?.reveal(trail);
    await this.#tree.reveal((items) => {
      const place = trail[items[0]?.above.length]?.[0];
      return items.findIndex((item) => place >= item.place && place < item.place + item.count);
    });
    if (trail === this.#revealed && isSmallRecord(trail.at(-1)?.[1])) {
      await this.#tree.openSelected();
    }
  }

  /** @param {Trail} list */
  #tableButton(list) {
    return iconButton("table", "Show as a table (Alt+T)", () => this.#tabulate(list));
  }

  /** @param {number} place That of a list among the top fields. */
  async tabulate(place) {
    const [item] = await this.#items([], place, 1);
    if (item?.row?.hasRecords) await this.#tabulate([[place, item.row]], false);
  }

  /** @param {Trail} list */
  async #tabulate(list, takesFocus = true) {
    const dissection = this.#dissection;
    const close = () => {
      this.#closeTable();
      this.#tree.element.focus();
      this.reveal(this.#revealed);
    };
    const table = await withExtras(({ makeTable }) => makeTable(list, { ...this.#actions, close }));
    if (!table || !dissection || dissection !== this.#dissection) return;
    this.#closeTable();
    this.#table = table;
    this.element.append(table.element);
    table.reveal(this.#revealed);
    table.show(dissection);
    if (takesFocus) table.focus();
  }

  #closeTable() {
    this.#table?.remove();
    this.#table = undefined;
  }

  /** @param {Item} item */
  #children(item) {
    const trail = trailOf(item);
    if (trail && item.row) return this.#items(trail, 0, item.row.children);
    return this.#items(item.above, item.place, item.count);
  }

  /**
   * @param {Trail} above
   * @param {number} start
   * @param {number} count
   * @returns {Promise<Item[]>}
   */
  async #items(above, start, count) {
    if (count > MOST_UNFOLDED) {
      let step = FOLD;
      while (count > step * FOLD) step *= FOLD;
      return Array.from({ length: Math.ceil(count / step) }, (_, fold) => {
        const skipped = fold * step;
        return { above, place: start + skipped, count: Math.min(step, count - skipped), row: null };
      });
    }
    const dissection = this.#dissection;
    const parent = above.map(([place]) => place);
    try {
      const rows = (await dissection?.ask("fields", { parent, start, count })) ?? [];
      return rows.map((row, index) => ({ above, place: start + index, count: 1, row }));
    } catch (error) {
      if (dissection === this.#dissection) this.#actions.fail(error);
      throw error;
    }
  }

  /** @param {Item} item */
  #render(item) {
    const { row } = item;
    const trail = trailOf(item);
    if (!row || !trail) {
      return [
        h("span", { class: "field-name muted" }, nameOf(item)),
        h("span", { class: "field-value muted" }, counted(item.count, "item")),
      ];
    }
    const look = `${row.role} tint-${row.tint}`;
    const title = [row.value, row.meaning].filter(Boolean).join(" · ");
    const value = row.value && h("span", { class: `value ${row.role}` }, visible(row.value));
    const meaning = row.meaning && h("span", { class: "meaning" }, row.meaning);
    const table = row.hasRecords && this.#tableButton(trail);
    if (table) table.tabIndex = -1;
    return [
      h("span", { class: `field-name ${look}`, title: row.label }, row.label),
      h("span", { class: "field-value", title }, value, this.#arrow(trail, row), meaning, table),
      h("span", { class: "field-type" }, row.typeName),
      h("span", { class: "field-offset" }, hexOffset(row.span.start)),
    ];
  }

  /**
   * @param {Trail} trail
   * @param {Row} row
   */
  #arrow(trail, { target }) {
    if (target == null) return null;
    const button = iconButton("follow", `Follow to ${hexOffset(target)}`, () => {
      // The row may scroll away, and the keys must still work for coming back.
      this.#tree.element.focus();
      this.#actions.follow(trail);
    });
    button.tabIndex = -1;
    return button;
  }
}

/** @param {Row | null | undefined} row */
const isSmallRecord = (row) => !!row && row.children > 0 && row.children <= SMALL_RECORD;
