import { entryCells, ORDERS, sizeCell, updateSize } from "../panes/listings.js";
import { saveSetting, setting } from "../settings.js";
import { h, on } from "../ui/dom.js";
import { TreeView } from "../ui/tree-view.js";
import { hasThumbnail, thumbnailGrid } from "./thumbnail-grid.js";

/**
 * A folder or archive as thumbnails or a table. With nothing to picture, it is always a table.
 * @param {string} path
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function listingView(path, context) {
  const { listings, navigate, signal } = context;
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
  const grid = thumbnailGrid(context);
  grid.element.hidden = true;
  for (const view of [table, grid]) on(view, "select", (entry) => navigate(entry.path));

  const switches = ["Grid", "List"].map((name) => {
    const onclick = () => {
      saveSetting("thumbnails", name === "Grid");
      return draw();
    };
    return h("button", { type: "button", onclick }, name);
  });
  const layouts = h(
    "div",
    { class: "segments", role: "group", "aria-label": "Layout", hidden: true },
    ...switches,
  );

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
    layouts.hidden = !entries.some(hasThumbnail);
    const isGrid = !layouts.hidden && setting("thumbnails", true);
    [switches[0].ariaPressed, switches[1].ariaPressed] = [String(isGrid), String(!isGrid)];
    [grid.element.hidden, table.element.hidden] = [!isGrid, isGrid];
    grid.setItems(isGrid ? entries : []);
    table.setRoots(isGrid ? [] : entries);
    empty.hidden = entries.length > 0;
  };
  listings.addEventListener("order", draw, { signal });
  listings.addEventListener("sizes", () => table.refresh(updateSize), { signal });
  const bar = h("div", { class: "bar" }, layouts, ...headings);
  const element = h("div", { class: "listing" }, bar, empty, table.element, grid.element);
  const inUse = () => (grid.element.hidden ? table : grid);
  const layout = () => `${listings.order} ${grid.element.hidden}`;
  return {
    element,
    draw,
    place: () => ({ ...inUse().place, filter: layout() }),
    returnTo(place) {
      // The order and the layout are settings, which may have been changed in another folder.
      inUse().returnTo(place.filter === layout() ? place : { ...place, scroll: 0, cursor: -1 });
    },
  };
}
