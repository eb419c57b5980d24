/** @import { ByteRange, Command, Hit } from "../protocol.js" */
/** @import { Pending, Reply } from "./channel.js" */
/** @import { Point } from "./input.js" */
/** @import { Request, Show } from "./messages.js" */

import { emit, h } from "../ui/dom.js";
import { Channel } from "./channel.js";
import { listen } from "./input.js";
import { Lettering } from "./lettering.js";
import { Retries } from "./retries.js";

const LABEL =
  "3D view. Arrow keys orbit, Shift with arrows pans, plus and minus zoom, F fits, " +
  "Home resets, and Enter selects the face in the middle.";
const FLYING_LABEL =
  "3D view. W, A, S and D fly, Q and E go down and up, Shift is faster, arrow keys look about, " +
  "F frames everything, Home returns to the start, and Enter selects what is in the middle.";
/** The camera is at rest once it has not moved for this long. */
const REST_MS = 200;
const MAX_OFFSET = 2 ** 32 - 1;

/**
 * The 3D view. It keeps what it was told, so that it can start over if its worker crashes.
 *
 * Its events are `CustomEvent`s:
 * - `pick`, `hover`: the `Hit` under the pointer, or null. The view has already lit it up.
 * - `point`: where the user is about to pick.
 * - `dragged`: the `record` of what was dragged in a level, and how far it went.
 * - `camera`: the link's `cam`, once the user has stopped moving it.
 * - `frame`: a `Playhead`, when a scene with clips is first drawn and whenever that changes.
 *   For a world, when it starts or stops and about once a second.
 * - `status`: a `Status`, whenever drawing becomes possible or impossible.
 */
export class Viewport extends EventTarget {
  #canvas = document.createElement("canvas");
  /** @type {Channel | null} Null after too many crashes, until the next scene. */
  #channel = null;
  #restarts = new Retries();
  #observer = new ResizeObserver(() => this.#resize());

  /** @type {Show} */
  #shown = { scene: null, options: {}, camera: undefined };
  /** @type {ArrayBuffer[]} The parts that were added to it. */
  #parts = [];
  /** @type {Command} What restores the selection. */
  #selection = { type: "select", span: null };
  #flying = false;
  #lettering = new Lettering();
  #themeObserver = new MutationObserver(() => this.#sendTheme());

  /** Counts the times that the page has replaced the view, so that late answers can be dropped. */
  #epoch = 0;
  #restTimer = 0;
  /** The last size at which this scene's picture was waited for. */
  #drawnSize = "";
  /** Whether held keys are moving the camera. */
  #steering = false;
  /** @type {Point | null | undefined} Where to look next; null for nowhere. */
  #hoverWanted;
  #hoverBusy = false;
  /** @type {string | undefined} The offset and label of the hit last announced. */
  #hovered;

  #id;

