// Ways to choose a field's value by what it means.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { HEX } from "./notation.js";

/**
 * @param {import("../protocol.js").Row} row
 * @param {(text: string) => void} set Takes the value as it would be typed.
 */
export function pickerFor({ picker, value, label }, set) {
  if (picker?.type === "colour") {
    const own = `#${picker.rgb.map((byte) => HEX[byte]).join("")}`;
    const input = h("input", { type: "color", value: own, "aria-label": `Pick ${label}` });
    input.onchange = () => set(input.value);
    return input;
  }
  if (picker?.type === "choice") {
    const named = picker.names.flatMap((name, value) => (name ? h("option", { value }, name) : []));
    const other = !picker.names[Number(value)] && h("option", { value }, value);
    const select = h("select", { "aria-label": `Choose ${label}` }, ...named, other);
    select.value = value;
    select.onchange = () => set(select.value);
    return select;
  }
  return picker && flags(picker.names, Number(value), set);
}

/**
 * @param {string[]} names
 * @param {number} value
 * @param {(text: string) => void} set
 */
function flags(names, value, set) {
  const boxes = names.map((_, bit) =>
    h("input", { type: "checkbox", checked: ((value >>> bit) & 1) === 1 }),
  );
  const rows = boxes.map((box, bit) =>
    h("label", { class: names[bit] ? "named" : "muted" }, box, names[bit] || `bit ${bit}`),
  );
  const list = h(
    "div",
    { class: "menu flags", popover: true, role: "group", "aria-label": "Flags" },
    ...rows,
  );
  list.onchange = () =>
    set(String(boxes.reduce((sum, box, bit) => sum + (box.checked ? 2 ** bit : 0), 0)));
  const button = h("button", { type: "button" }, "Flags", icon("down"));
  button.popoverTargetElement = list;
  list.addEventListener("beforetoggle", () => {
    const { left, top } = button.getBoundingClientRect();
    list.style.inset = `auto auto ${innerHeight - top + 4}px ${Math.max(0, Math.min(left, innerWidth - 310))}px`;
  });
  return h("span", {}, button, list);
}
