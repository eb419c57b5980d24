import { byId } from "./dom.js";

let timer = 0;

/**
 * Says something in passing.
 * @param {string} text
 */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => element.replaceChildren(), 2000 + 60 * text.length);
}
