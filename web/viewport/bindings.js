// How a drawing worker starts whichever module the page chose. Both have the same bindings.

import { startEngine } from "../parts.js";

/** @typedef {import("../../hexcavate-wasm.js").ViewportEngine} ViewportEngine */

export const crashOnLoss = () => reportError(new Error("the graphics device was lost"));

/** @param {import("../engine.js").DrawingEngine} chosen */
export async function instantiate({ module, bindings, problem, canFallBack }) {
  /** @type {typeof import("../../hexcavate-wasm.js")} */
  const { initSync, Movie, Screen, ViewportEngine } = await import(bindings);
  startEngine(initSync, module, bindings);
  const engine = ViewportEngine.create();
  return {
    engine,
    Movie,
    /**
     * Gives the engine a device that draws on `canvas`.
     * @param {OffscreenCanvas} canvas
     * @param {() => void} onLost
     */
    async attach(canvas, onLost) {
      // wgpu cannot take up a WebGL2 context again, so losing one ends the worker.
      canvas.addEventListener("webglcontextlost", crashOnLoss);
      if (problem) throw new Error(problem);
      const screen = await Screen.connect(canvas, onLost).catch((error) => {
        if (!canFallBack) throw error;
        // The page replaces this worker, whose canvas can no longer give WebGL2.
        self.postMessage({ isRefused: true });
        return /** @type {Promise<never>} */ (new Promise(() => {}));
      });
      engine.attach(screen);
    },
  };
}
