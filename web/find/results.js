// The palette's list, which is steered from its text box.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { IconName } from "../ui/icons.js" */
/** @import { Sort } from "../protocol.js" */

/**
 * @typedef {object} Result
 * @property {string} name
 * @property {string} detail
 * @property {Sort | "command"} kind
 * @property {() => unknown} run
 */

/** @type {Record<Result["kind"], [IconName, string]>} */
const LOOKS = {
  folder: ["folder", "folder"],
  archive: ["archive", "archive"],
  model: ["model", "model"],
  animation: ["animation", "animation"],
  image: ["image", "image"],
  sound: ["sound", "sound"],
  film: ["film", "film"],
  message: ["text", "message"],
  symbol: ["other", "symbol"],
  text: ["text", "text"],
  other: ["other", "file"],
  unit: ["model", "unit"],
  piece: ["isolate", "piece"],
  joint: ["isolate", "joint"],
  material: ["theme", "material"],
  texture: ["image", "texture in model"],
  sequence: ["image", "picture"],
  bytes: ["values", ""],
  command: ["chevron", "command"],
};

export class Results {
  /** @type {Result[]} */ #results = [];
  #current = 0;
  /** Whether the list is for older text than the box holds. */
  #isStale = false;
  /** Whether Enter was pressed before there was anything to choose. */
  #isAwaited = false;
  #input;
  #onChoice;
  element = h("div", { id: "results", role: "listbox", "aria-label": "Results", tabindex: 0 });

  /**
   * @param {HTMLInputElement} input
   * @param {() => void} onChoice
   */
  constructor(input, onChoice) {
    this.#input = input;
    this.#onChoice = onChoice;
    Object.assign(input, { role: "combobox", ariaExpanded: "true", ariaAutoComplete: "list" });
    input.setAttribute("aria-controls", this.element.id);
    input.addEventListener("input", () => {
      [this.#isStale, this.#isAwaited] = [true, false];
    });
    for (const part of [input, this.element]) {
      part.addEventListener("keydown", (event) => this.#onKey(/** @type {any} */ (event)));
    }
  }

  /**
   * @param {Result[]} results
   * @param {boolean} keepsPlace
   */
  show(results, keepsPlace) {
    /** @type {(one?: Result, other?: Result) => boolean} */
    const isSame = (one, other) => one?.name === other?.name && one?.detail === other?.detail;
    const chosen = keepsPlace && this.#current > 0 ? this.#results[this.#current] : undefined;
    // Rows that stay keep their elements, so that a click on one is not lost.
    const changed = results.findIndex((result, place) => !isSame(result, this.#results[place]));
    const kept = changed < 0 ? results.length : changed;
    while (this.element.children.length > kept) this.element.lastElementChild?.remove();
    this.element.append(...results.slice(kept).map((it, place) => this.#row(it, kept + place)));
    [this.#results, this.#isStale] = [[...results], false];
    const place = results.findIndex((result) => isSame(result, chosen));
    this.#moveTo(Math.max(0, place), !keepsPlace);
    if (this.#isAwaited && results.length > 0) this.#choose(0);
  }

  /** @param {boolean} isFinal Whether no more can be found. */
  settle(isFinal) {
    this.element.ariaBusy = String(!isFinal);
    if (isFinal) this.forgetEnter();
  }

  /** An Enter that came early is for the search that it was pressed on, and no other. */
  forgetEnter() {
    this.#isAwaited = false;
  }

  /**
   * @param {Result} result
   * @param {number} place
   */
  #row({ name, detail, kind }, place) {
    const [picture, label] = LOOKS[kind];
    return h(
      "div",
      {
        id: `result-${place}`,
        role: "option",
        "data-kind": kind,
        onclick: () => this.#choose(place),
      },
      icon(picture),
      h("span", { class: "name clipped" }, name || "(no name)"),
      h("span", { class: "detail muted clipped", title: detail }, detail),
      h("span", { class: "kind muted" }, label),
    );
  }

  /**
   * @param {number} place
   * @param {boolean} scrolls
   */
  #moveTo(place, scrolls) {
    this.element.querySelector('[aria-selected="true"]')?.removeAttribute("aria-selected");
    this.#current = place;
    const row = this.element.children[place];
    if (!row) return this.#input.removeAttribute("aria-activedescendant");
    row.ariaSelected = "true";
    this.#input.setAttribute("aria-activedescendant", row.id);
    if (scrolls) row.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} place */
  #choose(place) {
    this.#isAwaited = false;
    this.#onChoice();
    this.#results[place].run();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const count = this.#results.length;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (step) this.#moveTo(Math.max(0, Math.min(count - 1, this.#current + step)), true);
    else if (event.key !== "Enter") return;
    else if (!this.#isStale && count > 0) this.#choose(this.#current);
    else this.#isAwaited = this.element.ariaBusy === "true" && this.#input.value.trim() !== "";
    event.preventDefault();
  }
}
