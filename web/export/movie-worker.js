// Draws a moving picture a frame at a time, on a device of its own. It serves one job.

import { fetchPart, fetchPartsFor } from "../parts.js";
import { crashOnLoss, instantiate } from "../viewport/bindings.js";
import { read } from "../viewport/cut-out.js";

/**
 * @typedef {object} Shoot
 * @property {import("../engine.js").DrawingEngine} chosen
 * @property {ArrayBuffer[]} scenes The first, and its later parts.
 * @property {Record<string, string>} options
 * @property {string} camera
 * @property {number[]} size
 * @property {number} seconds
 * @property {number} rate
 * @property {boolean} turns
 * @property {number} grey The background.
 * @property {string | null} suffix Without one, each frame is sent as it is.
 *
 * @typedef {{ done: number, picture?: ImageBitmap } | { bytes: Uint8Array<ArrayBuffer> | null }
 *   | { error: string }} News
 */

/** The place of the yaw in a link's `cam`. */
const YAW = 3;

/** @type {(news: News) => void} */
const post = (news) => self.postMessage(news);

/** @param {Shoot} shoot */
async function film({ chosen, scenes, options, camera, size, seconds, rate, turns, grey, suffix }) {
  const [[width, height], canvas] = [size, new OffscreenCanvas(1, 1)];
  const { engine, attach, Movie } = await instantiate({ ...chosen, canFallBack: false });
  await Promise.all([attach(canvas, crashOnLoss), suffix && fetchPart("movie")]);
  const movie = suffix ? Movie.start(suffix, width, height, seconds, rate) : null;
  engine.apply({ type: "resize", width, height, scale: 1 });
  for (const [place, scene] of scenes.map((it) => new Uint8Array(it)).entries()) {
    await fetchPartsFor(scene);
    if (place === 0) engine.show(scene, options, camera);
    else engine.append(scene);
  }
  const frames = Math.max(1, Math.round(seconds * rate));
  for (let frame = 0; frame < frames; frame++) {
    const items = camera.split(",");
    items[YAW] = String(Number(items[YAW]) - (360 * frame) / frames);
    if (turns) engine.apply({ type: "setCamera", camera: items.join(",") });
    engine.advance((seconds * frame) / frames);
    engine.drawBare(grey, true);
    const pixels = read(canvas);
    movie?.add(new Uint8Array(pixels.data.buffer));
    post({
      done: (frame + 1) / frames,
      picture: movie ? undefined : await createImageBitmap(pixels),
    });
    // The canvas gives a new texture only in a new task.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return movie && new Uint8Array(movie.finish());
}

self.onmessage = (/** @type {MessageEvent<Shoot>} */ { data }) =>
  film(data).then(
    (bytes) => post({ bytes }),
    (error) => post({ error: error.message }),
  );
