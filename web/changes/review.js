// Old and new side by side, before an import is accepted.

import { controlElements } from "../panes/controls.js";
import { showDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { messageOf, sentence } from "../ui/format.js";
import { Twins } from "../viewport/twins.js";

/** @import { Revision } from "../protocol.js" */
/** @typedef {Record<string, string>} Keys */

/**
 * Gives the revision that was accepted, or null.
 * @param {string} name
 * @param {Revision} first
 * @param {(chosen: Keys) => Promise<Revision>} revise
 * @returns {Promise<Revision | null>}
 */
export function review(name, first, revise) {
  const [twins, report] = [new Twins(), h("div", { class: "report" })];
  const options = h("div", { class: "bar" });
  const accept = h("button", { value: "yes", class: "primary" }, "Accept");
  const cancel = h("button", { value: "", autofocus: true }, "Cancel");
  const buttons = h("form", { method: "dialog", class: "actions" }, cancel, accept);
  const dialog = showDialog(`Import ${name}?`, twins.element, options, report, buttons);
  dialog.classList.add("wide", "question", "review");
  dialog.setAttribute("closedby", "closerequest");
  let current = first;

  /** @param {Keys} chosen */
  const show = (chosen) => {
    const { summary, warnings, controls } = current;
    const rows = (current.review?.rows ?? []).map(([label, old, now]) =>
      h(
        "tr",
        { class: old === now ? "muted" : null },
        h("th", { scope: "row" }, label),
        h("td", {}, old),
        h("td", {}, now),
      ),
    );
    const heading = h("tr", {}, h("td"), h("th", {}, "Now"), h("th", {}, "After"));
    const notes = warnings.map((it) => h("li", { class: "warned" }, sentence(it)));
    const words = h(
      "div",
      { tabindex: 0 },
      h("p", {}, summary),
      h("ul", { class: "report-notes" }, ...notes),
    );
    fill(report, current.beside.length === 0 && h("table", {}, heading, ...rows), words);
    fill(
      options,
      ...controlElements(controls, chosen, ({ key }, value) => choose({ ...chosen, [key]: value })),
    );
    twins
      .show(current.review?.views ?? [])
      .catch((error) => words.append(h("p", { class: "failed" }, messageOf(error))));
  };
  /** @param {Keys} chosen */
  const choose = async (chosen) => {
    accept.disabled = options.inert = true;
    try {
      current = await revise(chosen);
      accept.disabled = false;
      if (dialog.open) show(chosen);
    } catch (error) {
      fill(report, h("p", { class: "failed" }, messageOf(error)));
    }
    options.inert = false;
  };
  show({});
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      twins.close();
      resolve(dialog.returnValue === "yes" ? current : null);
    });
  });
}
