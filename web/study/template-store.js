// The templates that the browser remembers.

import { settled } from "../indexed-db.js";
import { nameOf } from "../link.js";

/** The database's version. A change to `Stored` raises it, and migrates in `store`. */
const VERSION = 1;

/**
 * @typedef {object} Stored
 * @property {string} key
 * @property {string} name What others import it by.
 * @property {string} text
 * @property {string[]} suffixes
 * @property {number[]} magic
 * @property {number} savedAt
 */

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  const request = indexedDB.open("hexcavate.templates", VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore("templates", { keyPath: "key" });
  const database = await settled(request);
  const own = database.transaction("templates", mode).objectStore("templates");
  database.close();
  return own;
}

/**
 * The latest first.
 * @returns {Promise<Stored[]>}
 */
export async function load() {
  /** @type {Stored[]} */
  const all = await store("readonly")
    .then((own) => settled(own.getAll()))
    .catch(() => []);
  return all.sort((a, b) => b.savedAt - a.savedAt);
}

/** @param {Stored} template */
export const keep = async (template) => settled((await store("readwrite")).put(template));

/** @param {string} key */
export const forget = async (key) => settled((await store("readwrite")).delete(key));

/** @param {string} path */
export const suffixOf = (path) => /\.([^.]+)$/.exec(nameOf(path))?.[1].toLowerCase() ?? "";

/**
 * The one with the file's magic, or else one with its suffix and no magic.
 * @param {Stored[]} all
 * @param {string} path
 * @param {Uint8Array} head
 */
export function fitting(all, path, head) {
  const marked = all.filter(
    ({ magic }) => magic.length > 0 && magic.every((byte, at) => head[at] === byte),
  );
  const hasSuffix = (/** @type {Stored} */ { suffixes }) => suffixes.includes(suffixOf(path));
  return (
    marked.find(hasSuffix) ?? marked[0] ?? all.find((it) => it.magic.length === 0 && hasSuffix(it))
  );
}
