// Loaders that share bulk work, a core each.

/** @import { Loader } from "./loader.js" */

/** Each has a heap and caches of its own. */
const MOST_LOADERS = 6;
/** Fewer would not repay starting a worker. */
const ITEMS_PER_LOADER = 16;

export class Pool {
  /** @type {Loader[]} */ #loaders;

  /** @param {Loader} first A fork, whose life the others share. */
  constructor(first) {
    this.#loaders = [first];
  }

  /**
   * Gives each loader one item at a time, so a crash fails no other. Results keep the items' order.
   * @template Item, Result
   * @param {Item[]} items
   * @param {(item: Item, loader: Loader) => Promise<Result>} work
   */
  async map(items, work) {
    const worthwhile = Math.ceil(items.length / ITEMS_PER_LOADER);
    const size = Math.min(worthwhile, navigator.hardwareConcurrency, MOST_LOADERS);
    while (this.#loaders.length < size) this.#loaders.push(this.#loaders[0].fork());
    /** @type {Result[]} */
    const results = Array(items.length);
    const left = items.entries();
    await Promise.all(
      this.#loaders.map(async (loader) => {
        for (const [place, item] of left) results[place] = await work(item, loader);
      }),
    );
    return results;
  }
}
