// The command palette: one box for names, commands, a texture's users, and text or bytes in files.

import { parseBytes } from "../bytes/notation.js";
import { isCancelled } from "../loader/loader.js";
import { filterAll } from "../study/filter.js";
import { fill, h, on, textButton } from "../ui/dom.js";
import { counted, hexOffset, messageOf } from "../ui/format.js";
import { Results } from "./results.js";
import { SourceIndex } from "./source-index.js";

/** @import { Command } from "../commands.js" */
/** @import { Match, Sort } from "../protocol.js" */
/** @import { Result } from "./results.js" */

/** @type {Record<string, { hint: string, sorts?: Sort[] }>} */
const SCOPES = {
  All: { hint: "Find a file, piece, joint, material, texture or command", sorts: [] },
  Models: { hint: "Find a model or unit", sorts: ["model", "unit"] },
  Images: { hint: "Find an image", sorts: ["image", "sequence"] },
  Animations: { hint: "Find an animation or script", sorts: ["animation"] },
  Folders: { hint: "Find a folder or archive", sorts: ["folder", "archive"] },
  Parts: { hint: "Find a piece, joint or material", sorts: ["piece", "joint", "material"] },
  Textures: { hint: "Find a texture", sorts: ["texture", "sequence"] },
  Sounds: { hint: "Find a sound or film", sorts: ["sound", "film"] },
  Messages: { hint: "Find words that the game says", sorts: ["message"] },
  "Used by": { hint: "A texture’s name, to list the models that use it" },
  "Text in files": { hint: "Text to look for in every file, in any case" },
  "Bytes in files": { hint: "Bytes to look for in every file, such as 00 F0 FF" },
  jq: { hint: "A filter for every file, such as select(.triangles > 500) | .triangles" },
};
/** While the index grows, the answer is brought up to date this often. */
const REFRESH_MS = 250;
const MOST_FOUND_IN_FILES = 1000;

