// One difference, before and after: as models or pictures, and as bytes aligned by field.

import { joinPath } from "../link.js";
import { isCancelled } from "../loader/loader.js";
import { toCanvas } from "../ui/bitmap.js";
import { fill, h } from "../ui/dom.js";
import { hexOffset, messageOf } from "../ui/format.js";
import { pathLink } from "../ui/path-link.js";
import { Twins } from "../viewport/twins.js";

/** @import { AlignedRow, Bitmap, Difference } from "../protocol.js" */

const NAMES = ["Before", "After"];

/** @param {(Bitmap | null)[]} bitmaps */
function wipe(bitmaps) {
  const layers = bitmaps.map((it) => h("div", { class: "wipe-side" }, it && toCanvas(it)));
  const slider = h("input", { type: "range", min: 0, max: 100, "aria-label": "Wipe" });
  const pictures = h("div", { class: "wipe-pictures" }, ...layers);
  const follow = () => pictures.style.setProperty("--wipe", `${slider.value}%`);
  slider.value = bitmaps.every(Boolean) ? "50" : bitmaps[0] ? "100" : "0";
  slider.oninput = follow;
  follow();
  const { width, height } = /** @type {Bitmap} */ (bitmaps.findLast(Boolean));
  const element = h(
    "div",
    { class: "wipe" },
    pictures,
    h("div", { class: "wipe-slider muted" }, NAMES[0], slider, NAMES[1]),
  );
  element.style.setProperty("--aspect", String(width / height));
  return element;
}

/**
 * @param {AlignedRow[]} rows
 * @param {(string | null)[]} ways Where there is one, an offset leads to its bytes.
 */
function alignedTable(rows, ways) {
  /** @param {AlignedRow} row */
  const line = ({ label, cells, differs }) =>
    h(
      "tr",
      { class: differs && "differs" },
      h("th", { scope: "row" }, label),
      ...cells.flatMap((cell, side) => {
        if (!cell) return h("td", { colspan: 3 });
        const [path, { start, len }] = [ways[side], cell.span];
        const offset =
          path === null
            ? hexOffset(start)
            : pathLink({ path, keys: { at: String(start), len: String(len) } }, hexOffset(start));
        return [
          h("td", { class: "muted side" }, offset),
          h("td", { class: "digits" }, cell.hex),
          h("td", { title: cell.value }, cell.value),
        ];
      }),
    );
  const heading = h(
    "tr",
    {},
    h("th", {}, "Field"),
    ...NAMES.map((it) => h("th", { colspan: 3, class: "side" }, it)),
  );
  return h("table", {}, h("thead", {}, heading), h("tbody", {}, ...rows.map(line)));
}

export class SidesPane {
  #heading = h("div", { class: "sides-heading" });
  #picture = h("div");
  #bytes = h("div", {
    class: "aligned",
    tabindex: 0,
    role: "group",
    "aria-label": "Bytes side by side",
  });
  #twins;
  #loader;
  #isOfChanges;
  /** @type {Difference | null} */ #wanted = null;
  /** @type {string | null} Of the file that the twins show. */ #drawn = null;

  /**
   * @param {import("../loader/loader.js").Loader} loader
   * @param {boolean} isOfChanges
   */
  constructor(loader, isOfChanges) {
    this.#loader = loader;
    this.#isOfChanges = isOfChanges;
    this.#twins = new Twins();
    this.#twins.element.hidden = true;
    this.element = h(
      "div",
      { class: "sides" },
      this.#heading,
      this.#twins.element,
      this.#picture,
      this.#bytes,
    );
  }

  /** @param {Difference} difference */
  async show(difference) {
    this.#wanted = difference;
    const { path, field, change, values, detail } = difference;
    const way = detail.ways[1] ?? (this.#isOfChanges ? null : detail.ways[0]);
    const name = joinPath(path, field ?? "");
    const words = change === "changed" ? values.join(" → ") : `${change}: ${values.join("")}`;
    fill(
      this.#heading,
      way ? pathLink({ path: way, keys: {} }, name) : h("strong", {}, name),
      h("div", {}, words),
    );
    try {
      const { sights, rows } = await this.#loader.study({
        verb: "sides",
        detail,
        isOfChanges: this.#isOfChanges,
      });
      if (difference !== this.#wanted) return;
      const bitmaps = sights.map((it) => (it?.type === "picture" ? it.bitmap : null));
      const views = sights.flatMap((it, side) =>
        it?.type === "model" ? { name: NAMES[side], bytes: it.scene } : [],
      );
      fill(this.#picture, bitmaps.some(Boolean) && wipe(bitmaps));
      fill(
        this.#bytes,
        rows.length > 0 &&
          alignedTable(rows, [this.#isOfChanges ? null : detail.ways[0], detail.ways[1]]),
      );
      this.#twins.element.hidden = views.length < 2;
      this.#bytes.querySelector(".differs")?.scrollIntoView({ block: "nearest" });
      if (views.length < 2 || this.#drawn === path) return;
      this.#drawn = path;
      await this.#twins.show(views);
    } catch (error) {
      if (!isCancelled(error))
        this.#heading.append(h("div", { class: "failed" }, messageOf(error)));
    }
  }

  close() {
    this.#wanted = null;
    this.#twins.close();
  }
}
