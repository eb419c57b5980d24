// The page's side of the loader worker, which does all reading and parsing.
//
// The page keeps the user's files and hands each over when the worker asks for it. So a folder
// of any size opens without a long task here, and a new worker can take over from a dead one.

import { emit } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";

/** @import { Reply, Request } from "../protocol.js" */
/** @import { Source } from "../sources/source.js" */
/** @import { FromWorker, ToWorker } from "./worker.js" */

/**
 * @template {Reply["verb"]} Verb
 * @typedef {Extract<Reply, { verb: Verb }>["value"]} Answer
 */

/** Sends `progress`, with the number of bytes read so far, while the worker is reading. */
export class Loader extends EventTarget {
  /** @type {Promise<WebAssembly.Module>} */ #engine;
  /** @type {Source[]} */ #sources = [];
  /** @type {Promise<Worker> | null} */ #worker = null;
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #asked = 0;

  /** @param {Promise<WebAssembly.Module>} engine */
  constructor(engine) {
    super();
    this.#engine = engine;
  }

  /** @param {Source[]} sources */
  mount(sources) {
    this.cancel();
    this.#sources = sources;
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
    return new Promise((resolve, reject) => {
      const id = this.#asked++;
      this.#waiting.set(id, { resolve, reject });
      this.#worker ??= this.#start();
      this.#worker.then((worker) => post(worker, { type: "request", id, request }), reject);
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
    const sources = this.#sources;
    const started = this.#engine.then((engine) => {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      /** @param {FromWorker} message */
      const receive = (message) => {
        if (this.#worker === started) this.#receive(worker, sources, message);
      };
      worker.onmessage = (event) => receive(event.data);
      worker.onerror = (event) => receive({ type: "crash", cause: event.message ?? "no cause" });
      // These start the paths in messages, where a lone file need not be named twice.
      const names = sources.map((source) => (source.loneFile ? "" : source.name));
      post(worker, { type: "mount", engine, names });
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
        (error) => post(worker, { type: "refusal", id, cause: messageOf(error) }),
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
