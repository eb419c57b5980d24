// The text that a file is compiled from. What is typed is compiled into it after a pause.

import { mountSurface } from "../bytes/text-editor.js";
import { makeRevision } from "../changes/revision.js";
import { holds } from "../spans.js";
import { fill, h, textButton } from "../ui/dom.js";
import { messageOf, sentence } from "../ui/format.js";

/** @import { Page } from "../changes/commands.js" */
/** @import { Listing, Span } from "../protocol.js" */

const PAUSE_MS = 600;

/** @type {Map<string, string>} Texts that do not compile yet, by what they were typed over. */
const drafts = new Map();
/** @type {SourceEditor | undefined} It outlives the views that each compiling replaces. */
let latest;

/**
 * @param {Page} page
 * @param {string} path
 */
export function sourceOf(page, path) {
  if (latest?.path !== path) {
    latest?.close();
    latest = new SourceEditor(page, path);
  }
  latest.element.hidden = false;
  return latest;
}

export class SourceEditor {
  #host = h("div", { class: "source-text" });
  #status = h("div", { class: "source-status", role: "status" });
  element = h("div", { class: "source" }, this.#host, this.#status);
  /** @type {((span: Span) => unknown) | null} Told of the bytes of the line that the user is on. */
  onChoose = null;
  /** @type {import("../bytes/text-editor.js").Surface | null} */ #surface = null;
  /** @type {Listing | null} */ #listing = null;
  /** @type {string[]} Of the last compiling. */ #warnings = [];
  /** @type {(() => void) | null} Puts the focus and the scroll back, after the view was replaced. */
  #restore = null;
  /** Compilings take turns. */
  #queue = Promise.resolve();
  #isDirty = false;
  #timer = 0;
  #page;

  /**
   * @param {Page} page
   * @param {string} path
   */
  constructor(page, path) {
    this.#page = page;
    this.path = path;
  }

  /** Shows the file as it is now, unless something newer has been typed. */
  async follow() {
    this.#restore?.();
    this.#restore = null;
    try {
      const listing = await this.#page.loader.write({ verb: "listing", path: this.path });
      const isSame = this.#surface && listing.text === this.#listing?.text;
      this.#listing = listing;
      const text = listing.text.replace(/\r\n?/g, "\n");
      if (!isSame && text !== this.#surface?.text())
        await this.#mount(drafts.get(listing.text) ?? text);
      this.#isDirty = this.#surface?.text() !== text;
      if (this.#isDirty) return this.#wait();
      const warnings = this.#warnings.map((it) => h("div", { class: "warned" }, sentence(it)));
      fill(this.#status, h("span", { class: "muted" }, listing.about), ...warnings);
    } catch (error) {
      fill(this.#status, h("span", { class: "failed" }, messageOf(error)));
    }
  }

  /** @param {string} text */
  async #mount(text) {
    const host = h("div");
    this.#surface?.close();
    fill(this.#host, host);
    this.#warnings = [];
    this.#surface = await mountSurface(host, text, {
      label: "Source of the script",
      input: () => {
        this.#isDirty = true;
        this.#wait();
      },
      line: (line) => {
        const own = !this.#isDirty && this.#listing?.lines.find((it) => it.line === line);
        if (own) this.onChoose?.(own.span);
      },
    });
  }

  #wait() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#compileInTurn(), PAUSE_MS);
  }

  #compileInTurn(text = this.#surface?.text() ?? "") {
    this.#timer = 0;
    this.#queue = this.#queue.then(() => this.#compile(text));
  }

  /** @param {string} text */
  async #compile(text) {
    const [page, listing, { path }] = [this.#page, this.#listing, this];
    if (!listing) return;
    const { name, options } = listing;
    try {
      const revision = await page.loader.write(
        { verb: "import", path, name, options },
        new Blob([text]),
      );
      await makeRevision(page, revision);
      drafts.delete(listing.text);
      // What has been typed since then stays.
      this.#listing = await page.loader.write({ verb: "listing", path });
      this.#warnings = revision.warnings;
      this.#surface?.mark("faulty", []);
      this.#restore = this.#surface?.hold() ?? null;
      await page.refresh();
    } catch (error) {
      drafts.set(listing.text, text);
      const message = messageOf(error);
      const line = Number(message.startsWith(name) && message.match(/ at line (\d+)/)?.[1]);
      this.#surface?.mark("faulty", line ? [line] : []);
      fill(
        this.#status,
        textButton(message, () => line && this.#surface?.goTo(line), { class: "failed" }),
      );
    }
  }

  /** @param {number} word */
  #lineOf(word) {
    return (!this.#isDirty && this.#listing?.lines.findLast((it) => it.word <= word)?.line) || [];
  }

  /**
   * @param {"chosen" | "running" | "faulty"} name
   * @param {number[]} words
   */
  mark(name, words) {
    if (this.#isDirty && name === "faulty") return;
    this.#surface?.mark(
      name,
      words.flatMap((word) => this.#lineOf(word)),
    );
  }

  /** @param {number} word */
  goTo(word) {
    this.mark("chosen", [word]);
    for (const line of [this.#lineOf(word)].flat()) this.#surface?.goTo(line);
  }

  /** @param {Span | null} selected */
  goToBytes(selected) {
    this.goTo(
      this.#listing?.lines.find(({ span }) => holds(span, selected?.start ?? -1))?.word ?? -1,
    );
  }

  close() {
    clearTimeout(this.#timer);
    if (this.#timer) this.#compileInTurn();
    this.#surface?.close();
  }
}
