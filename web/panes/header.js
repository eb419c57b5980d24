// The top bar: the Open menu, the path, and switches for the page as a whole.

import { saveSetting, setting } from "../settings.js";
import { rememberedSources } from "../sources/remembered.js";
import { byId, emit, fill, h } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { pathLink } from "../ui/path-link.js";

/** @import { Mode, Opener } from "../sources/opener.js" */
/** @import { Sample, Source } from "../sources/source.js" */

/** Sends `copy`, and `theme` with the new one. */
export class Header extends EventTarget {
  #copy = h(
    "button",
    { type: "button", onclick: () => emit(this, "copy") },
    icon("link"),
    "Copy link",
  );
  #whileOpen = h("div", { class: "group", hidden: true });

  /**
   * @param {Opener} opener
   * @param {Promise<Sample[]>} samples
   */
  constructor(opener, samples) {
    super();
    const addSource = menu("Add source", () => sourceItems(opener, "add"));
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
      this.#copy,
      paneSwitch("files", "paneLeft", "Files pane"),
      paneSwitch("bytes", "paneBottom", "Bytes pane"),
      paneSwitch("inspector", "paneRight", "Inspector pane"),
    );
    const flip = () => {
      saveSetting("theme", this.theme === "dark" ? "light" : "dark");
      this.#applyTheme();
    };
    fill(byId("header-tools"), this.#whileOpen, iconButton("theme", "Dark or light", flip));
    matchMedia("(prefers-color-scheme: light)").onchange = () => this.#applyTheme();
    this.#applyTheme();
  }

  /** @returns {"dark" | "light"} */
  get theme() {
    const system = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
    return setting("theme", /** @type {string} */ (system)) === "light" ? "light" : "dark";
  }

  #applyTheme() {
    document.documentElement.dataset.theme = this.theme;
    emit(this, "theme", this.theme);
  }

  /**
   * @param {Source[]} sources
   * @param {string} path
   */
  showPath(sources, path) {
    const isOpen = sources.length > 0;
    this.#whileOpen.hidden = !isOpen;
    byId("header").classList.toggle("open", isOpen);
    const names = path.split("/").filter(Boolean);
    const top = sources.map((source) => source.name).join(" + ");
    const crumbs = [top, ...names].map((name, depth) => {
      const crumb = pathLink({ path: names.slice(0, depth).join("/"), keys: {} }, name);
      crumb.className = "clipped";
      crumb.ariaCurrent = depth === names.length ? "page" : null;
      return crumb;
    });
    fill(byId("crumbs"), ...(isOpen ? crumbs : []));
    document.title = isOpen ? `${names.at(-1) ?? top} · Hexcavate` : "Hexcavate";
  }
}

/**
 * @param {string} pane
 * @param {import("../ui/icons.js").IconName} picture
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
    saveSetting(`show-${pane}`, button.ariaPressed === "true");
  });
  // A narrow screen has room for the view and little else.
  apply(setting(`show-${pane}`, pane === "bytes" || innerWidth > 900));
  return button;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
const item = (label, onclick) =>
  h("button", { type: "button", role: "menuitem", tabindex: -1, onclick }, label);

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

/**
 * @param {string} label
 * @param {() => Promise<HTMLElement[]>} items
 */
function menu(label, items) {
  const list = h("div", { class: "menu", role: "menu", popover: true, "aria-label": label });
  const button = h("button", { type: "button", "aria-haspopup": "menu" }, label, icon("down"));
  button.popoverTargetElement = list;
  list.addEventListener("beforetoggle", async (event) => {
    if (/** @type {ToggleEvent} */ (event).newState !== "open") return;
    const { left, bottom } = button.getBoundingClientRect();
    Object.assign(list.style, { left: `${left}px`, top: `${bottom + 4}px` });
    fill(list);
    fill(list, ...(await items()));
    list.querySelector("button")?.focus();
  });
  list.addEventListener("click", () => list.hidePopover());
  list.addEventListener("keydown", (event) => {
    if (event.key === "Tab") list.hidePopover();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const all = [...list.querySelectorAll("button")];
    const place = all.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    all.at((place + step) % all.length)?.focus();
  });
  return h("div", {}, button, list);
}
