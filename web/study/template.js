// Clues about a file, beside a template that dissects it. The template is typed, opened, or made by pointing.

import { mountSurface } from "../bytes/text-editor.js";
import { LONGEST_DATA, packed } from "../share/carry.js";
import { MOST_CARRIED, unpack } from "../sources/linked.js";
import { chooseFiles } from "../ui/choose-files.js";
import { askUser } from "../ui/dialog.js";
import { fill, h, textButton } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { messageOf, sentence } from "../ui/format.js";
import { clueElements } from "./clues.js";
import { FieldForm } from "./field-form.js";
import { fitting, forget, keep, load, suffixOf } from "./template-store.js";

/** @import { Stored } from "./template-store.js" */
/** @import { Context } from "./tools.js" */
/** @typedef {Record<string, string>} Texts As a `Target` has them. */

/** What is typed is tried after this pause. */
const PAUSE_MS = 400;
const INVITATION =
  "Select bytes and name them to begin a template, or open one in Kaitai Struct's language.";

/**
 * @param {string} name
 * @param {string} text
 * @returns {Stored}
 */
const fresh = (name, text) => ({
  key: String(Math.random()),
  name,
  text,
  suffixes: [],
  magic: [],
  savedAt: Date.now(),
});

/** @param {File} file */
async function textOf(file) {
  // Unlike `text()`, a reader heeds a byte-order mark.
  const reader = new FileReader();
  await new Promise((onload, onerror) =>
    Object.assign(reader, { onload, onerror }).readAsText(file),
  );
  return String(reader.result).replace(/\r\n?/g, "\n");
}

