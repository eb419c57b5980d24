// Facts about the file, and lists of its parts. What the lists are is the engine's business.

import { holds } from "../spans.js";
import { fill, h, textButton } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";
import { PartList } from "./part-list.js";

/** @import { Document, Item, Span } from "../protocol.js" */
/** @import { ListPlace } from "./part-list.js" */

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
  /** @type {(() => void) | undefined} That of the selected face. */ openMaterial;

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
    const terms = facts.map(({ label, value, path, keys }) => {
      const told = path ? pathLink({ path, keys }, value) : value;
      return h(
        "div",
        { class: "fact" },
        h("dt", {}, label),
        h("dd", { class: "clipped", title: value }, told),
      );
    });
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
    this.#offerMaterial();
    const first = this.#lists.find((list) => list.section.title === this.#wanted) ?? this.#lists[0];
    if (first) this.#turnTo(first);
    if (place) this.returnTo(place);
  }

  get place() {
    return this.#lists.find((list) => !list.panel.hidden)?.place;
  }

  get current() {
    return this.#lists.find((list) => !list.panel.hidden)?.current;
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
    this.openMaterial = list && item && (() => this.#turnTo(list).choose(index));
    if (!this.openMaterial || !item) return;
    const properties = { class: "clipped", title: "Open this face's material" };
    const button = textButton(item.label, this.openMaterial, properties);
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
