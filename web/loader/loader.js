// The page's side of the loader worker, which does all reading and parsing.
//
// The page keeps the user's files and hands each over when the worker asks for it. So a folder
// of any size opens without a long task here, and a new worker can take over from a dead one.

import { engine } from "../engine.js";
import { emit } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { startWorker } from "../ui/start-worker.js";

/** @import { Change, Reply, Request, StudyReply, StudyRequest, WriteReply, WriteRequest } from "../protocol.js" */
/** @import { Source } from "../sources/source.js" */
/** @import { FromWorker, ToWorker } from "./worker.js" */

/**
 * @template {(Reply | StudyReply | WriteReply)["verb"]} Verb
 * @typedef {Extract<Reply | StudyReply | WriteReply, { verb: Verb }>["value"]} Answer
 */

const SCRIPT = "web/loader/worker.js";

/**
 * Sends `progress`, with the number of bytes read so far, while the worker is reading, and `change`
 * when it is given other sources or a change.
 */
export class Loader extends EventTarget {
  /** @type {Source[]} */ sources = [];
  /** @type {Promise<Worker> | null} */ #worker = null;
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #asked = 0;
  /** @type {WeakMap<Source, Map<string, [Change, Blob | undefined]>>} A new worker is told these. */
  #changes = new WeakMap();
  /** @type {Set<Loader>} */ #forks = new Set();
  /** @type {AbortSignal | undefined} */ #life;

  /** Whether another source or a change lies over the first source. */
  get isOverlaid() {
    return this.sources.length > 1 || this.#changes.has(this.sources[0]);
  }

  get hasSource() {
    return this.sources.length > 0;
  }

  /** @param {Source[]} sources */
  mount(sources) {
    this.cancel();
    this.sources = sources;
    for (const fork of this.#forks) fork.mount(sources);
    emit(this, "change");
  }

  /**
   * Another loader for background work, which follows this one's sources and changes.
   * @param {AbortSignal} [life] Stops it for good, and its own forks too.
   */
  fork(life = this.#life) {
    const fork = new Loader();
    fork.#life = life;
    fork.sources = this.sources;
    fork.#changes = this.#changes;
    this.#forks.add(fork);
    life?.addEventListener("abort", () => {
      this.#forks.delete(fork);
      fork.cancel();
    });
    return fork;
  }

  /**
   * @param {Source} source
   * @param {Change} change
   * @param {Blob} [contents]
   * @returns {Promise<void>}
   */
  async change(source, change, contents) {
    const own = this.#changes.get(source) ?? new Map();
    this.#changes.set(source, own.set(change.key, [change, contents]));
    emit(this, "change");
    // A fork that fails to follow reports that to whoever next asks it.
    for (const fork of this.#forks) fork.change(source, change, contents).catch(() => {});
    const place = this.sources.indexOf(source);
    if (!this.#worker || place < 0) return;
    await this.write({ verb: "change", source: place, change }, contents);
  }

  /**
   * It takes effect at the next `mount`.
   * @param {Source} source
   * @param {string} key
   */
  forgetChange(source, key) {
    this.#changes.get(source)?.delete(key);
  }

  /** Stops whatever the worker is doing. Open requests fail with an `AbortError`. */
  cancel() {
    this.#stop(new DOMException("Cancelled.", "AbortError"));
  }

  /**
   * @template {Request} Asked
   * @param {Asked} request
   * @returns {Promise<Answer<Asked["verb"]>>}
   */
  ask(request) {
    return this.#send({ request });
  }

  /**
   * @template {WriteRequest} Asked
   * @param {Asked} write
   * @param {Blob} [attached]
   * @returns {Promise<Answer<Asked["verb"]>>}
   */
  write(write, attached) {
    return this.#send({ write, attached });
  }

  /**
   * @template {StudyRequest} Asked
   * @param {Asked} study
   * @returns {Promise<Answer<Asked["verb"]>>}
   */
  study(study) {
    return this.#send({ study });
  }

  /**
   * @param {import("./worker.js").Asked} asked
   * @returns {Promise<any>}
   */
  #send(asked) {
    return new Promise((resolve, reject) => {
      this.#life?.throwIfAborted();
      const id = this.#asked++;
      this.#waiting.set(id, { resolve, reject });
      this.#worker ??= this.#start();
      this.#worker.then((worker) => post(worker, { type: "request", id, asked }), reject);
    });
  }

  /** @param {Error} error */
  #stop(error) {
    this.#worker?.then((worker) => worker.terminate()).catch(() => {});
    this.#worker = null;
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }

  #start() {
    const sources = this.sources;
    const started = engine.then((module) => {
      // Only a worker that is given no local file may be free to reach other origins.
      const worker = sources.every((source) => source.isForeign)
        ? new Worker(SCRIPT, { type: "module", name: "remote loader" })
        : startWorker(SCRIPT, "loader");
      /** @param {FromWorker} message */
      const receive = (message) => {
        if (this.#worker === started) this.#receive(worker, sources, message);
      };
      worker.onmessage = (event) => receive(event.data);
      worker.onerror = (event) => receive({ type: "crash", cause: event.message ?? "no cause" });
      // These start the paths in messages, where a lone file need not be named twice.
      const names = sources.map((source) => (source.loneFile ? "" : source.name));
      post(worker, { type: "mount", engine: module, names });
      for (const [source, own] of sources.entries()) {
        for (const [change, attached] of this.#changes.get(own)?.values() ?? []) {
          const write = {
            verb: /** @type {const} */ ("change"),
            source,
            change: { ...change, isInPlace: false },
          };
          post(worker, { type: "request", id: -1, asked: { write, attached } });
        }
      }
      return worker;
    });
    return started;
  }

  /**
   * @param {Worker} worker
   * @param {Source[]} sources
   * @param {FromWorker} message
   */
  #receive(worker, sources, message) {
    if (message.type === "reply" || message.type === "failure") {
      const waiting = this.#waiting.get(message.id);
      this.#waiting.delete(message.id);
      if (message.type === "reply") waiting?.resolve(message.value);
      else waiting?.reject(new DOMException(message.cause, message.name));
    } else if (message.type === "list" || message.type === "open") {
      const { id, mount, path, type } = message;
      sources[mount][type](path).then(
        (value) => post(worker, { type: "supply", id, value }),
        (error) => post(worker, { type: "refusal", id, cause: refusalOf(error) }),
      );
    } else if (message.type === "progress") {
      emit(this, "progress", message.bytes);
    } else if (message.type === "crash") {
      // After a trap the worker's memory cannot be trusted. The next request starts another.
      const cause = `The reader crashed (${message.cause}) and was restarted.`;
      this.#stop(new DOMException(cause, "CrashError"));
    }
  }
}

/**
 * The browser's own words for these do not say what to do.
 * @param {unknown} error
 */
function refusalOf(error) {
  const name = error instanceof DOMException ? error.name : "";
  if (name === "NotAllowedError")
    return "the permission to read it has ended; open its folder again";
  if (name === "NotFoundError") return "it was changed or removed after its folder was opened";
  return messageOf(error);
}

/**
 * @param {Worker} worker
 * @param {ToWorker} message
 */
function post(worker, message) {
  worker.postMessage(message);
}

/**
 * Whether a request was merely overtaken or cancelled, which nobody need be told.
 * @param {unknown} error
 */
export const isCancelled = (error) => error instanceof Error && error.name === "AbortError";
