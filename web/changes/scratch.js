// Where a file lies while it is written and checked. A large one is on disk, in the site's own folder.

import { LOCK, removeScratch, SCRATCH } from "./scratch-folder.js";

/** A browser may hold blobs in memory. */
const LARGEST_BLOB = 64 << 20;
/** A page is never told when a download has finished. */
const KEPT_MS = 20 * 60_000;

/**
 * @typedef {object} Scratch
 * @property {(bytes: Uint8Array<ArrayBuffer>) => Promise<void>} write
 * @property {() => Promise<Blob>} close
 * @property {() => Promise<unknown>} discard
 */

/**
 * @param {number} size
 * @returns {Promise<Scratch>}
 */
export async function openScratch(size) {
  const onDisk = size > LARGEST_BLOB && (await inFolder().catch(() => null));
  /** @type {Blob[]} */
  const parts = [];
  return (
    onDisk || {
      write: async (bytes) => void parts.push(new Blob([bytes])),
      close: async () => new Blob(parts),
      discard: async () => parts.splice(0),
    }
  );
}

/** @returns {Promise<Scratch>} */
async function inFolder() {
  await removeScratch();
  /** @type {(value?: unknown) => void} */
  const release = await new Promise((give) => {
    navigator.locks.request(LOCK, { mode: "shared" }, () => new Promise(give));
  });
  const root = await navigator.storage.getDirectory();
  const [folder, name] = [
    await root.getDirectoryHandle(SCRATCH, { create: true }),
    `${Math.random()}`,
  ];
  const handle = await folder.getFileHandle(name, { create: true });
  const stream = await handle.createWritable();
  const discard = async () => {
    await stream.abort().catch(() => {});
    await folder.removeEntry(name).catch(() => {});
    release();
  };
  return {
    write: (bytes) => stream.write(bytes),
    async close() {
      await stream.close();
      setTimeout(discard, KEPT_MS);
      return handle.getFile();
    },
    discard,
  };
}
