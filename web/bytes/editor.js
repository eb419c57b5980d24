// The strip that changes bytes: a field's value, hex typed in the grid, undo, redo and saving.

import { byteAt, isSame } from "../spans.js";
import { fill, h } from "../ui/dom.js";
import { counted, hexOffset, messageOf } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { HEX, parseBytes } from "./notation.js";

/** @import { History } from "../edits.js" */
/** @import { Span, Splice } from "../protocol.js" */
/** @import { Trail } from "./dissection.js" */

/**
 * @typedef {object} EditorHost
 * @property {(span: Span, text: string) => Promise<Splice>} encode
 * @property {(changed: Span | undefined) => Promise<void>} refresh Selects those bytes, if given.
 * @property {() => void} leave
 */

export class Editor {
  /** @type {History | null} */ #history = null;
  /** @type {Span | null} */ #span = null;
  /** @type {Promise<{ span: Span, isField: boolean, text: string } | null>} */
  #target = Promise.resolve(null);
  /** What the box held before anything was typed in it. */
  #stored = "";
  #isTyped = false;
  /** @type {{ offset: number, digit: string } | null} Half of a byte that is being typed. */
  #half = null;
  /** Edits are made one at a time, in the order in which they were typed. */
  #queue = Promise.resolve();
  #host;
  #label = h("label", { class: "clipped", for: "new-value" });
  #input = h("input", {
    id: "new-value",
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    oninput: () => {
      this.#isTyped = true;
      this.#say("");
    },
    onkeydown: (event) => this.#onKey(event),
  });
  #set = h("button", { type: "button", onclick: () => this.#submit() }, "Set");
  #message = h("span", { class: "bytes-message clipped", role: "status" });
  #undo = iconButton("undo", "Undo (Ctrl+Z)", () => this.undo());
  #redo = iconButton("redo", "Redo (Ctrl+Shift+Z)", () => this.redo());
  #save = h("button", { type: "button", onclick: () => this.save() }, "Save a copy");
  toggle = h(
    "button",
    { type: "button", title: "Edit (F2)", onclick: () => this.#reveal(this.element.hidden) },
    "Edit",
  );

  /** @param {EditorHost} host */
  constructor(host) {
    this.#host = host;
    const parts = [this.#label, this.#input, this.#set, this.#message];
    const properties = { class: "bar editor", role: "group", "aria-label": "Editing" };
    this.element = h("div", properties, ...parts, this.#undo, this.#redo, this.#save);
    this.#reveal(false);
  }

  /** @param {History | null} history Null for bytes that cannot be edited. */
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
    if (!isSame(span, this.#span)) [this.#input.value, this.#isTyped] = ["", false];
    this.#span = span;
    this.#input.disabled = this.#set.disabled = !span;
    const aimed = Promise.resolve(found).then(([bytes, trail] = [new Uint8Array(), null]) => {
      const row = trail?.at(-1)?.[1];
      if (!span) return null;
      if (row?.takesAValue && isSame(row.span, span)) {
        return { span, isField: true, label: `${row.label} (${row.typeName})`, text: row.value };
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
    if (this.#isTyped) return;
    this.#input.value = this.#stored;
    if (document.activeElement === this.#input) this.#input.select();
  }

  focus() {
    if (!this.#history) return;
    this.#reveal(true);
    this.#input.focus();
    this.#input.select();
  }

  /**
   * Takes one hex digit for the byte at `offset`, and says whether that completed it.
   * @param {string} digit
   * @param {number} offset
   */
  type(digit, offset) {
    if (!this.#history) return false;
    this.#reveal(true);
    const first = this.#half?.offset === offset && this.#half.digit;
    this.#half = first ? null : { offset, digit };
    if (!first) {
      this.#say(`${hexOffset(offset)}: ${digit.toUpperCase()}_ Type the second digit.`);
      return false;
    }
    this.#change(async (history) => {
      await history.make({ span: byteAt(offset), bytes: parseBytes(first + digit) });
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
    return Boolean(this.#history?.done.length);
  }

  save() {
    this.#enqueue(async (history) => this.#say(`Saved a copy as ${await history.save()}.`));
  }

  async #submit() {
    const [text, target] = [this.#input.value, await this.#target];
    if (!target || !this.#isTyped || text === target.text) return;
    this.#isTyped = false;
    this.#change(async (history) => {
      if (target.isField) return history.make(await this.#host.encode(target.span, text));
      const bytes = parseBytes(text);
      if (bytes.length > target.span.len) {
        throw new Error(`Only ${counted(target.span.len, "byte")} selected; select more first.`);
      }
      return history.make({ span: { start: target.span.start, len: bytes.length }, bytes });
    });
  }

  /** @param {(history: History) => Promise<Span | undefined>} change */
  #change(change) {
    this.#enqueue(async (history) => {
      const changed = await change(history);
      if (history !== this.#history) return;
      this.#reveal(true);
      this.#describe();
      await this.#host.refresh(changed);
    });
  }

  /** @param {(history: History) => Promise<void>} work */
  #enqueue(work) {
    const history = this.#history;
    if (!history) return;
    this.#queue = this.#queue
      .then(() => work(history))
      .catch((error) => this.#say(messageOf(error), true));
  }

  #describe() {
    const { done = [], undone = [] } = this.#history ?? {};
    this.#undo.disabled = this.#save.disabled = done.length === 0;
    this.#redo.disabled = undone.length === 0;
    const advice = "Type a value here, or hex digits in the grid.";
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
    if (event.key === "Enter") this.#submit();
    else if (isUndo && !this.#isTyped) this[event.shiftKey ? "redo" : "undo"]();
    else if (event.key === "Escape") {
      [this.#input.value, this.#isTyped] = [this.#stored, false];
      this.#host.leave();
    } else return;
    event.preventDefault();
  }
}
