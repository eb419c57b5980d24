// The dissection pane: the bytes, their fields and their values, around one selection.

import { withExtras } from "../load-extras.js";
import { byteAt, clamp, clip, isSame } from "../spans.js";
import { emit, fill, h } from "../ui/dom.js";
import { counted, messageOf } from "../ui/format.js";
import { splitter } from "../ui/splitter.js";
import { BytesView } from "./bytes-view.js";
import { copyBytes } from "./copy.js";
import { Dissection } from "./dissection.js";
import { Editor } from "./editor.js";
import { FieldTree } from "./field-tree.js";
import { Finder } from "./finder.js";
import { Hover } from "./hover.js";
import { Jumps } from "./jumps.js";
import { StatusLine } from "./status-line.js";
import { Toolbar } from "./toolbar.js";
import { INSPECTED_BYTES, ValueInspector } from "./value-inspector.js";

/** @import { Changes } from "../changes/changes.js" */
/** @import { Loader } from "../loader/loader.js" */
/** @import { LayerInfo, Span } from "../protocol.js" */
/** @import { Trail } from "./dissection.js" */

/**
 * A selection. Its `trail` is looked up if it is left out.
 * @typedef {{ span: Span | null, cursor?: number, trail?: Trail, related?: Span[] }} Place
 */

/**
 * Events: `select` (a span or null, when the user changes the selection), `hover` (a field's span
 * or null), `layer` (its name, once the user has switched to it) and `edited`.
 */
