// Scrolling by wheel, touch and scrollbar through more rows than any element could be tall.

import { clamp } from "../spans.js";
import { h } from "../ui/dom.js";

const LEAST_THUMB = 24;
/** A touch that moves no further than this is a tap. */
const TAP_SLOP = 6;
/** The time in which a flick loses about two thirds of its speed. */
const GLIDE_MS = 325;

export class Scroller {
  /** Pixels from the top of the first row. A double holds them exactly for any real file. */
  position = 0;
  /** Whether the latest touch scrolled, and so was not a tap. */
  swiped = false;
  #content = 0;
  #sight = 0;
  #glide = 0;
  #thumb = h("div", { class: "thumb" });
  #ticks = h("div");
  #onScroll;

  /**
   * @param {HTMLElement} surface
   * @param {number} rowHeight
   * @param {() => void} onScroll
   */
  constructor(surface, rowHeight, onScroll) {
    this.#onScroll = onScroll;
    this.element = h("div", {
      class: "hex-scrollbar",
      role: "scrollbar",
      "aria-label": "Position in the file",
      "aria-controls": surface.id,
      "aria-valuenow": 0,
      onpointerdown: (event) => this.#dragThumb(event),
    });
    this.element.append(this.#ticks, this.#thumb);
    /** @param {WheelEvent} event */
    const onWheel = (event) => {
      if (event.ctrlKey) return;
      event.preventDefault();
      this.moveTo(this.position + event.deltaY * [1, rowHeight, this.#sight][event.deltaMode]);
    };
    surface.addEventListener("wheel", onWheel, { passive: false });
    this.element.addEventListener("wheel", onWheel, { passive: false });
    surface.addEventListener("pointerdown", (event) => this.#swipe(surface, event));
  }

  /**
   * @param {number} content The height of all the rows.
   * @param {number} sight The height that shows.
   */
  resize(content, sight) {
    this.#content = content;
    this.#sight = sight;
    this.#place(this.position);
  }

  /** @param {number} position */
  moveTo(position) {
    cancelAnimationFrame(this.#glide);
    this.#place(position);
  }

  /**
   * Marks places on the track.
   * @param {Record<string, number | null>} shares From 0 to 1, by CSS class.
   */
  setTicks(shares) {
    this.#ticks.replaceChildren();
    for (const [name, share] of Object.entries(shares)) {
      if (share === null) continue;
      const tick = this.#ticks.appendChild(h("div", { class: `tick ${name}` }));
      tick.style.top = `calc(${share} * (100% - 2px))`;
    }
  }

  get #range() {
    return Math.max(0, this.#content - this.#sight);
  }

  get #thumbHeight() {
    return Math.max(LEAST_THUMB, this.#sight ** 2 / Math.max(1, this.#content));
  }

  /** @param {number} position */
  #place(position) {
    this.position = clamp(position, 0, this.#range);
    const share = this.#range && this.position / this.#range;
    this.element.ariaValueNow = String(Math.round(share * 100));
    this.element.classList.toggle("idle", this.#range === 0);
    this.#thumb.style.height = `${this.#thumbHeight}px`;
    this.#thumb.style.top = `${share * (this.#sight - this.#thumbHeight)}px`;
    this.#onScroll();
  }

  /** @param {PointerEvent} press */
  #dragThumb(press) {
    if (press.button !== 0) return;
    press.preventDefault();
    const scale = this.#range / Math.max(1, this.#sight - this.#thumbHeight);
    if (press.target !== this.#thumb) {
      const y = press.clientY - this.element.getBoundingClientRect().top;
      this.moveTo((y - this.#thumbHeight / 2) * scale);
    }
    const from = this.position;
    drag(this.element, press, (move) => this.moveTo(from + (move.clientY - press.clientY) * scale));
  }

  /**
   * @param {HTMLElement} surface
   * @param {PointerEvent} press
   */
  async #swipe(surface, press) {
    cancelAnimationFrame(this.#glide);
    this.swiped = false;
    if (press.pointerType !== "touch" || !press.isPrimary) return;
    const from = this.position;
    let last = press;
    let speed = 0;
    const release = await drag(surface, press, (move) => {
      this.swiped ||= Math.abs(move.clientY - press.clientY) > TAP_SLOP;
      speed = (last.clientY - move.clientY) / Math.max(1, move.timeStamp - last.timeStamp);
      last = move;
      if (this.swiped) this.moveTo(from + press.clientY - move.clientY);
    });
    const rested = release.timeStamp - last.timeStamp > 80;
    if (this.swiped && !rested) this.#coast(speed, performance.now());
  }

  /**
   * @param {number} speed In pixels a millisecond.
   * @param {number} since
   */
  #coast(speed, since) {
    if (Math.abs(speed) < 0.02) return;
    this.#glide = requestAnimationFrame((now) => {
      const elapsed = Math.max(0, now - since);
      this.#place(this.position + speed * elapsed);
      this.#coast(speed * Math.exp(-elapsed / GLIDE_MS), now);
    });
  }
}

/**
 * Follows a pointer from its press, wherever it goes, and resolves with its release.
 * @param {HTMLElement} element
 * @param {PointerEvent} press
 * @param {(move: PointerEvent) => void} onMove
 * @returns {Promise<PointerEvent>}
 */
export function drag(element, press, onMove) {
  const done = new AbortController();
  const options = { signal: done.signal };
  element.setPointerCapture(press.pointerId);
  return new Promise((resolve) => {
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.pointerId !== press.pointerId) return;
      if (event.type === "pointermove") return onMove(event);
      done.abort();
      resolve(event);
    };
    element.addEventListener("pointermove", follow, options);
    element.addEventListener("pointerup", follow, options);
    element.addEventListener("pointercancel", follow, options);
  });
}
