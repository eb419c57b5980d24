// A program's disassembly, a page at a time.

import { holds } from "../spans.js";
import { fill, h, textButton } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { Code } from "./code.js";

/**
 * @param {string} path
 * @param {number} start
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function programView(path, start, { loader, select }) {
  const box = h("input", {
    type: "text",
    placeholder: "Go to an address or a name",
    "aria-label": "Go to an address or a name",
    spellcheck: "false",
  });
  const status = h("span", { class: "failed", role: "status" });
  const body = h("div", { class: "page" });
  let [code, span, turn] = [new Code([]), { start: 0, len: 0 }, 0];
  /** @type {number[]} Where each jump was made from. */
  const trail = [];
  let here = start;

  /**
   * Gives the offset that it came to.
   * @param {number} offset
   * @param {string | null} [place]
   */
  const load = async (offset, place = null) => {
    const own = ++turn;
    try {
      const page = await loader.ask({ verb: "code", path, offset, place });
      if (own !== turn) return null;
      fill(status, !page && "This file has no such address or name.");
      if (!page) return null;
      span = page.span;
      code = new Code(page.lines, (line) => select(line.span), {
        spell: (word) => word.toString(16).padStart(8, "0"),
        follow,
      });
      fill(body, code.element);
      code.goToBytes({ start: page.offset, len: 0 });
      return page.offset;
    } catch (error) {
      fill(status, messageOf(error));
      return null;
    }
  };
  /** @type {(from: number, place: string) => Promise<void>} */
  const go = async (from, place) => {
    const offset = await load(0, place);
    if (offset === null) return;
    trail.push(from);
    back.disabled = false;
    select({ start: offset, len: 4 });
  };
  /** @param {import("../protocol.js").CodeLine} line */
  const follow = (line) => go(line.span.start, line.target?.toString(16) ?? "");
  const back = textButton(
    "Return",
    () => {
      select({ start: trail.pop() ?? start, len: 4 });
      back.disabled = trail.length === 0;
    },
    { disabled: true, title: "To where the last jump was made from" },
  );
  box.onkeydown = ({ key }) => {
    if (key === "Enter") go(here, box.value);
  };
  const earlier = textButton("Earlier", () => load(Math.max(0, span.start - span.len / 2)));
  const later = textButton("Later", () => load(span.start + span.len));
  return {
    element: h(
      "div",
      { class: "program" },
      h("div", { class: "bar" }, box, back, earlier, later, status),
      body,
    ),
    draw: () => load(start),
    mark(selected) {
      here = selected?.start ?? here;
      if (!selected || holds(span, here)) code.goToBytes(selected);
      else load(here);
    },
  };
}
