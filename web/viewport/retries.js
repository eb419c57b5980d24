const LIMIT = 3;
const WINDOW_MS = 60_000;

/** Allows a few recoveries a minute, so that a fault that always comes back cannot loop. */
export class Retries {
  /** @type {number[]} */
  #times = [];

  /** @returns {boolean} whether another try is allowed */
  take() {
    const now = performance.now();
    this.#times = [...this.#times.filter((time) => now - time < WINDOW_MS), now];
    return this.#times.length <= LIMIT;
  }

  reset() {
    this.#times = [];
  }
}
