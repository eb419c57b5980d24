/** @import { Event as Answer, MarkerLabel, Trace } from "../protocol.js" */
/** @import { FromWorker, Playhead, Request, Status } from "./messages.js" */

import { drawingEngine, fallBack } from "../engine.js";
import { startWorker } from "../ui/start-worker.js";

/** @typedef {Answer | { type: "screenshot", png: Blob } | { type: "trace", trace: Trace } | null} Reply */

/**
 * @typedef {object} Pending
 * @property {Request} request
 * @property {(answer: Reply | Promise<Reply>) => void} resolve
 * @property {(error: Error) => void} reject
 */

/**
 * @typedef {object} Listener
 * @property {(status: Status) => void} status
 * @property {(playhead: Playhead) => void} playhead
 * @property {(labels: MarkerLabel[], legend: import("./lettering.js").Legend) => void} labels
 * @property {(flying: boolean) => void} flying
 * @property {(cause: string, unanswered: Pending[]) => void} crash
 */

/** Requests and replies for the life of one drawing worker. */
export class Channel {
  #worker = startWorker("web/viewport/worker.js", "viewport");
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #nextId = 0;
  #showId = -1;
  #crashed = false;
  #listener;
  #started;

  /**
   * @param {HTMLCanvasElement} element a canvas that no worker has had
   * @param {Listener} listener
   */
  constructor(element, listener) {
    this.#listener = listener;
    this.#worker.addEventListener("message", ({ data }) => this.#receive(data));
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.#crash(event.message || "its worker could not be loaded");
    });
    this.#started = drawingEngine()
      .then((chosen) => {
        const canvas = element.transferControlToOffscreen();
        this.#worker.postMessage({ start: { chosen, canvas } }, [canvas]);
      })
      .catch((error) => this.#crash(String(error)));
  }

  /**
   * @param {Request} request
   * @returns {Promise<Reply>}
   */
  ask(request) {
    const id = this.#nextId++;
    if ("show" in request) this.#showId = id;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { request, resolve, reject });
      this.#started.then(() => this.#worker.postMessage({ id, request })).catch(reject);
    });
  }

  /** @param {FromWorker} message */
  #receive(message) {
    if (this.#crashed) return;
    if ("isRefused" in message) {
      fallBack();
      return this.#crash("WebGPU gave it no device");
    }
    if ("status" in message) return this.#listener.status(message.status);
    if ("labels" in message) return this.#listener.labels(message.labels, message.legend);
    if ("flying" in message) return this.#listener.flying(message.flying);
    if ("playhead" in message) {
      // A scene goes on playing until the worker hears of the next.
      if (message.showId === this.#showId) this.#listener.playhead(message.playhead);
      return;
    }
    const pending = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if ("error" in message) pending?.reject(new Error(message.error));
    else pending?.resolve(message.answer);
  }

  close() {
    this.#crashed = true;
    this.#worker.terminate();
  }

  /** @param {string} cause */
  #crash(cause) {
    if (this.#crashed) return;
    this.close();
    this.#listener.crash(cause, [...this.#pending.values()]);
  }
}
