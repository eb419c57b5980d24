// A sound or a film, whose place in time is tied to its bytes.

import { exportFrames, exportPart } from "../export/commands.js";
import { holds, isSame } from "../spans.js";
import { fill, h, on, textButton } from "../ui/dom.js";
import { messageOf, sentence } from "../ui/format.js";
import { TreeView } from "../ui/tree-view.js";
import { Playback, pictureOf } from "./playback.js";
import { Waveform } from "./waveform.js";

/** @import { Span, Track } from "../protocol.js" */

const EXPORTED_S = 10;

/** @param {number} seconds */
const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;

export class PlayerView {
  #playback = new Playback();
  #waveform = new Waveform();
  #screen = h("canvas", { role: "img", "aria-label": "Film" });
  #scrubber = h("input", { type: "range", min: 0, value: 0, "aria-label": "Position" });
  #play = textButton("Play", () => this.#toggle(), { class: "play" });
  #time = h("span", { class: "muted time" });
  #switches = h("span", { class: "switches" });
  #failure = h("span", { class: "failed", role: "status" });
  #track = 0;
  #seconds = 0;
  /** Counts the seeks, of which only the last is finished. */
  #turn = 0;
  /** @type {Span | null} What it selected itself. */ #selected = null;
  /** @type {TreeView<Track>} */ #list;
  #path;
  #tracks;
  #context;

