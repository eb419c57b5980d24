// A text file as a whole, to type in. The engine keeps its encoding and its line ends.

import { fill, h } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";

/**
 * @typedef {object} Surface Lines count from 1.
 * @property {() => string} text
 * @property {() => void} focus
 * @property {(name: string, lines: number[]) => void} mark Gives these a class, and takes it from others.
 * @property {(line: number) => void} goTo Scrolls it into sight.
 * @property {() => () => void} hold Gives what restores its focus and scroll, once it has been moved.
 * @property {() => void} close
 *
 * @typedef {{ label: string, input: () => void, line?: (line: number) => void }} Listener
 */

/** What is typed is entered after this pause. */
const PAUSE_MS = 500;

/**
 * For a site that was built without Node, and so without CodeMirror. It marks no lines.
 * @type {typeof import("./code-mirror.js").mount}
 */
function plain(host, text, { label, input }) {
  const properties = { "aria-label": label, spellcheck: "false", wrap: "off", oninput: input };
  const box = host.appendChild(h("textarea", properties, text));
  const [focus, ignore] = [() => box.focus(), () => {}];
  const hold = () => (box === document.activeElement ? focus : ignore);
  return {
    text: () => box.value,
    focus,
    mark: ignore,
    goTo: ignore,
    hold,
    close: () => box.remove(),
  };
}

const library = () => import("./code-mirror.js").catch(() => ({ mount: plain }));

/** @type {(...all: Parameters<typeof plain>) => Promise<Surface>} */
export const mountSurface = async (...all) => (await library()).mount(...all);

export class TextEditor {
  /** @type {Surface | null} */ #surface = null;
  /** What the file holds, as far as is known here. */
  #entered = "";
  #timer = 0;
  #isClosed = false;
  #element;
  #file;

  /**
   * @param {HTMLElement} element
   * @param {object} file
   * @param {() => Promise<string>} file.read
   * @param {(text: string) => Promise<boolean>} file.write Says whether it was taken.
   */
  constructor(element, file) {
    this.#element = element;
    this.#file = file;
    element.addEventListener("focusout", this);
  }

  handleEvent() {
    this.enter();
  }

  /** Shows the file as it is now, unless that is what was typed. */
  async follow() {
    const known = this.#entered;
    try {
      const [text, { mount }] = await Promise.all([this.#file.read(), library()]);
      if (this.#isClosed || known !== this.#entered || (this.#surface && text === known)) return;
      const [host, isFirst] = [h("div"), !this.#surface];
      this.#surface?.close();
      fill(this.#element, host);
      this.#entered = text;
      const input = () => {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.enter(), PAUSE_MS);
      };
      this.#surface = mount(host, text, { label: "Text of the file", input });
      if (isFirst) this.#surface.focus();
    } catch (error) {
      if (!this.#isClosed) fill(this.#element, h("p", { class: "failed" }, messageOf(error)));
    }
  }

  /** Says whether the file now holds what was typed. */
  async enter() {
    clearTimeout(this.#timer);
    const [before, text = before] = [this.#entered, this.#surface?.text()];
    if (text === before) return true;
    this.#entered = text;
    const isTaken = await this.#file.write(text);
    if (!isTaken && this.#entered === text) this.#entered = before;
    return isTaken;
  }

  close() {
    this.enter();
    this.#isClosed = true;
    this.#element.removeEventListener("focusout", this);
    this.#surface?.close();
    this.#surface = null;
    fill(this.#element);
  }
}
