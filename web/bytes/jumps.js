// Going from one place in the bytes to another, and back: along pointers, to an offset, a face's
// vertices, a gap or the fault.

import { byteAt, clamp, clip } from "../spans.js";
import { textButton } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { parseOffset } from "./notation.js";

/** @import { Span } from "../protocol.js" */
/** @import { Place } from "./bytes-pane.js" */
/** @import { BytesView } from "./bytes-view.js" */
/** @import { Dissection, Trail } from "./dissection.js" */

/**
 * @typedef {object} JumpHost
 * @property {() => { dissection: Dissection | null, isStale: () => boolean }} begin
 * @property {(place: Place) => void} go
 * @property {(text: string) => void} say
 */

export class Jumps {
  /** @type {Place[]} Where jumps were made from. */ #origins = [];
  /** @type {Span[]} What the face that was picked is made from. */ #corners = [];
  back = iconButton("back", "Back to the last place (Backspace)", () => this.goBack());
  nextCorner = textButton("Next vertex", () => this.#goToCorner());
  #hex;
  #host;

  /**
   * @param {BytesView} hex
   * @param {JumpHost} host
   */
  constructor(hex, host) {
    this.#hex = hex;
    this.#host = host;
  }

  reset() {
    this.#origins = [];
    this.back.disabled = true;
    this.offerCorners([]);
  }

  /**
   * @param {Place} place
   * @param {Place} [origin]
   */
  #jump(place, origin) {
    const { selection: span, cursor } = this.#hex;
    this.#origins.push(origin ?? { span, cursor });
    this.back.disabled = false;
    this.#host.go(place);
  }

  goBack() {
    const origin = this.#origins.pop();
    if (this.#origins.length === 0 && document.activeElement === this.back) this.#hex.focus();
    this.back.disabled = this.#origins.length === 0;
    if (origin) this.#host.go(origin);
  }

  /** @param {Trail} trail The way to a pointer. */
  async follow(trail) {
    const { span, target } = trail[trail.length - 1][1];
    if (target === null) return this.#host.say("This pointer leads to nothing in the file.");
    const { dissection, isStale } = this.#host.begin();
    const place = await dissection?.startingAt(target);
    if (place && !isStale()) this.#jump(place, { span, trail });
  }

  /** @param {string} text Throws if it is no offset in the file. */
  goTo(text) {
    const { dissection, selection, cursor } = this.#hex;
    if (!dissection) return;
    this.#jump({ span: byteAt(parseOffset(text, selection?.start ?? cursor, dissection.size)) });
    this.#hex.focus();
  }

  /** @param {Span[]} related The vertices come last, after any list of them. */
  offerCorners(related) {
    this.#corners = related.toReversed();
    this.nextCorner.hidden = related.length === 0;
  }

  /** Selects its first number, ready to be edited. */
  async #goToCorner() {
    const { dissection, isStale } = this.#host.begin();
    const [next, ...others] = this.#corners;
    this.#corners = [...others, next];
    const trail = (await dissection?.locate(byteAt(next.start))) ?? [];
    const span = trail.at(-1)?.[1].span ?? next;
    if (!isStale()) this.#jump({ span, trail, related: this.#corners });
  }

  goToGap() {
    const { dissection, selection } = this.#hex;
    const { gaps = [], bytes = 0 } = dissection?.overview.unclaimed ?? {};
    if (gaps.length === 0) return;
    const next = gaps.findIndex((gap) => gap.start > (selection?.start ?? -1));
    const index = Math.max(0, next);
    this.#host.go({ span: gaps[index] });
    const isAll = gaps.reduce((sum, gap) => sum + gap.len, 0) === bytes;
    this.#host.say(`Gap ${index + 1} of ${isAll ? "" : "the first "}${gaps.length}.`);
  }

  async goToFault() {
    const { dissection, isStale } = this.#host.begin();
    const offset = dissection?.faultOffset ?? null;
    if (!dissection || offset === null) return;
    // The fault is the last field of all.
    const last = dissection.overview.fields - 1;
    const wanted = { parent: [], start: last, count: 1 };
    const [row] = last < 0 ? [] : await dissection.ask("fields", wanted).catch(() => []);
    const trail = await dissection.locate(byteAt(offset));
    if (isStale()) return;
    const cursor = clamp(offset, 0, dissection.size - 1);
    const word = trail.at(-1)?.[1];
    if (word?.role === "unclaimed") {
      this.#jump({ span: word.span, cursor, trail });
    } else {
      const span = clip(byteAt(offset), 0, dissection.size);
      this.#jump({ span, cursor, trail: row?.role === "fault" ? [[last, row]] : undefined });
    }
    this.#hex.scrollTo(byteAt(offset));
  }
}
