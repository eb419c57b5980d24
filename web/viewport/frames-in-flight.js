// How far the frame loop may run ahead of the GPU's word that a frame is done.
//
// Firefox gives that word on a 100 ms timer, for all finished frames at once, so waiting for each
// would hold it to 10 frames a second. A slow GPU answers one frame at a time, and gets no queue.

const MOST = 12;
/** Answers this close together came in one batch. */
const BATCH_MS = 3;
/** An answer that takes longer than this was not just waiting for a timer. */
const SLOW_MS = 150;

export class FramesInFlight {
  /** @type {Promise<unknown>[]} */ #waiting = [];
  #room = 1;
  #batch = 0;
  #answeredAt = 0;
  #now;

  /** @param {() => number} [now] */
  constructor(now = () => performance.now()) {
    this.#now = now;
  }

  /**
   * Resolves once there is room for another frame.
   * @param {Promise<unknown>} finished
   */
  async add(finished) {
    const sentAt = this.#now();
    const noted = finished.then(() => {
      const now = this.#now();
      this.#batch = now - this.#answeredAt < BATCH_MS ? this.#batch + 1 : 1;
      this.#answeredAt = now;
      this.#room = now - sentAt > SLOW_MS ? 1 : Math.min(this.#batch + 1, MOST);
      this.#waiting.splice(this.#waiting.indexOf(noted), 1);
    });
    this.#waiting.push(noted);
    while (this.#waiting.length >= this.#room) await this.#waiting[0];
  }
}
