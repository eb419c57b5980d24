// How a drawing worker starts whichever module the page chose. Both have the same bindings.

import { startEngine } from "../parts.js";

/** @typedef {import("../../hexcavate-wasm.js").ViewportEngine} ViewportEngine */

export const crashOnLoss = () => reportError(new Error("the graphics device was lost"));

/** wgpu names every limit that it knows, and a browser refuses a device for one that it does not. */
function askOnlyForKnownLimits() {
  if (!("GPUAdapter" in self)) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function (descriptor) {
    const asked = Object.entries(descriptor?.requiredLimits ?? {});
    const requiredLimits = Object.fromEntries(asked.filter(([name]) => name in this.limits));
    return requestDevice.call(this, { ...descriptor, requiredLimits });
  };
}

/** @param {import("../engine.js").DrawingEngine} chosen */
export async function instantiate({ module, bindings, problem, canFallBack }) {
  /** @type {typeof import("../../hexcavate-wasm.js")} */
  const { initSync, Movie, Screen, ViewportEngine } = await import(bindings);
  startEngine(initSync, module, bindings);
  askOnlyForKnownLimits();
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
