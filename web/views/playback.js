// Plays a sound or a film, of which only the next half second is ever held.

import { emit } from "../ui/dom.js";

/** @import { Stretch, Track } from "../protocol.js" */
/** @typedef {{ due: number, from: number, length: number, picture: ImageBitmap | null }} Cue */

const AHEAD_S = 0.5;
/** What a start, or a start again after a stall, is given to get going. */
const LEAD_S = 0.05;
const TICK_MS = 12;

/** @param {Stretch} piece */
export const samplesOf = ({ samples }) => new Int16Array(samples.slice().buffer);

/** @param {Stretch} piece */
export const pictureOf = ({ jpeg }) =>
  jpeg.length > 0 ? createImageBitmap(new Blob([jpeg], { type: "image/jpeg" })) : null;

/** Events: `position` in seconds, `picture`, and `end` with the error that caused it, if one did. */
export class Playback extends EventTarget {
  loops = false;
  /** @type {boolean[]} For each channel. */ heard = [];
  /** @type {(() => void) | null} */ #stop = null;

  get isPlaying() {
    return this.#stop !== null;
  }

  stop() {
    this.#stop?.();
    this.#stop = null;
  }

  /**
   * @param {Track} track
   * @param {number} from In seconds.
   * @param {(index: number) => Promise<Stretch>} read
   */
  async play(track, from, read) {
    this.stop();
    const { channels, sampleRate, pieces, pieceSeconds, looped, picture } = track;
    // At the sound's own rate, its pieces join without a click.
    const options = sampleRate >= 8000 && sampleRate <= 96_000 ? { sampleRate } : {};
    const audio = channels > 0 ? new AudioContext(options) : null;
    const now = () => audio?.currentTime ?? performance.now() / 1000;
    /** @type {Cue[]} */
    const cues = [];
    const timer = setInterval(() => this.#tick(cues, now()), TICK_MS);
    const stop = () => {
      clearInterval(timer);
      audio?.close();
      for (const cue of cues) cue.picture?.close();
    };
    this.#stop = stop;
    /** @param {number} time Says whether it is still playing then. */
    const until = async (time) => {
      while (this.#stop === stop && now() < time)
        await new Promise((it) => setTimeout(it, TICK_MS));
      return this.#stop === stop;
    };
    const perPiece = picture ? 1 : Math.round(pieceSeconds * sampleRate);
    const unit = picture ? pieceSeconds : 1 / sampleRate;
    // A film counts in frames, and a sound in samples.
    let [at, due] = [Math.round(from / unit), 0];
    /** @type {unknown} */
    let failure = null;
    try {
      while (at < Math.min(pieces * perPiece, Math.round(track.seconds / unit))) {
        const [index, skip] = [Math.floor(at / perPiece), at % perPiece];
        const piece = await read(index);
        const [bitmap, samples] = [await pictureOf(piece), samplesOf(piece)];
        if (this.#stop !== stop) return bitmap?.close();
        const end = Math.round(
          this.loops && looped && at < looped[1] ? looped[1] : track.seconds / unit,
        );
        const count = Math.min(
          samples.length / (channels || 1) - skip,
          picture ? Infinity : end - at,
        );
        const length = count > 0 ? count / sampleRate : pieceSeconds;
        if (due < now())
          due = Math.ceil((now() + LEAD_S) * (sampleRate || 1000)) / (sampleRate || 1000);
        if (audio && count > 0)
          this.#sound(audio, track, samples.subarray(skip * channels), count, due);
        cues.push({ due, from: at * unit, length, picture: bitmap });
        [at, due] = [Math.min((index + 1) * perPiece, end), due + length];
        if (this.loops && at >= end) at = looped?.[0] ?? 0;
        if (!(await until(due - AHEAD_S))) return;
      }
    } catch (error) {
      failure = error;
    }
    if (!(await until(due))) return;
    this.stop();
    emit(this, "end", failure);
  }

  /**
   * Even channels go left and odd ones right, unless only one is heard.
   * @param {AudioContext} audio
   * @param {Track} track
   * @param {Int16Array} samples
   * @param {number} count
   * @param {number} due
   */
  #sound(audio, { channels, sampleRate }, samples, count, due) {
    const heard = this.heard.flatMap((isHeard, channel) => (isHeard ? channel : []));
    const buffer = audio.createBuffer(heard.length > 1 ? 2 : 1, count, sampleRate);
    for (const channel of heard) {
      const out = buffer.getChannelData(channel % buffer.numberOfChannels);
      for (let at = 0; at < count; at++) out[at] += samples[at * channels + channel] / 32768;
    }
    const source = new AudioBufferSourceNode(audio, { buffer });
    source.connect(audio.destination);
    source.start(due);
  }

  /**
   * @param {Cue[]} cues
   * @param {number} now
   */
  #tick(cues, now) {
    while (cues.length > 1 && cues[1].due <= now) cues.shift()?.picture?.close();
    const [cue] = cues;
    if (!cue || cue.due > now) return;
    if (cue.picture) emit(this, "picture", cue.picture);
    cue.picture?.close();
    cue.picture = null;
    emit(this, "position", cue.from + Math.min(now - cue.due, cue.length));
  }
}
