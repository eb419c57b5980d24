// Makes the thumbnails that are in sight, with a loader and a drawing worker of their own.

import { isCancelled } from "../loader/loader.js";
import { version } from "../offline/offline.js";
import { Painter } from "./painter.js";
import { keep, recall } from "./store.js";

/** @import { Listed } from "../protocol.js" */

/** How many stored thumbnails are looked up together. */
const BATCH = 12;

/**
 * A file that needs a thumbnail.
 * @typedef {object} Want
 * @property {string} path
 * @property {(picture: Blob | null) => void} show Called once, with null if it has none.
 * @property {string} [key] Set once it is known not to be stored.
 */

export class Thumbnails {
  #loader;
  #listTop;
  #painter = new Painter();
  /** @type {Want[]} */ #wanted = [];
  /** @type {WeakSet<Want>} */ #served = new WeakSet();
  #isBusy = false;

  /**
   * @param {import("../loader/loader.js").Loader} loader For this alone.
   * @param {() => Promise<Listed[]>} listTop What is at the top of the open sources.
   */
  constructor(loader, listTop) {
    this.#loader = loader;
    this.#listTop = listTop;
  }

  /** @param {Want[]} wanted The most urgent first. Those asked for earlier are dropped. */
  async want(wanted) {
    this.#wanted = wanted;
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let left = this.#left(); left.length > 0; left = this.#left()) {
      // What is stored comes at once, so it does not queue behind what must be drawn.
      const unknown = left.filter((want) => !want.key).slice(0, BATCH);
      if (unknown.length === 0) await this.#serve(left[0], () => this.#make(left[0]));
      await Promise.all(unknown.map((want) => this.#serve(want, () => this.#lookUp(want))));
    }
    this.#isBusy = false;
  }

  #left() {
    return this.#wanted.filter((want) => !this.#served.has(want));
  }

  /**
   * @param {Want} want
   * @param {() => Promise<Blob | null | undefined>} step undefined if there is more to do
   */
  async #serve(want, step) {
    // A file that cannot be read says why when it is opened.
    const picture = await step().catch((error) => {
      // The sources have changed, and the paths mean something else.
      if (isCancelled(error)) this.#wanted = [];
      return null;
    });
    if (picture === undefined) return;
    this.#served.add(want);
    want.show(picture);
  }

  /** @param {Want} want */
  async #lookUp(want) {
    const { isOverlaid } = this.#loader;
    const stamp = await this.#loader.ask({ verb: "stamp", path: want.path, isOverlaid });
    want.key = JSON.stringify([version, surroundings(await this.#listTop()), want.path, stamp]);
    return recall(want.key);
  }

  /** @param {Want} want */
  async #make({ path, key }) {
    const preview = await this.#loader.ask({ verb: "preview", path });
    const picture = preview && (await this.#painter.paint(preview));
    if (picture && key) keep(key, picture);
    return picture;
  }
}

/**
 * A hash of the folders and archives among these, in any order. They supply textures and palettes,
 * so a mod's models look different once its game is added.
 * @param {Listed[]} entries
 */
function surroundings(entries) {
  let sum = 0;
  for (const { kind, name } of entries) {
    if (kind !== "folder" && kind !== "archive") continue;
    let hash = 1;
    for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 16777619);
    sum = (sum + hash) | 0;
  }
  return sum;
}
