// Puts a ZIP together from members that a pool of loaders deflates. The page holds them as blobs,
// which a browser can keep on disk, so no worker holds anything that a crash could lose.

import { isCancelled } from "../loader/loader.js";
import { Pool } from "../loader/pool.js";
import { messageOf } from "../ui/format.js";

/** @import { Loader } from "../loader/loader.js" */
/** @import { Checksum } from "../protocol.js" */

/**
 * @typedef {{ path: string, checksum: Checksum, deflated: Blob }} Member
 * @typedef {{ members: Member[], inside: string[], skipped: string[], notes: string[] }} Outcome
 */

/** Archives that all hold the same archive could otherwise multiply without end. */
const MOST_PATHS = 500_000;

/**
 * @param {Loader} loader A fork.
 * @param {{ top: string, converts: boolean, options?: Record<string, string> }} job
 * @param {(done: number, found: number) => void} progress In paths.
 * @returns {Promise<{ zip: Blob | null, skipped: string[], notes: string[] }>} No ZIP if it would
 *   be empty.
 */
export async function zipOf(loader, job, progress) {
  const pool = new Pool(loader);
  const outcomes = [await pack(loader, job, "")];
  let paths = outcomes[0].inside;
  let [done, found] = [0, paths.length];
  // Each round goes one archive deeper.
  while (paths.length > 0) {
    const round = await pool.map(paths, async (path, own) => {
      if (found > MOST_PATHS) {
        throw new Error(`This is over the limit of ${MOST_PATHS.toLocaleString("en")} files.`);
      }
      const outcome = await pack(own, job, path).catch((error) => leftOut(path, error));
      found += outcome.inside.length;
      progress(++done, found);
      return outcome;
    });
    for (const outcome of round) outcomes.push(outcome);
    paths = round.flatMap(({ inside }) => inside);
  }
  const members = outcomes.flatMap((it) => it.members);
  const zip = members.length > 0 ? await framed(loader, members) : null;
  const notes = outcomes.flatMap((it) => it.notes);
  return { zip, skipped: outcomes.flatMap((it) => it.skipped), notes };
}

/**
 * @param {Loader} loader
 * @param {{ top: string, converts: boolean, options?: Record<string, string> }} job
 * @param {string} path
 * @returns {Promise<Outcome>}
 */
async function pack(loader, job, path) {
  const [members, pieces] = [/** @type {Member[]} */ ([]), /** @type {Blob[]} */ ([])];
  for (let after = { size: 0, crc: 0 }; ; ) {
    const packed = await loader.ask({ verb: "pack", ...job, path, after });
    const { files, emptyFolders, ...rest } = packed;
    for (const folder of emptyFolders) {
      members.push({ path: `${folder}/`, checksum: { size: 0, crc: 0 }, deflated: new Blob() });
    }
    for (const { path, checksum, isLast, bytes } of files) {
      pieces.push(new Blob([bytes]));
      if (isLast) members.push({ path, checksum, deflated: new Blob(pieces.splice(0)) });
      after = checksum;
    }
    if (pieces.length === 0) return { members, ...rest };
  }
}

/**
 * @param {string} path
 * @param {Error} error
 * @returns {Outcome}
 */
function leftOut(path, error) {
  if (isCancelled(error)) throw error;
  // The fault may be that of a worker, or of the archive or stream that holds the file.
  const cause = messageOf(error);
  const reason =
    cause.includes(`${path} `) || cause.includes(`${path}:`) ? cause : `${path}: ${cause}`;
  return { members: [], inside: [], skipped: [reason], notes: [] };
}

/**
 * @param {Loader} loader
 * @param {Member[]} members
 */
async function framed(loader, members) {
  const { bytes, gaps } = await loader.ask({
    verb: "frameZip",
    members: members.map(({ deflated, ...rest }) => ({ ...rest, deflatedSize: deflated.size })),
  });
  const rest = members.flatMap((it, at) => [it.deflated, bytes.subarray(gaps[at], gaps[at + 1])]);
  return new Blob([bytes.subarray(0, gaps[0]), ...rest]);
}
