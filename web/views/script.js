// A compiled script by itself: its source or its disassembly, each line tied to its bytes.

import { h, segments } from "../ui/dom.js";
import { Code } from "./code.js";
import { scrolledPlace } from "./place.js";
import { sourceOf } from "./source.js";

let showsSource = true;

/**
 * @param {string} path
 * @param {import("../protocol.js").CodeLine[]} lines
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function scriptView(path, lines, { select, page }) {
  const [code, source] = [new Code(lines, (line) => select(line.span)), sourceOf(page, path)];
  source.onChoose = select;
  const starts = lines.filter((line) => line.label);
  const options = starts.map(({ label }) => h("option", {}, label));
  const picker = h("select", { "aria-label": "Go to a script" }, ...options);
  picker.onchange = () => select(starts[picker.selectedIndex].span);
  /** @type {import("../protocol.js").Span | null} */
  let selected = null;
  const mark = (span = selected) => {
    selected = span;
    (showsSource ? source : code).goToBytes(span);
  };
  /** @param {number} place */
  const show = (place) => {
    showsSource = place === 0;
    [source.element.hidden, code.element.hidden] = [!showsSource, showsSource];
    tabs.press(place);
    mark();
  };
  const tabs = segments("Show", ["Source", "Assembly"], show);
  const bar = h("div", { class: "bar" }, tabs.element, picker);
  return {
    element: h("div", { class: "code-view" }, bar, source.element, code.element),
    ...scrolledPlace(code.element, "button"),
    draw: () => {
      show(showsSource ? 0 : 1);
      // The unit that ran it is no longer on show.
      source.mark("running", []);
      return source.follow();
    },
    mark,
  };
}
