// The wasm modules. Each is compiled once here, and handed to the workers that use it.

import { upgrade } from "./offline/offline.js";

/**
 * @typedef {object} DrawingEngine
 * @property {WebAssembly.Module} module
 * @property {string} bindings The address of its JavaScript half.
 * @property {string} [problem] Why it will not be able to draw.
 * @property {boolean} [canFallBack] Whether there is another to try if it is refused a device.
 */

const MAIN = "hexcavate-wasm";
const FALLBACK = "hexcavate-webgl";

/** @param {string} name */
const addressOf = (name) => new URL(`../${name}`, import.meta.url).href;

/** @param {string} name */
async function compile(name) {
  const response = await fetch(addressOf(`${name}_bg.wasm`));
  if (!response.ok) throw new Error(`The engine could not be fetched (${response.status}).`);
  // Streaming is quicker, but needs a content type that not every server sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

/** Reads files, and draws with WebGPU. It is held back while the site may yet change version. */
export const engine = compile(MAIN).then((module) => upgrade().then(() => module));

function hasWebGl() {
  const context = new OffscreenCanvas(1, 1).getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

/**
 * @param {boolean} triesWebGpu
 * @returns {Promise<DrawingEngine>}
 */
async function choose(triesWebGpu) {
  // The main module still picks and measures where it cannot draw.
  const useMain = async (/** @type {string | undefined} */ problem = undefined) => {
    const bindings = addressOf(`${MAIN}.js`);
    return { module: await engine, bindings, problem, canFallBack: !problem };
  };
  if (triesWebGpu && (await navigator.gpu?.requestAdapter().catch(() => null))) return useMain();
  if (!hasWebGl()) return useMain("this browser offers neither WebGPU nor WebGL2");
  try {
    return { module: await compile(FALLBACK), bindings: addressOf(`${FALLBACK}.js`) };
  } catch {
    return useMain("this browser lacks WebGPU, and the WebGL2 engine could not be fetched; reload");
  }
}

/** @type {Promise<DrawingEngine> | undefined} */
let chosen;
let wasRefused = false;

/** The module that can draw in this browser. */
export function drawingEngine() {
  chosen ??= choose(true);
  return chosen;
}

/** Gives WebGPU up: a browser can offer an adapter, and then refuse its worker a device. */
export function fallBack() {
  if (!wasRefused) chosen = choose(false);
  wasRefused = true;
}
