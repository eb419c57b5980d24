// Keeps changes in the browser, so that they are there after a reload or a crash.

import { settled } from "../indexed-db.js";

/** @import { Change, State, Step } from "./change.js" */

/** The database's version. A change to `Stored` raises it and migrates in `database`. */
const VERSION = 1;
/** These are in a store of their own, or each keystroke would write them again. */
const BLOBS = /** @type {const} */ (["original", "given"]);

/**
 * @typedef {object} Stored
 * @property {string} id
 * @property {string} source What the source is known by.
 * @property {number} savedAt
 * @property {{ key: string, compression: string | null, copyName: string }} file
 * @property {string | null} base
 * @property {Step[]} done
 * @property {string | null} name
 * @property {boolean} isRemoved
 */

/**
 * Resolves once it is on disk.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(changes: IDBObjectStore, blobs: IDBObjectStore) => T} use
 * @returns {Promise<Awaited<T>>}
 */
async function transact(mode, use) {
  const request = indexedDB.open("hexcavate.changes", VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("changes", { keyPath: "id" }).createIndex("source", "source");
    request.result.createObjectStore("blobs");
  };
  const database = await settled(request);
  const all = database.transaction(["changes", "blobs"], mode, { durability: "strict" });
  database.close();
  const end = new Promise((resolve, reject) => {
    all.oncomplete = resolve;
    all.onabort = () => reject(all.error);
  });
  const [result] = await Promise.all([
    use(all.objectStore("changes"), all.objectStore("blobs")),
    end,
  ]);
  return result;
}

/**
 * The latest first.
 * @param {string} [source] Without it, those of every source.
 * @returns {Promise<{ stored: Stored, state: State }[]>}
 */
export const load = (source) =>
  transact("readonly", async (changes, blobs) => {
    /** @type {Stored[]} */
    const all = await settled(changes.index("source").getAll(source));
    const whole = all.map(async (stored) => {
      const [original = null, given = null] = await Promise.all(
        BLOBS.map((it) => settled(blobs.get([stored.id, it]))),
      );
      const { done, name, isRemoved } = stored;
      return { stored, state: { done, name, isRemoved, original, given } };
    });
    return (await Promise.all(whole)).sort((a, b) => b.stored.savedAt - a.stored.savedAt);
  });

/**
 * @param {string} source
 * @param {Change} change
 * @param {State | null} kept What is stored of it already.
 */
export const keep = (source, { id, file: { key, compression, copyName }, base, state }, kept) =>
  transact("readwrite", (changes, blobs) => {
    const { done, name, isRemoved } = state;
    const file = { key, compression, copyName };
    /** @type {Stored} */
    const stored = { id, source, savedAt: Date.now(), file, base, done, name, isRemoved };
    changes.put(stored);
    for (const it of BLOBS) if (!kept || state[it] !== kept[it]) blobs.put(state[it], [id, it]);
  });

/** @param {string} id */
export const forget = (id) =>
  transact("readwrite", (changes, blobs) => {
    changes.delete(id);
    for (const it of BLOBS) blobs.delete([id, it]);
  });