  /**
   * @param {HTMLElement} host the element to fill, which must be positioned
   * @param {string} [id] Its canvas's.
   */
  constructor(host, id = "viewport") {
    super();
    this.#id = id;
    host.prepend(this.#canvas, this.#lettering.element);
    this.#themeObserver.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    this.#start();
  }

  /**
   * Shows a scene with nothing selected. Resolves once it is on the screen, or when it is known
   * that it cannot be; rejects if it is too much for the device.
   * @param {ArrayBuffer} scene kept, not transferred
   * @param {{ camera?: string, options: Record<string, string> }} view
   */
  async show(scene, { camera, options }) {
    this.#restarts.reset();
    if (!this.#channel) this.#start();
    await this.#replace({ scene, options: { ...options }, camera });
    await this.settle();
  }

  /**
   * Adds a later part of the world that is shown. As `show`, but only the last waits for the screen.
   * @param {ArrayBuffer} part kept, not transferred
   */
  async append(part) {
    this.#parts.push(part);
    await this.#ask({ append: part, drawn: true });
  }

  /** What it shows, for drawing elsewhere. */
  get contents() {
    const { scene, options } = this.#shown;
    const aspect = this.#canvas.clientWidth / this.#canvas.clientHeight || 1;
    return { scenes: scene ? [scene, ...this.#parts] : [], options, aspect };
  }

  get isDark() {
    return document.documentElement.dataset.theme !== "light";
  }

  /** Ends its worker, for good. */
  close() {
    this.#themeObserver.disconnect();
    this.#observer.disconnect();
    this.#channel?.close();
    this.#channel = null;
  }

  clear() {
    this.#replace({ scene: null, options: {}, camera: undefined });
  }

  /** @param {Record<string, string>} options all of them; a key left out takes its default */
  async setOptions(options) {
    this.#shown = { ...this.#shown, options: { ...options } };
    await this.#ask({ command: { type: "setOptions", options: this.#shown.options }, drawn: true });
    // An option can move the camera, as the map does, and a link must follow.
    if (this.#shown.camera) await this.#announceCamera();
  }

  /** @returns {Promise<string>} the link's `cam` for the view as it is now */
  async camera() {
    const answer = await this.#send({ type: "getCamera" });
    return answer?.type === "camera" ? answer.camera : (this.#shown.camera ?? "");
  }

  /** What a unit's script is doing, if one is running. */
  async activity() {
    const answer = await this.#send({ type: "getActivity" });
    return answer?.type === "activity" ? answer.activity : null;
  }

  /**
   * The present view with a transparent background, and no grid, markers or highlights.
   * @returns {Promise<Blob>} a PNG; rejects if nothing is being drawn
   */
  async screenshot() {
    const answer = this.#shown.scene && (await this.#ask({ screenshot: true }));
    if (answer?.type !== "screenshot") throw new Error("There is no 3D view to take a picture of.");
    return answer.png;
  }

  /** @param {Point} trace */
  async trace(trace) {
    const answer = await this.#ask({ trace });
    return answer?.type === "trace" ? answer.trace : null;
  }

  /**
   * Lights up whatever owns these bytes.
   * @param {ByteRange | null} span
   * @returns {Promise<{ node: number | null }>} the piece that they belong to
   */
  async select(span) {
    this.#selection = { type: "select", span: span && toRange(span) };
    const answer = await this.#ask({ command: this.#selection, drawn: true });
    return { node: answer?.type === "selected" ? answer.node : null };
  }

  /**
   * In a world, lights up whatever owns these bytes of a file: triangles, actors or markers.
   * @param {string} path
   * @param {ByteRange | null} span
   * @returns {Promise<Hit | null>} the one object or face whose record they are in
   */
  async selectIn(path, span) {
    this.#selection = span
      ? { type: "selectIn", path, span: toRange(span) }
      : { type: "select", span };
    return hitOf(await this.#ask({ command: this.#selection, drawn: true }));
  }

  /** @param {ByteRange | null} span */
  hover(span) {
    this.#send({ type: "hover", span: span && toRange(span) });
  }

  #sendTheme() {
    this.#send({ type: "setTheme", theme: this.isDark ? "dark" : "light" });
  }

  /** Starts a worker, on a new canvas since one can be transferred only once. */
  #start() {
    const canvas = h("canvas", { id: this.#id, tabindex: 0, role: "application" });
    listen(canvas, {
      move: (command) => this.move(command),
      isFlying: () => this.#flying,
      throttle: (factor) => this.#throttle(factor),
      pick: (point) => this.pick(point),
      grab: (point) =>
        this.#selection.type === "selectIn" && this.#send({ type: "grab", ...point }),
      release: async (cancelled) => {
        const answer = await this.#send({ type: "release", cancelled });
        if (answer?.type === "dragged") emit(this, "dragged", answer);
      },
      hover: (point) => this.#hoverAt(point),
    });
    const focused = document.activeElement === this.#canvas;
    this.#canvas.replaceWith(canvas);
    this.#canvas = canvas;
    this.#setFlying(false);
    this.#steering = false;
    this.#lettering.label([], []);
    if (focused) canvas.focus();

    this.#observer.disconnect();
    try {
      // This box also changes when the window moves to a screen of another density.
      this.#observer.observe(canvas, { box: "device-pixel-content-box" });
    } catch {
      this.#observer.observe(canvas);
    }
    this.#channel = new Channel(canvas, {
      status: (status) => emit(this, "status", status),
      playhead: (playhead) => emit(this, "frame", playhead),
      labels: (labels, legend) => this.#lettering.label(labels, legend),
      flying: (flying) => this.#setFlying(flying),
      crash: (cause, unanswered) => this.#recover(cause, unanswered),
    });
    this.#resize();
    this.#sendTheme();
  }

  /**
   * @param {string} cause
   * @param {Pending[]} unanswered
   */
  #recover(cause, unanswered) {
    this.#channel = null;
    let restored = Promise.resolve(/** @type {Reply} */ (null));
    if (this.#restarts.take()) {
      this.#start();
      const requests = [{ show: this.#shown }, ...this.#parts.map((append) => ({ append }))];
      const answers = requests.map((request) => this.#ask({ ...request, drawn: true }));
      restored = Promise.all(answers).then(() => null);
      restored.catch((error) => this.#reportFailure(error.message));
      this.#send(this.#selection);
    } else {
      this.#reportFailure(cause);
    }
    // The scene and its parts have been sent again already.
    for (const { request, resolve } of unanswered) {
      resolve("show" in request || "append" in request ? restored : this.#ask(request));
    }
  }

  /** @param {boolean} flying */
  #setFlying(flying) {
    this.#flying = flying;
    this.#canvas.setAttribute("aria-label", flying ? FLYING_LABEL : LABEL);
  }

  /** @param {number} factor */
  async #throttle(factor) {
    const answer = await this.#send({ type: "throttle", factor });
    if (answer?.type === "speed")
      this.#lettering.flash(`Speed ×${Number(answer.speed.toPrecision(2))}`);
  }

  /** @param {string} cause */
  #reportFailure(cause) {
    emit(this, "status", { gpu: "unavailable", message: `The 3D view has stopped: ${cause}` });
  }

  /** @param {Show} shown */
  #replace(shown) {
    this.#shown = shown;
    this.#epoch++;
    clearTimeout(this.#restTimer);
    // The host may have been revealed in this same task, before the observer hears of it.
    this.#resize();
    this.#parts = [];
    this.#steering = false;
    this.#selection = { type: "select", span: null };
    this.#hovered = undefined;
    this.#drawnSize = "";
    return this.#ask({ show: shown, drawn: !shown.scene });
  }

  /** @param {boolean} [drawn] */
  #resize(drawn) {
    const { width, height } = this.#canvas.getBoundingClientRect();
    const scale = devicePixelRatio;
    return this.#ask({ command: { type: "resize", width, height, scale }, drawn });
  }

  /** Resolves once the picture on the screen has the size that the panes now leave it. */
  async settle() {
    const size = `${this.#canvas.clientWidth} ${this.#canvas.clientHeight}`;
    if (!this.#shown.scene || size === this.#drawnSize) return;
    this.#drawnSize = size;
    await this.#resize(true);
  }

  /** @param {Command} command */
  move(command) {
    if (!this.#shown.scene) return;
    this.#send(command);
    // What was under the pointer is left behind.
    if (this.#flying && this.#hovered !== undefined) this.#hoverAt(null);
    clearTimeout(this.#restTimer);
    if (command.type === "fly") this.#steering = [...command.course, ...command.turn].some(Boolean);
    if (this.#steering) return;
    this.#restTimer = setTimeout(() => this.#announceCamera(), REST_MS);
  }

  async #announceCamera() {
    const epoch = this.#epoch;
    const camera = await this.camera();
    if (epoch !== this.#epoch) return;
    this.#shown = { ...this.#shown, camera };
    emit(this, "camera", camera);
  }

  /** @param {Point} point */
  async pick(point) {
    emit(this, "point", point);
    const { scene } = this.#shown;
    const hit = hitOf(await this.#send({ type: "selectAt", ...point }));
    if (!scene || scene !== this.#shown.scene) return;
    const { path, span } = hit?.record ?? hit ?? { path: null, span: null };
    this.#selection = path && span ? { type: "selectIn", path, span } : { type: "select", span };
    emit(this, "pick", hit);
  }

  /**
   * Asks about one point at a time, skipping those that the pointer passed meanwhile.
   * @param {Point | null} point
   */
  async #hoverAt(point) {
    this.#hoverWanted = point;
    if (this.#hoverBusy) return;
    this.#hoverBusy = true;
    while (this.#hoverWanted !== undefined) {
      const [at, { scene }] = [this.#hoverWanted, this.#shown];
      this.#hoverWanted = undefined;
      const hit = hitOf(
        await this.#send(at ? { type: "hoverAt", ...at } : { type: "hover", span: null }),
      );
      // Copies of an object share their bytes, and so do all the faces of another file.
      const hovered = hit ? `${hit.span.start} ${hit.record?.span.start} ${hit.label}` : undefined;
      if (scene === this.#shown.scene && hovered !== this.#hovered) {
        this.#hovered = hovered;
        emit(this, "hover", hit);
      }
    }
    this.#hoverBusy = false;
  }

  /** @param {Command} command */
  #send(command) {
    return this.#ask({ command });
  }

  /**
   * @param {Request} request
   * @returns {Promise<Reply>}
   */
  async #ask(request) {
    return this.#channel?.ask(request) ?? null;
  }
}

/**
 * @param {Reply} answer
 * @returns {Hit | null}
 */
function hitOf(answer) {
  return answer?.type === "hit" ? answer.hit : null;
}

/**
 * The hex pane can select past 4 GiB, where no model reaches.
 * @param {ByteRange} span
 * @returns {ByteRange}
 */
function toRange(span) {
  return { start: Math.min(span.start, MAX_OFFSET), len: Math.min(span.len, MAX_OFFSET) };
}
