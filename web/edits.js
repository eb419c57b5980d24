// The changes that the user has made to files. The page holds them, so they outlive any worker.

import { nameOf } from "./link.js";
import { readFile } from "./loader/read-file.js";
import { askUser } from "./ui/dialog.js";
import { emit, h } from "./ui/dom.js";
import { download } from "./ui/download.js";

/** @import { Loader } from "./loader/loader.js" */
/** @import { Editable, Span, Splice } from "./protocol.js" */
/** @import { Source } from "./sources/source.js" */

/** One file's edits. */
export class History {
  /** @type {Splice[]} */ done = [];
  /** @type {Splice[]} The next to redo is last. */ undone = [];
  /** A path that leads to the file among the sources that are open now. */
  way = "";
  /** @type {Splice | undefined} The last edit in the copy that was downloaded. */ #downloaded;
  /** @type {Blob | undefined} Decoded, as the first edit found it. The disk may change. */
  #original;
  #loader;
  #onChange;

  /**
   * @param {Loader} loader
   * @param {Source} source
   * @param {Editable} file
   * @param {() => void} onChange
   */
  constructor(loader, source, file, onChange) {
    this.#onChange = onChange;
    this.#loader = loader;
    this.source = source;
    this.file = file;
  }

  get hasNoCopy() {
    return this.done.at(-1) !== this.#downloaded;
  }

  /** The edited file. It needs neither a worker nor the disk. */
  get contents() {
    return this.done.reduce(
      (file, { span: { start, len }, bytes }) =>
        new Blob([file.slice(0, start), Uint8Array.from(bytes), file.slice(start + len)]),
      this.#original ?? new Blob(),
    );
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

  /** Downloads the edited file, and says just what that is. */
  async save() {
    await this.#readOriginal();
    const { copyName, compression, archive } = this.file;
    download(copyName, [this.contents]);
    this.#downloaded = this.done.at(-1);
    const form = compression ? `, decoded from ${compression}` : "";
    const rest = archive ? ` It is this file alone, and ${nameOf(archive)} is as it was.` : "";
    return `Downloading a copy as ${copyName}${form}.${rest}`;
  }

  async #readOriginal() {
    this.#original ??= (await readFile(this.#loader, this.way, { decoded: true })).file;
    return this.#original;
  }

  /**
   * @param {Splice[]} done
   * @param {Splice[]} undone
   */
  async #become(done, undone) {
    const { path, compression } = this.file;
    const edit = { path, compression, original: await this.#readOriginal() };
    try {
      await this.#loader.edit(this.source, { ...edit, splices: done });
    } catch (error) {
      this.#loader.edit(this.source, { ...edit, splices: this.done }).catch(() => {});
      throw error;
    }
    [this.done, this.undone] = [done, undone];
    this.#onChange();
  }
}

/**
 * A file's edits stay with its source, whatever is laid over that, and while it is put away.
 * Sends `change`.
 */
export class Edits extends EventTarget {
  /** @type {History[]} */ #histories = [];
  #loader;

  /** @param {Loader} loader */
  constructor(loader) {
    super();
    this.#loader = loader;
    // A page is never told whether a download was kept, so one does not make it safe to leave.
    addEventListener("beforeunload", (event) => {
      if (this.#histories.some(({ done }) => done.length > 0)) event.preventDefault();
    });
  }

  /**
   * @param {Editable} file
   * @param {string} way The path that it was opened by.
   */
  of(file, way) {
    const source = this.#loader.sources[file.source];
    let history = this.#histories.find((it) => it.source === source && it.file.path === file.path);
    if (!history) {
      history = new History(this.#loader, source, file, () => emit(this, "change"));
      this.#histories.push(history);
    }
    history.way = way;
    return history;
  }

  /**
   * The files of these sources that have edits.
   * @param {Source[]} sources
   */
  in(sources) {
    return this.#histories.filter(
      ({ source, done }) => sources.includes(source) && done.length > 0,
    );
  }

  /**
   * Forgets these edits, unless the user would rather keep them.
   * @param {History[]} histories
   */
  async discard(histories) {
    if (histories.length === 0) return true;
    const question = { title: "Discard your edits?", yes: "Discard", no: "Keep editing" };
    /** @type {(hasNoCopy: boolean, say: (names: string) => string) => HTMLElement | false} */
    const line = (hasNoCopy, say) => {
      const files = histories.filter((it) => it.hasNoCopy === hasNoCopy).map((it) => it.file);
      return files.length > 0 && h("p", {}, say(files.map((it) => nameOf(it.path)).join(", ")));
    };
    const agrees = await askUser(
      question,
      line(true, (names) => `You have not saved a copy of ${names}.`),
      line(false, (names) => `Check that your copy of ${names} is among your downloads.`),
    );
    if (!agrees) return false;
    this.#histories = this.#histories.filter((history) => !histories.includes(history));
    for (const { source, file } of histories) this.#loader.forgetEdit(source, file.path);
    return true;
  }
}
