// What differs between two paths: a tree of differences, and the chosen one side by side.

import { joinPath, nameOf, wholeNumber } from "../link.js";
import { isCancelled } from "../loader/loader.js";
import { askUser } from "../ui/dialog.js";
import { emit, fill, h, on, textButton } from "../ui/dom.js";
import { counted, messageOf, sentence, shortSize } from "../ui/format.js";
import { TreeView } from "../ui/tree-view.js";
import { SidesPane } from "./sides.js";

/** @import { Difference } from "../protocol.js" */
/** @typedef {{ label: string, index?: number, children: Branch[] }} Branch */

/** As the key `diff`, it stands for the same path without the changes. */
export const ORIGINAL = ":original";
const SIGNS = { added: "+", removed: "−", changed: "~" };
/** With more differences than this, the files start closed. */
const MOST_OPENED = 200;

/**
 * Gives the paths of before and after, or null.
 * @param {import("../changes/commands.js").Page} page
 * @param {import("../sources/opener.js").Opener} opener
 */
export async function chooseSides({ loader, stage }, opener) {
  const [{ sources }, path] = [loader, stage.shown?.path.replace(/^source:\d+\/?/, "") ?? ""];
  const tops = sources.map(({ loneFile }, at) => joinPath(`source:${at + 1}`, loneFile));
  const options = sources.map(({ name }, at) => h("option", { value: tops[at] }, name));
  const [before, after] = (tops.length > 1 ? tops.slice(-2) : [path, path]).map((value) =>
    h("input", { type: "text", value, list: "sides", spellcheck: "false" }),
  );
  /** @type {(label: string, what: "files" | "folder") => HTMLElement} */
  const adder = (label, what) =>
    textButton(label, () => {
      after.closest("dialog")?.close();
      // The new source is there once the view has been shown again.
      const again = async () => {
        if (loader.sources.length <= sources.length) return;
        const [first, last] = [
          sources.length > 1 ? tops[0] : joinPath("source:1", path),
          loader.sources.length,
        ];
        const lone = loader.sources[last - 1].loneFile;
        const sides = [lone ? first : tops[0], joinPath(`source:${last}`, lone)];
        emit(stage, "navigate", { path: sides[1], keys: { diff: sides[0] } });
      };
      stage.addEventListener("shown", () => setTimeout(again), { once: true });
      opener.pick(what, "add");
    });
  const agrees = await askUser(
    { title: "Compare", yes: "Compare", box: after },
    h(
      "div",
      { class: "options" },
      h("label", {}, "Before", before),
      h("label", {}, "After", after),
    ),
    h("datalist", { id: "sides" }, ...options),
    h(
      "p",
      { class: "muted" },
      "Each is a path. Begin with source:1 or source:2 for one source alone.",
    ),
    opener.canAdd &&
      h(
        "p",
        { class: "adders" },
        "Or compare this with ",
        adder("Another file…", "files"),
        adder("Another folder…", "folder"),
      ),
  );
  return agrees ? [before.value.trim(), after.value.trim()] : null;
}

/**
 * @param {Difference[]} found
 * @returns {Branch[]}
 */
function branchesOf(found) {
  /** @type {Branch[]} */
  const roots = [];
  for (const [index, { path, field }] of found.entries()) {
    const leaf = { label: field ?? path, index, children: [] };
    if (!path || field === null) roots.push(leaf);
    else if (roots.at(-1)?.label === path) roots.at(-1)?.children.push(leaf);
    else roots.push({ label: path, children: [leaf] });
  }
  return roots;
}

/**
 * @param {string} after
 * @param {import("./tools.js").Context} context
 * @param {HTMLElement} close
 * @returns {import("../views/view.js").StageView}
 */
export function diffView(after, { loader, keys, setKeys, signal }, close) {
  const before = keys.diff === ORIGINAL ? null : keys.diff;
  // It can be stopped, and holds up nothing else.
  const own = loader.fork(signal);
  /** @param {string} path */
  const titleOf = (path) =>
    path.replace(/^source:(\d+)(\/.*)?$/, (all, at, rest = "") => {
      const source = loader.sources[at - 1];
      return source ? source.name + (source.loneFile ? "" : rest) : all;
    }) || loader.sources.map(({ name }) => name).join(" + ");
  const title = `${before === null ? "The original" : titleOf(before)} → ${before === null ? "with your changes" : titleOf(after)}`;
  const [status, notes] = [
    h("span", { class: "muted", role: "status" }),
    h("div", { class: "diff-notes muted", tabindex: 0 }),
  ];
  const stop = textButton("Stop", () => own.cancel());
  const sides = new SidesPane(own, before === null);
  signal.addEventListener("abort", () => sides.close());
  /** @type {Difference[]} */
  let found = [];
  /** @type {TreeView<Branch>} */
  const tree = new TreeView({
    label: "Differences",
    name: ({ label }) => nameOf(label),
    isBranch: ({ children }) => children.length > 0,
    children: async ({ children }) => children,
    render: ({ label, index = -1, children }) => [
      found[index] &&
        h(
          "span",
          { class: `sign ${found[index].change}`, role: "img", "aria-label": found[index].change },
          SIGNS[found[index].change],
        ),
      h("span", { class: "name clipped", title: label }, label),
      children.length > 0 && h("span", { class: "muted" }, String(children.length)),
    ],
    followsFocus: true,
  });
  /** @param {number} index */
  const choose = (index) => {
    setKeys({ diff: keys.diff, ...(index > 0 && { item: String(index) }) });
    return sides.show(found[index]);
  };
  on(tree, "select", (/** @type {Branch} */ { index, children }) =>
    choose(index ?? children[0].index ?? 0),
  );
  on(
    own,
    "progress",
    (bytes) => stop.hidden || fill(status, `Comparing, ${shortSize(bytes)} read`),
  );
  const bar = h(
    "div",
    { class: "bar" },
    h("strong", { class: "clipped", title }, title),
    status,
    stop,
    close,
  );
  const body = h(
    "div",
    { class: "tool-body" },
    h("div", { class: "differences" }, tree.element, notes),
    sides.element,
  );
  return {
    element: h("div", { class: "tool" }, bar, body),
    async draw() {
      fill(status, "Comparing");
      try {
        const answer = await own.study({ verb: "diff", before, after });
        [found, stop.hidden] = [answer.found, true];
        const files = new Set(found.map(({ path }) => path)).size;
        fill(
          status,
          found.length
            ? `${counted(found.length, "difference")} in ${counted(files, "file")}`
            : "No differences",
        );
        fill(notes, ...answer.notes.map((note) => h("p", {}, sentence(note))));
      } catch (error) {
        stop.hidden = true;
        return fill(
          status,
          h("span", { class: "failed" }, isCancelled(error) ? "Stopped" : messageOf(error)),
        );
      }
      tree.setRoots(branchesOf(found));
      if (found.length === 0) return;
      if (found.length <= MOST_OPENED) await tree.openWhere(() => true);
      const first = Math.min(wholeNumber(keys.item) ?? 0, found.length - 1);
      /** @param {Branch} branch */
      const holds = ({ index, children }) =>
        index === first || children.some((it) => it.index === first);
      await Promise.all([tree.reveal((siblings) => siblings.findIndex(holds)), choose(first)]);
    },
  };
}
