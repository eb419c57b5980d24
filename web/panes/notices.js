import { fill, h } from "../ui/dom.js";
import { hexOffset } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";

/** @import { Notice } from "../protocol.js" */

const GRAVITY = ["error", "warning", "note"];

/**
 * Lists notices, the gravest first. Each takes one line until it is opened.
 * @param {HTMLElement} host
 * @param {Notice[]} notices
 * @param {(offset: number) => void} showByte
 */
export function showNotices(host, notices, showByte) {
  const sorted = notices.toSorted((a, b) => GRAVITY.indexOf(a.level) - GRAVITY.indexOf(b.level));
  fill(host, ...sorted.map((notice) => noticeElement(notice, showByte)));
}

/**
 * @param {Notice} notice
 * @param {(offset: number) => void} showByte
 */
function noticeElement({ level, text, offset }, showByte) {
  const isOpen = String(level === "error");
  const body = h("button", { type: "button", class: "text", "aria-expanded": isOpen }, text);
  body.onclick = () => {
    body.ariaExpanded = String(body.ariaExpanded !== "true");
  };
  /** @type {HTMLElement} */
  const element = h(
    "div",
    { class: `notice ${level}`, role: level === "error" ? "alert" : null },
    icon(level),
    body,
    offset !== null && iconButton("follow", `Go to ${hexOffset(offset)}`, () => showByte(offset)),
    level !== "error" && iconButton("close", "Dismiss", () => element.remove()),
  );
  return element;
}
