// Sources that can be opened again with one click. Only handles are kept, never contents.

import { settled } from "../indexed-db.js";
import { fromHandles } from "./source.js";

/** The database's version. A change to `Remembered` raises it and migrates in `database`. */
const VERSION = 1;
const STORE = "sources";
const KEPT = 12;

/**
 * @typedef {object} Remembered
 * @property {number} openedAt In milliseconds since 1970. It is the key.
 * @property {string} name
 * @property {string} id What links call the source.
 * @property {FileSystemHandle[]} handles
 */

function database() {
  const request = indexedDB.open("hexcavate", VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "openedAt" });
  return settled(request);
}

/**
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} use
 * @returns {Promise<T | null>} Null where storage is refused or full, which is no reason to stop.
 */
async function withStore(use) {
  try {
    const opened = await database();
    const result = settled(use(opened.transaction(STORE, "readwrite").objectStore(STORE)));
    opened.close();
    return await result;
  } catch {
    return null;
  }
}

/** @returns {Promise<Remembered[]>} The latest first. */
export const rememberedSources = async () =>
  ((await withStore((store) => store.getAll())) ?? []).reverse();

/** @param {Remembered} remembered */
export const forget = ({ openedAt }) => withStore((store) => store.delete(openedAt));

/**
 * @param {import("./source.js").Source} source
 * @param {string} id
 */
export async function remember(source, id) {
  const handles = await source.handles;
  if (!handles) return;
  for (const [place, earlier] of (await rememberedSources()).entries()) {
    const pairs = handles.map((handle, index) => earlier.handles[index]?.isSameEntry(handle));
    const same = await Promise.all(pairs).catch(() => [false]);
    const isSame = earlier.handles.length === handles.length && same.every(Boolean);
    if (isSame || place >= KEPT - 1) await forget(earlier);
  }
  await withStore((store) => store.put({ openedAt: Date.now(), name: source.name, id, handles }));
}

/**
 * Must follow a click, which is when a browser may ask for permission.
 * @param {Remembered} remembered
 */
export async function reopen({ name, handles }) {
  for (const handle of handles) {
    const state = (await handle.requestPermission?.({ mode: "read" })) ?? "granted";
    if (state !== "granted") throw new Error(`The browser was not allowed to read ${name} again.`);
  }
  return fromHandles(handles);
}
