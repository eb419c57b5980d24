// Draws the viewport, off the page's thread. Any uncaught error makes the page replace this worker.

/** @import { Command } from "../protocol.js" */
/** @import { FromWorker, Playhead, Request, Show, Start, Status, ToWorker } from "./messages.js" */

import { fetchPartsFor } from "../parts.js";
import { instantiate } from "./bindings.js";
import { cutOut, onCanvas } from "./cut-out.js";
import { FramesInFlight } from "./frames-in-flight.js";
import { Retries } from "./retries.js";

/** A hidden tab gets no animation frames, and replies must not wait for it to show again. */
const FRAME_TIMEOUT_MS = 100;
const WORLD_PLAYHEAD_MS = 1000;
const POLL_MS = 4;
/**
 * Without a scene the canvas is one stretched pixel, so that revealing it costs no frame.
 * @type {Command}
 */
const BLANK = { type: "resize", width: 1, height: 1, scale: 1 };

/** @type {import("./bindings.js").ViewportEngine} */
let engine;
/** @type {(canvas: OffscreenCanvas, onLost: () => void) => Promise<void>} */
let attach;
/** @type {OffscreenCanvas} */
let canvas;
/** Keeps requests in order while the engine starts. */
let queue = Promise.resolve();
/** Settles once there is a device, or it is known that there is none. */
let connecting = Promise.resolve();
const reconnections = new Retries();
/** @type {Status | undefined} */
let reported;

/** @type {Playhead | null} The one last sent for this scene. */
let announced = null;
let announcedAt = 0;
let flying = false;
/** The request that brought the scene. */
let showId = -1;

/** @type {Command} The page's last `resize`. */
let size = BLANK;
/** @type {boolean | undefined} Undefined until the page has said. */
let hasScene;
/** A new scene is not drawn until the page has made room for it, and asks for the picture. */
let awaitsSize = false;
let isWarm = false;
let isPickable = true;

let shownAt = 0;
let drawing = false;
let inFlight = new FramesInFlight();
/** @type {Promise<unknown> | undefined} The last frame, until it is known to be on the screen. */
let unawaited;
let stale = false;
let animationTimer = 0;
/** @type {FromWorker[]} Replies to send once the next frame is on the screen. */
const awaitingFrame = [];

self.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  reportError(event.reason);
});

self.addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  queue = queue.then(() => ("start" in data ? start(data.start) : serve(data.id, data.request)));
});

/** @param {FromWorker} message */
function post(message) {
  self.postMessage(message);
}

/**
 * A trapped instance still answers calls, with half-updated state, so a trap is never handled.
 * @param {unknown} error
 * @returns {string}
 */
function describe(error) {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) throw error;
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} [problem] why nothing can be drawn, if so */
function report(problem) {
  const message = problem === undefined ? "" : `The 3D view cannot be drawn: ${problem}.`;
  if (reported?.message === message) return;
  reported = { gpu: problem === undefined ? "ready" : "unavailable", message };
  post({ status: reported });
}

/** @param {Start} message */
async function start(message) {
  ({ engine, attach } = await instantiate(message.chosen));
  canvas = message.canvas;
  connecting = connect();
}

async function connect() {
  try {
    await attach(canvas, onDeviceLost);
    report();
    redraw();
  } catch (error) {
    report(describe(error));
  }
}

function onDeviceLost() {
  // A device can be lost before it is attached.
  connecting = connecting.then(() => {
    engine.detach();
    inFlight = new FramesInFlight();
    unawaited = undefined;
    return reconnections.take() ? connect() : report("the graphics device keeps being lost");
  });
}

/**
 * @param {number} id
 * @param {Request} request
 */
