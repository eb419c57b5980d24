// Builds the index of the open sources in a worker of its own, and puts questions to it.

import { isCancelled } from "../loader/loader.js";
import { emit, on } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";

/** @import { Answer, Loader } from "../loader/loader.js" */
/** @import { Indexed, Match, Request } from "../protocol.js" */

/** Sends `progress` as the index grows. */
export class SourceIndex extends EventTarget {
  /** @type {Indexed | null} */ progress = null;
  /** Why indexing stopped short, if it did. */
  failure = "";
  /** @type {Promise<unknown>} The index answers one question at a time. */
  #queue = Promise.resolve();
  /** @type {AbortController | null} */ #building = null;
  #loader;

  /** @param {Loader} loader */
  constructor(loader) {
    super();
    this.#loader = loader.fork();
    on(this.#loader, "change", () => {
      this.#building?.abort();
      this.#building = this.progress = null;
    });
  }

  get isDone() {
    return this.progress?.waiting === 0 || this.failure !== "";
  }

  /** Starts, unless it has. Nothing is read for it until someone wants to search. */
  async build() {
    if (this.#building && !this.failure) return;
    this.#building = new AbortController();
    const { signal } = this.#building;
    this.failure = "";
    try {
      do {
        const progress = await this.ask({ verb: "index" });
        if (signal.aborted) return;
        this.progress = progress;
        emit(this, "progress");
      } while (!this.isDone);
    } catch (error) {
      if (signal.aborted || isCancelled(error)) return;
      this.failure = messageOf(error);
      emit(this, "progress");
    }
  }

  /**
   * @template {Request} Asked
   * @param {Asked} request
   * @returns {Promise<Answer<Asked["verb"]>>}
   */
  ask(request) {
    const answer = this.#queue.then(() => this.#loader.ask(request));
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /**
   * Searches every file, and yields what each step found and how far it has come.
   * @param {import("../protocol.js").Pattern} pattern
   * @param {boolean} fold
   * @returns {AsyncGenerator<{ found: Match[], failures: number, share: number }>}
   */
  async *grep(pattern, fold) {
    for (let from = { file: 0, offset: 0, matches: 0 }, isOver = false; !isOver; ) {
      const wasDone = this.isDone;
      const { found, next, files, failures } = await this.ask({
        verb: "grep",
        pattern,
        fold,
        from,
      });
      [from, isOver] = [next, wasDone && next.file >= files];
      yield { found, failures, share: next.file / files };
    }
  }
}
