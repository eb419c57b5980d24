// One document on show, and the one selection that all its panes share.

import { BytesPane } from "./bytes/bytes-pane.js";
import { wholeNumber } from "./link.js";
import { controlElements } from "./panes/controls.js";
import { Details } from "./panes/details.js";
import { Inspector } from "./panes/inspector.js";
import { showNotices } from "./panes/notices.js";
import { Picked } from "./panes/picked.js";
import { ScriptPane } from "./panes/script.js";
import { Timeline } from "./panes/timeline.js";
import { byId, emit, fill, h, on } from "./ui/dom.js";
import { messageOf } from "./ui/format.js";
import { iconButton } from "./ui/icons.js";
import { Viewport } from "./viewport/viewport.js";
import { makeView } from "./views/view.js";

/** @import { Control, Document, FileSpan, Hit, Notice, Section, Span } from "./protocol.js" */
/** @import { StageView } from "./views/view.js" */

const DECODED = "decoded";

/**
 * Sends `change` when the view's link would differ, `reload` when an option needs the file
 * loaded again, `edited` when its bytes have changed, `navigate` with a link, `users` with a
 * texture's name, and `progress` with what is being loaded.
 */
export class Stage extends EventTarget {
  #loader;
  #listings;
  #viewport;
  #bytes;
  #inspector = new Inspector(byId("inspector"));
  #details = new Details();
  #timeline = new Timeline();
  #picked = new Picked();
  #script = new ScriptPane();
  #pointedAt = h("div", { class: "pointed-at" });
  #noGpu = h("div", { class: "no-gpu", role: "status", hidden: true });

  /** @type {Document | null} */ #shown = null;
  /** @type {StageView | null} */ #view = null;
  #viewLife = new AbortController();
  /** @type {Record<string, string>} Only those that differ from their defaults. */
  #options = {};
  /** @type {Span | null} */ #selection = null;
  /** @type {number | null} */ #node = null;
  /** @type {string | null} In a world, the file that the selection is in. */ #file = null;
  /** @type {string | undefined} Undefined while the camera is where it starts. */
  #camera;

