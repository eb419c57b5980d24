// What can be changed about the file or folder on show, by a command or by a drop.

import { nameOf } from "../link.js";
import { chooseFiles } from "../ui/choose-files.js";
import { askUser } from "../ui/dialog.js";
import { counted, messageOf } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { addByChoice, filesOf, putFiles, remove, rename, replaceByChoice } from "./files.js";
import { importFile } from "./import.js";
import { showChanges } from "./list.js";
import { saveOutermost } from "./save.js";

/** @import { Command } from "../commands.js" */
/** @import { Source } from "../sources/source.js" */

/**
 * @typedef {object} Page
 * @property {import("../loader/loader.js").Loader} loader
 * @property {import("./changes.js").Changes} changes
 * @property {import("../stage.js").Stage} stage
 * @property {(path?: string) => Promise<void>} refresh Shows everything anew, at `path` if given.
 */

/** @param {unknown} error */
const tell = (error) => toast(messageOf(error));

/**
 * @param {Page} page
 * @returns {Command[]}
 */
export function changeCommands(page) {
  const { loader, stage } = page;
  if (!stage.shown) return [];
  const { path, layers, view, imports } = stage.shown;
  const [isFile, name] = [layers.length > 0, nameOf(path)];
  const holdsFiles = !isFile || view.type === "listing" || view.type === "catalogue";
  const accept = imports.map((suffix) => `.${suffix}`).join(",");
  const one = async (/** @type {string} */ accept) => (await chooseFiles({ accept }))[0];
  /** @type {[unknown, string, () => Promise<unknown>][]} */
  const offers = [
    [true, "Changes, and ways to save them…", () => showChanges(page)],
    [
      accept,
      `Import a ${imports.map((it) => it.toUpperCase()).join(" or ")}…`,
      async () => importFile(page, await one(accept)),
    ],
    [isFile && name, "Replace this file…", () => replaceByChoice(page, path)],
    [holdsFiles, "Add files here…", () => addByChoice(page, path)],
    [name, "Rename…", () => rename(page, path)],
    [name, `Remove ${name}`, () => remove(page, path)],
    [true, "Apply a BPS patch…", async () => saveOutermost(loader, path, await one(".bps"))],
  ];
  return offers
    .filter(([applies]) => applies)
    .map(([, label, run]) => ({ label, group: "Mod", run: () => run().catch(tell) }));
}

/**
 * Says whether it was taken. If not, it is to be opened.
 * @param {Page} page
 * @param {Source} dropped
 * @param {DOMStringMap} target As `dropTarget` marks it.
 */
export async function takeDrop(page, dropped, { drop, path = "", part }) {
  const suffix = dropped.loneFile.split(".").at(-1)?.toLowerCase() ?? "";
  const lone = async () => /** @type {File} */ (await dropped.open(dropped.loneFile));
  try {
    if (drop === "part") {
      if (!page.stage.shown?.imports.includes(suffix)) return false;
      await importFile(page, await lone(), part && JSON.parse(part));
    } else if (suffix === "bps") {
      await saveOutermost(page.loader, path, await lone());
    } else if (drop === "file" || (drop === "archive" && nameOf(path).endsWith(`.${suffix}`))) {
      if (!dropped.loneFile) throw new Error("Only one file can take the place of another.");
      await putFiles(page, path, new Map([["", await lone()]]));
    } else {
      const files = await filesOf(dropped);
      const title = `Put ${counted(files.size, "file")} in ${nameOf(path)}?`;
      const isSure =
        dropped.looseFiles.length > 0 || (await askUser({ title, yes: "Put them in" }));
      if (isSure) await putFiles(page, path, files);
    }
  } catch (error) {
    tell(error);
  }
  return true;
}

/**
 * Edits the record of what was dragged in a level.
 * @param {Page} page
 * @param {Extract<import("../protocol.js").Event, { type: "dragged" }>} drag
 */
export async function move(page, { record: { path, span }, by }) {
  try {
    const { file, way, summary, splices } = await page.loader.write({
      verb: "move",
      path,
      span,
      by,
    });
    await page.changes.of(file, way).make({ label: summary, splices });
    toast(`${summary}.`);
  } catch (error) {
    tell(error);
  }
  await page.refresh();
}
