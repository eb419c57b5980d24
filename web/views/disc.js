// What heads a disc's page: its banner, and the way to the map of what it holds.

import { toCanvas } from "../ui/bitmap.js";
import { fill, h } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";

/**
 * @param {import("./view.js").StageView} view
 * @param {string} path
 * @param {string} banner The path of its file, or an empty one.
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function underHeading(view, path, banner, { loader }) {
  const about = h("div", { class: "about" });
  const heading = h(
    "header",
    {},
    about,
    pathLink({ path, keys: { holds: "1" } }, "Map of what it holds"),
  );
  const describe = async () => {
    const [{ facts }, [first]] = await Promise.all([
      loader.ask({ verb: "open", path: banner, options: {} }),
      loader.ask({ verb: "frames", path: banner, sequence: 0 }),
    ]);
    const [title, maker, description] = ["Title", "Maker", "Description"].map(
      (label) => facts.find((it) => it.label === label)?.value,
    );
    const words = h(
      "span",
      {},
      h("strong", {}, title),
      " ",
      h("span", { class: "muted" }, maker),
      h("div", { class: "muted" }, description),
    );
    fill(about, pathLink({ path: banner, keys: {} }, toCanvas(first.bitmap), words));
  };
  return {
    ...view,
    element: h("div", { class: "disc" }, heading, view.element),
    async draw() {
      await view.draw?.();
      // Opening the banner itself says what is wrong with it.
      if (banner)
        describe().catch(() =>
          fill(about, pathLink({ path: banner, keys: {} }, "The banner cannot be read")),
        );
    },
  };
}
