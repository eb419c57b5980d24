// One layer of one file, as the loader tells it. Nothing is shared between two of these, so a late
// reply about the last file cannot show up in the next.

import { byteAt, clip, endOf, holds } from "../spans.js";
import { messageOf } from "../ui/format.js";

/** @import { Answer, Loader } from "../loader/loader.js" */
/** @import { Mark, Overview, Request, Row, Span, Target, Window } from "../protocol.js" */

/**
 * The way down to a field: each step's place among its siblings, and the field there.
 * @typedef {[number, Row][]} Trail
 */

/**
 * @typedef {object} Block
 * @property {number} start
 * @property {Uint8Array} bytes Empty after a failure.
 * @property {(Mark | undefined)[]} owners The innermost field of each byte.
 * @property {Set<number>} faults Offsets at which reading failed.
 * @property {string | null} failure Why the bytes could not be read.
 */

/** Small, because a reply may hold a field for every byte. No row straddles two blocks. */
const BLOCK = 1024;
const BLOCKS_KEPT = 64;
const READ_STEP = 4096;

export class Dissection {
  /** @type {Loader} */ #loader;
  /** @type {Map<number, Block>} */ #blocks = new Map();
  /** @type {Map<number, Promise<Block>>} */ #loading = new Map();
  /** @type {Overview} */ overview = { fields: 0, hasRecords: false, fault: null, unclaimed: null };
  /** @type {Span[]} The bytes that have been edited. */ changed = [];

  /**
   * @param {Loader} loader
   * @param {Target} file
   * @param {number} size
   */
  constructor(loader, file, size) {
    this.#loader = loader;
    this.file = file;
    this.size = size;
  }

  /** Fetches the overview. A failure becomes the fault, as the bytes may still be readable. */
  async survey() {
    try {
      this.overview = await this.ask("dissect", {});
    } catch (error) {
      this.overview.fault = { level: "error", text: messageOf(error), offset: null };
    }
  }

  /** Where the parse stopped. For a cut file that may be just past the last byte. */
  get faultOffset() {
    const offset = this.overview.fault?.offset;
    return offset == null ? null : Math.min(offset, this.size);
  }

  /**
   * The block that holds a byte, if it is at hand.
   * @param {number} offset
   */
  peek(offset) {
    return this.#blocks.get(Math.floor(offset / BLOCK));
  }

  /**
   * The innermost field of a byte that is at hand.
   * @param {number} offset
   */
  markAt(offset) {
    return this.peek(offset)?.owners[offset % BLOCK];
  }

  /**
   * The first offset in a span whose block has yet to be fetched.
   * @param {Span} span
   */
  firstMissing(span) {
    const part = clip(span, 0, this.size);
    if (!part) return undefined;
    for (let offset = part.start; offset < endOf(part); offset += BLOCK - (offset % BLOCK)) {
      if (!this.peek(offset)) return offset;
    }
  }

  /**
   * Fetches the block that holds a byte. A failure is kept in the block, to be shown in its place.
   * @param {number} offset
   * @returns {Promise<Block>}
   */
  async load(offset) {
    const index = Math.floor(offset / BLOCK);
    const block = this.#blocks.get(index) ?? this.#loading.get(index);
    if (block) return block;
    const loading = this.#fetch(index);
    this.#loading.set(index, loading);
    return loading;
  }

  /** Lets the blocks that failed be fetched again. */
  forgetFailures() {
    for (const [index, block] of this.#blocks) if (block.failure) this.#blocks.delete(index);
  }

  /** @param {number} index */
  async #fetch(index) {
    const start = index * BLOCK;
    /** @type {Block} */
    const block = { start, bytes: new Uint8Array(), owners: [], faults: new Set(), failure: null };
    try {
      const span = { start, len: Math.min(BLOCK, this.size - start) };
      paste(block, await this.ask("bytes", { span }));
    } catch (error) {
      block.failure = messageOf(error);
    }
    if (this.#blocks.size >= BLOCKS_KEPT) {
      const byDistance = [...this.#blocks.keys()].sort(
        (one, other) => Math.abs(other - index) - Math.abs(one - index),
      );
      this.#blocks.delete(byDistance[0]);
    }
    this.#loading.delete(index);
    this.#blocks.set(index, block);
    return block;
  }

  /**
   * Puts a question about this layer to the loader.
   * @template {Extract<Request, { file: Target }>["verb"]} Verb
   * @param {Verb} verb
   * @param {Omit<Extract<Request, { verb: Verb }>, "verb" | "file">} question
   * @returns {Promise<Answer<Verb>>}
   */
  ask(verb, question) {
    const request = /** @type {any} */ ({ verb, file: this.file, ...question });
    return /** @type {Promise<any>} */ (this.#loader.ask(request));
  }

  /**
   * Up to `count` bytes, stopping at the end or at any that cannot be read.
   * @param {number} start
   * @param {number} count No more than a block.
   */
  async glance(start, count) {
    const first = await this.load(start);
    const bytes = [...first.bytes.subarray(start - first.start).subarray(0, count)];
    const next = first.start + BLOCK;
    if (!first.failure && bytes.length < count && next < this.size) {
      bytes.push(...(await this.load(next)).bytes.subarray(0, count - bytes.length));
    }
    return Uint8Array.from(bytes);
  }

  /**
   * The bytes of a long span, a little at a time.
   * @param {Span} span
   */
  async *read(span) {
    for (let start = span.start; start < endOf(span); start += READ_STEP) {
      const len = Math.min(READ_STEP, endOf(span) - start);
      yield (await this.ask("bytes", { span: { start, len } })).bytes;
    }
  }

  /** @param {import("../protocol.js").TableQuery} query */
  table(query) {
    return this.ask("table", { query });
  }

  /**
   * The field that best explains a span. Empty if none does or the loader cannot say.
   * @param {Span} span
   * @returns {Promise<Trail>}
   */
  async locate(span) {
    if (this.overview.fields === 0) return [];
    return this.ask("locate", { span }).catch(() => []);
  }

  /**
   * What a pointer means by an offset: the outermost field that starts there, else the one byte.
   * @param {number} offset
   */
  async startingAt(offset) {
    const trail = await this.locate(byteAt(offset));
    const depth = trail.findIndex(([, row]) => row.span.start === offset && row.span.len > 0);
    if (depth < 0) return { span: byteAt(offset), trail };
    return { span: trail[depth][1].span, trail: trail.slice(0, depth + 1) };
  }

  /** @param {number} offset */
  isChanged(offset) {
    return this.changed.some((span) => holds(span, offset));
  }
}

/**
 * @param {Block} block
 * @param {Window} window
 */
function paste(block, { bytes, marks }) {
  block.bytes = bytes;
  block.owners = new Array(bytes.length);
  // Where fields share bytes the first wins, as it does in `locate`.
  for (const mark of marks.toReversed()) {
    const part = clip(mark.span, block.start, block.start + bytes.length);
    if (mark.role === "fault") block.faults.add(mark.span.start);
    else if (part) block.owners.fill(mark, part.start - block.start, endOf(part) - block.start);
  }
}
