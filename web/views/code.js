// A disassembly, whose jumps can be followed and whose lines can be marked.

import { holds } from "../spans.js";
import { h } from "../ui/dom.js";

/** @import { CodeLine, Span } from "../protocol.js" */

/** The browser lays out only the blocks in sight. */
const BLOCK_LINES = 60;

export class Code {
  element = h("div", { class: "code", tabindex: 0, role: "group", "aria-label": "Disassembly" });
  #lines;
  #spell;
  /** @type {Map<number, HTMLElement>} By first word. */ #rows = new Map();
  /** @type {Map<string, HTMLElement[]>} By class. */ #marked = new Map();

  /**
   * @param {CodeLine[]} lines
   * @param {(line: CodeLine) => void} [choose] Told of a click on a line, or of a jump to it.
   * @param {object} [how] For a part of a longer program.
   * @param {(word: number) => string} [how.spell]
   * @param {(line: CodeLine) => void} [how.follow] Makes the jump of a line.
   */
  constructor(lines, choose, { spell = String, follow } = {}) {
    this.#lines = lines;
    this.#spell = spell;
    for (let first = 0; first < lines.length; first += BLOCK_LINES) {
      const rows = lines.slice(first, first + BLOCK_LINES).flatMap((line) => this.#render(line));
      this.element.append(h("div", { class: "block" }, ...rows));
    }
    this.element.onclick = ({ target }) => {
      const isJump = follow && target instanceof HTMLButtonElement;
      const clicked = /** @type {Element} */ (target).closest(isJump ? ".line" : "[data-word]");
      const line = lines.find(({ word }) => String(word) === clicked?.getAttribute("data-word"));
      if (!line) return;
      if (isJump) return follow(line);
      this.goTo(line.word);
      choose?.(line);
    };
  }

  /** @param {CodeLine} line */
  #render({ word, label, name, operands, target }) {
    const rest =
      target === null
        ? h("span", { class: "clipped" }, operands)
        : h("button", { type: "button", "data-word": target, title: "Follow" }, operands);
    const number = h("span", { class: "muted" }, this.#spell(word));
    const row = h("div", { class: "line", "data-word": word }, number, h("b", {}, name), rest);
    this.#rows.set(word, row);
    return label ? [h("h2", {}, label), row] : [row];
  }

  /**
   * Gives these lines a class, and takes it from the others.
   * @param {"chosen" | "running" | "faulty"} name
   * @param {number[]} words
   */
  mark(name, words) {
    const rows = words.flatMap((word) => this.#rows.get(word) ?? []);
    for (const row of this.#marked.get(name) ?? []) row.classList.toggle(name, rows.includes(row));
    for (const row of rows) row.classList.add(name);
    this.#marked.set(name, rows);
  }

  /** @param {number} word */
  goTo(word) {
    this.mark("chosen", [word]);
    const row = this.#rows.get(word);
    if (!row) return;
    const [own, box] = [row.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (own.top < box.top || own.bottom > box.bottom) row.scrollIntoView({ block: "center" });
  }

  /** @param {Span | null} selected */
  goToBytes(selected) {
    const at = selected?.start ?? -1;
    this.goTo(this.#lines.find(({ span }) => holds(span, at))?.word ?? -1);
  }
}
