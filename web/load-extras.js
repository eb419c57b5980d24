import { toast } from "./ui/toast.js";

/** @typedef {typeof import("./extras.js")} Extras */

/** @type {Promise<Extras> | undefined} */
let loaded;

export function loadExtras() {
  loaded ??= import("./extras.js").catch(() => {
    throw new Error("Part of the page could not be fetched. Connect and reload.");
  });
  return loaded;
}

/**
 * For what the user has just asked for, and so can be told of a failure in passing.
 * @template T
 * @param {(extras: Extras) => T} use
 */
export const withExtras = (use) => loadExtras().then(use, (error) => toast(error.message));
