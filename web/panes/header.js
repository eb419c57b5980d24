// The top bar: the Open menu, the path, and switches for the page as a whole.

import { saveSetting, setting } from "../settings.js";
import { rememberedSources } from "../sources/remembered.js";
import { byId, emit, fill, h, textButton } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { item, menu } from "../ui/menu.js";
import { pathLink } from "../ui/path-link.js";

/** @import { Command } from "../commands.js" */
/** @import { Mode, Opener } from "../sources/opener.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Sample, Source } from "../sources/source.js" */

const NARROW = matchMedia("(width < 760px)");
const isNarrow = () => NARROW.matches;

/** Sends `copy`, `search`, `changes`, `keys`, and `remove` with a source. */
export class Header extends EventTarget {
  /** @type {Source[]} */ #sources = [];
  #whileOpen = h("div", { class: "group", hidden: true });
  #changes = textButton("", () => emit(this, "changes"), { id: "changes", hidden: true });

  /**
   * @param {Opener} opener
   * @param {Promise<Sample[]>} samples
   * @param {() => Promise<Command[] | void>} commands Those of a group make its menu.
   */
  constructor(opener, samples, commands) {
    super();
    const groupMenu = (/** @type {string} */ name) =>
      menu(name, async () => {
        const members = ((await commands()) ?? []).filter(({ group }) => group === name);
        const none = item("Nothing is on show", () => {});
        return members.length > 0 ? members.map(({ label, run }) => item(label, run)) : [none];
      });
    /** @type {(picture: IconName, label: string, event: string) => HTMLElement} */
    const action = (picture, label, event) =>
      h(
        "button",
        { type: "button", class: event, "aria-label": label, onclick: () => emit(this, event) },
        icon(picture),
        h("span", { class: "wordy" }, label),
      );
    const search = action("search", "Search", "search");
    search.append(h("kbd", { class: "wordy", "aria-hidden": "true" }, "Ctrl+K"));
    const addSource = menu("Add source", async () => [
      ...(await sourceItems(opener, "add")),
      h("hr"),
      ...this.#sources.map((it) => item(`Remove ${it.name}`, () => emit(this, "remove", it))),
    ]);
    addSource.classList.add("while-open");
    fill(
      byId("header-open"),
      menu("Open", async () => [
        ...(await sourceItems(opener, "open")),
        h("hr"),
        ...(await samples).map((sample) => item(sample.title, () => opener.openSample(sample))),
      ]),
      addSource,
    );
    fill(
      this.#whileOpen,
      search,
      this.#changes,
      groupMenu("Study"),
      groupMenu("Mod"),
      groupMenu("Export"),
      action("link", "Copy link", "copy"),
      groupMenu("Share"),
      paneSwitch("files", "paneLeft", "Files pane"),
      paneSwitch("bytes", "paneBottom", "Bytes pane"),
      paneSwitch("inspector", "paneRight", "Inspector pane"),
    );
    fill(
      byId("header-tools"),
      this.#whileOpen,
      iconButton("theme", "Dark or light", () => this.flipTheme()),
      iconButton("keys", "Keys (?)", () => emit(this, "keys")),
    );
    matchMedia("(prefers-color-scheme: light)").onchange = () => this.#applyTheme();
    this.#applyTheme();
  }

  /** @returns {"dark" | "light"} */
  get theme() {
    const system = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
    return setting("theme", /** @type {string} */ (system)) === "light" ? "light" : "dark";
  }

  /** @param {number} count */
  showChanges(count) {
    this.#changes.hidden = count === 0;
    fill(this.#changes, counted(count, "change"));
  }

  flipTheme() {
    saveSetting("theme", this.theme === "dark" ? "light" : "dark");
    this.#applyTheme();
  }

  #applyTheme() {
    document.documentElement.dataset.theme = this.theme;
  }

  /**
   * @param {Source[]} sources
   * @param {string} path
   */
  showPath(sources, path) {
    this.#sources = sources;
    const isOpen = sources.length > 0;
    this.#whileOpen.hidden = !isOpen;
    byId("header").classList.toggle("foreign", Boolean(sources[0]?.isForeign));
    byId("header").classList.toggle("open", isOpen);
    const names = path.split("/").filter(Boolean);
    const top = sources.map((source) => source.name).join(" + ");
    const crumbs = [top, ...names].map((name, depth) => {
      const crumb = pathLink({ path: names.slice(0, depth).join("/"), keys: {} }, name);
      crumb.ariaCurrent = depth === names.length ? "page" : null;
      return crumb;
    });
    // A lone file's source has its name.
    fill(byId("crumbs"), isOpen && h("div", {}, ...crumbs.slice(Number(top === names[0]))));
    document.title = isOpen ? `${names.at(-1) ?? top} · Hexcavate` : "Hexcavate";
  }
}

/**
 * @param {string} pane
 * @param {IconName} picture
 * @param {string} label
 */
function paneSwitch(pane, picture, label) {
  /** @param {boolean} isShown */
  const apply = (isShown) => {
    button.ariaPressed = String(isShown);
    byId(pane).classList.toggle("collapsed", !isShown);
  };
  const button = iconButton(picture, label, () => {
    apply(button.ariaPressed !== "true");
    if (!isNarrow()) saveSetting(`show-${pane}`, button.ariaPressed === "true");
  });
  // A narrow screen has room for the view and little else.
  const suit = () => {
    const fits = pane === "bytes" || innerWidth > 900;
    apply(isNarrow() ? fits : setting(`show-${pane}`, fits));
  };
  suit();
  NARROW.addEventListener("change", suit);
  // There the files cover the view, so they make way for the one that is chosen.
  byId(pane).addEventListener("chosen", () => isNarrow() && apply(false));
  return button;
}

/**
 * @param {Opener} opener
 * @param {Mode} mode
 */
async function sourceItems(opener, mode) {
  const plain = [
    item("Folder, with the plain chooser…", () => opener.pickPlainly("folder", mode)),
    item("Files, with the plain chooser…", () => opener.pickPlainly("files", mode)),
  ];
  const remembered = await rememberedSources();
  return [
    item("Folder…", () => opener.pick("folder", mode)),
    item("Files…", () => opener.pick("files", mode)),
    ...(opener.hasPickers ? plain : []),
    ...(remembered.length > 0 ? [h("hr")] : []),
    ...remembered.map((source) => item(source.name, () => opener.reopen(source, mode))),
  ];
}
