import { fill, h, textButton } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const item = (label, onclick) =>
  textButton(label, onclick, { role: "menuitem", tabindex: -1 });

/**
 * @param {string} label
 * @param {() => Promise<HTMLElement[]>} items
 */
export function menu(label, items) {
  const list = menuList(label);
  const button = h("button", { type: "button", "aria-haspopup": "menu" }, label, icon("down"));
  button.popoverTargetElement = list;
  list.addEventListener("beforetoggle", async (event) => {
    if (/** @type {ToggleEvent} */ (event).newState !== "open") return;
    const { left, right, bottom } = button.getBoundingClientRect();
    const opensLeft = left > innerWidth / 2;
    list.style.inset = opensLeft
      ? `${bottom + 4}px ${innerWidth - right}px auto auto`
      : `${bottom + 4}px auto auto ${innerWidth < 600 ? 8 : left}px`;
    fill(list);
    fill(list, ...(await items()));
    list.querySelector("button")?.focus();
  });
  return h("div", {}, button, list);
}

/** @param {string} label */
export function menuList(label) {
  const list = h("div", { class: "menu", role: "menu", popover: true, "aria-label": label });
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
  return list;
}
