import { h } from "./dom.js";

/** Strokes on a 16×16 grid. */
const PATHS = {
  animation: "M2 3h12v10H2zM6.5 5.7v4.6L10.3 8z",
  archive: "M2 3h12v3H2zM3 6v7h10V6M6.5 8.5h3",
  back: "M13 8H3M7 4 3 8l4 4",
  chevron: "m6 4 4 4-4 4",
  close: "m4 4 8 8M12 4l-8 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  down: "m4 6 4 4 4-4",
  error: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6 6l4 4M10 6l-4 4",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z",
  eyeOff: "M2 7c1.5 2 3.5 3 6 3s4.5-1 6-3M4 9l-1.3 2M8 10v2.5M12 9l1.3 2",
  film: "M2 3h12v10H2zM5 3v10M11 3v10M2 6.3h3M2 9.7h3M11 6.3h3M11 9.7h3",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  folder: "M2 3.5h4L7.5 5H14v7.5H2z",
  follow: "M3 8h10M9 4l4 4-4 4",
  image: "M2 3h12v10H2zM2 11l3.5-3.5 3 3L11 8l3 3M10.5 5.7v.1",
  isolate: "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM8 1v3M8 12v3M1 8h3M12 8h3",
  link: "m6.5 9.5 3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
  model: "M8 1.8 13.5 5v6L8 14.2 2.5 11V5zM2.5 5 8 8l5.5-3M8 8v6.2",
  note: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.2v.1",
  other: "M4 2h5l3 3v9H4zM9 2v3h3",
  paneBottom: "M2 3h12v10H2zM2 9.5h12",
  paneLeft: "M2 3h12v10H2zM6 3v10",
  paneRight: "M2 3h12v10H2zM10 3v10",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M5 3.2v9.6L12.5 8z",
  keys: "M1.5 4h13v8h-13zM4 6.7v.1M6.7 6.7v.1M9.3 6.7v.1M12 6.7v.1M5 9.5h6",
  redo: "M13 6.5H6.5a3.2 3.2 0 0 0 0 6.5H9M10 3.5l3 3-3 3",
  undo: "M3 6.5h6.5a3.2 3.2 0 0 1 0 6.5H7M6 3.5l-3 3 3 3",
  save: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3 14 14",
  stepBack: "M4 3.5v9M12 4 7 8l5 4",
  stepForward: "M12 3.5v9M4 4l5 4-5 4",
  table: "M2 3h12v10H2zM2 6.5h12M6 3v10",
  sound: "M2.5 6v4h2.5l3.5 3V3L5 6zM11 5.5a3.5 3.5 0 0 1 0 5",
  text: "M4 2h5l3 3v9H4zM6 8h4M6 11h4",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 4.7 4.7 0 0 0 7 7z",
  up: "m4 10 4-4 4 4",
  values: "M6.5 2.5 5 13.5M11 2.5l-1.5 11M3 6h10.5M2.5 10H13",
  warning: "M8 2.2 14.3 13H1.7zM8 6.5v3M8 11.2v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}

/**
 * A button that shows only an icon.
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  const properties = { type: "button", class: "tool", title: label, "aria-label": label, onclick };
  return h("button", properties, icon(name));
}
