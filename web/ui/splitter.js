import { saveSetting, setting } from "../settings.js";
import { h } from "./dom.js";

const SMALLEST = 120;

/**
 * A handle that sizes a pane, by pointer or by arrow keys, through a CSS variable that is
 * remembered. A double click restores the default.
 * @param {HTMLElement} pane
 * @param {"left" | "right" | "top"} edge Where on the pane the handle lies.
 * @param {string} label
 * @param {string} name The variable, such as `--files-width`.
 */
export function splitter(pane, edge, label, name) {
  const sign = edge === "right" ? 1 : -1;
  const isAcross = edge !== "top";
  const handle = h("div", {
    class: `splitter splitter-${isAcross ? "x" : "y"}`,
    role: "separator",
    tabindex: 0,
    "aria-label": label,
    "aria-orientation": isAcross ? "vertical" : "horizontal",
    "aria-valuenow": 0,
  });
  /** @param {HTMLElement | null} element */
  const sizeOf = (element) => (isAcross ? element?.offsetWidth : element?.offsetHeight) ?? 0;
  /** @param {number} size 0 for the default */
  const apply = (size) => document.documentElement.style.setProperty(name, size ? `${size}px` : "");
  /** @param {number} size */
  const save = (size) => {
    apply(size);
    saveSetting(name, size);
  };
  /** @param {number} size */
  const resize = (size) =>
    save(Math.round(Math.max(SMALLEST, Math.min(size, sizeOf(pane.parentElement) - SMALLEST))));

  apply(setting(name, /** @type {number} */ (0)));
  new ResizeObserver(() => {
    handle.hidden = sizeOf(pane) === 0;
    handle.ariaValueNow = String(
      Math.round((100 * sizeOf(pane)) / sizeOf(pane.parentElement) || 0),
    );
  }).observe(pane);

  handle.addEventListener("pointerdown", (down) => {
    const start = sizeOf(pane);
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (move) =>
      resize(start + sign * (isAcross ? move.clientX - down.clientX : move.clientY - down.clientY));
  });
  handle.addEventListener("lostpointercapture", () => {
    handle.onpointermove = null;
  });
  handle.addEventListener("dblclick", () => save(0));
  handle.addEventListener("keydown", (event) => {
    const keys = isAcross ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    resize(sizeOf(pane) + sign * (event.key === keys[0] ? -24 : 24));
  });
  return handle;
}
