// The strip that changes bytes: a field's value, hex typed in the grid, undo, redo and saving.

import { withExtras } from "../load-extras.js";
import { endOf, isSame } from "../spans.js";
import { fill, h, textButton } from "../ui/dom.js";
import { counted, hexOffset, messageOf, sentence } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { toast } from "../ui/toast.js";
import { HEX, isPrintable, parseBytes } from "./notation.js";

/** @import { Change } from "../changes/change.js" */
/** @import { Revision, Row, Span, Splice } from "../protocol.js" */
/** @import { Trail } from "./dissection.js" */

/**
 * @typedef {object} EditorHost
 * @property {(span: Span) => Promise<string>} spell A text field's value, whole.
 * @property {(span: Span, text: string) => Promise<Revision>} encode
 * @property {(splice: Splice) => Promise<Revision>} mend
 * @property {(file: Change) => Promise<string>} read All of a text file.
 * @property {(file: Change, text: string) => Promise<Revision>} retype
 * @property {() => Promise<unknown>} save
 * @property {(changed: Span | undefined) => Promise<void>} refresh Selects those bytes, if given.
 * @property {() => void} leave
 */

/** The box grows with its text, up to this many lines. */
const MOST_ROWS = 6;

export class Editor {
  /** @type {Change | null} */ #history = null;
  /** @type {Span | null} */ #span = null;
  /** @type {Promise<{ span: Span, isField: boolean, text: string, row?: Row } | null>} */
  #target = Promise.resolve(null);
  /** What the box held before anything was typed in it. */
  #stored = "";
  #isTyped = false;
  /** @type {{ offset: number, digit: string } | null} Half of a byte that is being typed. */
  #half = null;
  /** Edits are made one at a time, in the order in which they were typed. */
  #queue = Promise.resolve();
  #host;
  /** @type {Promise<import("./text-editor.js").TextEditor | void> | null} */ #text = null;
  #picker = h("span", { class: "picker" });
  #label = h("label", { class: "clipped", for: "new-value" });
  #input = h("textarea", {
    id: "new-value",
    rows: 1,
    wrap: "off",
    spellcheck: "false",
    autocomplete: "off",
    oninput: () => {
      this.#hold(this.#input.value, true);
      this.#say("");
    },
    onkeydown: (event) => this.#onKey(event),
  });
  #set = textButton("Set", () => this.#submit());
  #message = h("span", { class: "bytes-message clipped", role: "status" });
  #undo = iconButton("undo", "Undo (Ctrl+Z)", () => this.undo());
  #redo = iconButton("redo", "Redo (Ctrl+Shift+Z)", () => this.redo());
  #save = textButton("Save", () => this.save(), {
    title: "Save the file that holds this (Ctrl+S)",
  });
  toggle = textButton("Edit", () => this.#reveal(this.element.hidden), { title: "Edit (F2)" });

  /** @param {EditorHost} host */
  constructor(host) {
    this.#host = host;
    const parts = [this.#label, this.#picker, this.#input, this.#set, this.#message];
    const properties = { class: "bar editor", role: "group", "aria-label": "Editing" };
    this.element = h("div", properties, ...parts, this.#undo, this.#redo, this.#save);
    this.#reveal(false);
  }

  /** @param {Change | null} history Null for bytes that cannot be edited. */
  show(history) {
    this.#history = history;
    this.#half = null;
    this.toggle.hidden = !history;
    this.#reveal(Boolean(history && (history.done.length > 0 || !this.element.hidden)));
    this.aim(null);
    this.#describe();
  }

  /**
   * Follows the selection: a field takes a value, and any other bytes take hex.
   * @param {Span | null} span
   * @param {Promise<[Uint8Array, Trail | null]>} [found] Its first bytes, and its field.
   */
  async aim(span, found) {
    // Keys can be quicker than the answer, and a refresh must not take away what was typed.
    if (!isSame(span, this.#span)) {
      this.#hold("", false);
      this.#half = null;
    }
    this.#span = span;
    this.#input.disabled = this.#set.disabled = !span;
    const aimed = Promise.resolve(found).then(async (known) => {
      const [bytes, trail] = known ?? [new Uint8Array(), null];
      const row = trail?.at(-1)?.[1];
      if (!span) return null;
      if (row?.takesAValue && isSame(row.span, span)) {
        // What the tree shows of a text may be shortened, or have its lines joined.
        const isText = this.#history && ["text", "unclaimed"].includes(row.role);
        const text = isText
          ? await this.#host.spell(span).catch(() => null)
          : (row.parts ?? row.value);
        const label = `${row.label} (${row.typeName})`;
        if (text !== null) return { span, isField: true, label, text, row };
      }
      const spelt = span.len <= bytes.length ? [...bytes.subarray(0, span.len)] : [];
      const text = spelt.map((byte) => HEX[byte]).join(" ");
      return { span, isField: false, label: `Bytes at ${hexOffset(span.start)}`, text };
    });
    this.#target = aimed;
    const target = await aimed;
    if (aimed !== this.#target) return;
    fill(this.#label, target?.label ?? "Select a field or bytes");
    this.#stored = target?.text ?? "";
    this.#offerPicker(target?.row);
    if (this.#isTyped) return;
    this.#hold(this.#stored, false);
    if (document.activeElement === this.#input) this.#input.select();
  }

  /** @param {Row} [row] */
  async #offerPicker(row) {
    const aimed = this.#target;
    if (!row?.picker) return fill(this.#picker);
    const picker = await withExtras((extras) =>
      extras.pickerFor(row, (text) => {
        this.#change(async (it) =>
          this.#make(it, await this.#host.encode(row.span, text), row.span),
        );
      }),
    );
    // One that is in use shows its own value.
    const isInUse = this.#picker.matches(":focus-within") && this.#picker.title === row.label;
    if (aimed !== this.#target || isInUse) return;
    this.#picker.title = row.label;
    fill(this.#picker, picker ?? null);
  }

  /** @param {HTMLElement | null} element Where to edit the whole text; null to stop. */
  editText(element) {
    const history = this.#history;
    this.#text?.then((editor) => editor?.close());
    this.#text = null;
    this.element.classList.toggle("whole", Boolean(element));
    if (!element || !history) return;
    /** @param {string} text */
    const write = (text) =>
      this.#change(async () => {
        const { summary, splices } = await this.#host.retype(history, text);
        return history.make({ label: summary, splices });
      }, history);
    this.#reveal(true);
    this.#save.disabled = false;
    this.#text = withExtras(({ TextEditor }) => {
      const editor = new TextEditor(element, { read: () => this.#host.read(history), write });
      editor.follow();
      return editor;
    });
  }

  /**
   * @param {string} text
   * @param {boolean} isTyped
   */
  #hold(text, isTyped) {
    if (this.#input.value !== text) this.#input.value = text;
    this.#input.rows = Math.min(MOST_ROWS, text.split("\n").length);
    this.#input.classList.toggle("long", text.length > 24);
    this.#isTyped = isTyped;
    this.#save.disabled = !this.isEdited;
  }

  focus() {
    if (!this.#history) return;
    this.#reveal(true);
    this.#input.focus();
    this.#input.select();
  }

  /**
   * Takes a hex digit or a letter for the byte at `offset`. Says whether that completed it, or
   * gives null if these bytes cannot be edited.
   * @param {string} key
   * @param {number} offset
   * @param {"hex" | "text"} side
   */
  type(key, offset, side) {
    if (!this.#history) return null;
    this.#reveal(true);
    const first = side === "hex" && this.#half?.offset === offset && this.#half.digit;
    this.#half = null;
    if (side === "hex" && !first) {
      this.#half = { offset, digit: key };
      this.#say(`${hexOffset(offset)}: ${key.toUpperCase()}_ Type the second digit.`);
      return false;
    }
    const bytes = first ? parseBytes(first + key) : [key.charCodeAt(0)];
    if (!first && !isPrintable(bytes[0])) {
      this.#say("This column takes ASCII. Type other bytes in hex.", true);
      return false;
    }
    this.#change(async (history) => {
      await this.#put(history, offset, bytes);
      return undefined;
    });
    return true;
  }

  undo() {
    if (this.#history?.done.length) this.#change((history) => history.undo());
  }

  redo() {
    if (this.#history?.undone.length) this.#change((history) => history.redo());
  }

  /** Whether there is anything to save. */
  get isEdited() {
    return Boolean(this.#history && (this.#history.isMade || this.#isTyped || this.#text));
  }

  /** Enters what is typed first, and saves nothing if that is refused. */
  async save() {
    if (this.#half) {
      return this.#say("Half a byte is typed. Type its second digit, and save again.", true);
    }
    if ((await (await this.#text)?.enter()) === false) return;
    if (await this.#submit()) this.#enqueue(async () => void this.#host.save());
  }

  /** Says whether the file now holds what was typed. */
  async #submit() {
    const [text, target] = [this.#input.value, await this.#target];
    if (!target || !this.#isTyped || text === target.text) return true;
    this.#isTyped = false;
    const isMade = await this.#change(async (history) => {
      if (target.isField)
        return this.#make(history, await this.#host.encode(target.span, text), target.span);
      const bytes = parseBytes(text);
      if (bytes.length > target.span.len) {
        throw new Error(`Only ${counted(target.span.len, "byte")} selected; select more first.`);
      }
      return this.#put(history, target.span.start, bytes);
    });
    // What was refused is still to be entered.
    if (!isMade && isSame(target.span, this.#span)) this.#hold(this.#input.value, true);
    return isMade;
  }

  /**
   * @param {Change} history
   * @param {number} start
   * @param {ArrayLike<number>} typed
   */
  async #put(history, start, typed) {
    const [span, bytes] = [{ start, len: typed.length }, Uint8Array.from(typed)];
    const summary = Array.from(bytes, (byte) => HEX[byte]).join(" ");
    return this.#make(history, { ...(await this.#host.mend({ span, bytes })), summary }, span);
  }

  /**
   * @param {Change} history
   * @param {Revision} revision
   * @param {Span} before The bytes that were edited. Others may follow suit.
   */
  #make(history, { summary, splices, warnings }, before) {
    const growth = splices.reduce((sum, { span, bytes }) => sum + bytes.length - span.len, 0);
    const isWithin = splices.every(
      ({ span }) => span.start >= before.start && endOf(span) <= endOf(before),
    );
    const after = { ...before, len: before.len + (isWithin ? growth : 0) };
    if (warnings.length > 0) toast(warnings.map(sentence).join(" "));
    return history.make({ label: summary, splices, before, after });
  }

  /** @param {(history: Change) => Promise<Span | undefined>} change */
  #change(change, of = this.#history) {
    return this.#enqueue(async (history) => {
      const changed = await change(history);
      if (history !== this.#history) return;
      this.#reveal(true);
      this.#describe();
      await this.#host.refresh(changed);
      await (await this.#text)?.follow();
    }, of);
  }

  /**
   * Says whether it went well.
   * @param {(history: Change) => Promise<void>} work
   */
  async #enqueue(work, history = this.#history) {
    if (!history) return false;
    const done = this.#queue.then(() => work(history));
    this.#queue = done.catch((error) => this.#say(messageOf(error), true));
    return done.then(
      () => true,
      () => false,
    );
  }

  #describe() {
    const { done = [], undone = [] } = this.#history ?? {};
    this.#undo.disabled = done.length === 0;
    this.#save.disabled = !this.isEdited;
    this.#redo.disabled = undone.length === 0;
    const advice = "Type a value here, or type over the bytes.";
    this.#say(done.length ? `${counted(done.length, "edit")}. The original is untouched.` : advice);
  }

  /** @param {boolean | string} isShown */
  #reveal(isShown) {
    this.element.hidden = !isShown;
    this.toggle.ariaPressed = String(Boolean(isShown));
  }

  /**
   * @param {string} text
   * @param {boolean} [isError]
   */
  #say(text, isError = false) {
    this.#message.textContent = this.#message.title = text.replace(/^./, (it) => it.toUpperCase());
    this.#message.classList.toggle("error", isError);
    this.#input.ariaInvalid = isError ? "true" : null;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) this.#submit();
    else if (isUndo && !this.#isTyped) this[event.shiftKey ? "redo" : "undo"]();
    else if (event.key === "Escape") {
      this.#hold(this.#stored, false);
      this.#host.leave();
    } else return;
    event.preventDefault();
  }
}
