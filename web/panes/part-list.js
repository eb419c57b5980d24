// One of the inspector's lists, which can be filtered and grouped.

import { toCanvas } from "../ui/bitmap.js";
import { emit, h, on, textButton } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { pathLink } from "../ui/path-link.js";
import { TreeView } from "../ui/tree-view.js";

/** @import { Item, Section } from "../protocol.js" */
/** @typedef {Item & { index: number, children: Part[] }} Part A group's heading has the index -1. */
/**
 * @typedef {import("../views/view.js").ViewPlace & { title: string, filter: string, grouping: string }} ListPlace
 */

export class PartList {
  /** @type {Part[]} */ #parts;
  /** @type {TreeView<Part>} */ #tree;
  /** @type {Set<number>} */ #hidden;
  #events;
  /** What was revealed while the list could not be seen, and so could not scroll. */
  #unseen = -1;
  /** @type {Part[]} */ #roots = [];
  #filter = h("input", { type: "search", placeholder: "Filter" });
  #grouping = h("select", { "aria-label": "Group by" });
  #noMatch = h("p", { class: "empty muted", hidden: true }, "Nothing matches.");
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
      takesDrop: ({ pngKeys, label }) =>
        pngKeys && { drop: "part", part: JSON.stringify(pngKeys), hint: `Replace ${label}` },
      followsFocus: this.hasBytes,
      staysOpen: section.groupings.length === 0,
    });
    this.#arrange();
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
    const tools = !empty && section.groupings.length > 0 && this.#tools();
    const rows = empty || this.#tree.element;
    this.panel = h("div", properties, tools, this.#noMatch, rows, this.#showAll);
  }

  #tools() {
    const { title, groupings } = this.section;
    const names = groupings.map((it, value) => h("option", { value }, `By ${it.toLowerCase()}`));
    this.#grouping.append(h("option", { value: "" }, "No groups"), ...names);
    this.#filter.ariaLabel = `Filter ${title.toLowerCase()}`;
    this.#filter.oninput = this.#grouping.onchange = () => this.#arrange();
    return h("div", { class: "bar list-tools" }, this.#filter, this.#grouping);
  }

  /** @param {Part} part */
  #matches({ label, detail, groups }) {
    const text = [label, detail, ...groups].join(" ").toLowerCase();
    const words = this.#filter.value.toLowerCase().split(/\s+/);
    return words.every((word) => text.includes(word));
  }

  /** Fills the tree as the filter and the grouping ask. */
  #arrange() {
    const parts = this.#parts.filter((part) => part.parent === null && this.#matches(part));
    const by = this.#grouping.value;
    this.#roots = by ? grouped(parts, Number(by)) : parts;
    this.#noMatch.hidden = parts.length > 0 || this.#parts.length === 0;
    this.#tree.setRoots(this.#roots);
    return this.#tree.openWhere(() => !by || this.#filter.value !== "");
  }

  /** @returns {ListPlace} Its cursor counts in the section's items. */
  get place() {
    const { place, current } = this.#tree;
    const [filter, grouping] = [this.#filter.value, this.#grouping.value];
    return { ...place, title: this.section.title, filter, grouping, cursor: current?.index ?? -1 };
  }

  /** @param {ListPlace} place */
  async returnTo({ cursor, scroll, hasFocus, filter, grouping }) {
    if (filter || grouping) {
      [this.#filter.value, this.#grouping.value] = [filter, grouping];
      await this.#arrange();
    }
    await this.reveal(cursor);
    this.#tree.element.scrollTop = scroll;
    if (hasFocus) this.#tree.element.focus({ preventScroll: true });
  }

  /** @param {Part} part */
  #choose(part) {
    if (part.index < 0) return;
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
    const group = this.#roots.find((root) => root.index < 0 && root.children.includes(way[0]));
    if (group) way.unshift(group);
    return this.#tree.reveal((parts, depth) => parts.indexOf(way[depth]));
  }

  /** The part that the keys are on, and what can be done to it. */
  get current() {
    const part = this.#tree.current;
    return part && part.index >= 0 ? { part, actions: this.#actions(part) } : undefined;
  }

  /** @param {Part} part */
  #actions(part) {
    const { label, index, isTexture, pngKeys } = part;
    const [isHidden, canHide] = [this.#hidden.has(index), this.section.hideKey !== null];
    const findUsers = () => emit(this.#events, "users", label);
    const save = () => emit(this.#events, "save", pngKeys);
    const [eye, flip] = /** @type {const} */ ([
      isHidden ? "eyeOff" : "eye",
      () => this.#toggle(part),
    ]);
    /** @type {[unknown, import("../ui/icons.js").IconName, string, string, () => unknown][]} */
    const offers = [
      [isTexture, "search", `Used by: models with ${label}`, "Shift+Enter", findUsers],
      [pngKeys, "save", `Save ${label} as PNG`, "Alt+Enter", save],
      [canHide, "isolate", `Isolate ${label}`, "Shift+Space", () => this.#isolate(part)],
      [canHide, eye, `${isHidden ? "Show" : "Hide"} ${label}`, "Space", flip],
    ];
    const applying = offers.filter(([applies]) => applies);
    return applying.map(([, picture, label, keys, run]) => ({ picture, label, keys, run }));
  }

  /** @param {Part} part */
  #render(part) {
    const { label, detail, thumbnail, elsewhere } = part;
    const isHidden = this.#hidden.has(part.index);
    const leave = elsewhere && pathLink(elsewhere, icon("follow"));
    const isOn = part.switch?.isOn;
    const box = part.switch && h("input", { type: "checkbox", checked: isOn, inert: true });
    leave?.setAttribute("title", `Go to ${elsewhere?.path}`);
    const buttons = this.#actions(part).map(({ picture, label, keys, run }) =>
      iconButton(picture, `${label} (${keys})`, run),
    );
    const tools = [leave, ...buttons];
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

/**
 * A heading for each group, in the order of their names.
 * @param {Part[]} parts
 * @param {number} grouping
 * @returns {Part[]}
 */
function grouped(parts, grouping) {
  const groups = [...Map.groupBy(parts, (part) => part.groups[grouping])];
  groups.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const bare = { index: -1, span: null, record: null, elsewhere: null, thumbnail: null };
  return groups.map(([label, children]) => {
    return { ...children[0], ...bare, label, detail: String(children.length), children };
  });
}
