import { entryCells } from "../panes/listings.js";
import { Thumbnails } from "../thumbnails/thumbnails.js";
import { h } from "../ui/dom.js";
import { GridView } from "../ui/grid-view.js";

/** @import { Entry } from "../panes/listings.js" */
/** @import { Want } from "../thumbnails/thumbnails.js" */

/** A picture that is smaller than this is enlarged, and should keep its pixels sharp. */
const SMALL = 100;

/** @type {Thumbnails | undefined} It outlasts each grid, and so do its workers. */
let shared;

/** @param {Entry} entry */
export const hasThumbnail = ({ kind }) => ["model", "image", "film"].includes(kind);

/**
 * Files as tiles, each with its kind's icon until it has a picture.
 * @param {import("./view.js").Context} context
 * @returns {GridView<Entry>}
 */
export function thumbnailGrid({ loader, listings, signal }) {
  shared ??= new Thumbnails(loader.fork(), () => listings.list(""));
  const thumbnails = shared;
  /** @type {WeakMap<HTMLElement, Want>} */
  const wants = new WeakMap();
  /** @param {[Entry, HTMLElement]} shown */
  const wantOf = ([entry, tile]) => {
    const want = wants.get(tile) ?? { path: entry.path, show: (it) => show(tile, entry, it) };
    wants.set(tile, want);
    return want;
  };
  signal.addEventListener("abort", () => thumbnails.want([]));
  return new GridView({
    label: "Folder contents",
    name: (entry) => entry.name,
    render(entry) {
      const [icon, ...caption] = entryCells(entry);
      const frame = h("div", { class: "frame", "data-waiting": hasThumbnail(entry) }, icon);
      return [frame, h("div", { class: "caption" }, ...caption)];
    },
    inSight(tiles) {
      if (signal.aborted) return;
      thumbnails.want(tiles.filter(([entry]) => hasThumbnail(entry)).map(wantOf));
    },
  });
}

/**
 * @param {HTMLElement} tile
 * @param {Entry} entry
 * @param {Blob | null} picture
 */
async function show(tile, { kind }, picture) {
  const frame = tile.querySelector(".frame");
  if (picture) {
    const image = h("img", { alt: "", class: kind, src: URL.createObjectURL(picture) });
    await new Promise((settle) => {
      image.onload = image.onerror = settle;
    });
    URL.revokeObjectURL(image.src);
    const side = Math.max(image.naturalWidth, image.naturalHeight);
    image.classList.toggle("small", kind === "image" && side < SMALL);
    if (side > 0) frame?.replaceChildren(image);
  }
  frame?.removeAttribute("data-waiting");
}
