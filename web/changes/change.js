// All that the user has done to one file or folder. The page holds it, so it outlives any worker.

import { readFile } from "../loader/read-file.js";

/** @import { Loader } from "../loader/loader.js" */
/** @import { Editable, Span, Splice } from "../protocol.js" */
/** @import { Source } from "../sources/source.js" */

/**
 * One edit, which is undone as a whole.
 * @typedef {{ label: string, splices: Splice[], before?: Span, after?: Span }} Step The spans are
 *   what to select.
 */

/**
 * @typedef {object} State
 * @property {Step[]} done
 * @property {Blob | null} original Decoded, as the first edit found it. The disk may change.
 * @property {Blob | null} given The file that was added, or put in its place.
 * @property {string | null} name A new one.
 * @property {boolean} isRemoved
 */

/** @type {State} */
export const UNTOUCHED = { done: [], original: null, given: null, name: null, isRemoved: false };

/**
 * What is left of `spans`, and where, once `edited` has grown.
 * @param {Span[]} spans
 * @param {Span} edited
 * @param {number} growth
 */
function moved(spans, edited, growth) {
  const end = edited.start + edited.len;
  const parts = spans.flatMap(({ start, len }) => [
    { start, len: Math.min(start + len, edited.start) - start },
    { start: Math.max(start, end) + growth, len: start + len - Math.max(start, end) },
  ]);
  return parts.filter(({ len }) => len > 0);
}

export class Change {
  id = `${Date.now()}-${Math.random()}`;
  state = UNTOUCHED;
  /** @type {Step[]} The next to redo is last. */ undone = [];
  /** A path that leads to the file among the sources that are open now. */
  way = "";
  /** @type {string | null} The engine's fingerprint of what the source had here. */ base = null;
  /** Whether it was made to another file than the source has now, and so is not in force. */
  isAside = false;
  /** Whether the browser has stored it as it is now. */
  isKept = false;
  #loader;
  #onChange;

  /**
   * @param {Loader} loader
   * @param {Source} source
   * @param {Editable} file
   * @param {(change: Change, before: State) => Promise<unknown>} onChange
   */
  constructor(loader, source, file, onChange) {
    this.#onChange = onChange;
    this.#loader = loader;
    this.source = source;
    this.file = file;
  }

  get done() {
    return this.state.done;
  }

  get isMade() {
    const { done, given, name, isRemoved } = this.state;
    return done.length > 0 || given !== null || name !== null || isRemoved;
  }

  get #splices() {
    return this.done.flatMap((step) => step.splices);
  }

  /** The bytes that the splices start from. */
  get #start() {
    return this.done.length > 0 ? this.state.original : this.state.given;
  }

  /** The changed file. It needs neither a worker nor the disk. */
  get contents() {
    const [file, splices] = [this.#start, this.#splices];
    /** @type {(file: Blob, splice: Splice) => Blob} */
    const spliced = (file, { span: { start, len }, bytes }) =>
      new Blob([file.slice(0, start), bytes, file.slice(start + len)]);
    return file && splices.reduce(spliced, file);
  }

  /** Where the edited bytes now lie. */
  get changed() {
    /** @type {Span[]} */
    let spans = [];
    for (const { splices, after } of this.done) {
      for (const { span, bytes } of splices) {
        if (bytes.length !== span.len) spans = moved(spans, span, bytes.length - span.len);
        spans.push({ start: span.start, len: bytes.length });
      }
      // A field is marked whole, though some of its bytes may be as they were.
      if (after) spans.push(after);
    }
    return spans;
  }

  /**
   * Like `undo` and `redo`, it gives the bytes to select.
   * @param {Step} step
   */
  async make(step) {
    if (step.splices.length === 0) return step.after;
    const read = async () => (await readFile(this.#loader, this.way, { decoded: true })).file;
    const original = this.done.length > 0 ? this.state.original : await read();
    await this.become({ original, done: [...this.done, step] }, true);
    this.undone = [];
    return step.after;
  }

  async undo() {
    const last = this.done.at(-1);
    if (!last) return undefined;
    await this.become({ done: this.done.slice(0, -1) }, true);
    this.undone.push(last);
    return last.before;
  }

  async redo() {
    const next = this.undone.at(-1);
    if (!next) return undefined;
    await this.become({ done: [...this.done, next] }, true, true);
    this.undone.pop();
    return next.after;
  }

  /**
   * @param {Partial<State>} parts
   * @param {boolean} [isInPlace] Whether no listing is altered by it.
   * @param {boolean} [isRedo] Then it goes on from the file as that was, which may be gone.
   */
  async become(parts, isInPlace = false, isRedo = false) {
    const [before, source] = [this.state, this.#loader.sources.indexOf(this.source)];
    if (!this.isMade && !isRedo) {
      this.base = await this.#loader.write({ verb: "fingerprint", source, key: this.file.key });
    }
    this.state = { ...before, ...parts };
    try {
      await this.send(isInPlace);
    } catch (error) {
      this.state = before;
      this.send(isInPlace).catch(() => {});
      throw error;
    }
    if (!isInPlace) this.undone = [];
    await this.#onChange(this, before);
  }

  /** Tells the workers. */
  async send(isInPlace = false) {
    if (this.isAside) return;
    const [{ key, compression }, { name, isRemoved }] = [this.file, this.state];
    const change = { key, compression, name, isRemoved, splices: this.#splices, isInPlace };
    await this.#loader.change(this.source, change, this.#start ?? undefined);
  }
}