class TemplatePane {
  /** @type {HTMLSelectElement} */
  #list = h("select", {
    "aria-label": "Template",
    onchange: () => this.#use(this.#all[this.#list.selectedIndex - 1]),
  });
  #save = textButton(
    "Save .ksy",
    () => this.#current && download(`${this.#current.name}.ksy`, [this.#current.text]),
  );
  #forget = textButton("Forget", () => this.#drop());
  #host = h("div", { class: "template-text" });
  #status = h("div", { class: "tool-status", role: "status" });
  /** @type {import("../bytes/text-editor.js").Surface | null} */ #surface = null;
  /** @type {Stored[]} */ #all = [];
  /** @type {Stored | undefined} */ #current;
  /** @type {Texts} The imports that came in the link. */ #linked = {};
  /** @type {Texts | null} Of the text as it is, unless that has a fault. */ #checked = null;
  #timer = 0;
  #turn = 0;
  #shown;
  #context;
  isBigEndian = false;

  /**
   * @param {import("../protocol.js").Document} shown
   * @param {Context} context
   * @param {HTMLElement | false} close
   */
  constructor(shown, context, close) {
    this.#shown = shown;
    this.#context = context;
    this.form = new FieldForm(shown.layers[0].size, (field) => this.#add(field));
    const open = textButton("Open .ksy…", () => this.#open().catch((error) => this.#fail(error)));
    const bar = h("div", { class: "bar" }, this.#list, open, this.#save, this.#forget, close);
    this.element = h(
      "div",
      { class: "template" },
      bar,
      this.#host,
      this.#status,
      this.form.element,
    );
    context.signal.addEventListener("abort", () => {
      if (this.#timer) this.#enter();
      this.#surface?.close();
    });
  }

  /** With the link's template, or else one that is remembered for such a file. */
  async start() {
    const [{ keys, loader }, { path }] = [this.#context, this.#shown];
    this.#all = await load();
    if (keys.ksy && keys.ksy !== "0") {
      this.#linked = JSON.parse(await (await unpack(keys.ksy, MOST_CARRIED)).text());
      const text = String(this.#linked[""]);
      return this.#use(this.#all.find((it) => it.text === text) ?? fresh("linked", text));
    }
    const { bytes } = await loader.ask({
      verb: "bytes",
      file: { path, layer: "decoded" },
      span: { start: 0, len: 256 },
    });
    await this.#use(keys.ksy === "0" ? undefined : fitting(this.#all, path, bytes), true);
  }

  /**
   * @param {Stored | undefined} template
   * @param {boolean} [isAutomatic]
   */
  async #use(template, isAutomatic) {
    const { setKeys, keys, page, signal } = this.#context;
    if (this.#timer) this.#enter();
    if (signal.aborted) return;
    this.#surface?.close();
    [this.#current, this.#surface, this.#checked] = [template, null, null];
    this.#showList();
    if (!template) {
      this.#turn++;
      fill(this.#host, h("p", { class: "muted" }, INVITATION));
      fill(this.#status);
      setKeys(isAutomatic && !("ksy" in keys) ? {} : { ksy: "0" });
      return page.stage.bytes.useTemplate(undefined);
    }
    const host = h("div");
    fill(this.#host, host);
    const input = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#enter(), PAUSE_MS);
    };
    this.#surface = await mountSurface(host, template.text, {
      label: "Text of the template",
      input,
    });
    await this.#apply(template);
  }

  #showList() {
    const all = this.#all;
    if (this.#current && !all.includes(this.#current)) all.unshift(this.#current);
    fill(
      this.#list,
      h("option", {}, "No template"),
      ...all.map(({ name }) => h("option", {}, `${name}.ksy`)),
    );
    this.#list.selectedIndex = this.#current ? all.indexOf(this.#current) + 1 : 0;
    this.#save.hidden = this.#forget.hidden = !this.#current;
  }

  async #enter() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const template = this.#current;
    if (!template || !this.#surface) return;
    template.text = this.#surface.text();
    await this.#apply(template);
    await this.#remember(template);
  }

  /** @param {Stored} template */
  async #remember(template) {
    template.savedAt = Date.now();
    await keep(template).catch(() =>
      this.#fail("This browser cannot remember it, so save it as a file."),
    );
  }

  /**
   * Learns what it is known by, and gives it with its imports.
   * @param {Stored} template
   * @returns {Promise<Texts>}
   */
  async #check(template) {
    const others = Object.fromEntries(this.#all.toReversed().map(({ name, text }) => [name, text]));
    /** @type {Texts} */
    const texts = { ...others, ...this.#linked, "": template.text };
    const { id, suffixes, magic, imports } = await this.#context.loader.study({
      verb: "template",
      texts,
    });
    Object.assign(template, { name: id || template.name, suffixes, magic });
    return Object.fromEntries(["", ...imports].map((name) => [name, texts[name]]));
  }

  /** @param {Stored} template */
  async #apply(template) {
    const [turn, { setKeys, page, signal }] = [++this.#turn, this.#context];
    const checked = await this.#check(template).catch((error) => {
      if (turn === this.#turn) this.#fail(error);
      return null;
    });
    const ksy = await packed(
      new Blob([JSON.stringify(checked ?? { ...this.#linked, "": template.text })]),
    );
    if (turn !== this.#turn || signal.aborted) return;
    this.#checked = checked;
    setKeys({ ksy: ksy.length > LONGEST_DATA ? "" : ksy });
    if (!checked) return;
    this.#showList();
    this.#surface?.mark("faulty", []);
    const { magic, suffixes } = template;
    const known =
      magic.length > 0
        ? "with this magic"
        : suffixes.length > 0 && `named .${suffixes.join(" or .")}`;
    const words = known
      ? `It is for unknown files ${known}.`
      : "Give it a magic or a file-extension, and it opens such files by itself.";
    fill(
      this.#status,
      h(
        "span",
        { class: "muted" },
        ksy.length > LONGEST_DATA ? "It is too large for a link." : words,
      ),
    );
    await page.stage.bytes.useTemplate(checked);
  }

  /** @param {unknown} error */
  #fail(error) {
    const message = messageOf(error);
    const line = Number(/^the template at line (\d+)/.exec(message)?.[1]);
    this.#surface?.mark("faulty", line ? [line] : []);
    fill(this.#status, h("span", { class: "failed" }, sentence(message)));
  }

  /** Of several, the one that needs most of the others is used. */
  async #open() {
    const files = await chooseFiles({ accept: ".ksy", multiple: true });
    const texts = await Promise.all(files.map(textOf));
    const opened = files.map(
      ({ name }, at) =>
        this.#all.find(({ text }) => text === texts[at]) ??
        fresh(name.replace(/\.ksy$/i, ""), texts[at]),
    );
    const needy = this.#checked ? undefined : this.#current;
    this.#all = [...new Set([...opened, ...this.#all])];
    /** @type {[number, Stored][]} */
    const ranked = [];
    for (const template of [...(needy ? [needy] : []), ...opened]) {
      ranked.push([Object.keys(await this.#check(template).catch(() => ({}))).length, template]);
      await this.#remember(template);
    }
    await this.#use(ranked.sort((a, b) => b[0] - a[0])[0]?.[1]);
  }

  async #drop() {
    const template = this.#current;
    if (!template || !(await askUser({ title: `Forget ${template.name}.ksy?`, yes: "Forget" })))
      return;
    await forget(template.key).catch((error) => this.#fail(error));
    this.#all = this.#all.filter((it) => it !== template);
    await this.#use(undefined);
  }

  /** @param {import("./field-form.js").NewField} field */
  async #add(field) {
    const [{ path }, suffix] = [this.#shown, suffixOf(this.#shown.path)];
    const id = /^[a-z]\w*$/.test(suffix) ? suffix : "mine";
    const meta = [
      `id: ${id}`,
      suffix && `file-extension: ${JSON.stringify(suffix)}`,
      `endian: ${this.isBigEndian ? "be" : "le"}`,
    ];
    try {
      if (this.#timer) await this.#enter();
      const template =
        this.#current ??
        fresh(
          id,
          `meta:\n${meta
            .filter(Boolean)
            .map((it) => `  ${it}\n`)
            .join("")}`,
        );
      const file = { path, layer: "decoded", template: await this.#check(template) };
      const [before, text] = [
        template.text.split("\n"),
        await this.#context.loader.study({ verb: "extend", file, ...field }),
      ];
      template.text = text;
      await this.#check(template);
      await this.#remember(template);
      await this.#use(template);
      this.#surface?.goTo(text.split("\n").findIndex((line, at) => line !== before[at]) + 1);
      return true;
    } catch (error) {
      this.#fail(error);
      return false;
    }
  }
}

/** Clues are sought all over a file, which from a server costs megabytes. */
const MOST_FETCHED_UNASKED = 4 << 20;

/**
 * @param {import("../protocol.js").Document} shown
 * @param {Context} context
 * @param {HTMLElement | false} close
 * @returns {import("../views/view.js").StageView}
 */
export function templateView(shown, context, close) {
  const [pane, { loader, select }] = [new TemplatePane(shown, context, close), context];
  const clues = h("div", { class: "clues", tabindex: 0, role: "group", "aria-label": "Clues" });
  const look = async () => {
    const found = await loader.study({ verb: "clues", path: shown.path });
    pane.isBigEndian = found.isBigEndian;
    fill(
      clues,
      ...clueElements(found, shown.layers[0].size, select, (it) => pane.form.useStride(it)),
    );
  };
  const show = () =>
    look().catch((error) => fill(clues, h("p", { class: "failed" }, messageOf(error))));
  const isCostly = loader.sources[0]?.linkKeys.url && shown.layers[0].size > MOST_FETCHED_UNASKED;
  if (isCostly) fill(clues, h("p", {}, textButton("Fetch more of it, for clues", show)));
  return {
    element: h("div", { class: "tool-body" }, clues, pane.element),
    draw: () => Promise.all([isCostly || show(), pane.start()]),
    mark: (span) => pane.form.aim(span),
  };
}
