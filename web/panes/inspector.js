// Facts about the file, and lists of its parts. What the lists are is the engine's business.

import { holds } from "../spans.js";
import { toCanvas } from "../ui/bitmap.js";
import { emit, fill, h, on, textButton } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { pathLink } from "../ui/path-link.js";
import { TreeView } from "../ui/tree-view.js";

/** @import { Document, Item, Section, Span } from "../protocol.js" */
/** @typedef {Item & { index: number, children: Part[] }} Part */
/** @typedef {import("../views/view.js").ViewPlace & { title: string }} ListPlace */

/**
 * Sends `select` and `hover` with a span, `frame`, `option` with a key and its value, `switch`
 * with a `Switch`, `follow` with a `Place`, `record` with a `FileSpan`, `details` with a section
 * and an index, `users` with a texture's name, and `save` with the keys that export a picture.
 */
export class Inspector extends EventTarget {
  #host;
  /** @type {PartList[]} */
  #lists = [];
  /** The title of the list that was looked at last, which the next file opens on too. */
  #wanted = "";
  #path = "";
  #material = h("div", { class: "bar face-material", role: "group", "aria-label": "Material" });
  /** @type {PartList | undefined} */ #marked;

  /** @param {HTMLElement} host */
  constructor(host) {
    super();
    this.#host = host;
  }

  /**
   * @param {Document} shown
   * @param {Record<string, string>} options
   */
  show({ path, facts, sections }, options) {
    // A switch loads the file again, which should not lose the user's place.
    const place = path === this.#path && this.place;
    this.#path = path;
    const terms = facts.flatMap(({ label, value, path, keys }) => [
      h("dt", {}, label),
      h("dd", { class: "clipped", title: value }, path ? pathLink({ path, keys }, value) : value),
    ]);
    this.#lists = sections.map((section) => new PartList(section, options, this));
    const tabs = h("div", { class: "bar tabs", role: "tablist", "aria-label": "Parts" });
    tabs.append(...this.#lists.map((list) => list.tab));
    for (const [place, list] of this.#lists.entries()) {
      list.tab.onclick = () => this.#turnTo(list).showMarked();
      list.tab.onkeydown = ({ key }) => {
        const next = this.#lists[place + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? Number.NaN)];
        if (next) this.#turnTo(next).tab.focus();
      };
    }
    fill(
      this.#host,
      h("div", { class: "bar" }, h("h2", {}, "Inspector")),
      h("dl", { class: "facts" }, ...terms),
      sections.length > 0 && tabs,
      ...this.#lists.map((list) => list.panel),
      this.#material,
    );
    this.#material.hidden = true;
    const first = this.#lists.find((list) => list.section.title === this.#wanted) ?? this.#lists[0];
    if (first) this.#turnTo(first);
    if (place) this.returnTo(place);
  }

  get place() {
    return this.#lists.find((list) => !list.panel.hidden)?.place;
  }

  /** @param {ListPlace} place */
  async returnTo(place) {
    const list = this.#lists.find((list) => list.section.title === place.title);
    if (list) await this.#turnTo(list).returnTo(place);
  }

  /**
   * Marks the node that owns the selection, its material, and any other part whose bytes it lies in.
   * @param {object} selected
   * @param {Span | null} selected.span
   * @param {string | null} selected.path The file that `span` is in, unless it is the opened one.
   * @param {number | null} selected.node
   * @param {number} [selected.material]
   */
  mark({ span, path, node, material }) {
    const owns = (/** @type {Item} */ { span: own, record }) =>
      span && holds(path ? (record?.path === path && record.span) || null : own, span.start);
    this.#marked = undefined;
    this.#offerMaterial(material);
    for (const list of this.#lists.filter((list) => list.hasBytes || list.hasRecords)) {
      const known = list.section.isNodes ? node : list.isMaterials ? material : null;
      const index = known ?? list.section.items.findIndex(owns);
      list.reveal(index);
      if (index >= 0) this.#marked ??= list;
    }
  }

  /** Brings forward the list in which something was marked last. */
  turnToMarked() {
    if (this.#marked) this.#turnTo(this.#marked).showMarked();
  }

  /** @param {number} [index] */
  #offerMaterial(index = -1) {
    const list = this.#lists.find((list) => list.isMaterials);
    const item = list?.section.items[index];
    this.#material.hidden = !item;
    if (!list || !item) return;
    const onclick = () => this.#turnTo(list).choose(index);
    const properties = { class: "clipped", title: "Open this face's material" };
    const button = textButton(item.label, onclick, properties);
    fill(this.#material, h("span", { class: "muted" }, "Material"), button);
  }

  /** @param {PartList} chosen */
  #turnTo(chosen) {
    this.#wanted = chosen.section.title;
    for (const list of this.#lists) {
      list.tab.ariaSelected = String(list === chosen);
      list.tab.tabIndex = list === chosen ? 0 : -1;
      list.panel.hidden = list !== chosen;
    }
    return chosen;
  }
}

class PartList {
  /** @type {Part[]} */ #parts;
  /** @type {TreeView<Part>} */ #tree;
  /** @type {Set<number>} */ #hidden;
  #events;
  /** What was revealed while the list could not be seen, and so could not scroll. */
  #unseen = -1;
  #showAll = textButton("Show all", () => this.#hide([]), { class: "show-all" });

