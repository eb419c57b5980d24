import { folderOf, nameOf } from "../link.js";
import { emit, fill, h, on } from "../ui/dom.js";
import { TreeView } from "../ui/tree-view.js";
import { entryCells, ORDERS, sizeCell, updateSize } from "./listings.js";

/** @import { Entry, Listings } from "./listings.js" */

/** The file tree. Sends `navigate` with a path. */
export class FilesPane extends EventTarget {
  #listings;
  /** @type {TreeView<Entry>} */
  #tree;
  #path = "";

  /**
   * @param {HTMLElement} host
   * @param {Listings} listings
   */
  constructor(host, listings) {
    super();
    this.#listings = listings;
    this.#tree = new TreeView({
      label: "Files",
      name: (entry) => entry.name,
      isBranch: (entry) => entry.kind === "folder" || entry.kind === "archive",
      children: (entry) => listings.list(entry.path),
      render: (entry) => [
        ...entryCells(entry),
        h("span", { class: "origin muted clipped" }, nameOf(entry.archive ?? "")),
        sizeCell(entry),
      ],
      takesDrop: ({ kind, path, name }) =>
        kind === "folder" || kind === "archive"
          ? { drop: kind, path, hint: `Put it in ${name}` }
          : { drop: "file", path, hint: `Replace ${name}` },
      inSight: (entries) => listings.wantSizes(entries),
    });
    on(this.#tree, "select", (entry) => {
      if (entry.kind !== "folder" && entry.kind !== "archive") emit(host, "chosen");
      emit(this, "navigate", entry.path);
    });
    on(listings, "sizes", () => this.#tree.refresh(updateSize));

    const options = ORDERS.map((order) => h("option", { value: order }, `By ${order}`));
    const sorter = h("select", { "aria-label": "Sort files" }, ...options);
    sorter.value = listings.order;
    sorter.onchange = () => listings.sortBy(ORDERS[sorter.selectedIndex]);
    on(listings, "order", () => {
      sorter.value = listings.order;
      this.reload().then(() => this.reveal(this.#path), reportError);
    });
    fill(host, h("div", { class: "bar" }, h("h2", {}, "Files"), sorter), this.#tree.element);
  }

  async reload() {
    this.#tree.setRoots([]);
    this.#tree.setRoots(await this.#listings.list(""));
  }

  /** Follows an edit, which leaves every entry where it is. */
  async markChanges() {
    await this.#listings.update();
    this.#tree.refresh();
  }

  /**
   * Goes to the next or previous file in the same folder.
   * @param {1 | -1} way
   */
  async step(way) {
    const entries = await this.#listings.list(folderOf(this.#path)).catch(() => []);
    const next = entries[entries.findIndex((entry) => entry.path === this.#path) + way];
    if (!next) return;
    // The key may be pressed again before this one has loaded.
    this.#path = next.path;
    emit(this, "navigate", next.path);
  }

  /** @param {string} path Spelt as the listings spell it. */
  reveal(path) {
    this.#path = path;
    const names = path.split("/");
    return this.#tree.reveal((entries, depth) =>
      depth < names.length ? entries.findIndex((entry) => entry.name === names[depth]) : -1,
    );
  }
}
