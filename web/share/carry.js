// Packs files into a link's `data` and `with`. sources/linked.js unpacks them.

import { MOST_CARRIED, MOST_WITH, VERSION } from "../sources/linked.js";
import { shortSize } from "../ui/format.js";

/** In letters. Browsers take more, but little else does. */
export const LONGEST_DATA = 256 << 10;

/** @param {Blob} file */
export async function packed(file) {
  const packing = file.stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packing).arrayBuffer());
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return VERSION + letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * The keys that bring these files. Throws if they are too large.
 * @param {Map<string, Blob>} files By path, the one on show first.
 * @returns {Promise<Record<string, string>>}
 */
export async function carry(files) {
  const [[path, file], ...others] = files;
  const index = JSON.stringify({ path, files: others.map(([it, { size }]) => [it, size]) });
  const rest = new Blob([`${index}\n`, ...others.map(([, blob]) => blob)]);
  const subject = others.length > 0 ? "This file, with those that it needs," : "This file";
  if (file.size > MOST_CARRIED || rest.size > MOST_WITH) {
    const most = shortSize(file.size > MOST_CARRIED ? MOST_CARRIED : MOST_WITH);
    throw new Error(`${subject} is over the limit of ${most} for a link.`);
  }
  const keys = { data: await packed(file), ...(others.length > 0 && { with: await packed(rest) }) };
  const { length } = Object.values(keys).join("");
  if (length > LONGEST_DATA) {
    const [size, most] = [length, LONGEST_DATA].map(shortSize);
    throw new Error(`${subject} would take ${size} of a link, over the limit of ${most}.`);
  }
  return keys;
}

/**
 * Makes the link of a source that came in one carry its files as they now are. Says whether
 * every edit is in it.
 * @param {import("../sources/source.js").Source} source
 * @param {import("../changes/change.js").Change[]} changes
 */
export async function carryEdits(source, changes) {
  const edited = new Map(changes.map(({ file, contents }) => [file.key, contents]));
  const files = new Map([...source.carried].map(([path, it]) => [path, edited.get(path) ?? it]));
  try {
    source.linkKeys = await carry(files);
  } catch {
    return false;
  }
  return changes.every(({ file, state }) => files.has(file.key) && !state.name && !state.isRemoved);
}
