// A sound's loudness over time, for each channel, filled in as its pieces are read.

import { h } from "../ui/dom.js";
import { samplesOf } from "./playback.js";

/** @import { Stretch, Track } from "../protocol.js" */

const COLUMNS = 1200;
const ROWS = 360;

export class Waveform {
  #canvas = h("canvas", { width: COLUMNS, height: ROWS });
  #loop = h("div", { class: "loop", title: "The loop" });
  element = h("div", { class: "waveform" }, this.#loop, this.#canvas);
  #turn = 0;

  /**
   * @param {Track} track
   * @param {(index: number) => Promise<Stretch>} read
   */
  async scan(track, read) {
    const [turn, { pieces, looped, seconds, sampleRate }] = [++this.#turn, track];
    const [start, end] = (looped ?? [0, 0]).map((it) => (100 * it) / (seconds * sampleRate));
    this.#loop.hidden = !looped;
    Object.assign(this.#loop.style, { left: `${start}%`, width: `${end - start}%` });
    const context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
    context.clearRect(0, 0, COLUMNS, ROWS);
    context.fillStyle = getComputedStyle(this.#canvas).color;
    // Of a very long one, a piece stands for its whole column.
    const step = Math.ceil(pieces / COLUMNS);
    for (let index = 0; index < pieces; index += step) {
      const piece = await read(index).catch(() => null);
      if (turn !== this.#turn) return;
      if (piece) draw(context, track, samplesOf(piece), index, step);
    }
  }

  stop() {
    this.#turn++;
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Track} track
 * @param {Int16Array} samples
 * @param {number} index
 * @param {number} stretch
 */
function draw(context, { channels, seconds, sampleRate, pieceSeconds }, samples, index, stretch) {
  const [count, height] = [samples.length / channels, ROWS / channels];
  const perColumn = (seconds * sampleRate) / COLUMNS / stretch;
  const first = (COLUMNS * index * pieceSeconds) / seconds;
  for (let column = Math.floor(first); column < first + count / perColumn; column++) {
    const start = Math.max(0, Math.floor((column - first) * perColumn));
    const end = Math.min(count, Math.ceil((column + 1 - first) * perColumn));
    for (let channel = 0; channel < channels; channel++) {
      let [least, most] = [0, 0];
      for (let at = start; at < end; at++) {
        const sample = samples[at * channels + channel] / 65536;
        [least, most] = [Math.min(least, sample), Math.max(most, sample)];
      }
      context.fillRect(column, height * (channel + 0.5 - most), 1, height * (most - least) + 1);
    }
  }
}
