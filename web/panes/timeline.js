// Play, scrub, speed and loop, for whatever animations the scene holds.

import { emit, fill, h } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";

/** @import { Playhead } from "../viewport/messages.js" */

const SPEEDS = ["0.1", "0.25", "0.5", "1", "2", "4"];
const LOOPS = [
  ["", "As the file says"],
  ["1", "Repeat"],
  ["0", "Play once"],
];

/** Sends `option`, with a key and its value. A view is paused for as long as it has a `frame`. */
export class Timeline extends EventTarget {
  #play = h("button", { type: "button", class: "tool", onclick: () => this.#toggle() });
  #steps = [
    iconButton("stepBack", "Step back", () => this.#step(-1)),
    iconButton("stepForward", "Step forward", () => this.#step(1)),
  ];
  #scrubber = h("input", { type: "range", min: 0, step: 1, "aria-label": "Frame" });
  #count = h("span", { class: "count muted" });
  #speed = h("select", { "aria-label": "Speed" });
  #loop = h("select", { "aria-label": "Looping" });
  /** @type {Playhead | null} */ #playhead = null;
  #hasEnd = true;

  constructor() {
    super();
    const properties = { id: "timeline", class: "bar", role: "group", "aria-label": "Timeline" };
    const parts = [
      this.#play,
      ...this.#steps,
      this.#scrubber,
      this.#count,
      this.#speed,
      this.#loop,
    ];
    this.element = h("div", { ...properties, hidden: true }, ...parts);
    fill(this.#loop, ...LOOPS.map(([value, label]) => h("option", { value }, label)));
    this.#scrubber.oninput = () => this.#set("frame", this.#scrubber.value);
    this.#speed.onchange = () => this.#set("speed", this.#speed.value);
    this.#loop.onchange = () => this.#set("loop", this.#loop.value);
  }

  /**
   * Hides until the next scene says that it has something to play.
   * @param {Record<string, string>} options
   * @param {boolean} [hasEnd] A script has none, however long its timeline is for now.
   */
  reset({ speed = "1", loop = "" }, hasEnd = true) {
    this.#hasEnd = hasEnd;
    this.element.hidden = true;
    this.#playhead = null;
    const speeds = new Set([...SPEEDS, Number(speed) > 0 ? speed : "1"]);
    fill(this.#speed, ...[...speeds].map((value) => h("option", { value }, `${value}×`)));
    this.#speed.value = speeds.has(speed) ? speed : "1";
    this.#loop.value = LOOPS.some(([value]) => value === loop) ? loop : "";
  }

  /** @param {Playhead} playhead */
  show(playhead) {
    const { frame, duration, playing } = playhead;
    if (playing !== this.#playhead?.playing) {
      this.#play.title = this.#play.ariaLabel = playing ? "Pause" : "Play";
      fill(this.#play, icon(playing ? "pause" : "play"));
    }
    this.#playhead = playhead;
    this.element.hidden = false;
    // A world's clock has no end.
    for (const part of [...this.#steps, this.#scrubber, this.#count, this.#speed, this.#loop]) {
      part.hidden = duration === 0;
    }
    this.#loop.hidden ||= !this.#hasEnd;
    this.#scrubber.max = String(duration);
    // The last frame is held just short of the duration.
    const whole = Math.floor(frame + 0.002);
    this.#scrubber.value = String(whole);
    fill(this.#count, `${whole} / ${duration}`);
  }

  get playhead() {
    return this.#playhead;
  }

  /** @param {number} frames */
  #step(frames) {
    this.#set("frame", String(Math.max(0, Number(this.#scrubber.value) + frames)));
  }

  #toggle() {
    if (!this.#playhead) return;
    const { frame, duration, playing } = this.#playhead;
    if (playing) return this.#set("frame", String(Math.round(frame * 100) / 100));
    // What has played to its end starts again.
    const isOver = this.#hasEnd && duration > 0 && (frame === 0 || frame > duration - 0.01);
    if (isOver) this.#set("frame", "0");
    this.#set("frame", "");
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #set(key, value) {
    emit(this, "option", [key, value]);
  }
}