  /**
   * @param {Section} section
   * @param {Record<string, string>} options
   * @param {EventTarget} events
   */
  constructor(section, options, events) {
    this.section = section;
    this.#events = events;
    this.hasBytes = section.hasDetails || section.items.some((item) => item.span);
    this.hasRecords = section.items.some((item) => item.record);
    this.isMaterials = section.hideKey === "hidemat";
    this.#parts = section.items.map((item, index) => ({ ...item, index, children: [] }));
    const roots = this.#parts.filter((part) => part.parent === null);
    for (const part of this.#parts) this.#parts[part.parent ?? -1]?.children.push(part);
    const listed = (options[section.hideKey ?? ""] ?? "").split(",").filter(Boolean).map(Number);
    this.#hidden = new Set(listed.filter((index) => this.#parts[index]));
    this.#showAll.hidden = this.#hidden.size === 0;

    this.#tree = new TreeView({
      label: section.title,
      name: (part) => part.label,
      isBranch: (part) => part.children.length > 0,
      children: async (part) => part.children,
      render: (part) => this.#render(part),
      followsFocus: this.hasBytes,
      staysOpen: true,
    });
    this.#tree.setRoots(roots);
    this.#tree.openWhere(() => true);
    on(this.#tree, "select", (part) => this.#choose(part));
    on(this.#tree, "hover", (part) => emit(events, "hover", part?.span ?? null));
    on(this.#tree, "activate", () => emit(events, "frame"));
    this.#tree.element.addEventListener("keydown", (event) => {
      const part = this.#tree.current;
      const isEnter = event.key === "Enter";
      if (part?.isTexture && isEnter && event.shiftKey) emit(events, "users", part.label);
      if (part?.pngKeys && isEnter && event.altKey) emit(events, "save", part.pngKeys);
      if (!part || event.key !== " " || !section.hideKey) return;
      event.preventDefault();
      if (event.shiftKey) this.#isolate(part);
      else this.#toggle(part);
    });

    const count = h("span", { class: "muted" }, String(section.items.length));
    this.tab = h("button", { type: "button", role: "tab" }, section.title, count);
    const properties = { class: "parts", role: "tabpanel", "aria-label": section.title };
    const empty = section.items.length === 0 && h("p", { class: "empty muted" }, section.ifEmpty);
    this.panel = h("div", properties, empty || this.#tree.element, this.#showAll);
  }

  /** @returns {ListPlace} Its cursor counts in the section's items. */
  get place() {
    const { place, current } = this.#tree;
    return { ...place, title: this.section.title, cursor: current?.index ?? -1 };
  }

  /** @param {ListPlace} place */
  async returnTo({ cursor, scroll, hasFocus }) {
    await this.reveal(cursor);
    this.#tree.element.scrollTop = scroll;
    if (hasFocus) this.#tree.element.focus({ preventScroll: true });
  }

  /** @param {Part} part */
  #choose(part) {
    if (part.switch) emit(this.#events, "switch", part.switch);
    else if (part.record) emit(this.#events, "record", part.record);
    else if (!this.hasBytes && part.elsewhere) emit(this.#events, "follow", part.elsewhere);
    else emit(this.#events, "select", part.span);
    if (this.section.hasDetails) emit(this.#events, "details", [this.section, part.index]);
  }

  /** @param {number} index */
  choose(index) {
    this.reveal(index);
    if (this.#parts[index]) this.#choose(this.#parts[index]);
  }

  showMarked() {
    if (this.#unseen >= 0) this.reveal(this.#unseen);
  }

  /** @param {number} index -1 for none */
  reveal(index) {
    this.#unseen = this.panel.hidden ? index : -1;
    /** @type {Part[]} */
    const way = [];
    for (let part = this.#parts[index]; part; part = this.#parts[part.parent ?? -1])
      way.unshift(part);
    return this.#tree.reveal((parts, depth) => parts.indexOf(way[depth]));
  }

  /** @param {Part} part */
  #render(part) {
    const { label, detail, thumbnail, elsewhere } = part;
    const isHidden = this.#hidden.has(part.index);
    const canHide = this.section.hideKey !== null;
    const leave = elsewhere && pathLink(elsewhere, icon("follow"));
    const isOn = part.switch?.isOn;
    const box = part.switch && h("input", { type: "checkbox", checked: isOn, inert: true });
    leave?.setAttribute("title", `Go to ${elsewhere?.path}`);
    const tools = [
      part.isTexture &&
        iconButton("search", `Used by: models with ${label} (Shift+Enter)`, () =>
          emit(this.#events, "users", label),
        ),
      part.pngKeys &&
        iconButton("save", `Save ${label} as PNG (Alt+Enter)`, () =>
          emit(this.#events, "save", part.pngKeys),
        ),
      leave,
      canHide && iconButton("isolate", `Isolate ${label} (Shift+Space)`, () => this.#isolate(part)),
      canHide &&
        iconButton(
          isHidden ? "eyeOff" : "eye",
          `${isHidden ? "Show" : "Hide"} ${label} (Space)`,
          () => this.#toggle(part),
        ),
    ];
    for (const tool of tools) if (tool) tool.tabIndex = -1;
    return [
      box,
      thumbnail && toCanvas(thumbnail),
      h(
        "span",
        { class: `name clipped ${isHidden ? "off" : ""} ${isOn ? "on" : ""}`, title: label },
        label || "(no name)",
      ),
      h("span", { class: "detail muted clipped" }, detail),
      ...tools,
    ];
  }

  /** @param {Part} part */
  #toggle({ index }) {
    const others = [...this.#hidden].filter((hidden) => hidden !== index);
    this.#hide(this.#hidden.has(index) ? others : [...others, index]);
  }

  /**
   * Shows only a part and what hangs from it; a second time, shows everything again.
   * @param {Part} part
   */
  #isolate(part) {
    const kept = new Set([part]);
    for (const inside of kept) for (const child of inside.children) kept.add(child);
    const others = this.#parts.filter((other) => !kept.has(other)).map(({ index }) => index);
    const isIsolated =
      others.length === this.#hidden.size && others.every((it) => this.#hidden.has(it));
    this.#hide(isIsolated ? [] : others);
  }

  /** @param {number[]} indices */
  #hide(indices) {
    this.#hidden = new Set(indices);
    this.#showAll.hidden = indices.length === 0;
    this.#tree.refresh();
    emit(this.#events, "option", [this.section.hideKey, indices.sort((a, b) => a - b).join(",")]);
  }
}
