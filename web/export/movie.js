// The view as a turntable or with its animation: a GIF, an APNG, or a video.

import { drawingEngine } from "../engine.js";
import { askUser } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { startWorker } from "../ui/start-worker.js";
import { runJob } from "./job.js";

/** @import { News, Shoot } from "./movie-worker.js" */

const FRAMES_A_SECOND = 25;
const TICKS_A_SECOND = 30;
const USUAL_SECONDS = 4;
/** A video's frames are all held until they are played into the recorder. */
const MOST_VIDEO_PIXELS = 2 ** 28;
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm"];

/**
 * @param {string} label
 * @param {string[][]} choices Each one's value and label.
 */
function field(label, choices) {
  const select = h("select", {}, ...choices.map(([value, text]) => h("option", { value }, text)));
  return { select, row: h("label", {}, label, select) };
}

/**
 * @param {import("../stage.js").Stage} stage
 * @param {import("../loader/loader.js").Loader} loader
 * @param {string} stem
 */
export async function exportMovie(stage, loader, stem) {
  const { playhead, viewport, shown } = stage;
  const { scenes, options, aspect } = viewport.contents;
  const hasEnd = playhead?.duration && !shown?.script;
  const own = hasEnd ? playhead.duration / TICKS_A_SECOND / (Number(options.speed) || 1) : 0;
  const moves = [
    ["plays", "The animation"],
    ["plays turns", "The animation, on a turntable"],
  ];
  const motion = field("Motion", [...(playhead ? moves : []), ["turns", "A turntable"]]);
  // A unit that has been asked for nothing mostly stands still.
  if (shown?.script && !options.calls) motion.select.value = "plays turns";
  const video = VIDEO_TYPES.find((type) => window.MediaRecorder?.isTypeSupported(type));
  const videoSuffix = video?.match(/\/(\w+)/)?.[1] ?? "";
  const kinds = [
    ["gif", "GIF"],
    ["apng", "APNG, with every colour"],
  ];
  const kind = field(
    "Kind",
    video ? [...kinds, ["", `Video, as ${videoSuffix.toUpperCase()}`]] : kinds,
  );
  const side = field(
    "Longer side",
    ["320", "480", "720", "1080"].map((it) => [it, `${it} pixels`]),
  );
  side.select.value = "480";
  const length = h("input", { type: "number", min: 0.04, max: 120, step: "any", required: true });
  const suggest = () => {
    // Whole rounds of the animation, so that it loops.
    const rounds = motion.select.value === "plays" ? 1 : Math.ceil(USUAL_SECONDS / own);
    const seconds = own && motion.select.value !== "turns" ? own * rounds : USUAL_SECONDS;
    length.value = String(Number(Math.min(120, seconds).toFixed(3)));
  };
  motion.select.onchange = suggest;
  suggest();
  const rows = h(
    "div",
    { class: "options" },
    motion.row,
    kind.row,
    side.row,
    h("label", {}, "Seconds", length),
  );
  const onYes = () => length.reportValidity();
  if (!(await askUser({ title: "Save a moving picture", yes: "Save", onYes }, rows))) return;

  const sides = aspect > 1 ? [1, 1 / aspect] : [aspect, 1];
  // Video encoders need even sides.
  const size = sides.map((it) => 2 * Math.max(1, Math.round((it * Number(side.select.value)) / 2)));
  const frame = motion.select.value.includes("plays") || !playhead ? "" : String(playhead.frame);
  const [seconds, suffix, rate] = [
    Number(length.value),
    kind.select.value || null,
    FRAMES_A_SECOND,
  ];
  await runJob("Export", loader, async (_, say, signal) => {
    if (!suffix && size[0] * size[1] * seconds * rate > MOST_VIDEO_PIXELS) {
      throw new Error("That video is too large to hold. Make it shorter or smaller.");
    }
    const [chosen, camera] = await Promise.all([drawingEngine(), viewport.camera()]);
    const [turns, grey] = [motion.select.value.includes("turns"), viewport.isDark ? 32 : 240];
    const shoot = {
      chosen,
      scenes,
      options: { ...options, frame },
      camera,
      size,
      seconds,
      rate,
      turns,
      grey,
      suffix,
    };
    const { bytes, pictures } = await draw(shoot, say, signal);
    try {
      const parts = bytes ? [bytes] : await record(pictures, seconds, video ?? "", say, signal);
      download(`${stem}.${suffix ?? videoSuffix}`, parts);
    } finally {
      for (const picture of pictures) picture.close();
    }
    return {};
  });
}

/**
 * @param {Shoot} shoot
 * @param {import("./job.js").Say} say
 * @param {AbortSignal} signal
 * @returns {Promise<{ bytes: Uint8Array<ArrayBuffer> | null, pictures: ImageBitmap[] }>}
 */
function draw(shoot, say, signal) {
  signal.throwIfAborted();
  const worker = startWorker("web/export/movie-worker.js", "movie");
  /** @type {ImageBitmap[]} */
  const pictures = [];
  const drawn = new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || "The pictures could not be drawn."));
    };
    worker.onmessage = (/** @type {MessageEvent<News>} */ { data }) => {
      if ("error" in data) return reject(new Error(data.error));
      if ("bytes" in data) return resolve({ bytes: data.bytes, pictures });
      if (data.picture) pictures.push(data.picture);
      say("Drawing", data.done);
    };
    worker.postMessage(shoot);
  });
  return drawn.finally(() => worker.terminate());
}

/**
 * The browser's recorder goes by the clock, so the frames are played into it.
 * @param {ImageBitmap[]} pictures
 * @param {number} seconds
 * @param {string} mimeType
 * @param {import("./job.js").Say} say
 * @param {AbortSignal} signal
 */
async function record(pictures, seconds, mimeType, say, signal) {
  const canvas = h("canvas", { width: pictures[0].width, height: pictures[0].height });
  const context = canvas.getContext("2d");
  const videoBitsPerSecond = 12 * canvas.width * canvas.height;
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond });
  /** @type {Blob[]} */
  const parts = [];
  recorder.ondataavailable = ({ data }) => parts.push(data);
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  let hasStarted = false;
  recorder.onstart = () => {
    hasStarted = true;
  };
  recorder.start();
  // On a busy machine a short video could be over before its encoder takes a frame.
  for (let tries = 0; tries < 250 && !hasStarted && !signal.aborted; tries++) {
    context?.drawImage(pictures[0], 0, 0);
    await new Promise((done) => setTimeout(done, 20));
  }
  const start = performance.now();
  for (const [frame, picture] of pictures.entries()) {
    if (signal.aborted) break;
    context?.drawImage(picture, 0, 0);
    const share = (frame + 1) / pictures.length;
    say("Recording. Keep this tab in front.", share);
    await new Promise((done) =>
      setTimeout(done, start + 1000 * seconds * share - performance.now()),
    );
  }
  recorder.stop();
  await stopped;
  signal.throwIfAborted();
  if (parts.every((part) => part.size === 0)) throw new Error("The browser recorded nothing.");
  return parts;
}