async function serve(id, request) {
  try {
    let answer = null;
    if (request.drawn) awaitsSize = false;
    const scene = "show" in request ? request.show.scene : "append" in request && request.append;
    if (scene) await fetchPartsFor(new Uint8Array(scene));
    if ("show" in request) {
      showId = id;
      show(request.show);
      // The timeline takes its room now, so that the first frame has its final size.
      announcePlayhead();
      awaitsSize = !request.drawn;
    } else if ("append" in request) {
      engine.append(new Uint8Array(request.append));
      isPickable = false;
    } else if ("screenshot" in request) {
      answer = await screenshot();
    } else if ("trace" in request) {
      answer = { type: "trace", trace: engine.trace(request.trace.x, request.trace.y) };
    } else if (request.command.type === "resize") {
      // The same size again would cost a frame.
      const isNew = JSON.stringify(size) !== JSON.stringify(request.command);
      size = request.command;
      if (hasScene && isNew) engine.apply(size);
    } else {
      if (request.command.type === "fly") engine.advance(seconds());
      answer = engine.apply(request.command);
    }
    if (flying !== engine.isFlying()) {
      flying = !flying;
      post({ flying });
    }
    // The page sends a world's next part on this reply, and each would cost a frame of its own.
    const isPart = !("command" in request) || request.command.type === "resize";
    if (request.drawn && !(isPart && engine.awaitsPart())) awaitingFrame.push({ id, answer });
    else post({ id, answer });
  } catch (error) {
    post({ id, error: describe(error) });
  }
  redraw();
}

/** @param {Show} shown */
function show({ scene, options, camera }) {
  if (!scene && hasScene === false) return;
  hasScene = scene !== null;
  shownAt = performance.now();
  announced = null;
  isPickable = false;
  engine.apply(scene ? size : BLANK);
  engine.show(scene && new Uint8Array(scene), options, camera);
}

/** Does what can wait until the picture is up. */
function getAhead() {
  if (!isPickable) engine.preparePicking();
  isPickable = true;
  // A page that opens on a model never says that it has none, so this does not delay it.
  if (hasScene !== false || isWarm) return;
  isWarm = true;
  engine.warmUp();
}

async function screenshot() {
  await connecting;
  const picture = cutOut(engine, canvas);
  // In the same task, or the screen would show the last of those frames.
  drawFrame();
  return { type: "screenshot", png: await onCanvas(picture).convertToBlob() };
}

/** Draws until the picture is current. */
async function redraw() {
  stale = true;
  if (drawing) return;
  drawing = true;
  clearTimeout(animationTimer);
  let inStep = false;
  while (stale) {
    await connecting;
    stale = false;
    if (awaitsSize) break;
    const finished = drawFrame();
    // A world's pipelines are made over several frames, and replies wait for the last.
    if (finished && engine.isIncomplete()) stale = true;
    const replies = stale ? [] : awaitingFrame.splice(0);
    const hasWork = Boolean(finished) && engine.hasPendingWork();
    announcePlayhead();
    const labelled = engine.labels();
    if (labelled) post({ labels: labelled.labels, legend: labelled.legend });
    inStep = false;
    if (finished) {
      unawaited = finished;
      const isAwaited = replies.length > 0 || hasWork;
      [inStep] = await Promise.all([nextFrame(), inFlight.add(finished), isAwaited && finished]);
    }
    if (unawaited && replies.length > 0) {
      await unawaited;
      await nextFrame();
      unawaited = undefined;
    }
    replies.forEach(post);
    if (!stale || replies.length > 0) getAhead();
    stale ||= hasWork;
  }
  drawing = false;

  const change = awaitsSize ? undefined : engine.nextChange();
  if (change !== undefined) {
    const delay = shownAt + change * 1000 - performance.now();
    // A frame that was just drawn has already waited for the screen.
    if (delay <= 0 && inStep) redraw();
    else animationTimer = setTimeout(() => requestAnimationFrame(redraw), delay);
  }
}

/** @returns {Promise<unknown> | undefined} nothing if no frame was drawn */
function drawFrame() {
  try {
    const finished = engine.draw(seconds());
    if (!finished) return undefined;
    report();
    const polling = setInterval(() => engine.poll(), POLL_MS);
    return finished.finally(() => clearInterval(polling));
  } catch (error) {
    report(describe(error));
  }
}

/** @returns {number} the time since the scene was shown */
function seconds() {
  return (performance.now() - shownAt) / 1000;
}

function announcePlayhead() {
  const now = performance.now();
  if (announced?.playing && engine.isRunning() && now - announcedAt < WORLD_PLAYHEAD_MS) return;
  /** @type {Playhead | null} */
  const playhead = engine.playhead();
  if (!playhead) return;
  if (playhead.frame === announced?.frame && playhead.playing === announced.playing) return;
  announced = playhead;
  announcedAt = now;
  post({ playhead, showId });
}

/** @returns {Promise<boolean>} false if none came in time */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(true));
    setTimeout(() => resolve(false), FRAME_TIMEOUT_MS);
  });
}
