// One document on show: its panes, and the options that they set.

import { BytesPane } from "./bytes/bytes-pane.js";
import { loadExtras, withExtras } from "./load-extras.js";
import { controlElements } from "./panes/controls.js";
import { Details } from "./panes/details.js";
import { Inspector } from "./panes/inspector.js";
import { showNotices } from "./panes/notices.js";
import { ScriptPane } from "./panes/script.js";
import { Timeline } from "./panes/timeline.js";
import { SharedSelection } from "./selection.js";
import { byId, emit, fill, h, on } from "./ui/dom.js";
import { dropTarget } from "./ui/drop-target.js";
import { messageOf } from "./ui/format.js";
import { iconButton } from "./ui/icons.js";
import { linkNotices, optionsOf } from "./view-options.js";
import { Viewport } from "./viewport/viewport.js";

/** @import { Page } from "./changes/commands.js" */
/** @import { Control, Document, Notice, Section, Span } from "./protocol.js" */
/** @import { StageView, ViewPlace } from "./views/view.js" */

/** Each of these link keys puts a tool in the view's place. */
const TOOLS = ["diff", "as", "ksy", "holds"];

/**
 * Where the user is, beyond what a link says.
 * @typedef {{ view?: ViewPlace, inspector?: import("./panes/part-list.js").ListPlace }} StagePlace
 */

/**
 * Sends `change` when the view's link would differ, `reload` when an option needs the file
 * loaded again, `edited` when its bytes have changed, `navigate` with a link, `users` with a
 * texture's name, `progress` with what is being loaded, and `shown` once the view is replaced.
 */
export class Stage extends EventTarget {
  #loader;
  #listings;
  #selection;
  inspector = new Inspector(byId("inspector"));
  #details = new Details();
  #timeline = new Timeline();
  #script;
  #noGpu = h("div", { class: "no-gpu", role: "status", hidden: true });

  /** @type {Document | null} */ shown = null;
  /** @type {StageView | null} */ #view = null;
  #viewLife = new AbortController();
  /** @type {Record<string, string>} Only those that differ from their defaults. */
  #options = {};
  /** @type {string | undefined} Undefined while the camera is where it starts. */
  #camera;
  /** @type {Record<string, string> | null} The link keys of the tool that is in the view's place. */
  #tool = null;

