import { entryCells, ORDERS, sizeCell, updateSize } from "../panes/listings.js";
import { h, on } from "../ui/dom.js";
import { TreeView } from "../ui/tree-view.js";

/**
 * A folder or archive as a table.
 * @param {string} path
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function listingView(path, { listings, navigate, signal }) {
  /** @type {TreeView<import("../panes/listings.js").Entry>} */
  const table = new TreeView({
    label: "Folder contents",
    name: (entry) => entry.name,
    isBranch: () => false,
    children: (entry) => listings.list(entry.path),
    render: (entry) => [
      ...entryCells(entry),
      h("span", { class: "origin muted clipped" }, entry.archive),
      h("span", { class: "kind muted" }, entry.kind),
      sizeCell(entry),
    ],
    inSight: (entries) => listings.wantSizes(entries),
  });
  on(table, "select", (entry) => navigate(entry.path));

  const headings = ORDERS.map((order) => {
    const properties = { type: "button", class: order, title: `Sort by ${order}` };
    return h("button", { ...properties, onclick: () => listings.sortBy(order) }, order);
  });
  const empty = h("p", { class: "muted nothing", hidden: true }, "There is nothing in here.");
  const draw = async () => {
    for (const [place, heading] of headings.entries()) {
      heading.ariaPressed = String(ORDERS[place] === listings.order);
    }
    const entries = await listings.list(path);
    table.setRoots(entries);
    empty.hidden = entries.length > 0;
  };
  listings.addEventListener("order", draw, { signal });
  listings.addEventListener("sizes", () => table.refresh(updateSize), { signal });
  const bar = h("div", { class: "bar" }, ...headings);
  return { element: h("div", { class: "listing" }, bar, empty, table.element), draw };
}
