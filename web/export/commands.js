// What the document on show can be saved as.

import { nameOf } from "../link.js";
import { readFile } from "../loader/read-file.js";
import { download } from "../ui/download.js";
import { counted, shortSize } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { runJob } from "./job.js";
import { exportMovie } from "./movie.js";
import { zipOf } from "./zip.js";

/** @import { Command } from "../commands.js" */
/** @import { Loader } from "../loader/loader.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Job } from "./job.js" */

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
  const converted = (...job) => convertJob(path, stage.keys)(...job);
  /** @type {Job} */
  const screenshot = async () => {
    download(`${stem}.png`, [await stage.viewport.screenshot()]);
    return {};
  };
  const frames = view.type === "pictures" ? view.sequences.reduce((n, it) => n + it.frames, 0) : 0;
  const sounds = view.type === "player" ? view.tracks.filter((it) => it.channels > 0).length : 0;
  const isFolder = view.type === "listing" || view.type === "catalogue";
  /** @type {[boolean, string, Job][]} */
  const offers = [
    [view.type === "model", "Model as GLB", converted],
    [view.type === "model", "Screenshot as PNG", screenshot],
    [view.type === "code", "Decompiled, as text", converted],
    [view.type === "program", "Disassembly, as text", converted],
    [view.type === "messages", "Messages as CSV", converted],
    [sounds === 1, "Sound as WAV", converted],
    [sounds > 1, "Every sound as WAV, in a ZIP", zipJob(path, stem, true)],
    [frames === 1, "Picture as PNG", converted],
    [frames > 1, "Every picture as PNG, in a ZIP", zipJob(path, stem, true)],
    [isFolder, "Models and pictures as GLB and PNG, in a ZIP", zipJob(path, stem, true)],
    [isFolder || layers.length === 0, "Files as they are, in a ZIP", zipJob(path, stem, false)],
    [layers.length > 0, "This file as it is", rawJob(path, sourceName)],
  ];
  const commands = offers
    .filter(([applies]) => applies)
    .map(([, label, job]) => ({
      label,
      group: "Export",
      run: () => runJob("Export", loader, job),
    }));
  const movie = {
    label: "Moving picture…",
    group: "Export",
    run: () => exportMovie(stage, loader, stem),
  };
  return view.type === "model" ? commands.toSpliced(2, 0, movie) : commands;
}

/**
 * Saves the part of a file that `options` name, such as a model's texture.
 * @param {Loader} loader
 * @param {string} path
 * @param {Record<string, string>} options
 */
export const exportPart = (loader, path, options) =>
  runJob("Export", loader, convertJob(path, options));

/**
 * @param {Loader} loader
 * @param {string} path Of a film.
 * @param {string} frames As in `30-59`.
 */
export const exportFrames = (loader, path, frames) =>
  runJob("Export", loader, zipJob(path, `${nameOf(path)} ${frames}`, true, { frames }));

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
 * @param {Record<string, string>} [options]
 * @returns {Job}
 */
const zipJob =
  (top, stem, converts, options = {}) =>
  async (loader, say) => {
    const { zip, skipped, notes } = await zipOf(loader, { top, converts, options }, (done, found) =>
      say(`${done.toLocaleString("en")} of ${counted(found, "file")}`, done / found),
    );
    if (zip) download(`${stem}.zip`, [zip]);
    else if (skipped.length === 0) toast("There is nothing here to export.");
    return { skipped, notes };
  };

/**
 * @param {Loader} loader
 * @param {string} path
 */
export const exportFile = (loader, path) => runJob("Export", loader, rawJob(path, nameOf(path)));

/**
 * @param {string} path
 * @param {string} name For a file that has none of its own.
 * @returns {Job}
 */
const rawJob = (path, name) => async (own, say) => {
  const progress = (/** @type {number} */ bytes) => say(`${shortSize(bytes)} read`);
  const { file, notes } = await readFile(own, path, { decoded: false, progress });
  download(file.name || name, [file]);
  return { notes };
};
