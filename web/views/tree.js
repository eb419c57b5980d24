// A file of nested settings, each tied to its bytes.

import { holds } from "../spans.js";
import { h, on } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";
import { TreeView } from "../ui/tree-view.js";

/** @import { Item } from "../protocol.js" */
/** @typedef {Item & { children: Branch[] }} Branch */

/**
 * @param {Item[]} items Each after the one that it hangs from.
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function treeView(items, { select }) {
  /** @type {Branch[]} */
  const branches = items.map((item) => ({ ...item, children: [] }));
  for (const branch of branches) branches[branch.parent ?? -1]?.children.push(branch);
  /** @type {TreeView<Branch>} */
  const tree = new TreeView({
    label: "Settings",
    name: ({ label }) => label,
    isBranch: ({ children }) => children.length > 0,
    children: async ({ children }) => children,
    render: ({ label, detail, elsewhere }) => [
      h("span", { class: `key clipped ${detail ? "muted" : ""}` }, label),
      h(
        "span",
        { class: "clipped", title: detail },
        elsewhere ? pathLink(elsewhere, detail) : detail,
      ),
    ],
    followsFocus: true,
    staysOpen: true,
  });
  on(tree, "select", ({ span }) => span && select(span));
  return {
    element: h("div", { class: "settings" }, tree.element),
    async draw() {
      tree.setRoots(branches.filter(({ parent }) => parent === null));
      await tree.openWhere(() => true);
    },
    place: () => tree.place,
    returnTo: (place) => tree.returnTo(place),
    mark(selected) {
      const at = selected?.start ?? -1;
      tree.reveal((siblings) => siblings.findIndex(({ span }) => holds(span, at)));
    },
  };
}
