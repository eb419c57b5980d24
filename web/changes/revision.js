// Makes the edit that the engine has worked out, with the files that come with it.

import { folderOf, nameOf } from "../link.js";
import { UNTOUCHED } from "./change.js";

/**
 * Gives what takes it back.
 * @param {import("./commands.js").Page} page
 * @param {import("../protocol.js").Revision} revision
 */
export async function makeRevision({ loader, changes }, { file, way, summary, splices, beside }) {
  const [change, step] = [changes.of(file, way), { label: summary, splices }];
  await change.make(step);
  /** @type {(() => Promise<unknown>)[]} */
  const undoings = [async () => change.done.at(-1) === step && change.undo()];
  for (const { name: path, bytes } of beside) {
    const spot = await loader.write({ verb: "spot", path: folderOf(path), below: nameOf(path) });
    const other = changes.of(spot.file, path);
    const before = other.state;
    await other.become({ ...UNTOUCHED, given: new Blob([bytes]), name: spot.name ?? before.name });
    undoings.push(() => other.become(before));
  }
  return async () => {
    for (const undo of undoings) await undo();
  };
}