  /**
   * @param {import("./loader/loader.js").Loader} loader
   * @param {import("./panes/listings.js").Listings} listings
   * @param {import("./changes/changes.js").Changes} changes
   * @param {Page["refresh"]} refresh
   */
  constructor(loader, listings, changes, refresh) {
    super();
    /** @type {Page} */
    this.page = { loader, changes, stage: this, refresh };
    this.#script = new ScriptPane(this.page);
    this.#loader = loader;
    this.#listings = listings;
    this.bytes = new BytesPane(byId("bytes"), loader, changes);
    this.viewport = new Viewport(byId("model"));
    this.#selection = new SharedSelection(loader, this.viewport, this.bytes, this.inspector);
    byId("model").append(this.#noGpu);
    byId("scene").append(this.#details.element, this.#script.panel);
    byId("scene").after(this.#script.buttons, this.#timeline.element);

    on(this.#selection, "change", (span) => {
      this.#view?.mark?.(span);
      emit(this, "change");
    });
    on(this.viewport, "camera", (camera) => {
      this.#camera = camera;
      emit(this, "change");
    });
    on(this.viewport, "status", ({ gpu, message }) => {
      this.#noGpu.hidden = gpu === "ready";
      fill(this.#noGpu, h("p", {}, message));
    });
    on(this.bytes, "edited", () => emit(this, "edited"));
    for (const pane of [this.inspector, byId("view")]) {
      on(pane, "users", (texture) => emit(this, "users", texture));
    }
    on(this.inspector, "save", (keys) => {
      const [path, options] = [this.shown?.path ?? "", { ...this.keys, ...keys }];
      withExtras((extras) => extras.exportPart(loader, path, options));
    });
    on(this.inspector, "frame", () => this.viewport.move({ type: "frameSelection" }));
    on(this.inspector, "follow", (link) => emit(this, "navigate", link));
    on(this.inspector, "details", ([section, index]) => this.#showDetails(section, index));
    on(this.inspector, "switch", ({ key, value, reload }) => {
      // Another animation starts from its beginning.
      delete this.#options.frame;
      this.#details.close();
      this.#setOption(key, value, reload);
    });
    on(this.#details, "select", (span) => this.#selection.select(span));
    // A tint would hide what the switch is there to show.
    on(this.#details, "option", ([, value]) => value && this.#selection.select(null));
    on(this.viewport, "frame", (playhead) => this.#isModel && this.#timeline.show(playhead));
    on(this.viewport, "frame", ({ frame }) => this.#script.follow(frame, this.viewport));
    on(this.#script, "calls", (calls) => {
      // A call is made to be watched, and a reset starts again.
      if (!calls) this.#setOption("frame", "0");
      this.#setOption("calls", calls);
      this.#setOption("frame", "");
    });
    for (const pane of [this.inspector, this.#details, this.#timeline]) {
      on(pane, "option", ([key, value]) => this.#setOption(key, value));
    }
  }

  /** @returns {StagePlace} */
  get place() {
    return { view: this.#view?.place?.(), inspector: this.inspector.place };
  }

  /** Resolves once every pane has caught up with the selection. */
  async settle() {
    await Promise.allSettled([this.#selection.settled]);
    await this.bytes.settled;
  }

  get playhead() {
    return this.#timeline.playhead;
  }

  get #isModel() {
    return this.shown?.view.type === "model" && !this.#tool;
  }

  get hasTool() {
    return Object.keys(this.#tool ?? {}).length > 0;
  }

  /**
   * @param {Span} span
   * @param {string | null} path Unless it is in the opened file.
   */
  select(span, path) {
    return path ? this.#selection.selectInFile({ path, span }) : this.#selection.select(span);
  }

  /**
   * Takes the document down, leaving only these notices.
   * @param {Notice[]} [notices]
   */
  clear(notices = []) {
    this.#takeDown(null);
    this.#camera = undefined;
    dropTarget(byId("stage"), false);
    this.viewport.clear();
    this.bytes.clear();
    for (const id of ["controls", "model", "view", "inspector", "bytes"]) byId(id).hidden = true;
    byId("centre").dataset.view = "none";
    byId("centre").classList.remove("strip");
    showNotices(byId("notices"), notices, () => {});
    emit(this, "shown");
  }

  /**
   * @param {Document | null} next
   * @param {boolean} [isEdited]
   */
  #takeDown(next, isEdited) {
    this.#viewLife.abort();
    this.#viewLife = new AbortController();
    [this.shown, this.#view, this.#tool] = [next, null, null];
    this.#selection.reset(next, isEdited);
    this.#details.clear();
    this.#timeline.reset({});
    this.#script.show(null, "");
    fill(byId("view"));
  }

  /**
   * Resolves once everything is drawn, with whether that went well.
   * @param {Document} shown
   * @param {Record<string, string>} keys A link's.
   * @param {object} how
   * @param {boolean} [how.isEdited] Whether it is the same document, whose bytes pane is up to date.
   * @param {StagePlace} [how.place]
   */
  async show(shown, keys, { isEdited = false, place }) {
    const focused = byId("controls").contains(document.activeElement) && document.activeElement;
    const keepsControls = focused && this.shown?.path === shown.path;
    this.#takeDown(shown, isEdited);
    const { signal } = this.#viewLife;
    const tool = TOOLS.find((key) => key in keys);
    if (tool || shown.view.type === "unknown") this.#tool = tool ? { [tool]: keys[tool] } : {};
    // An edit can break the model, and the next can mend it.
    if (!isEdited || this.#isModel) {
      this.#camera = this.#isModel ? keys.cam : undefined;
      this.#options = optionsOf(shown, keys);
    }
    this.#timeline.reset(this.#options, !shown.script);
    this.#script.show(tool ? null : shown.script, this.#options.calls ?? "");

    byId("view").hidden = !tool && (this.#isModel || shown.view.type === "bytes");
    byId("model").hidden = byId("controls").hidden = !this.#isModel;
    byId("inspector").hidden = false;
    const kinds = shown.imports.map((suffix) => suffix.toUpperCase());
    dropTarget(
      byId("stage"),
      shown.imports.length > 0 && { drop: "part", hint: `Import a ${kinds.join(" or ")}` },
    );
    if (!isEdited) {
      byId("bytes").hidden = shown.layers.length === 0;
      byId("centre").dataset.view = tool ?? shown.view.type;
      this.bytes.template = undefined;
    } else if (this.#isModel) {
      byId("centre").dataset.view = "model";
    }
    // Facts alone do not earn a column.
    const isBare = shown.sections.length === 0 && !this.#isModel;
    byId("centre").classList.toggle("strip", isBare || byId("centre").dataset.view === "bytes");
    if (!keepsControls) this.#showControls(shown.controls);
    this.inspector.show(shown, this.#options);
    const notices = [...shown.notices, ...(isEdited ? [] : linkNotices(shown, keys))];
    this.#showNotices(notices);

    try {
      await Promise.all([
        this.#drawModel(shown),
        byId("view").hidden || this.#drawView(shown, keys, signal, place?.view),
        isEdited || this.bytes.show(shown, keys.layer),
        // A link's option may have its switch among an item's details.
        ...shown.sections.map((it) => it.opened === null || this.#showDetails(it, it.opened)),
      ]);
      for await (const more of this.#laterParts(shown, keys, signal)) {
        notices.push(...more);
        if (more.length > 0) this.#showNotices(notices);
      }
      if (signal.aborted) return false;
      if (shown.table !== null && !isEdited && !tool) await this.bytes.tabulate(shown.table);
      if (isEdited) await this.#selection.select(this.bytes.selection, this.bytes);
      else await this.#selection.restore(shown, keys);
      // Marking the selection scrolls the lists, so this comes after it.
      if (place?.inspector && !signal.aborted) await this.inspector.returnTo(place.inspector);
      // Details and notices may have taken room since the first frame.
      await this.viewport.settle();
    } catch (error) {
      notices.push({ level: "error", text: messageOf(error), offset: null });
      if (!signal.aborted) this.#showNotices(notices);
    }
    emit(this, "shown");
    return notices.every((notice) => notice.level !== "error");
  }

  /** @param {Document} shown */
  async #drawModel({ view }) {
    if (view.type !== "model" || this.#tool) return this.viewport.clear();
    await this.viewport.show(view.scene.buffer, { camera: this.#camera, options: this.#options });
  }

  /**
   * @param {Document} shown
   * @param {Record<string, string>} keys
   * @param {AbortSignal} signal
   * @param {ViewPlace} [place]
   */
  async #drawView(shown, keys, signal, place) {
    const { makeView, makeTool } = await loadExtras();
    if (signal.aborted) return;
    const select = (/** @type {Span} */ span) => this.#selection.select(span);
    const navigate = (/** @type {string} */ path) => emit(this, "navigate", { path, keys: {} });
    const [loader, listings] = [this.#loader, this.#listings];
    const context = { loader, listings, navigate, select, signal, page: this.page };
    /** @param {Record<string, string>} own */
    const setKeys = (own) => {
      if (signal.aborted) return;
      this.#tool = own;
      emit(this, "change");
    };
    this.#view = this.#tool
      ? makeTool(shown, { ...context, keys, setKeys })
      : makeView(shown, context);
    fill(byId("view"), this.#view?.element);
    await this.#view?.draw?.();
    if (place && !signal.aborted) this.#view?.returnTo?.(place);
  }

  /**
   * Adds each to the view as it is loaded, and yields its notices.
   * @param {Document} shown
   * @param {Record<string, string>} options
   * @param {AbortSignal} signal
   */
  async *#laterParts({ path, view }, options, signal) {
    const parts = view.type === "model" && !this.#tool ? view.parts : [];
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
      drawn = this.viewport.append(part.scene.buffer);
      yield part.notices;
    }
    await drawn;
  }

  /** @param {Notice[]} notices */
  #showNotices(notices) {
    showNotices(byId("notices"), notices, (start) => this.#selection.select({ start, len: 0 }));
  }

  /** @param {Control[]} controls */
  #showControls(controls) {
    const elements = controlElements(controls, this.#options, ({ key, reload }, value) =>
      this.#setOption(key, value, reload),
    );
    fill(
      byId("controls"),
      ...elements,
      iconButton("fit", "Fit (F)", () => this.viewport.move({ type: "fit" })),
    );
  }

  /**
   * @param {string} key
   * @param {string} value
   * @param {boolean} [reload]
   */
  #setOption(key, value, reload) {
    if (!this.shown) return;
    this.#options = optionsOf(this.shown, { ...this.#options, [key]: value });
    if (!reload) this.viewport.setOptions(this.#options);
    emit(this, reload ? "reload" : "change");
  }

  /**
   * @param {Section} section
   * @param {number} item
   */
  async #showDetails({ title, items }, item) {
    const shown = this.shown;
    if (!shown) return;
    const about = { path: shown.path, options: this.#options, section: title, item };
    const blocks = await this.#loader.ask({ verb: "details", ...about }).catch(() => []);
    if (shown === this.shown) this.#details.show(items[item].label, blocks);
  }

  /** The keys of a link to this view. */
  get keys() {
    const { keys: selected } = this.#selection;
    const keys = {
      h: this.shown?.hash,
      ...selected,
      cam: this.#camera,
      ...this.#options,
      ...this.#tool,
    };
    const given = Object.entries(keys).filter(([, value]) => value != null);
    return Object.fromEntries(given.map(([key, value]) => [key, String(value)]));
  }

  pause() {
    const { playhead } = this.#timeline;
    if (playhead?.playing) this.#setOption("frame", String(Math.floor(playhead.frame)));
  }

  /** Pauses a script that has been called, so that the link names its tick. */
  pinTick() {
    if (!this.#options.calls || this.#options.frame) return;
    this.#setOption("frame", String(this.#script.tick));
  }

  /** Makes the link name the camera even if it has not moved, since the default fits the window. */
  async pinCamera() {
    if (this.#isModel) this.#camera = (await this.viewport.camera()) || undefined;
  }
}
