// What can be done to the thing that is pointed at: a file, a part, a face or a field.

import { addByChoice, remove, rename, replaceByChoice } from "../changes/files.js";
import { importFile } from "../changes/import.js";
import { exportFile } from "../export/commands.js";
import { nameOf } from "../link.js";
import { endOf } from "../spans.js";
import { startTracing } from "../study/trace.js";
import { chooseFiles } from "../ui/choose-files.js";
import { writeClipboard } from "../ui/clipboard.js";
import { emit } from "../ui/dom.js";
import { hexOffset, messageOf } from "../ui/format.js";
import { toast } from "../ui/toast.js";

/** @import { Page } from "../changes/commands.js" */
/** @import { Command } from "../commands.js" */

/**
 * @param {[applies: unknown, label: string, run: () => unknown][]} offers
 * @returns {Command[]}
 */
const offered = (offers) =>
  offers
    .filter(([applies]) => applies)
    .map(([, label, run]) => ({
      label,
      run: () =>
        Promise.resolve()
          .then(run)
          .catch((error) => toast(messageOf(error))),
    }));

/** @param {string} text */
async function copy(text) {
  await writeClipboard(Promise.resolve(text));
  toast(`Copied ${text}`);
}

/**
 * The palette has these for the file on show, among those of the Mod and Export menus.
 * @param {Page} page
 * @param {string} path
 * @param {string} kind
 */
export function fileActions(page, path, kind) {
  const [isFile, holdsFiles] = [kind !== "folder", kind === "folder" || kind === "archive"];
  /** @param {Record<string, string>} keys */
  const go = (keys) => emit(page.stage, "navigate", { path, keys });
  return offered([
    [true, "Open", () => go({})],
    [holdsFiles, "Map what it holds", () => go({ holds: "1" })],
    [isFile, "Save this file as it is", () => exportFile(page.loader, path)],
    [true, "Copy its path", () => copy(path)],
    [isFile, "Replace this file…", () => replaceByChoice(page, path)],
    [holdsFiles, "Add files here…", () => addByChoice(page, path)],
    [true, "Rename…", () => rename(page, path)],
    [true, `Remove ${nameOf(path)}`, () => remove(page, path)],
  ]);
}

/**
 * For the row of the inspector that the keys are on.
 * @param {Page} page
 */
export function partActions(page) {
  const { part, actions = [] } = page.stage.inspector.current ?? {};
  const replace = async () => {
    const [picture] = await chooseFiles({ accept: ".png" });
    return importFile(page, picture, part?.pngKeys ?? {});
  };
  const takesPng = part?.pngKeys && page.stage.shown?.imports.includes("png");
  return [
    ...offered([[takesPng, `Replace ${part?.label} with a PNG…`, replace]]),
    ...actions.map(({ label, run }) => ({ label, run })),
  ];
}

/**
 * @param {Page} page
 * @param {import("../viewport/input.js").Point} [point] Where the view was clicked.
 */
export function faceActions({ stage }, point) {
  if (stage.shown?.view.type !== "model" || stage.hasTool) return [];
  const { viewport, inspector } = stage;
  return offered([
    [inspector.openMaterial, "Open the face’s material", () => inspector.openMaterial?.()],
    [point, "Trace this pixel", () => startTracing(stage, point)],
    [stage.bytes.selection, "Frame the selection", () => viewport.move({ type: "frameSelection" })],
    [true, "Fit the view", () => viewport.move({ type: "fit" })],
  ]);
}

/**
 * For the selected bytes.
 * @param {Page} page
 */
export function fieldActions({ stage: { bytes } }) {
  const { selection } = bytes;
  if (!selection) return [];
  // A selection that runs on past a field is not that field.
  const field = bytes.field && endOf(selection) <= endOf(bytes.field.span) ? bytes.field : null;
  return offered([
    [field?.target != null, "Follow the pointer", () => bytes.followField()],
    [field?.takesAValue, "Edit the value", () => bytes.editor.focus()],
    [field?.value, "Copy the value", () => copy(field?.value ?? "")],
    [true, "Copy as hex", () => bytes.copy("hex")],
    [true, "Copy as text", () => bytes.copy("text")],
    [true, "Copy the offset", () => copy(hexOffset(selection.start))],
  ]);
}
