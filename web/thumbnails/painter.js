import { drawingEngine, fallBack } from "../engine.js";
import { startWorker } from "../ui/start-worker.js";

/** After this, an idle worker gives up its device and memory. */
const IDLE_MS = 60_000;

/** @typedef {Blob | null | { isRefused: true }} Painted */

/** The page's side of the worker that draws thumbnails. */
export class Painter {
  /** @type {Worker | null} */ #worker = null;
  /** @type {(picture: Painted) => void} */ #answer = () => {};
  #idleTimer = 0;

  /**
   * One at a time.
   * @param {import("./worker.js").Preview} preview
   * @returns {Promise<Blob | null>} null if it could not be drawn
   */
  async paint(preview) {
    clearTimeout(this.#idleTimer);
    const chosen = await drawingEngine();
    /** @type {Painted} */
    const picture = await new Promise((resolve) => {
      this.#answer = resolve;
      this.#worker ??= this.#start();
      this.#worker.postMessage({ preview, chosen });
    });
    if (picture && "isRefused" in picture) {
      this.#stop();
      fallBack();
      return this.paint(preview);
    }
    this.#idleTimer = setTimeout(() => this.#stop(), IDLE_MS);
    return picture;
  }

  #start() {
    const worker = startWorker("web/thumbnails/worker.js", "thumbnails");
    worker.onmessage = ({ data }) => this.#answer(data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.#stop();
    };
    return worker;
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = null;
    this.#answer(null);
  }
}
