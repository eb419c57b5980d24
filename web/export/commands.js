// What the document on show can be saved as.

import { nameOf } from "../link.js";
import { isCancelled } from "../loader/loader.js";
import { readFile } from "../loader/read-file.js";
import { closeRow, showDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { counted, messageOf, shortSize } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { zipOf } from "./zip.js";

/** @import { Command } from "../commands.js" */
/** @import { Loader } from "../loader/loader.js" */
/** @import { Stage } from "../stage.js" */

/**
 * @typedef {(progress: string, share?: number) => void} Say
 * @typedef {{ skipped?: string[], notes?: string[] }} Report Why files were left out, and how
 *   those that were saved differ from what the user may take them for.
 * @typedef {(loader: Loader, say: Say) => Promise<Report>} Job
 */

const MOST_REASONS = 10_000;

/**
 * @param {Stage} stage
 * @param {Loader} loader
 * @param {string} sourceName
 * @returns {Command[]}
 */
export function exportCommands(stage, loader, sourceName) {
  if (!stage.shown) return [];
  const { path, view, layers } = stage.shown;
  const stem = (nameOf(path) || sourceName).replace(/(?<=.)\.\w+$/, "");
  /** @type {Job} */
  const converted = (own, say) => convertJob(path, stage.keys)(own, say);
  /** @type {Job} */
  const raw = async (own, say) => {
    const progress = (/** @type {number} */ bytes) => say(`${shortSize(bytes)} read`);
    const { file, notes } = await readFile(own, path, { decoded: false, progress });
    download(file.name || sourceName, [file]);
    return { notes };
  };
  /** @type {Job} */
  const screenshot = async () => {
    download(`${stem}.png`, [await stage.viewport.screenshot()]);
    return {};
  };
  const frames = view.type === "pictures" ? view.sequences.reduce((n, it) => n + it.frames, 0) : 0;
  const isFolder = view.type === "listing" || view.type === "catalogue";
  /** @type {[boolean, string, Job][]} */
  const offers = [
    [view.type === "model", "Model as GLB", converted],
    [view.type === "model", "Screenshot as PNG", screenshot],
    [frames === 1, "Picture as PNG", converted],
    [frames > 1, "Every picture as PNG, in a ZIP", zipJob(path, stem, true)],
    [isFolder, "Models and pictures as GLB and PNG, in a ZIP", zipJob(path, stem, true)],
    [isFolder || layers.length === 0, "Files as they are, in a ZIP", zipJob(path, stem, false)],
    [layers.length > 0, "This file as it is", raw],
  ];
  return offers
    .filter(([applies]) => applies)
    .map(([, label, job]) => ({ label, group: "Export", run: () => run(job, loader) }));
}

/**
 * Saves the part of a file that `options` name, such as a model's texture.
 * @param {Loader} loader
 * @param {string} path
 * @param {Record<string, string>} options
 */
export const exportPart = (loader, path, options) => run(convertJob(path, options), loader);

/**
 * @param {string} path
 * @param {Record<string, string>} options
 * @returns {Job}
 */
const convertJob = (path, options) => async (loader) => {
  const { name, bytes, notes } = await loader.ask({ verb: "export", path, options });
  download(name, [bytes]);
  return { notes };
};

/**
 * @param {string} top
 * @param {string} stem
 * @param {boolean} converts
 * @returns {Job}
 */
const zipJob = (top, stem, converts) => async (loader, say) => {
  const { zip, skipped, notes } = await zipOf(loader, { top, converts }, (done, found) =>
    say(`${done.toLocaleString("en")} of ${counted(found, "file")}`, done / found),
  );
  if (zip) download(`${stem}.zip`, [zip]);
  else if (skipped.length === 0) toast("There is nothing here to export.");
  return { skipped, notes };
};

/**
 * Runs a job on a loader of its own, so that cancelling it disturbs nothing else.
 * @param {Job} job
 * @param {Loader} loader
 */
async function run(job, loader) {
  const life = new AbortController();
  const status = h("p", { role: "status" });
  const bar = h("progress", { "aria-label": "Exporting" });
  const buttons = closeRow("Cancel");
  const dialog = showDialog("Export", bar, status, buttons);
  // A stray click beside it should not throw minutes of work away.
  dialog.setAttribute("closedby", "closerequest");
  dialog.addEventListener("close", () => life.abort());
  /** @type {Say} */
  const say = (text, share) => {
    if (life.signal.aborted) return;
    fill(status, text);
    if (share) bar.value = share;
  };
  try {
    const { skipped = [], notes = [] } = await job(loader.fork(life.signal), say);
    if (skipped.length + notes.length === 0) return dialog.close();
    const lost = `Left out ${counted(skipped.length, "file")} that could not be read:`;
    fill(status, skipped.length > 0 ? lost : "About what was saved:");
    const reasons = [...skipped, ...new Set(notes)];
    const rows = reasons.slice(0, MOST_REASONS).map((reason) => h("li", {}, reason));
    const rest = reasons.length - rows.length;
    const more = rest > 0 && h("li", {}, `And ${rest.toLocaleString("en")} more.`);
    status.after(h("ul", { class: "reasons", tabindex: 0 }, ...rows, more));
  } catch (error) {
    if (isCancelled(error)) return dialog.close();
    fill(status, h("span", { class: "failed" }, messageOf(error)));
  }
  life.abort();
  bar.remove();
  fill(buttons.children[0], "Close");
}
