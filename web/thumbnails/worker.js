// Turns previews into small PNGs, one at a time. Any uncaught error makes the page replace it.

import { fetchPartsFor } from "../parts.js";
import { toImageData } from "../ui/bitmap.js";
import { crashOnLoss, instantiate } from "../viewport/bindings.js";
import { blankContext, cutOut, onCanvas } from "../viewport/cut-out.js";

/**
 * @typedef {NonNullable<import("../loader/loader.js").Answer<"preview">>} Preview
 * @typedef {{ preview: Preview, chosen: import("../engine.js").DrawingEngine }} Job
 */

/** The longer side of a thumbnail, at most. */
const SIDE = 256;
/** A model fills only part of its default view, and the rest is cut away. */
const VIEW = { type: "resize", width: 200, height: 200, scale: 2 };

const canvas = new OffscreenCanvas(1, 1);
/** @type {Promise<import("../viewport/bindings.js").ViewportEngine> | undefined} */
let started;

/** @param {Job["chosen"]} chosen */
async function start(chosen) {
  const { engine, attach } = await instantiate(chosen);
  await attach(canvas, crashOnLoss);
  engine.apply(VIEW);
  return engine;
}

/** @param {Job} job */
async function draw({ preview, chosen }) {
  if (preview.type === "picture") {
    const picture = toImageData(preview.bitmap);
    return shrink(picture, [0, 0, picture.width, picture.height]);
  }
  started ??= start(chosen);
  const engine = await started;
  await fetchPartsFor(preview.scene);
  engine.show(preview.scene, {}, undefined);
  const picture = cutOut(engine, canvas);
  const box = inkedBox(picture);
  return box && shrink(picture, box);
}

/**
 * @param {ImageData} picture
 * @returns {number[] | null} left, top, width and height of what is not transparent
 */
function inkedBox({ data, width, height }) {
  let [left, top, right, bottom] = [width, height, -1, -1];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data[(y * width + x) * 4 + 3] === 0) continue;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = y;
    }
  }
  return right < 0 ? null : [left, top, right - left + 1, bottom - top + 1];
}

/**
 * @param {ImageData} picture
 * @param {number[]} box
 */
function shrink(picture, [left, top, width, height]) {
  const scale = Math.min(1, SIDE / Math.max(width, height));
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  const context = blankContext(across, down);
  context.imageSmoothingQuality = "high";
  context.drawImage(onCanvas(picture), left, top, width, height, 0, 0, across, down);
  return context.canvas.convertToBlob();
}

self.onmessage = async (/** @type {MessageEvent<Job>} */ { data }) => {
  try {
    self.postMessage(await draw(data));
  } catch (error) {
    // A trapped instance cannot be trusted with another model.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError)
      reportError(error);
    else self.postMessage(null);
  }
};
