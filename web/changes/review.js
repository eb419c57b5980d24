// Old and new side by side, before an import is accepted.

import { controlElements } from "../panes/controls.js";
import { showDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { messageOf, sentence } from "../ui/format.js";
import { Viewport } from "../viewport/viewport.js";

/** @import { Command, Revision } from "../protocol.js" */
/** @typedef {Record<string, string>} Keys */

/** One of two views that share a camera. */
class Twin extends Viewport {
  /** @type {Twin[]} */ all = [];

  /**
   * @override
   * @param {Command} command
   */
  move(command) {
    // Each would fit its own model.
    if (command.type === "fit" || command.type === "frameSelection") return;
    for (const twin of this.all) Viewport.prototype.move.call(twin, command);
  }
}

/**
 * Gives the revision that was accepted, or null.
 * @param {string} name
 * @param {Revision} first
 * @param {(chosen: Keys) => Promise<Revision>} revise
 * @param {boolean} isDark
 * @returns {Promise<Revision | null>}
 */
export function review(name, first, revise, isDark) {
  const [pair, report] = [h("div", { class: "pair" }), h("div", { class: "report" })];
  const options = h("div", { class: "bar" });
  const accept = h("button", { value: "yes", class: "primary" }, "Accept");
  const cancel = h("button", { value: "", autofocus: true }, "Cancel");
  const buttons = h("form", { method: "dialog", class: "actions" }, cancel, accept);
  const dialog = showDialog(`Import ${name}?`, pair, options, report, buttons);
  dialog.classList.add("wide", "question", "review");
  dialog.setAttribute("closedby", "closerequest");
  /** @type {Twin[]} */
  const twins = [];
  let current = first;

  const draw = async (views = current.review?.views ?? []) => {
    for (const view of views.slice(twins.length)) {
      const host = h("div", { class: "twin" }, h("span", { class: "twin-name muted" }, view.name));
      pair.append(host);
      const twin = new Twin(host, `twin-${twins.length}`);
      twin.all = twins;
      twin.setTheme(isDark ? "dark" : "light");
      twins.push(twin);
    }
    /** @type {string | undefined} */
    let camera;
    for (const [place, { bytes }] of views.entries()) {
      await twins[place].show(bytes.buffer, { camera, options: {} });
      camera ??= await twins[place].camera();
    }
    pair.ariaBusy = "false";
  };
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
    pair.ariaBusy = "true";
    draw().catch((error) => words.append(h("p", { class: "failed" }, messageOf(error))));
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
      for (const twin of twins) twin.close();
      resolve(dialog.returnValue === "yes" ? current : null);
    });
  });
}
