// The changes that the user has made to files. The page holds them, so they outlive any worker.

import { nameOf } from "./link.js";
import { readFile } from "./loader/read-file.js";
import { askUser } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { download } from "./ui/download.js";

/** @import { Loader } from "./loader/loader.js" */
/** @import { Span, Splice } from "./protocol.js" */

/** One file's edits. */
export class History {
  /** @type {Splice[]} */ done = [];
  /** @type {Splice[]} The next to redo is last. */ undone = [];
  /** @type {Splice | undefined} The last edit in the copy that was saved. */ #saved;
  #loader;
  #path;

  /**
   * @param {Loader} loader
   * @param {string} path
   */
  constructor(loader, path) {
    this.#loader = loader;
    this.#path = path;
  }

  get isUnsaved() {
    return this.done.length > 0 && this.done.at(-1) !== this.#saved;
  }

  /** Where the edited bytes now lie. */
  get changed() {
    /** @type {Span[]} */
    let spans = [];
    for (const { span, bytes } of this.done) {
      const [end, growth] = [span.start + span.len, bytes.length - span.len];
      spans = spans.flatMap(({ start, len }) => [
        { start, len: Math.min(start + len, span.start) - start },
        { start: Math.max(start, end) + growth, len: start + len - Math.max(start, end) },
      ]);
      spans = [...spans, { start: span.start, len: bytes.length }].filter(({ len }) => len > 0);
    }
    return spans;
  }

  /** @param {Splice} splice */
  async make(splice) {
    await this.#become([...this.done, splice], []);
    return { start: splice.span.start, len: splice.bytes.length };
  }

  /** Like `make` and `redo`, it gives the bytes that it changed. */
  async undo() {
    const last = this.done.at(-1);
    if (last) await this.#become(this.done.slice(0, -1), [...this.undone, last]);
    return last?.span;
  }

  async redo() {
    const [next, rest] = [this.undone.at(-1), this.undone.slice(0, -1)];
    if (next) await this.#become([...this.done, next], rest);
    return next && { start: next.span.start, len: next.bytes.length };
  }

  /** Downloads the edited file, and gives its name. */
  async save() {
    const last = this.done.at(-1);
    const file = await readFile(this.#loader, this.#path, { decoded: true });
    download(file.name, [file]);
    this.#saved = last;
    return file.name;
  }

  /**
   * @param {Splice[]} done
   * @param {Splice[]} undone
   */
  async #become(done, undone) {
    try {
      await this.#loader.edit(this.#path, done);
    } catch (error) {
      this.#loader.edit(this.#path, this.done).catch(() => {});
      throw error;
    }
    [this.done, this.undone] = [done, undone];
  }
}

export class Edits {
  /** @type {Map<string, History>} */ #histories = new Map();
  #loader;

  /** @param {Loader} loader */
  constructor(loader) {
    this.#loader = loader;
    addEventListener("beforeunload", (event) => this.#unsaved.length > 0 && event.preventDefault());
  }

  /** @param {string} path */
  of(path) {
    const history = this.#histories.get(path) ?? new History(this.#loader, path);
    this.#histories.set(path, history);
    return history;
  }

  get #unsaved() {
    return [...this.#histories].filter(([, history]) => history.isUnsaved).map(([path]) => path);
  }

  /** Forgets them all, unless the user would rather keep those that are unsaved. */
  async discard() {
    const names = this.#unsaved.map(nameOf).join(", ");
    const question = { title: "Discard your edits?", yes: "Discard", no: "Keep editing" };
    const text = h("p", {}, `You have not saved a copy of ${names}.`);
    if (names && !(await askUser(question, text))) return false;
    this.#histories.clear();
    return true;
  }
}
