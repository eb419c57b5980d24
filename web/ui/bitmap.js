import { h } from "./dom.js";

/** @param {import("../protocol.js").Bitmap} bitmap Neither side may be 0. */
export const toImageData = ({ width, height, rgba }) =>
  new ImageData(new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length), width, height);

/** @param {import("../protocol.js").Bitmap} bitmap */
export function toCanvas(bitmap) {
  const canvas = h("canvas", { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(toImageData(bitmap), 0, 0);
  return canvas;
}