export class BytesPane extends EventTarget {
  /** @type {{ path: string, layers: LayerInfo[] }} */ #file = { path: "", layers: [] };
  /** @type {Dissection | null} The one asked for, which the views get once it is surveyed. */
  #dissection = null;
  /** @type {Trail | null} */ #trail = null;
  /** Counts changes of selection, so that a slow one gives way to a later one. */
  #turn = 0;
  #shown = Promise.resolve();
  /** @type {Promise<unknown>} Settles once the selection's field is known. */
  settled = Promise.resolve();
  /** @type {Record<string, string> | undefined} As a `Target` has it. */ template;
  #loader;
  #changes;
  #hex = new BytesView(
    {
      pick: (offset) => this.#pick(offset),
      range: (span, cursor) => this.#choose({ span, cursor }),
      follow: (offset) => this.#followAt(offset),
      hover: (offset) => this.#hover.overByte(offset),
      type: (key, offset, side) => this.editor.type(key, offset, side),
    },
    (isEditor) => this.editor.editText(isEditor ? this.#hex.text : null),
  );
  editor = new Editor({
    spell: (span) => this.#loader.write({ verb: "spell", file: this.#target(), span }),
    encode: (span, text) =>
      this.#loader.write({ verb: "encode", file: this.#target(), span, text }),
    mend: (splice) => this.#loader.write({ verb: "mend", path: this.#file.path, splice }),
    read: ({ way }) => this.#loader.write({ verb: "text", path: way }),
    retype: ({ way }, text) => this.#loader.write({ verb: "retype", path: way, text }),
    save: () => withExtras((extras) => extras.saveOutermost(this.#loader, this.#file.path)),
    refresh: (changed) => this.#refresh(changed),
    leave: () => this.#hex.focus(),
  });
  #jumps = new Jumps(this.#hex, {
    begin: () => this.#begin(),
    go: (place) => this.#go(place),
    say: (text) => this.#toolbar.say(text),
  });
  #values = new ValueInspector();
  #status = new StatusLine(() => this.#jumps.goToGap());
  #hover = new Hover(
    this.#hex,
    (span) => emit(this, "hover", span),
    () => this.#describe(),
  );
  #fields = new FieldTree({
    select: (trail) => this.#chooseField(trail),
    hover: (trail) => this.#hover.overField(trail),
    follow: (trail) => this.#activate(trail),
    choose: (span) => this.#go({ span }),
    fail: (error) => this.#toolbar.say(messageOf(error), true),
  });
  #toolbar = new Toolbar(
    {
      switchLayer: (name) => this.#switchLayer(name),
      goTo: (text) => this.#jumps.goTo(text),
      goToFault: () => this.#jumps.goToFault(),
      copy: () => this.copy("hex"),
    },
    this.#values.element,
  );
  #finder = new Finder({
    place: () => this.#hex,
    found: (span) => this.#go({ span }),
    say: (text, isError) => this.#toolbar.say(text, isError),
  });

  /**
   * @param {HTMLElement} host
   * @param {Loader} loader
   * @param {Changes} changes
   */
  constructor(host, loader, changes) {
    super();
    this.#changes = changes;
    this.#loader = loader;
    const pane = this.#fields.element;
    const divider = splitter(pane, "left", "Width of the fields", "--fields-width");
    const body = [
      this.#hex.element,
      this.#hex.lines.element,
      this.#hex.text,
      this.#values.element,
      divider,
      pane,
    ];
    this.#toolbar.layers.after(this.#hex.modes.element, this.#jumps.back, this.#jumps.nextCorner);
    this.#toolbar.copy.before(this.#finder.element);
    this.#toolbar.copy.after(this.editor.toggle);
    const element = h(
      "div",
      { class: "bytes", onkeydown: (event) => this.#onKey(event) },
      this.#toolbar.element,
      this.editor.element,
      this.#toolbar.fault,
      h("div", { class: "bytes-body" }, ...body),
      this.#status.element,
    );
    fill(host, element);
    this.clear();
  }

  /** The name of the layer that is shown, or "" if there is none. */
  get layer() {
    return this.#dissection?.file.layer ?? "";
  }

  /**
   * Resolves when the first rows are drawn. What goes wrong is shown in the pane, not thrown.
   * @param {{ path: string, layers: LayerInfo[] }} file
   * @param {string} [layer] Without it, the first.
   */
  async show({ path, layers }, layer) {
    if (path !== this.#file.path) {
      this.#values.setOrder(Boolean(layers[0]?.isBigEndian));
      this.template = undefined;
    }
    this.#file = { path, layers };
    const info = layers.find(({ name }) => name === layer) ?? layers[0];
    const dissection = info ? this.#dissect(info) : null;
    this.#dissection = dissection;
    this.editor.show(info?.editedAs ? this.#changes.of(info.editedAs, path) : null);
    this.#toolbar.showLayers(layers, this.layer);
    this.#hex.suit(info);
    this.#present(null);
    if (!dissection) return;
    this.#shown = dissection.survey().then(async () => {
      if (dissection === this.#dissection) await this.#present(dissection);
    });
    await this.#shown;
  }

  /** @param {number} list Its place among the top fields. */
  tabulate(list) {
    return this.#fields.tabulate(list);
  }

  #target(layer = this.layer) {
    const { path, layers } = this.#file;
    const template = layer === layers[0]?.name && this.template;
    return { path, layer, ...(template && { template }) };
  }

  /**
   * Dissects the file by a template, or again by its own format.
   * @param {BytesPane["template"]} template
   */
  async useTemplate(template) {
    await this.#shown;
    if (JSON.stringify(template) === JSON.stringify(this.template)) return;
    this.template = template;
    if (this.layer === this.#file.layers[0]?.name) await this.#refresh(undefined, false);
  }

  /** @param {LayerInfo} layer */
  #dissect({ name, size, editedAs }) {
    const dissection = new Dissection(this.#loader, this.#target(name), size);
    if (editedAs) dissection.changed = this.#changes.of(editedAs, this.#file.path).changed;
    return dissection;
  }

  /**
   * Shows the file as an edit has left it, without losing the user's place.
   * @param {Span | undefined} changed
   */
  async #refresh(changed, isEdited = true) {
    const [before, { path }] = [this.#dissection, this.#file];
    const layers = await this.#loader.ask({ verb: "layers", path });
    const dissection = this.#dissect(layers[0]);
    await Promise.all([dissection.survey(), dissection.load(this.#hex.cursor)]);
    if (before !== this.#dissection) return;
    [this.#file, this.#dissection] = [{ path, layers }, dissection];
    this.#toolbar.showFault(dissection);
    this.#status.show(dissection);
    this.#hex.swap(dissection);
    await this.#fields.show(dissection);
    const span = changed ? clip(changed, 0, dissection.size) : this.#hex.selection;
    if (changed && span) this.#hex.scrollTo(span);
    const applied = this.#apply({ span, cursor: changed ? undefined : this.#hex.cursor });
    if (isEdited) emit(this, "edited");
    await applied;
  }

  get selection() {
    return this.#hex.selection;
  }

  /** The innermost one in which the selection starts. */
  get field() {
    return this.#trail?.at(-1)?.[1];
  }

  followField() {
    if (this.#trail) this.#jumps.follow(this.#trail);
  }

  clear() {
    this.show({ path: "", layers: [] });
  }

  /**
   * Selects bytes and their field without sending an event, and returns what it selected.
   * @param {Span | null} span With no length, the field at that byte.
   * @param {Span[]} [related] Other bytes to outline.
   * @returns {Promise<Span | null>}
   */
  async select(span, related = []) {
    const dissection = this.#dissection;
    const turn = ++this.#turn;
    await this.#shown;
    if (!dissection) return null;
    const asked = span && clip({ start: span.start, len: span.len || 1 }, 0, dissection.size);
    const trail = asked && span?.len === 0 ? await dissection.locate(asked) : undefined;
    const resolved = trail?.at(-1)?.[1].span ?? asked;
    if (turn !== this.#turn || dissection !== this.#dissection) return resolved;
    // The fault of a cut file has no byte to select, but can still be shown.
    if (span && (asked || span.start === dissection.faultOffset)) {
      this.#hex.scrollTo(asked ?? byteAt(span.start));
    }
    this.#jumps.offerCorners(related);
    await this.#apply({ span: resolved, cursor: asked?.start, trail, related });
    return resolved;
  }

  /**
   * Tints bytes that are hovered elsewhere.
   * @param {Span | null} span
   */
  hover(span) {
    this.#hex.hover(span ?? this.#hover.span);
  }

  /** @param {Dissection | null} dissection */
  async #present(dissection) {
    this.#jumps.reset();
    this.#trail = null;
    this.#finder.stop();
    this.#hover.overField(null);
    this.#toolbar.say("");
    this.#toolbar.showFault(dissection);
    this.#toolbar.copy.disabled = true;
    this.#status.show(dissection);
    this.#values.show(new Uint8Array());
    this.#hex.show(dissection);
    this.#fields.element.style.setProperty("--hex-room", `${this.#hex.layout.usualWidth}px`);
    await Promise.all([this.#hex.settle(), this.#fields.show(dissection)]);
    // The hex view reports bytes that cannot be read.
    const first = await dissection?.glance(0, INSPECTED_BYTES).catch(() => null);
    if (first && dissection === this.#dissection && !this.selection) this.#values.show(first);
  }

  /** The dissection in the views, and a way to ask whether the selection has since moved on. */
  #begin() {
    const { dissection } = this.#hex;
    const turn = ++this.#turn;
    return { dissection, isStale: () => turn !== this.#turn || dissection !== this.#dissection };
  }

  /**
   * Shows a selection in every part of the pane; in the grid, at once.
   * @param {Place} place
   * @param {boolean} [isFromTree]
   */
  async #apply({ span, cursor, trail, related = [] }, isFromTree) {
    const { dissection, isStale } = this.#begin();
    if (!dissection) return;
    this.#hex.select(span, cursor ?? span?.start ?? this.#hex.cursor, related);
    this.#status.showSelection(span);
    this.#toolbar.copy.disabled = !span;
    const looking = Promise.all([
      dissection.glance(span?.start ?? this.#hex.cursor, INSPECTED_BYTES),
      trail ?? (span && dissection.locate(span)),
    ]);
    this.editor.aim(span, looking);
    this.settled = looking.catch(() => {});
    const [bytes, found] = await looking;
    if (isStale()) return;
    this.#values.show(bytes);
    this.#trail = found;
    this.#describe();
    await Promise.all([isFromTree || this.#fields.reveal(found ?? []), this.#hex.settle()]);
  }

  #describe() {
    const hasFields = this.#hex.dissection?.overview.fields;
    this.#status.showField(hasFields ? (this.#hover.trail ?? this.#trail) : null);
  }

  /**
   * A selection that the user made.
   * @param {Place} place
   * @param {boolean} [isFromTree]
   */
  #choose(place, isFromTree) {
    const isNew = !isSame(place.span, this.#hex.selection);
    this.#toolbar.say("");
    this.#apply(place, isFromTree);
    if (isNew) emit(this, "select", place.span);
  }

  /**
   * A selection that the user made, which may be out of sight.
   * @param {Place} place
   */
  #go(place) {
    const sight = place.cursor === undefined ? place.span : byteAt(place.cursor);
    if (sight) this.#hex.scrollTo(sight);
    this.#hover.overField(null);
    this.#choose(place);
  }

  /** @param {number} offset */
  async #pick(offset) {
    const { dissection, isStale } = this.#begin();
    if (!dissection) return;
    if (!dissection.peek(offset)) await dissection.load(offset);
    if (isStale()) return;
    const mark = dissection.markAt(offset);
    const span = mark && mark.role !== "bulk" ? mark.span : byteAt(offset);
    this.#choose({ span, cursor: offset });
  }

  /** @param {Trail} trail */
  #chooseField(trail) {
    const { span } = trail[trail.length - 1][1];
    const size = this.#hex.dissection?.size ?? 0;
    const place = { span: clip(span, 0, size), cursor: clamp(span.start, 0, size - 1), trail };
    // A field with no bytes, such as a fault, still has a place.
    this.#hex.scrollTo(place.span ?? byteAt(span.start));
    this.#choose(place, true);
  }

  /** @param {number} offset */
  async #followAt(offset) {
    const { dissection } = this.#hex;
    if (dissection?.markAt(offset)?.role !== "pointer") return this.#pick(offset);
    const trail = await dissection.locate(byteAt(offset));
    if (dissection === this.#dissection) this.#activate(trail);
  }

  /** @param {Trail} trail */
  #activate(trail) {
    const row = trail.at(-1)?.[1];
    if (row?.role === "pointer" || row?.target != null) this.#jumps.follow(trail);
    else if (row?.takesAValue) this.editor.focus();
  }

  /** @param {string} layer */
  async #switchLayer(layer) {
    const { dissection: before, selection, cursor, scroller } = this.#hex;
    const { position } = scroller;
    const showing = this.show(this.#file, layer);
    const dissection = this.#dissection;
    await showing;
    if (dissection !== this.#dissection) return;
    emit(this, "layer", layer);
    // Layers of one size are scrambled in place, so the same offsets are worth comparing.
    if (dissection?.size === before?.size) {
      scroller.moveTo(position);
      this.#choose({ span: selection, cursor });
    } else if (selection) {
      emit(this, "select", null);
    }
  }

  /** @param {"hex" | "text"} form */
  async copy(form) {
    const { dissection, selection } = this.#hex;
    if (!dissection || !selection) return;
    try {
      await copyBytes(dissection, selection, form === "text" ? this.#hex.lines.encoding : null);
      this.#toolbar.say(`Copied ${counted(selection.len, "byte")} as ${form}.`);
    } catch (error) {
      this.#toolbar.say(messageOf(error), true);
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.defaultPrevented || event.altKey) return;
    const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.key.toLowerCase()}` : event.key;
    const isTyping = /** @type {Element} */ (event.target).matches(
      "input, textarea, .text-editor *",
    );
    if (key === "Ctrl+g" || (key === "g" && !isTyping)) this.#toolbar.askForOffset();
    else if (key === "Ctrl+f" || (key === "/" && !isTyping)) this.#finder.focus();
    else if (key === "F3") this.#finder.find(event.shiftKey);
    else if (key === "Escape") this.#escape(isTyping);
    else if (key === "Backspace" && !isTyping) this.#jumps.goBack();
    else if (key === "Ctrl+c" && !isTyping && getSelection()?.isCollapsed)
      this.copy(this.#hex.element.hidden ? "text" : "hex");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {boolean} isTyping */
  #escape(isTyping) {
    if (this.#finder.stop()) return;
    if (isTyping) this.#hex.focus();
    else this.#choose({ span: null });
  }
}
