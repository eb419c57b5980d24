// The view's options, built from what the engine declares.

import { h } from "../ui/dom.js";

/** @import { Control } from "../protocol.js" */

/** More choices than this go in a list. */
const MOST_SEGMENTS = 3;

/**
 * @param {Control} control
 * @param {string} value
 * @param {(value: string) => void} change
 */
export function controlElement({ label, help, kind }, value, change) {
  if (kind.type === "toggle") {
    const button = h(
      "button",
      { type: "button", title: help, "aria-pressed": `${value === "1"}` },
      label,
    );
    button.onclick = () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      change(button.ariaPressed === "true" ? "1" : "0");
    };
    return button;
  }
  if (kind.type === "range") {
    const input = h("input", {
      type: "range",
      min: kind.min,
      max: kind.max,
      step: kind.step,
      value,
    });
    input.oninput = () => change(input.value);
    return h("label", { title: help }, label, input);
  }
  const { options } = kind;
  const chosen = options.find((option) => option.value === value) ?? options[0];
  if (options.length <= MOST_SEGMENTS) {
    const buttons = options.map((option) => {
      const button = h(
        "button",
        { type: "button", "aria-pressed": `${option === chosen}` },
        option.label,
      );
      button.onclick = () => {
        for (const other of buttons) other.ariaPressed = String(other === button);
        change(option.value);
      };
      return button;
    });
    return h(
      "div",
      { class: "segments", role: "group", "aria-label": label, title: help },
      ...buttons,
    );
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
