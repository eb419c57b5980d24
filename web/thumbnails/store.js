// Thumbnails that outlast a visit. Where storage is refused or full, nothing is kept.

import { settled } from "../indexed-db.js";

const DATABASE = "hexcavate.thumbnails";
/** Raising this empties the store. */
const VERSION = 1;
const STORE = "thumbnails";
const MOST_BYTES = 64 << 20;
/** What a record is counted as besides its picture. */
const RECORD_BYTES = 1024;
/** A model's textures are in other files, whose changes its key does not show. */
const LIFE_MS = 7 * 24 * 3600 * 1000;
const WRITES_PER_TRIM = 100;

/** @typedef {{ png: ArrayBuffer, made: number, bytes: number }} Kept */

async function open() {
  const request = indexedDB.open(DATABASE, VERSION);
  request.onupgradeneeded = () => {
    const database = request.result;
    for (const name of [...database.objectStoreNames]) database.deleteObjectStore(name);
    database.createObjectStore(STORE).createIndex("age", ["made", "bytes"]);
  };
  const database = await settled(request);
  database.onversionchange = () => database.close();
  return database;
}

/** @type {Promise<IDBDatabase> | undefined} */
let opened;
let writes = 0;

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  opened ??= open();
  return (await opened).transaction(STORE, mode, { durability: "relaxed" }).objectStore(STORE);
}

/**
 * @param {string} key
 * @returns {Promise<Blob | undefined>}
 */
export async function recall(key) {
  try {
    /** @type {Kept | undefined} */
    const kept = await settled((await store("readonly")).get(key));
    if (kept && Date.now() - kept.made < LIFE_MS)
      return new Blob([kept.png], { type: "image/png" });
  } catch {
    // It is made again.
  }
}

/**
 * @param {string} key
 * @param {Blob} picture
 */
export async function keep(key, picture) {
  try {
    // Safari's private windows cannot store a `Blob`.
    const png = await picture.arrayBuffer();
    const kept = { png, made: Date.now(), bytes: png.byteLength + RECORD_BYTES };
    const thumbnails = await store("readwrite");
    thumbnails.put(kept, key);
    if (writes++ % WRITES_PER_TRIM === 0) trim(thumbnails);
  } catch {
    // It is made again on the next visit.
  }
}

/**
 * Keeps the newest that fit.
 * @param {IDBObjectStore} thumbnails
 */
function trim(thumbnails) {
  let total = 0;
  const request = thumbnails.index("age").openKeyCursor(null, "prev");
  request.onsuccess = () => {
    const cursor = request.result;
    if (!cursor) return;
    const [made, bytes] = /** @type {number[]} */ (cursor.key);
    total += bytes;
    if (total > MOST_BYTES || Date.now() - made > LIFE_MS) thumbnails.delete(cursor.primaryKey);
    cursor.continue();
  };
}
