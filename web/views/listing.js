import { entryCells, ORDERS, sizeCell, updateSize } from "../panes/listings.js";
import { saveSetting, setting } from "../settings.js";
import { h, on, segments, textButton } from "../ui/dom.js";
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

  const layouts = segments("Layout", ["Grid", "List"], (place) => {
    saveSetting("thumbnails", place === 0);
    draw();
  });
  layouts.element.hidden = true;

  const headings = ORDERS.map((order) =>
    textButton(order, () => listings.sortBy(order), { class: order, title: `Sort by ${order}` }),
  );
  const empty = h("p", { class: "muted nothing", hidden: true }, "There is nothing in here.");
  const draw = async () => {
    for (const [place, heading] of headings.entries()) {
      heading.ariaPressed = String(ORDERS[place] === listings.order);
    }
    const entries = await listings.list(path);
    layouts.element.hidden = !entries.some(hasThumbnail);
    const isGrid = !layouts.element.hidden && setting("thumbnails", true);
    layouts.press(isGrid ? 0 : 1);
    [grid.element.hidden, table.element.hidden] = [!isGrid, isGrid];
    grid.setItems(isGrid ? entries : []);
    table.setRoots(isGrid ? [] : entries);
    empty.hidden = entries.length > 0;
  };
  listings.addEventListener("order", draw, { signal });
  listings.addEventListener("sizes", () => table.refresh(updateSize), { signal });
  const bar = h("div", { class: "bar" }, layouts.element, ...headings);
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
