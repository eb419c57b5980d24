// Every sequence of a file, playing. Each is decoded when it first comes into sight.

import { holds } from "../spans.js";
import { toImageData } from "../ui/bitmap.js";
import { breathe, byId, emit, fill, h, textButton } from "../ui/dom.js";
import { dropTarget } from "../ui/drop-target.js";
import { counted, messageOf } from "../ui/format.js";
import { scrolledPlace } from "./place.js";
import { Regions } from "./regions.js";
import { specimen } from "./specimen.js";

/** @import { Frame, Span, Strip } from "../protocol.js" */
/** @import { Context, StageView } from "./view.js" */

/** Anchors can lie far apart, and a canvas this large is already beyond any screen. */
const LARGEST_SIDE = 8192;

/**
 * @param {string} path
 * @param {{ sequences: Strip[], isFont: boolean }} view
 * @param {Context} context
 * @returns {StageView}
 */
export function picturesView(path, { sequences, isFont }, { loader, select, signal }) {
  const trial = isFont ? specimen(path, loader) : null;
  const grid = h("div", { class: `cards ${sequences.length === 1 ? "single" : ""}` });
  grid.classList.toggle("glyphs", isFont);
  /** @type {Map<Element, Card>} */
  const cards = new Map();
  /** @type {Set<Card>} */
  const inSight = new Set();
  /** @param {Card} card */
  const load = (card) =>
    card.load(() => loader.ask({ verb: "frames", path, sequence: card.index }));
  const observer = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      const card = /** @type {Card} */ (cards.get(target));
      if (isIntersecting && inSight.add(card)) load(card);
      else inSight.delete(card);
    }
  });

  const isStill = sequences.every((sequence) => sequence.frames < 2);
  let isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** @param {number} step */
  const stepAll = (step) => {
    setPlaying(false);
    for (const card of inSight) card.step(step);
  };
  /** @param {boolean} playing */
  const setPlaying = (playing) => {
    isPlaying = playing;
    fill(play, playing ? "Pause" : "Play");
  };
  const play = h("button", { type: "button", onclick: () => setPlaying(!isPlaying) });
  setPlaying(isPlaying);
  const playback = [
    play,
    textButton("Previous frame", () => stepAll(-1)),
    textButton("Next frame", () => stepAll(1)),
  ];
  let chosen = "";
  const onclick = () => emit(byId("view"), "users", chosen);
  const users = h("button", { type: "button", hidden: true, onclick });
  const bar = h("div", { class: "bar", hidden: isStill }, ...(isStill ? [] : playback), users);
  const TICK_MS = 1000 / 60;
  const tick = () => {
    if (isPlaying) for (const card of inSight) card.playAt(performance.now() / 1000);
  };
  const timer = isStill ? 0 : setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    observer.disconnect();
  });

  return {
    element: h("div", { class: "pictures" }, trial?.element, bar, grid),
    ...scrolledPlace(grid, ".card"),
    async draw() {
      for (const [index, sequence] of sequences.entries()) {
        const card = new Card(sequence, index, select);
        cards.set(card.element, card);
        grid.append(card.element);
        observer.observe(card.element);
        if (index % 100 === 99) await breathe();
        if (signal.aborted) return;
      }
      await Promise.all([...[...cards.values()].slice(0, 24).map(load), trial?.draw()]);
    },
    mark(span) {
      const [card] = [...cards.values()].filter((it) => it.mark(span));
      // A lone picture is known by its file's name, which no model refers to.
      chosen =
        card && !isFont && !path.endsWith(sequences[card.index].name)
          ? sequences[card.index].name
          : "";
      fill(users, `Used by: models with ${chosen}`);
      users.hidden = !chosen;
      bar.hidden = isStill && !chosen;
    },
  };
}

class Card {
  #canvas = h("canvas", { width: 1, height: 1 });
  #regions = new Regions();
  #caption = h("span", { class: "muted" });
  /** @type {Frame[]} */ #frames = [];
  /** @type {Promise<void> | null} */ #loaded = null;
  /** Where the anchors meet on the canvas. */
  #origin = [0, 0];
  #shown = -1;
  #sequence;

  /**
   * @param {Strip} sequence
   * @param {number} index
   * @param {(span: Span) => void} select
   */
  constructor(sequence, index, select) {
    this.index = index;
    this.#sequence = sequence;
    this.element = h(
      "button",
      {
        type: "button",
        class: "card",
        onclick: (event) => select(this.#regions.at(event) ?? sequence.span),
      },
      h("span", { class: "picture" }, this.#canvas, this.#regions.element),
      h("span", { class: "clipped", title: sequence.name }, sequence.name || "(no name)"),
      this.#caption,
    );
    this.#aimDrops(0);
  }

  /** @param {number} frame */
  #aimDrops(frame) {
    const part = JSON.stringify({ seq: String(this.index), frame: String(frame) });
    dropTarget(this.element, { drop: "part", part, hint: `Replace ${this.#sequence.name}` });
  }

  /** @param {() => Promise<Frame[]>} fetch */
  load(fetch) {
    this.#loaded ??= fetch().then(
      (frames) => this.#setFrames(frames),
      (error) => {
        this.#caption.className = "failed";
        fill(this.#caption, messageOf(error));
      },
    );
    return this.#loaded;
  }

  /** @param {Frame[]} frames */
  #setFrames(frames) {
    this.#frames = frames;
    const [width, height] = /** @type {const} */ (["width", "height"]).map((side, axis) => {
      const before = frames.reduce((most, { anchor }) => Math.max(most, anchor[axis]), -Infinity);
      const after = frames.reduce(
        (most, it) => Math.max(most, it.bitmap[side] - it.anchor[axis]),
        -Infinity,
      );
      this.#origin[axis] = before;
      return Math.max(1, Math.min(before + after, LARGEST_SIDE));
    });
    Object.assign(this.#canvas, { width, height });
    if (frames.length === 1) this.#regions.show(frames[0].regions, width, height);
    if (frames.length === 0) fill(this.#caption, counted(0, "frame"));
    else this.#show(0);
  }

  /** @param {number} index */
  #show(index) {
    if (index === this.#shown) return;
    this.#shown = index;
    const { bitmap, anchor } = this.#frames[index];
    const context = this.#canvas.getContext("2d", { willReadFrequently: true });
    context?.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    const [x, y] = this.#origin.map((origin, axis) => origin - anchor[axis]);
    if (bitmap.rgba.length > 0) context?.putImageData(toImageData(bitmap), x, y);
    const count = this.#frames.length;
    fill(
      this.#caption,
      `${bitmap.width}×${bitmap.height}`,
      count > 1 && `, frame ${index + 1} of ${count}`,
    );
  }

  /** @param {number} seconds */
  playAt(seconds) {
    if (this.#frames.length < 2) return;
    let left = seconds % this.#frames.reduce((sum, frame) => sum + frame.seconds, 0);
    const index = this.#frames.findIndex((frame) => {
      left -= frame.seconds;
      return left < 0;
    });
    this.#show(Math.max(0, index));
  }

  /** @param {number} step */
  step(step) {
    const count = this.#frames.length;
    if (count < 2) return;
    this.#show((this.#shown + step + count) % count);
    this.#aimDrops(this.#shown);
  }

  /** @param {Span | null} span */
  mark(span) {
    const parts = [this.#sequence, ...this.#frames];
    const isChosen =
      this.#regions.mark(span) || parts.some((part) => span && holds(part.span, span.start));
    this.element.ariaPressed = String(isChosen);
    if (isChosen) this.element.scrollIntoView({ block: "nearest" });
    return isChosen;
  }
}
