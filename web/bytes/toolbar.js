// The controls above the bytes, and the strip that names a fault.

import { saveSetting, setting } from "../settings.js";
import { fill, h, textButton } from "../ui/dom.js";
import { hexOffset, messageOf, shortSize } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";

/** @import { LayerInfo } from "../protocol.js" */
/** @import { Dissection } from "./dissection.js" */

/**
 * @typedef {object} ToolbarActions
 * @property {(name: string) => unknown} switchLayer
 * @property {(text: string) => unknown} goTo Throws if the text is no offset in the file.
 * @property {() => unknown} goToFault
 * @property {() => unknown} copy
 */

/** In a narrower window the values start closed, to leave the hex its 16 columns. */
const ROOM_FOR_VALUES = 1400;

export class Toolbar {
  layers = h("div", { class: "segments layers", role: "group", "aria-label": "Layer" });
  #message = h("span", { class: "bytes-message clipped", role: "status" });
  #offset = h("input", {
    class: "go-to",
    type: "text",
    placeholder: "Go to offset",
    title: "0x1a0, 416, +16 or -0x10 (Ctrl+G)",
    spellcheck: "false",
    autocomplete: "off",
    "aria-label": "Go to offset",
    oninput: () => this.say(""),
    onkeydown: (event) => event.key === "Enter" && this.#goTo(event),
  });
  fault = h("div", { class: "bytes-fault", hidden: true });
  #actions;

  /**
   * @param {ToolbarActions} actions
   * @param {HTMLElement} values The pane that its last button opens and closes.
   */
  constructor(actions, values) {
    this.#actions = actions;
    this.copy = iconButton("copy", "Copy as hex (Ctrl+C)", actions.copy);
    const parts = [this.layers, this.#offset, this.#message];
    this.element = h("div", { class: "bar" }, h("h2", {}, "Bytes"), ...parts, this.copy);
    this.element.append(valuesToggle(values));
  }

  /**
   * @param {LayerInfo[]} layers
   * @param {string} current
   */
  showLayers(layers, current) {
    const hadFocus = this.layers.contains(document.activeElement);
    const buttons = layers.map(({ name, about, size }) => {
      const onclick = () => name !== current && this.#actions.switchLayer(name);
      const title = `${about} (${shortSize(size)})`;
      return textButton(name, onclick, { title, "aria-pressed": String(name === current) });
    });
    this.layers.hidden = layers.length < 2;
    fill(this.layers, ...buttons);
    if (hadFocus) buttons.find((button) => button.ariaPressed === "true")?.focus();
  }

  /** @param {Dissection | null} dissection */
  showFault(dissection) {
    const text = dissection?.overview.fault?.text;
    const offset = dissection?.faultOffset ?? null;
    this.fault.hidden = !text;
    fill(
      this.fault,
      icon("error"),
      h("span", { class: "clipped", title: text }, text),
      offset !== null &&
        textButton(`Go to the fault at ${hexOffset(offset)}`, this.#actions.goToFault),
    );
  }

  /**
   * @param {string} text
   * @param {boolean} [isError]
   */
  say(text, isError = false) {
    this.#message.textContent = this.#message.title = text;
    this.#message.classList.toggle("error", isError);
    this.#offset.ariaInvalid = null;
  }

  askForOffset() {
    this.#offset.focus();
    this.#offset.select();
  }

  /** @param {KeyboardEvent} event */
  #goTo(event) {
    event.preventDefault();
    try {
      this.#actions.goTo(this.#offset.value);
    } catch (error) {
      this.say(messageOf(error), true);
      this.#offset.ariaInvalid = "true";
    }
  }
}

/** @param {HTMLElement} values */
function valuesToggle(values) {
  /** @param {boolean} isOpen */
  const setOpen = (isOpen) => {
    values.hidden = !isOpen;
    button.ariaPressed = String(isOpen);
  };
  const button = iconButton("values", "Value inspector", () => {
    setOpen(Boolean(values.hidden));
    saveSetting("values", !values.hidden);
  });
  setOpen(setting("values", innerWidth >= ROOM_FOR_VALUES));
  return button;
}