  /**
   * @param {string} path
   * @param {Track[]} tracks
   * @param {import("./view.js").Context} context
   */
  constructor(path, tracks, context) {
    this.#path = path;
    this.#tracks = tracks;
    this.#context = context;
    this.#list = new TreeView({
      label: "Sounds",
      name: ({ name }) => name,
      isBranch: () => false,
      children: async () => /** @type {Track[]} */ ([]),
      render: ({ name, seconds }) => [
        h("span", { class: "name clipped" }, name),
        h("span", { class: "muted" }, `${seconds.toFixed(2)} s`),
      ],
      followsFocus: true,
    });
    on(this.#list, "select", (/** @type {Track} */ track) => {
      this.#choose(tracks.indexOf(track));
      this.#select(track.span);
      this.#start();
    });
    on(this.#playback, "position", (seconds) => this.#setTime(seconds));
    on(this.#playback, "picture", (picture) => this.#show(picture));
    on(this.#playback, "end", (error) => {
      fill(this.#play, "Play");
      if (error) this.#fail(error);
      else this.#setTime(this.#own.seconds);
    });
    this.#scrubber.oninput = () => this.#seek(this.#scrubber.valueAsNumber, true);
    context.signal.addEventListener("abort", () => {
      this.#playback.stop();
      this.#waveform.stop();
    });
    const isFilm = tracks[0].picture !== null;
    const shown = h(
      "div",
      { class: isFilm ? "film" : "wave" },
      isFilm ? this.#screen : this.#waveform.element,
      this.#scrubber,
    );
    const bar = h(
      "div",
      { class: "bar" },
      this.#play,
      this.#time,
      this.#switches,
      this.#failure,
      ...this.#savers(),
    );
    this.element = h(
      "div",
      { class: "player" },
      tracks.length > 1 && this.#list.element,
      h("div", { class: "playing" }, shown, bar),
    );
  }

  get #own() {
    return this.#tracks[this.#track];
  }

  get #index() {
    const { pieceSeconds, pieces } = this.#own;
    return Math.max(0, Math.min(Math.floor(this.#seconds / pieceSeconds + 1e-6), pieces - 1));
  }

  /** @param {number} index */
  #read = (index) =>
    this.#context.loader.ask({ verb: "stretch", path: this.#path, track: this.#track, index });

  #savers() {
    const [{ loader }, { channels, picture, pieceSeconds }] = [this.#context, this.#own];
    /** @param {Record<string, string>} options */
    const save = (options) => exportPart(loader, this.#path, options);
    const frames = () =>
      `${this.#index}-${this.#index + Math.round(EXPORTED_S / pieceSeconds) - 1}`;
    return [
      h("span", { class: "gap" }),
      picture &&
        textButton("Save frame", () => save({ frame: String(this.#index) }), { title: "As PNG" }),
      picture &&
        textButton(`Save ${EXPORTED_S} s`, () => exportFrames(loader, this.#path, frames()), {
          title: "The frames from here on, as PNG in a ZIP",
        }),
      channels > 0 && textButton("Save WAV", () => save({ seq: String(this.#track) })),
    ];
  }

  async draw() {
    this.#list.setRoots(this.#tracks);
    this.#choose(0);
    if (this.#own.picture) await this.#seek(0, false);
  }

  /** @param {number} place */
  #choose(place) {
    this.#track = place;
    const { channels, seconds, picture, pieceSeconds, looped } = this.#own;
    const playback = this.#playback;
    Object.assign(this.#scrubber, { max: seconds, step: picture ? pieceSeconds : "any" });
    playback.heard = Array.from({ length: channels }, (_, channel) => channel < 2);
    /** @type {(label: string, isOn: boolean, set: (isOn: boolean) => unknown) => HTMLElement} */
    const toggle = (label, isOn, set) => {
      const button = textButton(label, () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        set(button.ariaPressed === "true");
      });
      button.ariaPressed = String(isOn);
      return button;
    };
    const switches = playback.heard.map((isHeard, channel) =>
      toggle(
        channels === 2 ? ["Left", "Right"][channel] : `Channel ${channel + 1}`,
        isHeard,
        (isOn) => (playback.heard[channel] = isOn),
      ),
    );
    const loop = toggle("Loop", playback.loops, (isOn) => (playback.loops = isOn));
    loop.title = looped ? "Between its loop points" : "From the start";
    fill(this.#switches, loop, ...(channels > 1 ? switches : []));
    this.#setTime(0);
    if (!picture) this.#waveform.scan(this.#own, this.#read);
  }

  /** @param {number} seconds */
  #setTime(seconds) {
    this.#seconds = this.#scrubber.valueAsNumber = seconds;
    const frame = this.#own.picture ? `, frame ${this.#index}` : "";
    this.#scrubber.ariaValueText = clock(seconds) + frame;
    fill(this.#time, `${clock(seconds)} of ${clock(this.#own.seconds)}${frame}`);
  }

  /** @param {ImageBitmap} picture */
  #show(picture) {
    const { width, height } = picture;
    if (this.#screen.width !== width || this.#screen.height !== height)
      Object.assign(this.#screen, { width, height });
    this.#screen.getContext("2d")?.drawImage(picture, 0, 0);
  }

  /** @param {unknown} error */
  #fail(error) {
    fill(this.#failure, sentence(messageOf(error)));
  }

  /** @param {Span} span */
  #select(span) {
    this.#selected = span;
    this.#context.select(span);
  }

  #start() {
    const isOver = this.#seconds >= this.#own.seconds - 1e-3;
    fill(this.#play, "Pause");
    fill(this.#failure);
    this.#playback.play(this.#own, isOver ? 0 : this.#seconds, this.#read);
  }

  #toggle() {
    if (!this.#playback.isPlaying) return this.#start();
    this.#playback.stop();
    fill(this.#play, "Play");
    this.#seek(this.#seconds, true);
  }

  /**
   * @param {number} seconds
   * @param {boolean} selects
   */
  async #seek(seconds, selects) {
    const turn = ++this.#turn;
    this.#setTime(seconds);
    if (this.#playback.isPlaying) this.#start();
    if (this.#own.pieces === 0) return;
    try {
      const piece = await this.#read(this.#index);
      const picture = await pictureOf(piece);
      if (turn === this.#turn && picture) this.#show(picture);
      picture?.close();
      if (turn === this.#turn && selects && !this.#context.signal.aborted) this.#select(piece.span);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {Span | null} span */
  async mark(span) {
    if (!span || isSame(span, this.#selected)) return;
    this.#selected = null;
    const place = holds(this.#own.span, span.start)
      ? this.#track
      : this.#tracks.findIndex((it) => holds(it.span, span.start));
    if (place < 0) return;
    if (place !== this.#track) this.#choose(place);
    this.#list.reveal(() => place);
    const [path, offset] = [this.#path, span.start];
    const index = await this.#context.loader
      .ask({ verb: "stretchAt", path, track: place, offset })
      .catch(() => this.#index);
    if (index !== this.#index) this.#seek(index * this.#own.pieceSeconds, false);
  }
}
