// The view's options, built from what the engine declares.

import { h, segments, textButton } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Control } from "../protocol.js" */

/** More choices than this go in a list. */
const MOST_SEGMENTS = 3;
const MENU_WIDTH = 224;

/**
 * The controls that are seldom wanted go in a menu, after the others.
 * @param {Control[]} controls
 * @param {Record<string, string>} options
 * @param {(control: Control, value: string) => void} change
 */
export function controlElements(controls, options, change) {
  /** @type {Map<Control, HTMLElement>} */
  const elements = new Map();
  /** @type {(key: string, value: string) => void} */
  const showThoseThatNeed = (key, value) => {
    for (const [{ needs }, element] of elements) {
      if (needs?.[0] === key) element.hidden = needs[1] !== value;
    }
  };
  /** @param {Control} control */
  const element = (control) => {
    const made = controlElement(control, options[control.key] ?? control.default, (value) => {
      showThoseThatNeed(control.key, value);
      change(control, value);
    });
    made.hidden = control.needs !== null && options[control.needs[0]] !== control.needs[1];
    elements.set(control, made);
    return made;
  };
  const shown = controls.filter((control) => !control.minor).map(element);
  const minor = controls.filter((control) => control.minor).map(element);
  if (minor.length === 0) return shown;
  const properties = { class: "menu", popover: true, role: "group", "aria-label": "Effects" };
  const menu = h("div", properties, ...minor);
  const button = h("button", { type: "button" }, "Effects", icon("down"));
  button.popoverTargetElement = menu;
  menu.addEventListener("beforetoggle", () => {
    const { left, bottom } = button.getBoundingClientRect();
    const x = Math.max(0, Math.min(left, innerWidth - MENU_WIDTH));
    Object.assign(menu.style, { left: `${x}px`, top: `${bottom + 4}px` });
  });
  return [...shown, button, menu];
}

/**
 * @param {Control} control
 * @param {string} value
 * @param {(value: string) => void} change
 */
function controlElement({ label, help, kind }, value, change) {
  if (kind.type === "toggle") {
    const flip = () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      change(button.ariaPressed === "true" ? "1" : "0");
    };
    const button = textButton(label, flip, { title: help, "aria-pressed": `${value === "1"}` });
    return button;
  }
  if (kind.type === "range") {
    const { min, max, step } = kind;
    const input = h("input", { type: "range", min, max, step, value });
    const shown = h("output", { "aria-hidden": "true" }, input.value);
    input.oninput = () => {
      shown.value = input.value;
      change(input.value);
    };
    return h("label", { title: help }, h("span", { class: "muted" }, label), input, shown);
  }
  const { options } = kind;
  const chosen = options.find((option) => option.value === value) ?? options[0];
  // Bare numbers say nothing without their label.
  if (options.length <= MOST_SEGMENTS && options.every(({ label }) => !/^\d/.test(label))) {
    const names = options.map((option) => option.label);
    const { element, press } = segments(label, names, (place) => {
      press(place);
      change(options[place].value);
    });
    press(options.indexOf(chosen));
    element.title = help;
    return element;
  }
  const list = h("select", { "aria-label": label });
  list.append(...options.map((option) => h("option", { value: option.value }, option.label)));
  const swatch = h("span", { class: "swatch" });
  const paint = () => {
    const colour = options[list.selectedIndex].swatch;
    swatch.hidden = !colour;
    swatch.style.background = colour ?? "";
  };
  list.value = chosen.value;
  list.onchange = () => {
    paint();
    change(list.value);
  };
  paint();
  return h("label", { title: help }, h("span", { class: "muted" }, label), swatch, list);
}
