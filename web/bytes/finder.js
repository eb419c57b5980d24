// The search box, and the search, which goes in steps so that it can be watched and stopped.

import { isSame } from "../spans.js";
import { h, segments, textButton } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { parseBytes } from "./notation.js";

/** @import { Span } from "../protocol.js" */
/** @import { Dissection } from "./dissection.js" */

/**
 * @typedef {object} FinderHost
 * @property {() => { dissection: Dissection | null, selection: Span | null }} place
 * @property {(span: Span) => unknown} found
 * @property {(text: string, isError?: boolean) => void} say
 */

export class Finder {
  /** @type {Span | null} */ #match = null;
  #searches = 0;
  #isHex = false;
  #matchesCase = false;
  #host;
  #input = h("input", {
    class: "find-text",
    type: "text",
    role: "searchbox",
    spellcheck: "false",
    autocomplete: "off",
    "aria-label": "Find",
    oninput: () => this.#revise(),
    onkeydown: (event) => event.key === "Enter" && this.find(event.shiftKey),
  });
  #modes = segments("Find as", ["Text", "Hex"], (place) => {
    this.#isHex = place === 1;
    this.#revise();
    this.#input.focus();
  });
  #case = textButton("Aa", () => this.#flipCase(), {
    class: "tool",
    title: "Match case",
    "aria-label": "Match case",
  });
  #progress = h("progress", { "aria-label": "Searching" });
  #busy = h("span", { class: "find-busy", hidden: true }, this.#progress);

  /** @param {FinderHost} host */
  constructor(host) {
    this.#host = host;
    this.#busy.append(iconButton("close", "Stop searching (Esc)", () => this.stop()));
    this.element = h(
      "div",
      { class: "finder", role: "search", "aria-label": "In these bytes" },
      this.#busy,
      this.#modes.element,
      this.#input,
      this.#case,
      iconButton("up", "Previous match (Shift+Enter)", () => this.find(true)),
      iconButton("down", "Next match (Enter)", () => this.find(false)),
    );
    this.#revise();
  }

  focus() {
    this.#input.focus();
    this.#input.select();
  }

  /** Stops the search under way, and says whether one was showing progress. */
  stop() {
    const wasBusy = !this.#busy.hidden;
    if (this.#busy.contains(document.activeElement)) this.#input.focus();
    this.#searches++;
    this.#busy.hidden = true;
    return wasBusy;
  }

  /** @param {boolean} backwards */
  async find(backwards) {
    const { dissection, selection } = this.#host.place();
    const text = this.#input.value;
    if (!dissection || !text) return this.focus();
    this.stop();
    this.#host.say("");
    const turn = this.#searches;
    try {
      const pattern = this.#isHex ? { bytes: parseBytes(text) } : { text };
      const query = { pattern, fold: !this.#isHex && !this.#matchesCase, backwards };
      const edge = backwards ? dissection.size : 0;
      const skip = !backwards && selection && isSame(selection, this.#match) ? 1 : 0;
      const origin = (selection?.start ?? edge) + skip;
      let searched = 0;
      // First from the selection to one end, and then from the other end back round to it.
      for (const wrapped of [false, true]) {
        let from = wrapped ? edge : origin;
        while (!wrapped || (backwards ? from > origin : from < origin)) {
          const step = await dissection.ask("find", { ...query, from });
          if (turn !== this.#searches) return;
          if (step.outcome === "absent") break;
          if (step.outcome === "found") {
            this.stop();
            this.#match = { start: step.at, len: step.len };
            this.#host.found(this.#match);
            if (wrapped) this.#host.say(`Wrapped round to the ${backwards ? "end" : "start"}.`);
            return;
          }
          searched += Math.abs(step.from - from);
          from = step.from;
          this.#progress.value = searched / dissection.size;
          this.#busy.hidden = false;
        }
      }
      throw new Error("Not found.");
    } catch (error) {
      if (turn !== this.#searches) return;
      this.stop();
      this.#input.ariaInvalid = "true";
      this.#host.say(messageOf(error), true);
    }
  }

  #flipCase() {
    this.#matchesCase = !this.#matchesCase;
    this.#revise();
  }

  /** Starts afresh, after the question changed. */
  #revise() {
    this.stop();
    this.#match = null;
    this.#host.say("");
    this.#input.ariaInvalid = null;
    this.#input.placeholder = this.#isHex ? "Find bytes: 00 F0 FF" : "Find text";
    this.#modes.press(Number(this.#isHex));
    this.#case.ariaPressed = String(this.#matchesCase);
    this.#case.disabled = this.#isHex;
  }
}
