// Saves a mod: the engine makes the file, and it is read back before it becomes a download.

import { runJob } from "../export/job.js";
import { download } from "../ui/download.js";
import { counted, shortSize } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { openScratch } from "./scratch.js";

/** @import { Loader } from "../loader/loader.js" */
/** @import { Offer } from "../protocol.js" */

/**
 * @param {Loader} loader
 * @param {Offer} offer
 * @param {Blob} [patch] To be applied to the stored file instead.
 */
export const save = (loader, offer, patch) =>
  runJob(`Save ${offer.name}`, loader, async (own, say) => {
    say(patch ? "Checking the patch" : "Rebuilding");
    const { size, before, warnings } = await own.write({ verb: "save", offer }, patch);
    const scratch = await openScratch(size);
    try {
      let after = { size: 0, crc: 0 };
      // The next piece is made while the last is being written.
      let written = Promise.resolve();
      while (after.size < size) {
        const [piece] = await Promise.all([own.write({ verb: "piece", after }), written]);
        [after, written] = [piece.checksum, scratch.write(piece.bytes)];
        say(`${shortSize(after.size)} of ${shortSize(size)}`, after.size / size);
      }
      await written;
      const file = await scratch.close();
      say("Reading it back");
      const found = await own.write({ verb: "checksum" }, file);
      if (found.size !== size || found.crc !== after.crc) {
        throw new Error("It does not read back as it was written, so nothing is saved.");
      }
      download(offer.name, [file]);
    } catch (error) {
      await scratch.discard();
      if (!(error instanceof Error) || error.name !== "QuotaExceededError") throw error;
      throw new Error(
        `There is no room on the disk for ${shortSize(size)}. Your changes are kept.`,
      );
    }
    const was =
      before === null
        ? ""
        : before === size
          ? ", as before"
          : `, from ${before.toLocaleString("en")}`;
    const summary = `${offer.name} is among your downloads: ${counted(size, "byte")}${was}.`;
    return { summary, notes: warnings };
  });

/**
 * Saves the file on disk that holds `path`.
 * @param {Loader} loader
 * @param {string} path
 * @param {Blob} [patch]
 */
export async function saveOutermost(loader, path, patch) {
  const offer = await loader.write({ verb: "outermost", path });
  if (offer) return save(loader, offer, patch);
  toast("The file that holds this cannot be written. The list of changes has other ways to save.");
}
