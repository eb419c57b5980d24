// Folder listings as the file tree and the folder view both show them.

import { joinPath } from "../link.js";
import { saveSetting, setting } from "../settings.js";
import { emit, h } from "../ui/dom.js";
import { counted, shortSize } from "../ui/format.js";
import { icon } from "../ui/icons.js";

/** @import { Listed, Order } from "../protocol.js" */
/** @typedef {Listed & { path: string, sizeAsked?: boolean }} Entry */

/** Small enough to be received without holding up the page. */
const PAGE = 800;

/** @type {Order[]} */
export const ORDERS = ["name", "kind", "size"];

/** Sends `order` when the sorting changes, and `sizes` when more of them are known. */
export class Listings extends EventTarget {
  #loader;
  /** @type {Map<string, Promise<Entry[]>>} */
  #kept = new Map();
  #sizeTimer = 0;
  /** @type {Set<Entry>} */
  #unsized = new Set();
  /** @type {Order} */
  order = ORDERS.find((order) => order === setting("order", "name")) ?? "name";

  /** @param {import("../loader/loader.js").Loader} loader */
  constructor(loader) {
    super();
    this.#loader = loader;
  }

  forgetAll() {
    this.#kept.clear();
  }

  /** Brings what was said of each entry up to date, where no entry has come or gone. */
  async update() {
    const updates = [...this.#kept].map(async ([folder, kept]) => {
      const fresh = new Map((await this.#fetch(folder)).map((entry) => [entry.name, entry]));
      for (const entry of await kept) {
        const { isChanged, size } = fresh.get(entry.name) ?? entry;
        Object.assign(entry, { isChanged, size: size ?? entry.size });
      }
    });
    await Promise.allSettled(updates);
  }

  /** @param {Order} order */
  sortBy(order) {
    this.order = order;
    saveSetting("order", order);
    this.forgetAll();
    emit(this, "order");
  }

  /** @param {string} folder */
  list(folder) {
    let listing = this.#kept.get(folder);
    if (!listing) {
      listing = this.#fetch(folder);
      this.#kept.set(folder, listing);
      listing.catch(() => this.#kept.delete(folder));
    }
    return listing;
  }

  /** @param {string} path */
  async #fetch(path) {
    const { order } = this;
    /** @type {Entry[]} */
    const entries = [];
    for (let total = 1; entries.length < total; ) {
      const start = entries.length;
      const page = await this.#loader.ask({ verb: "list", path, order, start, count: PAGE });
      for (const entry of page.entries)
        entries.push({ ...entry, path: joinPath(path, entry.name) });
      total = page.total;
    }
    return entries;
  }

  /**
   * A browser tells a file's size only when asked, file by file, so this asks for those in sight
   * once scrolling has paused.
   * @param {Entry[]} entries
   */
  wantSizes(entries) {
    const lacking = entries.filter(
      (it) => it.size === null && it.kind !== "folder" && !it.sizeAsked,
    );
    if (lacking.length === 0) return;
    this.#unsized = new Set([...this.#unsized, ...lacking].slice(-200));
    clearTimeout(this.#sizeTimer);
    this.#sizeTimer = setTimeout(async () => {
      const asked = [...this.#unsized];
      this.#unsized.clear();
      for (const entry of asked) entry.sizeAsked = true;
      const paths = asked.map((entry) => entry.path);
      const sizes = await this.#loader.ask({ verb: "sizes", paths }).catch(() => []);
      for (const [index, size] of sizes.entries()) asked[index].size = size;
      emit(this, "sizes");
    }, 60);
  }
}

/**
 * The cells that every row of files starts with.
 * @param {Entry} entry
 */
export function entryCells({ kind, name, path, archive, hides, isChanged }) {
  const origin = [archive && `from ${archive}`, hides && `hides ${counted(hides, "other file")}`];
  const title = [name, ...origin].filter(Boolean).join(", ");
  return [
    icon(kind),
    h("span", { class: "name clipped", title, "data-file": path, "data-kind": kind }, name),
    isChanged &&
      h("span", { class: "changed-mark", role: "img", "aria-label": "changed", title: "Changed" }),
    hides > 0 && h("span", { class: "badge", title }, `+${hides}`),
  ];
}

/** @param {Entry} entry */
export const sizeCell = ({ size }) =>
  h("span", { class: "size muted" }, size === null ? "" : shortSize(size));

/**
 * @param {Entry} entry
 * @param {HTMLElement} row
 */
export const updateSize = (entry, row) => row.querySelector(".size")?.replaceWith(sizeCell(entry));
