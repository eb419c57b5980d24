// The one selection that all of a document's panes share, and what the pointer is over.

import { wholeNumber } from "./link.js";
import { Picked } from "./panes/picked.js";
import { byId, emit, fill, h, on } from "./ui/dom.js";

/** @import { Document, FileSpan, Hit, Span } from "./protocol.js" */

const DECODED = "decoded";

/** Sends `change`, with the selected span if it is in the decoded layer. */
export class SharedSelection extends EventTarget {
  #loader;
  #viewport;
  #bytes;
  #inspector;
  #picked = new Picked();
  #pointedAt = h("div", { class: "pointed-at" });

  /** @type {Document | null} */ #shown = null;
  /** @type {Span | null} */ #span = null;
  /** @type {number | null} */ #node = null;
  /** @type {string | null} The file that the selection is in, unless it is the opened one. */ #file =
    null;
  /** Settles once every pane shows what was last picked in the view. */
  settled = Promise.resolve();

  /**
   * @param {import("./loader/loader.js").Loader} loader
   * @param {import("./viewport/viewport.js").Viewport} viewport
   * @param {import("./bytes/bytes-pane.js").BytesPane} bytes
   * @param {import("./panes/inspector.js").Inspector} inspector
   */
  constructor(loader, viewport, bytes, inspector) {
    super();
    this.#loader = loader;
    this.#viewport = viewport;
    this.#bytes = bytes;
    this.#inspector = inspector;
    byId("model").append(this.#pointedAt, this.#picked.element);

    const showHit = async (/** @type {Hit | null} */ hit) => {
      this.#picked.show(hit);
      const triangle = hit?.path ? { path: hit.path, span: hit.span } : null;
      const place = hit?.record ?? triangle;
      if (place || this.#isWorld) await this.selectInFile(place, viewport);
      else await this.select(hit?.span ?? null, viewport, hit);
      if (hit?.record) inspector.turnToMarked();
    };
    on(viewport, "pick", (hit) => {
      this.settled = showHit(hit);
    });
    on(viewport, "hover", (/** @type {Hit | null} */ hit) => {
      fill(this.#pointedAt, hit?.label);
      if (this.#showsOwnBytes) bytes.hover(hit?.span.len ? hit.span : null);
    });
    on(this.#picked, "bytes", (place) => this.selectInFile(place, viewport));
    on(bytes, "select", (span) => this.select(span, bytes));
    on(bytes, "hover", (span) => viewport.hover(this.#showsOwnBytes ? span : null));
    on(bytes, "layer", () => this.select(null, bytes));
    on(inspector, "select", (span) => span && this.select(span, inspector));
    on(inspector, "hover", (span) => {
      viewport.hover(span);
      if (this.#showsOwnBytes) bytes.hover(span);
    });
    on(inspector, "record", async (place) => {
      await this.selectInFile(place, inspector);
      viewport.move({ type: "frameSelection" });
    });
  }

  /** Whether offsets in the hex pane are the ones that the rest of the page counts in. */
  get #isDecoded() {
    return this.#bytes.layer === DECODED;
  }

  get #showsOwnBytes() {
    return this.#isDecoded && !this.#file && !this.#isWorld;
  }

  get #isWorld() {
    return this.#shown?.view.type === "model" && this.#shown.view.parts.length > 0;
  }

  /** Its part of a link. Null or undefined for a key to leave out. */
  get keys() {
    const span = this.#span;
    const layer = this.#shown?.layers.length && !this.#isDecoded ? this.#bytes.layer : null;
    return { layer, node: this.#node, in: span && this.#file, at: span?.start, len: span?.len };
  }

  /**
   * @param {Document | null} shown
   * @param {boolean} [isEdited] Whether the bytes pane goes on showing the same file.
   */
  reset(shown, isEdited) {
    this.#shown = shown;
    this.#span = this.#node = null;
    if (!isEdited) this.#file = null;
    this.#picked.show(null);
    fill(this.#pointedAt);
  }

  /**
   * Selects what a link names, or else the document's fault.
   * @param {Document} shown
   * @param {Record<string, string>} keys
   */
  async restore({ sections, notices, layers }, keys) {
    const [at, len] = [wholeNumber(keys.at), wholeNumber(keys.len)];
    if (keys.in && at !== null) {
      return this.selectInFile({ path: keys.in, span: { start: at, len: len ?? 1 } });
    }
    if (this.#isWorld) return;
    const node = sections.find((section) => section.isNodes)?.items[wholeNumber(keys.node) ?? -1];
    const fault = notices.find((notice) => notice.level === "error")?.offset;
    const start = at ?? (node ? null : fault);
    const span = start == null ? node?.span : { start, len: len ?? 0 };
    if (!span || layers.length === 0) return;
    await this.select(await this.#bytes.select(span), this.#bytes);
  }

  /**
   * Shows one pane's selection in the others.
   * @param {Span | null} wanted In the opened file's decoded layer, unless it comes from the hex pane.
   * @param {EventTarget} [origin] The pane that shows it already.
   * @param {Hit | null} [hit]
   */
  async select(wanted, origin, hit) {
    const shown = this.#shown;
    if (!shown) return;
    if (origin !== this.#viewport) this.#picked.show(null);
    this.#span = wanted;
    if (origin !== this.#bytes && !this.#showsOwnBytes) {
      this.#file = null;
      await this.#bytes.show(shown);
    }
    await this.#spread(wanted, origin, hit);
  }

  /**
   * Brings up the bytes of another file, which something in the view comes from.
   * @param {FileSpan | null} place
   * @param {EventTarget} [origin]
   */
  async selectInFile(place, origin) {
    const shown = this.#shown;
    if (origin !== this.#viewport) this.#picked.show(null);
    if (place && (place.path !== this.#file || !this.#isDecoded)) {
      const { path } = place;
      this.#file = path;
      const layers = await this.#loader.ask({ verb: "layers", path }).catch(() => []);
      if (shown !== this.#shown || path !== this.#file) return;
      byId("bytes").hidden = layers.length === 0;
      await this.#bytes.show({ path, layers });
      if (shown !== this.#shown || path !== this.#file) return;
    }
    this.#span = place?.span ?? null;
    await this.#spread(this.#span, origin);
  }

  /**
   * @param {Span | null} wanted In the file that the hex pane shows.
   * @param {EventTarget} [origin]
   * @param {Hit | null} [hit]
   */
  async #spread(wanted, origin, hit) {
    const [shown, path] = [this.#shown, this.#file];
    const span = origin === this.#bytes ? wanted : await this.#bytes.select(wanted, hit?.related);
    const inFile = this.#isDecoded ? span : null;
    const asks = shown?.view.type === "model" && origin !== this.#viewport;
    const owner = asks && path ? await this.#viewport.selectIn(path, inFile) : null;
    const asked = asks && !path && !this.#isWorld && (await this.#viewport.select(inFile));
    const node = asked ? asked.node : (hit?.node ?? null);
    if (shown !== this.#shown || wanted !== this.#span) return;
    [this.#span, this.#node] = [span, node];
    if (owner) this.#picked.show(owner);
    const material = hit?.material?.index;
    if (origin !== this.#inspector) this.#inspector.mark({ span: inFile, path, node, material });
    emit(this, "change", path ? null : inFile);
  }
}
