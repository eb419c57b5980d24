import { saveSetting, setting } from "../settings.js";
import { h } from "./dom.js";

const SMALLEST = 120;

/**
 * A handle that sizes a pane, by pointer or by arrow keys, through a CSS variable that is
 * remembered. A double click restores the default.
 * @param {object} options
 * @param {string} options.label
 * @param {"x" | "y"} options.axis
 * @param {string} options.name The variable, such as `--files-width`.
 * @param {HTMLElement} options.pane
 * @param {1 | -1} options.sign 1 if the pane grows as the handle moves right or down.
 */
export function splitter({ label, axis, name, pane, sign }) {
  const isAcross = axis === "x";
  const handle = h("div", {
    class: `splitter splitter-${axis}`,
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
