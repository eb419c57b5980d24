import { h } from "./ui/dom.js";
import { toast } from "./ui/toast.js";

/** @typedef {typeof import("./extras.js")} Extras */

/** @type {Promise<Extras> | undefined} */
let loaded;
/** @type {Promise<unknown> | undefined} */
let styled;

export function loadExtras() {
  styled ??= new Promise((done) => {
    const link = { rel: "stylesheet", href: "web/style/extras.css", onload: done, onerror: done };
    document.head.append(h("link", link));
  });
  loaded ??= Promise.all([import("./extras.js"), styled]).then(
    ([extras]) => extras,
    () => {
      throw new Error("Part of the page could not be fetched. Connect and reload.");
    },
  );
  return loaded;
}

/**
 * For what the user has just asked for, and so can be told of a failure in passing.
 * @template T
 * @param {(extras: Extras) => T} use
 */
export const withExtras = (use) => loadExtras().then(use, (error) => toast(error.message));
