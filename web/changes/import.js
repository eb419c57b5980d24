// Brings a file into the one on show. A picture shows at once, with the ways to do it otherwise,
// and a model is first shown beside the old one.

import { controlElements } from "../panes/controls.js";
import { toCanvas } from "../ui/bitmap.js";
import { closeRow, showDialog } from "../ui/dialog.js";
import { byId, h, textButton } from "../ui/dom.js";
import { messageOf, sentence } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { review } from "./review.js";
import { makeRevision } from "./revision.js";

/** @import { Document } from "../protocol.js" */
/** @import { Page } from "./commands.js" */
/** @typedef {Record<string, string>} Keys */

/**
 * The keys of the part that the file is meant for: its namesake, the only one, or the user's choice.
 * @param {Document} shown
 * @param {string} name
 * @returns {Promise<Keys | null>}
 */
async function partFor({ sections, view }, name) {
  if (!/\.png$/i.test(name)) return {};
  const textures = sections.flatMap(({ items }) => items).filter((item) => item.pngKeys);
  const sequences = view.type === "pictures" ? view.sequences : [];
  const parts = [
    ...textures.map(({ label, thumbnail, pngKeys }) => ({ label, thumbnail, keys: pngKeys ?? {} })),
    ...sequences.map((it, at) => ({ label: it.name, thumbnail: null, keys: { seq: String(at) } })),
  ];
  const stem = name.replace(/\.\w+$/, "").toLowerCase();
  const namesake = parts.find(({ label }) => label.toLowerCase() === stem);
  if (namesake || parts.length < 2) return (namesake ?? parts[0])?.keys ?? {};
  return new Promise((resolve) => {
    const cards = parts.map(({ label, thumbnail, keys }) => {
      const onclick = () => {
        resolve(keys);
        dialog.close();
      };
      return h("button", { type: "button", onclick }, thumbnail && toCanvas(thumbnail), label);
    });
    const list = h("div", { class: "choices" }, ...cards);
    const dialog = showDialog(`Put ${name} in place of`, list, closeRow("Cancel"));
    dialog.addEventListener("close", () => resolve(null));
  });
}

/**
 * @param {Page} page
 * @param {File} dropped
 * @param {Keys} [part]
 */
export async function importFile(page, dropped, part) {
  const { loader, stage } = page;
  const { shown } = stage;
  const keys = shown && (part ?? (await partFor(shown, dropped.name)));
  if (!keys) return;
  const [{ path }, { name }, file] = [shown, dropped, new Blob([await dropped.arrayBuffer()])];
  // They say which of the files round a model go with it.
  const { frame, ...shownAs } = stage.keys;
  /** @param {Keys} chosen */
  const revise = (chosen) => {
    const options = { ...shownAs, ...keys, ...chosen };
    return loader.write({ verb: "import", path, name, options }, file);
  };
  /** @param {Keys} chosen */
  const bringIn = async (chosen) => {
    const first = await revise(chosen);
    const revision = first.review ? await review(name, first, revise) : first;
    if (!revision) return;
    // Those have been seen already.
    const { summary, warnings, controls } = {
      ...revision,
      ...(first.review && { warnings: [], controls: [] }),
    };
    const undo = await makeRevision(page, revision);
    await page.refresh();
    if (stage.shown?.path !== path) return;
    /** @param {Keys} [next] Without them, it is only taken back. */
    const again = async (next) => {
      strip.inert = true;
      await undo();
      const done = next ? bringIn(next) : page.refresh();
      await done.catch((error) => {
        toast(messageOf(error));
        return bringIn(chosen);
      });
    };
    /** @type {HTMLElement} */
    const strip = h(
      "div",
      { class: "bar imported", role: "group", "aria-label": "Imported" },
      h(
        "span",
        { class: "summary" },
        summary,
        ...warnings.map((it) => h("div", { class: "warned" }, sentence(it))),
      ),
      ...controlElements(controls, chosen, ({ key }, value) => again({ ...chosen, [key]: value })),
      textButton("Undo", () => again()),
      iconButton("close", "Dismiss", () => strip.remove()),
    );
    byId("notices").prepend(strip);
  };
  await bringIn({});
}
