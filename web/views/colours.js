import { clip, endOf } from "../spans.js";
import { h, textButton } from "../ui/dom.js";
import { hexOffset } from "../ui/format.js";

/**
 * A palette, each colour tied to its bytes.
 * @param {import("../protocol.js").Swatch[]} colours
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function coloursView(colours, { select }) {
  const buttons = colours.map(({ rgb, span }, index) => {
    const code = `#${rgb.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
    const title = `${index} (${hexOffset(index)}): ${code}`;
    const properties = { title, "aria-label": title, tabindex: index ? -1 : 0 };
    const button = textButton("", () => select(span), properties);
    button.style.setProperty("--colour", code);
    button.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -16, ArrowDown: 16 }[event.key];
      if (!step) return;
      event.preventDefault();
      buttons[index + step]?.focus();
      buttons[index + step]?.click();
    };
    return button;
  });
  const grid = h("div", { role: "toolbar", "aria-label": "Colours" }, ...buttons);
  return {
    element: h("div", { class: "colours" }, grid),
    mark(span) {
      for (const [index, { span: own }] of colours.entries()) {
        const isIn = span && clip(span, own.start, endOf(own));
        buttons[index].ariaPressed = String(Boolean(isIn));
      }
    },
  };
}
