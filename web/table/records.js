// One list of records in one order, as the loader tells it.

/** @import { Dissection } from "../bytes/dissection.js" */
/** @import { TableQuery } from "../protocol.js" */

/** @typedef {{ column: number | null, isDescending: boolean }} Order */

/** @type {Order} */
export const AS_STORED = { column: null, isDescending: false };
const CSV_STEP = 4096;

export class Records {
  /** Set once nobody waits for these any more, which ends a sort or an export. */
  isDropped = false;
  #dissection;
  #query;
  #progress;

  /**
   * @param {Dissection} dissection
   * @param {number[]} parent
   * @param {Order} order
   * @param {(doing: string, share: number) => void} progress
   */
  constructor(dissection, parent, order, progress) {
    this.#dissection = dissection;
    this.#query = { parent, ...order, start: 0, count: 0, find: null, asCsv: false };
    this.#progress = progress;
  }

  /**
   * Gives null if these were dropped meanwhile.
   * @param {Partial<TableQuery>} wanted
   */
  async ask(wanted) {
    while (!this.isDropped) {
      const page = await this.#dissection.table({ ...this.#query, ...wanted });
      if (this.isDropped) break;
      if (page.unread === 0) return page;
      this.#progress(wanted.asCsv ? "Reading" : "Sorting", 1 - page.unread / page.total);
    }
    return null;
  }

  async csv() {
    // Without the mark, Excel takes UTF-8 for the system's code page.
    const parts = [new Blob(["\ufeff"])];
    for (let start = 0, total = 1; start < total; start += CSV_STEP) {
      const page = await this.ask({ start, count: CSV_STEP, asCsv: true });
      if (!page) return null;
      parts.push(new Blob([page.csv]));
      total = page.total;
      this.#progress("Writing", start / total);
    }
    return parts;
  }
}
