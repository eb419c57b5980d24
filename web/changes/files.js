// Adding, replacing, renaming and removing files.

import { folderOf, joinPath, nameOf } from "../link.js";
import { chooseFiles } from "../ui/choose-files.js";
import { askUser } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { UNTOUCHED } from "./change.js";

/** @import { Source } from "../sources/source.js" */
/** @import { Change } from "./change.js" */
/** @import { Page } from "./commands.js" */

/** Each is copied, and stored in the browser. */
const MOST_FILES = 2000;

/**
 * Every file of what was dropped, by its path.
 * @param {Source} dropped
 */
export async function filesOf(dropped) {
  /** @type {Map<string, Blob>} */
  const found = new Map();
  const folders = [""];
  for (const folder of folders) {
    const inside = await dropped.list(folder);
    folders.push(...inside.folders.map((name) => joinPath(folder, name)));
    if (found.size + inside.files.length + folders.length > MOST_FILES) {
      throw new Error(`No more than ${counted(MOST_FILES, "file")} can be added at once.`);
    }
    for (const path of inside.files.map((name) => joinPath(folder, name))) {
      const file = await dropped.open(path);
      if (file instanceof Blob)
        found.set(dropped.isFolder ? joinPath(dropped.name, path) : path, file);
    }
  }
  return found;
}

/**
 * Reverts the changes inside an archive whose bytes are to be other ones, if the user agrees.
 * @param {Page} page
 * @param {Change} archive
 */
export async function revertInside({ changes }, { source, file, isAside }) {
  const isInside = (/** @type {Change} */ it) =>
    it.isAside === isAside && it.file.key.startsWith(`${file.key}/`);
  const inside = changes.in([source]).filter(isInside);
  const question = { title: `Revert the changes inside ${nameOf(file.key)}?`, yes: "Revert" };
  const loss = h("p", {}, `It holds ${counted(inside.length, "change")}, which would be lost.`);
  if (inside.length > 0 && !(await askUser(question, loss))) return false;
  for (const change of inside) await change.become(UNTOUCHED);
  return true;
}

/**
 * Puts files in the folder or archive at `path`, or with the name "" one in its place.
 * @param {Page} page
 * @param {string} path
 * @param {Map<string, Blob>} files
 */
export async function putFiles(page, path, files) {
  const { loader, changes } = page;
  const spotOf = async (/** @type {[string, Blob]} */ [below, file]) => {
    const spot = await loader.write({ verb: "spot", path, below });
    if (spot.isFolder) throw new Error(`${joinPath(path, below)} is a folder.`);
    return { ...spot, given: file, way: joinPath(path, below) };
  };
  const spots = await Promise.all([...files].map(spotOf));
  const edited = spots.filter((it) => changes.of(it.file, it.way).done.length > 0);
  const names = edited.map((it) => nameOf(it.way)).join(", ");
  const question = { title: `Replace ${names}?`, yes: "Replace" };
  if (names && !(await askUser(question, h("p", {}, "Your edits there would be lost.")))) return;
  /** @type {typeof spots} */
  const done = [];
  try {
    for (const spot of spots) {
      const change = changes.of(spot.file, spot.way);
      if (!(await revertInside(page, change))) continue;
      // The user may save over the file, after which the browser could not read it.
      const given = await new Response(spot.given.stream()).blob();
      await change.become({ ...UNTOUCHED, given, name: spot.name ?? change.state.name });
      done.push(spot);
    }
  } finally {
    const replaced = done.filter((it) => it.isTaken).length;
    const counts = `Added ${counted(done.length - replaced, "file")}, and replaced ${replaced}.`;
    const [only] = done.length === 1 ? done : [];
    if (done.length > 0) {
      toast(only ? `${replaced ? "Replaced" : "Added"} ${nameOf(only.way)}.` : counts);
      page.refresh(only?.way ?? path);
    }
  }
}

/**
 * @param {Page} page
 * @param {string} path
 */
async function changesAt({ loader, changes }, path) {
  const { file, namesakes } = await loader.write({ verb: "spot", path, below: "" });
  return [file, ...namesakes].map((it) => changes.of(it, path));
}

/**
 * @param {Page} page
 * @param {string} path
 */
export async function rename(page, path) {
  const box = h("input", { value: nameOf(path), "aria-label": "New name", spellcheck: "false" });
  const asked = askUser({ title: `Rename ${nameOf(path)}`, yes: "Rename", box }, box);
  box.setSelectionRange(0, nameOf(path).replace(/(?<=.)\.\w+$/, "").length);
  const name = (await asked) && box.value.trim();
  if (!name || name === nameOf(path)) return;
  if (name.includes("/")) throw new Error("A name cannot hold a slash.");
  const spot = await page.loader.write({ verb: "spot", path: folderOf(path), below: name });
  const all = await changesAt(page, path);
  if (spot.isTaken && spot.file.key !== all[0].file.key)
    throw new Error(`There is a ${name} already.`);
  for (const change of all) {
    await change.become({ name: name === nameOf(change.file.key) ? null : name });
  }
  page.refresh(joinPath(folderOf(path), name));
}

/**
 * @param {Page} page
 * @param {string} path
 */
export async function remove(page, path) {
  for (const change of await changesAt(page, path)) await change.become({ isRemoved: true });
  toast(`Removed ${nameOf(path)}. The list of changes can bring it back.`);
  page.refresh(folderOf(path));
}

/**
 * @param {Page} page
 * @param {string} path
 */
export async function replaceByChoice(page, path) {
  const [chosen] = await chooseFiles({});
  return putFiles(page, path, new Map([["", chosen]]));
}

/**
 * @param {Page} page
 * @param {string} path
 */
export async function addByChoice(page, path) {
  const chosen = await chooseFiles({ multiple: true });
  return putFiles(page, path, new Map(chosen.map((it) => [it.name, it])));
}
