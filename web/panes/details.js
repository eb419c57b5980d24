// More about the part that was chosen in the inspector, beside the 3D view.

import { toCanvas } from "../ui/bitmap.js";
import { emit, fill, h } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";

/** @import { Block, Figure, Span, Switch, Tint } from "../protocol.js" */

/** Sends `select` with a span, and `option` with a key and its value. */
export class Details extends EventTarget {
  element = h("section", { id: "details", "aria-label": "Details", hidden: true });
  /** @type {Map<HTMLElement, Switch>} */
  #switches = new Map();

  /**
   * @param {string} title
   * @param {Block[]} blocks
   */
  show(title, blocks) {
    // A switch that can no longer be seen could not be turned off.
    if (!blocks.some((block) => block.switch?.isOn)) this.#turnTo(null);
    this.#switches.clear();
    const close = iconButton("close", "Close the details", () => this.close());
    fill(
      this.element,
      h("div", { class: "bar" }, h("strong", { class: "clipped" }, title), close),
      h("div", { class: "blocks", tabindex: 0 }, ...blocks.map((block) => this.#block(block))),
    );
    this.element.hidden = blocks.length === 0;
  }

  close() {
    this.#turnTo(null);
    this.clear();
  }

  clear() {
    this.#switches.clear();
    this.element.hidden = true;
  }

  /** @param {HTMLElement | null} chosen */
  #turnTo(chosen) {
    for (const [button, { key, value }] of this.#switches) {
      if (button === chosen) emit(this, "option", [key, value]);
      else if (!chosen && button.ariaPressed === "true") emit(this, "option", [key, ""]);
      button.ariaPressed = String(button === chosen);
    }
  }

  /** @param {Block} block */
  #block(block) {
    const { title, span, equations, rows, pictures, tints, code } = block;
    if (code) return h("details", {}, h("summary", {}, title), h("pre", { tabindex: 0 }, code));
    const terms = rows.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)]);
    const samples = [...pictures.map((it) => this.#picture(it)), ...tints.map(tintElement)];
    return h(
      "div",
      { class: title ? "block" : "block plate", role: "group", "aria-label": title || null },
      title &&
        h(
          "div",
          { class: "heading" },
          h("h3", {}, title),
          span && this.#toBytes(span, `Bytes of ${title}`, "Bytes"),
          block.switch && this.#switch(block.switch, title),
        ),
      ...equations.map((equation) => h("code", {}, equation)),
      terms.length > 0 && h("dl", {}, ...terms),
      samples.length > 0 && h("div", { class: "samples" }, ...samples),
    );
  }

  /**
   * @param {Span} span
   * @param {string} label
   * @param {Node | string} content
   */
  #toBytes(span, label, content) {
    const onclick = () => emit(this, "select", span);
    return h("button", { type: "button", title: label, "aria-label": label, onclick }, content);
  }

  /**
   * @param {Switch} wanted
   * @param {string} title
   */
  #switch(wanted, title) {
    const help = `Draw the model as it is after ${title}`;
    const properties = { type: "button", title: help, "aria-pressed": `${wanted.isOn}` };
    const button = h("button", properties, "View as of here");
    button.onclick = () => this.#turnTo(button.ariaPressed === "true" ? null : button);
    this.#switches.set(button, wanted);
    return button;
  }

  /** @param {Figure} picture */
  #picture({ label, bitmap, span }) {
    return span ? this.#toBytes(span, `Bytes of ${label}`, toCanvas(bitmap)) : toCanvas(bitmap);
  }
}

/** @param {Tint} tint */
function tintElement({ label, rgba }) {
  const swatch = h("span", { class: "swatch" });
  swatch.style.background = `rgb(${rgba.slice(0, 3).join(" ")})`;
  return h("span", { class: "tint" }, swatch, label, h("span", { class: "muted" }, rgba.join(" ")));
}
