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
  /** @type {string | null} In a world, the file that the selection is in. */ #file = null;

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

    on(viewport, "pick", (/** @type {Hit | null} */ hit) => {
      if (!this.#isWorld) return this.select(hit?.span ?? null, viewport, hit);
      this.#picked.show(hit);
      const triangle = hit?.path ? { path: hit.path, span: hit.span } : null;
      return this.#selectInFile(hit?.record ?? triangle, viewport);
    });
    on(viewport, "hover", (/** @type {Hit | null} */ hit) => {
      fill(this.#pointedAt, hit?.label);
      if (this.#isDecoded && !this.#isWorld) bytes.hover(hit?.span ?? null);
    });
    on(this.#picked, "bytes", (place) => this.#selectInFile(place, viewport));
    on(bytes, "select", (span) => this.select(span, bytes));
    on(bytes, "hover", (span) => viewport.hover(this.#isDecoded ? span : null));
    on(bytes, "layer", () => this.select(null, bytes));
    on(inspector, "select", (span) => span && this.select(span, inspector));
    on(inspector, "hover", (span) => {
      viewport.hover(span);
      if (this.#isDecoded) bytes.hover(span);
    });
    on(inspector, "record", async (place) => {
      await this.#selectInFile(place, inspector);
      viewport.frameSelection();
    });
  }

  /** Whether offsets in the hex pane are the ones that the rest of the page counts in. */
  get #isDecoded() {
    return this.#bytes.layer === DECODED;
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
    if (this.#isWorld) {
      if (!keys.in || at === null) return;
      return this.#selectInFile({ path: keys.in, span: { start: at, len: len ?? 1 } });
    }
    const node = sections.find((section) => section.isNodes)?.items[wholeNumber(keys.node) ?? -1];
    const fault = notices.find((notice) => notice.level === "error")?.offset;
    const start = at ?? (node ? null : fault);
    const span = start == null ? node?.span : { start, len: len ?? 0 };
    if (!span || layers.length === 0) return;
    await this.select(await this.#bytes.select(span), this.#bytes);
  }

  /**
   * Shows one pane's selection in the others.
   * @param {Span | null} wanted In the decoded layer, unless it comes from the hex pane.
   * @param {EventTarget} [origin] The pane that shows it already.
   * @param {Hit | null} [hit]
   */
  async select(wanted, origin, hit) {
    const shown = this.#shown;
    if (!shown) return;
    this.#span = wanted;
    let span = wanted;
    if (origin !== this.#bytes) {
      if (!this.#isDecoded) await this.#bytes.show(shown);
      span = await this.#bytes.select(wanted, hit?.related);
    }
    const inFile = this.#isDecoded ? span : null;
    const asks = shown.view.type === "model" && origin !== this.#viewport;
    if (asks && this.#file) await this.#viewport.selectIn(this.#file, inFile);
    const asked = asks && !this.#isWorld && (await this.#viewport.select(inFile));
    const node = asked ? asked.node : (hit?.node ?? null);
    if (shown !== this.#shown || wanted !== this.#span) return;
    [this.#span, this.#node] = [span, node];
    if (origin !== this.#inspector) this.#inspector.mark(inFile, node);
    emit(this, "change", inFile);
  }

  /**
   * In a world, brings up the bytes of the file that something comes from.
   * @param {FileSpan | null} place
   * @param {EventTarget} [origin]
   */
  async #selectInFile(place, origin) {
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
    await this.select(place?.span ?? null, origin);
  }
}
