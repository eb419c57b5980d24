/** After a longer pause, a letter starts a new name. */
const PAUSE_MS = 800;

/** Finds an item in a list by the first letters of its name, as they are typed. */
export class TypeAhead {
  #text = "";
  #typedAt = 0;

  /** @param {KeyboardEvent} event */
  takes = (event) => /^[\p{L}\p{N}_.]$/u.test(event.key);

  /**
   * @param {KeyboardEvent} event
   * @param {string[]} names
   * @param {number} current The place to look from, or -1.
   * @returns {number} -1 if no name fits.
   */
  find(event, names, current) {
    const continues = event.timeStamp - this.#typedAt < PAUSE_MS;
    this.#text = (continues ? this.#text : "") + event.key.toLowerCase();
    this.#typedAt = event.timeStamp;
    const fits = (/** @type {string} */ name) => name.toLowerCase().startsWith(this.#text);
    const from = continues ? current : current + 1;
    const ahead = names.findIndex((name, place) => place >= from && fits(name));
    return ahead < 0 ? names.findIndex(fits) : ahead;
  }
}