export class Palette {
  #scope = "All";
  #turn = 0;
  #timer = 0;
  #searchLife = new AbortController();
  #loader;
  #index;
  #navigate;
  #commands;
  #input = h("input", {
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    "aria-label": "Search",
    oninput: () => this.#search(),
  });
  #results = new Results(this.#input, () => this.#dialog.close());
  #scopes = Object.keys(SCOPES).map((name) => textButton(name, () => this.#choose(name)));
  #summary = h("span", { class: "clipped", role: "status" });
  #indexing = h("span", { class: "indexing muted" });
  #dialog = h(
    "dialog",
    { id: "palette", "aria-label": "Search", closedby: "any", onclose: () => this.#onClose() },
    this.#input,
    h("div", { class: "scopes", role: "group", "aria-label": "Look for" }, ...this.#scopes),
    this.#results.element,
    h("div", { class: "palette-status" }, this.#summary, this.#indexing),
  );

  /**
   * @param {import("../loader/loader.js").Loader} loader
   * @param {() => Command[]} commands
   * @param {(link: import("../link.js").Link) => void} navigate
   */
  constructor(loader, commands, navigate) {
    this.#loader = loader;
    this.#navigate = navigate;
    this.#commands = commands;
    this.#index = new SourceIndex(loader);
    on(this.#index, "progress", () => {
      this.#timer ||= setTimeout(() => this.#catchUp(), REFRESH_MS);
    });
    document.body.append(this.#dialog);
  }

  /**
   * Without a scope, it opens on the last search, so that its other answers can be visited.
   * @param {string} [scope]
   * @param {string} [text]
   */
  open(scope = this.#scope, text = this.#input.value) {
    if (!this.#dialog.open) this.#dialog.showModal();
    if (this.#loader.hasSource) this.#index.build();
    this.#input.value = text;
    this.#input.select();
    this.#choose(scope);
    this.#showProgress();
  }

  /** @param {string} scope */
  #choose(scope) {
    this.#scope = scope;
    this.#results.forgetEnter();
    for (const button of this.#scopes) button.ariaPressed = String(button.textContent === scope);
    this.#input.placeholder = SCOPES[scope].hint;
    this.#input.focus();
    this.#search();
  }

  /** The event comes late, by when a choice may have opened it again. */
  #onClose() {
    if (this.#dialog.open) return;
    this.#turn++;
    this.#searchLife.abort();
  }

  #catchUp() {
    this.#timer = 0;
    if (!this.#dialog.open) return;
    this.#showProgress();
    if (!this.#scope.endsWith("in files") && this.#scope !== "jq") this.#search(true);
  }

  #showProgress() {
    const { progress, failure, isDone } = this.#index;
    const { visited = 0, waiting = 1, failures = 0, firstFailure = null } = progress ?? {};
    const bar = h("progress", { value: visited, max: visited + waiting, "aria-label": "Indexing" });
    const unread = failures > 0 && `, ${failures.toLocaleString("en")} unreadable`;
    this.#indexing.title = firstFailure ?? "";
    if (!this.#loader.hasSource) fill(this.#indexing, "Open a folder or disc to search it");
    else if (failure) fill(this.#indexing, `Indexing stopped: ${failure}`);
    else if (isDone) fill(this.#indexing, `Indexed ${counted(visited, "path")}`, unread);
    else fill(this.#indexing, bar, `Indexing, ${waiting.toLocaleString("en")} to go`);
  }

  /** @param {boolean} [keepsPlace] */
  async #search(keepsPlace = false) {
    const turn = ++this.#turn;
    this.#searchLife.abort();
    this.#searchLife = new AbortController();
    const [scope, text] = [this.#scope, this.#input.value];
    this.#results.element.ariaBusy = "true";
    try {
      for await (const [results, summary] of this.#answers(scope, text)) {
        if (turn !== this.#turn) return;
        this.#results.show(results, keepsPlace);
        fill(this.#summary, summary);
        keepsPlace = true;
      }
    } catch (error) {
      if (turn !== this.#turn || isCancelled(error)) return;
      this.#results.show([], false);
      fill(this.#summary, messageOf(error));
    }
    if (turn === this.#turn) this.#results.settle(this.#index.isDone || !this.#loader.hasSource);
  }

  /**
   * @param {string} scope
   * @param {string} text
   * @returns {AsyncGenerator<[Result[], string]>}
   */
  async *#answers(scope, text) {
    const { sorts } = SCOPES[scope];
    const commands = scope === "All" ? this.#matchingCommands(text) : [];
    if (!this.#loader.hasSource || (!text.trim() && !sorts?.length)) return yield [commands, ""];
    if (scope.endsWith("in files")) return yield* this.#inFiles(text, scope.startsWith("Text"));
    if (scope === "jq") return yield* this.#filtered(text);
    const { found, total } = await this.#index.ask(
      sorts ? { verb: "query", text, sorts } : { verb: "users", texture: text.trim() },
    );
    if (!sorts && total === 0) return yield await this.#namesLike(text);
    const count = sorts
      ? counted(total + commands.length, "result")
      : `Used by ${counted(total, "model")}`;
    const cut = found.length < total ? `; the first ${found.length} are shown` : "";
    yield [[...commands, ...found.map((match) => this.#result(match))], count + cut];
  }

  /**
   * @param {string} text Part of a texture's name, perhaps.
   * @returns {Promise<[Result[], string]>}
   */
  async #namesLike(text) {
    const { found } = await this.#index.ask({ verb: "query", text, sorts: ["texture"] });
    const names = new Map(found.map(({ name }) => [name.toLowerCase(), name]));
    /** @type {Result[]} */
    const results = [...names.values()].map((name) => {
      const run = () => this.open("Used by", name);
      return { name, detail: "", kind: "texture", run };
    });
    const advice = results.length > 0 ? " Choose one of these." : "";
    return [results, `No model has a texture of that very name.${advice}`];
  }

  /**
   * @param {string} text
   * @param {boolean} isText
   * @returns {AsyncGenerator<[Result[], string]>}
   */
  async *#inFiles(text, isText) {
    const pattern = isText ? { text } : { bytes: parseBytes(text) };
    /** @type {Result[]} */
    const results = [];
    let unread = 0;
    for await (const { found, failures, share } of this.#index.grep(pattern, isText)) {
      results.push(...found.map((match) => this.#result(match)));
      unread += failures;
      const count = counted(results.length, "result");
      if (results.length >= MOST_FOUND_IN_FILES) return yield [results, `Stopped at ${count}`];
      yield [results, `${count} so far, ${Math.floor(100 * share)}% searched`];
    }
    const skipped = unread > 0 ? `; ${counted(unread, "file")} could not be read` : "";
    yield [results, `${counted(results.length, "result")}, up to 10 from each file${skipped}`];
  }

  /**
   * @param {string} text
   * @returns {AsyncGenerator<[Result[], string]>}
   */
  async *#filtered(text) {
    for await (const [found, summary] of filterAll(this.#loader, text, this.#searchLife.signal)) {
      /** @type {Result[]} */
      const results = found.map(([path, name]) => ({
        name,
        detail: path,
        kind: "bytes",
        run: () => this.#navigate({ path, keys: {} }),
      }));
      yield [results, summary];
    }
  }

  /**
   * @param {string} text
   * @returns {Result[]}
   */
  #matchingCommands(text) {
    const wanted = text.toLowerCase().split(/\s+/).filter(Boolean);
    return this.#commands().flatMap(({ label, group, keys = "", run }) => {
      const name = group ? `${group}: ${label}` : label;
      const words = name.toLowerCase().split(/\W+/);
      const fits = wanted.every((start) => words.some((word) => word.startsWith(start)));
      return fits ? [{ name, detail: keys, kind: "command", run }] : [];
    });
  }

  /**
   * @param {Match} match
   * @returns {Result}
   */
  #result({ name, sort, place }) {
    const at = sort === "bytes" ? ` at ${hexOffset(Number(place.keys.at))}` : "";
    return { name, detail: place.path + at, kind: sort, run: () => this.#navigate(place) };
  }
}