  /**
   * @param {Promise<WebAssembly.Module>} engine
   * @param {import("./loader/loader.js").Loader} loader
   * @param {import("./panes/listings.js").Listings} listings
   * @param {import("./edits.js").Edits} edits
   */
  constructor(engine, loader, listings, edits) {
    super();
    this.#loader = loader;
    this.#listings = listings;
    this.#bytes = new BytesPane(byId("bytes"), loader, edits);
    this.#viewport = new Viewport(byId("model"), engine);
    byId("model").append(this.#pointedAt, this.#picked.element, this.#noGpu);
    byId("scene").append(this.#details.element, this.#script.panel);
    byId("scene").after(this.#script.buttons, this.#timeline.element);

    on(this.#viewport, "pick", (/** @type {Hit | null} */ hit) => {
      if (!this.#isWorld) return this.#select(hit?.span ?? null, this.#viewport, hit);
      this.#picked.show(hit);
      const triangle = hit?.path ? { path: hit.path, span: hit.span } : null;
      return this.#selectInFile(hit?.record ?? triangle, this.#viewport);
    });
    on(this.#viewport, "hover", (/** @type {Hit | null} */ hit) => {
      fill(this.#pointedAt, hit?.label);
      if (this.#isDecoded && !this.#isWorld) this.#bytes.hover(hit?.span ?? null);
    });
    on(this.#picked, "bytes", (place) => this.#selectInFile(place, this.#viewport));
    on(this.#inspector, "record", async (place) => {
      await this.#selectInFile(place, this.#inspector);
      this.#viewport.frameSelection();
    });
    on(this.#viewport, "camera", (camera) => {
      this.#camera = camera;
      emit(this, "change");
    });
    on(this.#viewport, "status", ({ gpu, message }) => {
      this.#noGpu.hidden = gpu === "ready";
      fill(this.#noGpu, h("p", {}, message));
    });
    on(this.#bytes, "select", (span) => this.#select(span, this.#bytes));
    on(this.#bytes, "hover", (span) => this.#viewport.hover(this.#isDecoded ? span : null));
    on(this.#bytes, "layer", () => this.#select(null, this.#bytes));
    on(this.#bytes, "edited", () => emit(this, "edited"));
    for (const pane of [this.#inspector, byId("view")]) {
      on(pane, "users", (texture) => emit(this, "users", texture));
    }
    on(this.#inspector, "select", (span) => span && this.#select(span, this.#inspector));
    on(this.#inspector, "hover", (span) => {
      this.#viewport.hover(span);
      if (this.#isDecoded) this.#bytes.hover(span);
    });
    on(this.#inspector, "frame", () => this.#viewport.frameSelection());
    on(this.#inspector, "follow", (link) => emit(this, "navigate", link));
    on(this.#inspector, "details", ([section, index]) => this.#showDetails(section, index));
    on(this.#inspector, "switch", ({ key, value, reload }) => {
      // Another animation starts from its beginning.
      delete this.#options.frame;
      this.#setOption(key, value, reload);
    });
    on(this.#details, "select", (span) => this.#select(span, this.#details));
    // A tint would hide what the switch is there to show.
    on(this.#details, "option", ([, value]) => value && this.#select(null, this.#details));
    on(this.#viewport, "frame", (playhead) => this.#isModel && this.#timeline.show(playhead));
    on(this.#viewport, "frame", ({ frame }) => this.#script.follow(frame, this.#viewport));
    on(this.#script, "calls", (calls) => {
      // A call is made to be watched, and a reset starts again.
      if (!calls) this.#setOption("frame", "0");
      this.#setOption("calls", calls);
      this.#setOption("frame", "");
    });
    for (const pane of [this.#inspector, this.#details, this.#timeline]) {
      on(pane, "option", ([key, value]) => this.#setOption(key, value));
    }
  }

  get shown() {
    return this.#shown;
  }

  get editor() {
    return this.#bytes.editor;
  }

  screenshot() {
    return this.#viewport.screenshot();
  }

  /** Whether offsets in the hex pane are the ones that the rest of the page counts in. */
  get #isDecoded() {
    return this.#bytes.layer === DECODED;
  }

  get #isModel() {
    return this.#shown?.view.type === "model";
  }

  get #isWorld() {
    return this.#shown?.view.type === "model" && this.#shown.view.parts.length > 0;
  }

  /** @param {"dark" | "light"} theme */
  setTheme(theme) {
    this.#viewport.setTheme(theme);
  }

  /**
   * Takes the document down, leaving only these notices.
   * @param {Notice[]} [notices]
   */
  clear(notices = []) {
    this.#takeDown();
    this.#shown = null;
    this.#camera = undefined;
    this.#viewport.clear();
    this.#bytes.clear();
    for (const id of ["controls", "model", "view", "inspector", "bytes"]) byId(id).hidden = true;
    byId("centre").dataset.view = "none";
    showNotices(byId("notices"), notices, () => {});
  }

  #takeDown() {
    this.#viewLife.abort();
    this.#viewLife = new AbortController();
    this.#view = this.#selection = this.#node = this.#file = null;
    this.#picked.show(null);
    this.#details.clear();
    this.#timeline.reset({});
    this.#script.show(null, "");
    fill(this.#pointedAt);
    fill(byId("view"));
  }

  /**
   * Resolves once everything is drawn, with whether that went well.
   * @param {Document} shown
   * @param {Record<string, string>} keys A link's.
   * @param {boolean} [isEdited] Whether it is the same document, whose bytes pane is up to date.
   */
  async show(shown, keys, isEdited = false) {
    const file = this.#file;
    const focused = byId("controls").contains(document.activeElement) && document.activeElement;
    const keepsControls = focused && this.#shown?.path === shown.path;
    this.#takeDown();
    const { signal } = this.#viewLife;
    this.#shown = shown;
    // An edit can break the model, and the next can mend it.
    if (!isEdited || this.#isModel) {
      this.#camera = this.#isModel ? keys.cam : undefined;
      this.#options = optionsOf(shown, keys);
    }
    if (isEdited) this.#file = file;
    this.#timeline.reset(this.#options, !shown.script);
    this.#script.show(shown.script, this.#options.calls ?? "");
    const select = (/** @type {Span} */ span) => this.#select(span, this);
    const navigate = (/** @type {string} */ path) => emit(this, "navigate", { path, keys: {} });
    const [loader, listings] = [this.#loader, this.#listings];
    this.#view = makeView(shown, { loader, listings, navigate, select, signal });

    fill(byId("view"), this.#view?.element);
    byId("view").hidden = !this.#view;
    byId("model").hidden = byId("controls").hidden = !this.#isModel;
    byId("inspector").hidden = false;
    if (!isEdited) {
      byId("bytes").hidden = shown.layers.length === 0;
      byId("centre").dataset.view = shown.view.type;
    } else if (this.#isModel) {
      byId("centre").dataset.view = "model";
    }
    if (!keepsControls) this.#showControls(shown.controls);
    this.#inspector.show(shown, this.#options);
    const notices = [...shown.notices, ...(isEdited ? [] : differsNotice(shown, keys))];
    this.#showNotices(notices);

    try {
      await Promise.all([
        this.#drawModel(shown),
        this.#view?.draw?.(),
        isEdited || this.#drawBytes(shown, keys.layer),
      ]);
      for await (const more of this.#laterParts(shown, keys, signal)) {
        if (notices.length < notices.push(...more)) this.#showNotices(notices);
      }
      if (signal.aborted) return false;
      if (isEdited) await this.#select(this.#bytes.selection, this.#bytes);
      else await this.#restoreSelection(shown, keys);
    } catch (error) {
      notices.push({ level: "error", text: messageOf(error), offset: null });
      if (!signal.aborted) this.#showNotices(notices);
    }
    return notices.every((notice) => notice.level !== "error");
  }

  /** @param {Document} shown */
  async #drawModel({ view }) {
    if (view.type !== "model") return this.#viewport.clear();
    await this.#viewport.show(view.scene.buffer, { camera: this.#camera, options: this.#options });
  }

  /**
   * Adds each to the view as it is loaded, and yields its notices.
   * @param {Document} shown
   * @param {Record<string, string>} options
   * @param {AbortSignal} signal
   */
  async *#laterParts({ path, view }, options, signal) {
    const parts = view.type === "model" ? view.parts : [];
    // The next is loaded while the last is being drawn.
    let drawn = Promise.resolve();
    for (const [index, name] of parts.entries()) {
      if (signal.aborted) return;
      emit(this, "progress", `Loading ${name} (${index + 1} of ${parts.length})`);
      const [part] = await Promise.all([
        this.#loader.ask({ verb: "part", path, options, index }),
        drawn,
      ]);
      if (signal.aborted) return;
      drawn = this.#viewport.append(part.scene.buffer);
      yield part.notices;
    }
    await drawn;
  }

  /**
   * @param {Document} shown
   * @param {string} [layer]
   */
  async #drawBytes({ path, layers }, layer = DECODED) {
    if (layers.length === 0) return this.#bytes.clear();
    await this.#bytes.show({ path, layers, layer });
  }

  /**
   * @param {Document} shown
   * @param {Record<string, string>} keys
   */
  async #restoreSelection({ sections, notices, layers }, keys) {
    if (this.#isWorld) {
      const [start, len] = [wholeNumber(keys.at), wholeNumber(keys.len) ?? 1];
      if (!keys.in || start === null) return;
      return this.#selectInFile({ path: keys.in, span: { start, len } }, this);
    }
    const node = sections.find((section) => section.isNodes)?.items[wholeNumber(keys.node) ?? -1];
    const fault = notices.find((notice) => notice.level === "error")?.offset;
    const start = wholeNumber(keys.at) ?? (node ? null : fault);
    const span = start == null ? node?.span : { start, len: wholeNumber(keys.len) ?? 0 };
    if (!span || layers.length === 0) return;
    const selected = await this.#bytes.select(span);
    await this.#select(selected ?? null, this.#bytes);
  }

  /** @param {Notice[]} notices */
  #showNotices(notices) {
    showNotices(byId("notices"), notices, (start) => this.#select({ start, len: 0 }, this));
  }

  /** @param {Control[]} controls */
  #showControls(controls) {
    const elements = controlElements(controls, this.#options, ({ key, reload }, value) =>
      this.#setOption(key, value, reload),
    );
    fill(
      byId("controls"),
      ...elements,
      iconButton("fit", "Fit (F)", () => this.#viewport.fit()),
    );
  }

  /**
   * @param {string} key
   * @param {string} value
   * @param {boolean} [reload]
   */
  #setOption(key, value, reload) {
    if (!this.#shown) return;
    this.#options = optionsOf(this.#shown, { ...this.#options, [key]: value });
    if (!reload) this.#viewport.setOptions(this.#options);
    emit(this, reload ? "reload" : "change");
  }

  /**
   * @param {Section} section
   * @param {number} item
   */
  async #showDetails({ title, items }, item) {
    const shown = this.#shown;
    if (!shown) return;
    const about = { path: shown.path, options: this.#options, section: title, item };
    const blocks = await this.#loader.ask({ verb: "details", ...about }).catch(() => []);
    if (shown === this.#shown) this.#details.show(items[item].label, blocks);
  }

  /**
   * The link keys that would use these dropped files with the document, if it takes them all.
   * @param {string[]} names
   */
  keysToUse(names) {
    if (!this.#shown?.accepts || names.length === 0) return null;
    const { suffixes, key, separator } = this.#shown.accepts;
    const suffix = (/** @type {string} */ name) => name.split(".").at(-1)?.toLowerCase() ?? "";
    if (!names.every((name) => suffixes.includes(suffix(name)))) return null;
    const inUse = (this.#options[key] ?? this.#shown.defaults[key]).split(separator);
    const kept = inUse.filter((path) => path && !names.map(suffix).includes(suffix(path)));
    return { [key]: [...kept, ...names.map((name) => `/${name}`)].join(separator), frame: "" };
  }

  /**
   * Shows one pane's selection in the others.
   * @param {Span | null} wanted In the decoded layer, unless it comes from the hex pane.
   * @param {EventTarget} origin
   * @param {Hit | null} [hit]
   */
  async #select(wanted, origin, hit) {
    const shown = this.#shown;
    if (!shown) return;
    this.#selection = wanted;
    let span = wanted;
    if (origin !== this.#bytes) {
      if (!this.#isDecoded) await this.#drawBytes(shown);
      span = (await this.#bytes.select(wanted, hit?.related)) ?? null;
    }
    const inFile = this.#isDecoded ? span : null;
    const asks = this.#isModel && origin !== this.#viewport;
    if (asks && this.#file) await this.#viewport.selectIn(this.#file, inFile);
    const asked = asks && !this.#isWorld && (await this.#viewport.select(inFile));
    const node = asked ? asked.node : (hit?.node ?? null);
    if (shown !== this.#shown || wanted !== this.#selection) return;
    [this.#selection, this.#node] = [span, node];
    if (origin !== this.#inspector) this.#inspector.mark(inFile, node);
    this.#view?.mark?.(inFile);
    emit(this, "change");
  }

  /**
   * In a world, brings up the bytes of the file that something comes from.
   * @param {FileSpan | null} place
   * @param {EventTarget} origin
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
      await this.#bytes.show({ path, layers, layer: DECODED });
      if (shown !== this.#shown || path !== this.#file) return;
    }
    await this.#select(place?.span ?? null, origin);
  }

  get hasControls() {
    return Boolean(this.#shown?.controls.length);
  }

  /** The options that suit the next file too, unlike the camera or which pieces are hidden. */
  get lastingKeys() {
    const lasts = (/** @type {string} */ key) => this.#shown?.controls.some((it) => it.key === key);
    return Object.fromEntries(Object.entries(this.#options).filter(([key]) => lasts(key)));
  }

  /** The keys of a link to this view. */
  get keys() {
    const span = this.#selection;
    const hasBytes = Boolean(this.#shown?.layers.length);
    const keys = {
      h: this.#shown?.hash,
      layer: hasBytes && !this.#isDecoded ? this.#bytes.layer : null,
      node: this.#node,
      in: span && this.#file,
      at: span?.start,
      len: span?.len,
      cam: this.#camera,
      ...this.#options,
    };
    const given = Object.entries(keys).filter(([, value]) => value != null);
    return Object.fromEntries(given.map(([key, value]) => [key, String(value)]));
  }

  /** Pauses a script that has been called, so that the link names its tick. */
  pinTick() {
    if (!this.#options.calls || this.#options.frame) return;
    this.#setOption("frame", String(this.#script.tick));
  }

  /** Makes the link name the camera even if it has not moved, since the default fits the window. */
  async pinCamera() {
    if (this.#isModel) this.#camera = (await this.#viewport.camera()) || undefined;
  }
}

/**
 * The keys that mean something to this document.
 * @param {Document} shown
 * @param {Record<string, string>} keys
 */
function optionsOf({ controls, sections, defaults: others }, keys) {
  const defaults = new Map(Object.entries(others));
  for (const control of controls) defaults.set(control.key, control.default);
  for (const { hideKey } of sections) if (hideKey) defaults.set(hideKey, "");
  const isSet = (/** @type {[string, string]} */ [key, value]) =>
    defaults.has(key) && defaults.get(key) !== value;
  return Object.fromEntries(Object.entries(keys).filter(isSet));
}

/**
 * @param {Document} shown
 * @param {Record<string, string>} keys
 * @returns {Notice[]}
 */
function differsNotice({ hash }, keys) {
  if (!hash || !keys.h || keys.h === hash) return [];
  const text = "Your copy of this file differs from the one that the link was made from.";
  return [{ level: "warning", text, offset: null }];
}
