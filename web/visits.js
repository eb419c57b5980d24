// The browser's history: what each entry showed, and the calls that add and rewrite entries.

import { emit } from "./ui/dom.js";

/**
 * What an entry showed when it was left. It lasts as long as the page.
 * @typedef {object} Visit
 * @property {import("./sources/desk.js").Desk} [desk]
 * @property {import("./link.js").Link} [link]
 * @property {import("./stage.js").StagePlace} [place]
 */

/** Of the state that each entry is given. */
const VERSION = 1;
/** Safari throws at the 101st call in 30 seconds. These allow 90. */
const BURST = 40;
const MS_PER_CALL = 600;
/** A browser may decline to go back, and then sends no event. */
const RETURN_MS = 2000;

/** @returns {number | null} Null for an entry that the page did not make. */
const statedIndex = () => (history.state?.version === VERSION ? history.state.index : null);

/** Sends `arrive` after Back or Forward, with true, and after a pasted link, with false. */
export class Visits extends EventTarget {
  /** @type {Visit[]} */ #visits = [];
  #index = statedIndex() ?? 0;
  /** That of the entry on show, which the address is ahead of until the page has followed it. */
  #shownIndex = this.#index;
  /** @type {Visit} */ shown = {};
  /** @type {{ fragment: string, isNew: boolean } | null} What the limit has held back. */
  #held = null;
  #callsLeft = BURST;
  #countedAt = performance.now();
  #timer = 0;
  #returnTimer = 0;

  constructor() {
    super();
    this.#visits[this.#index] = this.shown;
    addEventListener("popstate", () => this.#arrive());
    this.replace(location.hash);
  }

  /** The one that the address bar is at. */
  get current() {
    return this.#held?.isNew ? this.shown : this.#visits[this.#index];
  }

  /** Notes that the page has followed the address. */
  settle() {
    [this.shown, this.#shownIndex] = [this.current, this.#index];
  }

  /**
   * Adds an entry. Of several that come faster than the limit allows, only the last is kept.
   * @param {string} fragment
   */
  push(fragment) {
    this.shown = {};
    this.#held = { fragment, isNew: true };
    this.#write();
  }

  /** @param {string} fragment */
  replace(fragment) {
    this.#held = { fragment, isNew: Boolean(this.#held?.isNew) };
    this.#write();
  }

  /** Puts the address back to the entry on show. */
  turnBack() {
    if (this.#index === this.#shownIndex) return;
    history.go(this.#shownIndex - this.#index);
    this.#index = this.#shownIndex;
    this.#returnTimer = setTimeout(() => this.#endReturn(), RETURN_MS);
  }

  #endReturn() {
    clearTimeout(this.#returnTimer);
    this.#returnTimer = 0;
    this.#write();
  }

  #arrive() {
    const index = statedIndex();
    if (this.#returnTimer && index === this.#index) return this.#endReturn();
    this.#held = null;
    this.#endReturn();
    this.#index = index ?? this.#index + 1;
    if (index === null) this.#visits.length = this.#index;
    this.#visits[this.#index] ??= {};
    this.replace(location.hash);
    emit(this, "arrive", index !== null);
  }

  #write() {
    clearTimeout(this.#timer);
    if (!this.#held || this.#returnTimer) return;
    const { fragment, isNew } = this.#held;
    const isWritten = !isNew && fragment === location.hash && statedIndex() !== null;
    if (isWritten || (this.#mayCall() && this.#call(fragment, isNew))) this.#held = null;
    else this.#timer = setTimeout(() => this.#write(), MS_PER_CALL);
  }

  #mayCall() {
    const now = performance.now();
    this.#callsLeft = Math.min(BURST, this.#callsLeft + (now - this.#countedAt) / MS_PER_CALL);
    this.#countedAt = now;
    if (this.#callsLeft < 1) return false;
    this.#callsLeft--;
    return true;
  }

  /**
   * @param {string} fragment
   * @param {boolean} isNew
   */
  #call(fragment, isNew) {
    const index = this.#index + Number(isNew);
    try {
      history[isNew ? "pushState" : "replaceState"]({ version: VERSION, index }, "", fragment);
    } catch {
      return false;
    }
    if (isNew) {
      this.#visits.length = this.#index = this.#shownIndex = index;
      this.#visits.push(this.shown);
    }
    return true;
  }
}
