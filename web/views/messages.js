// A game's text: every message in a list, and the chosen one to read whole and to change.

import { makeRevision } from "../changes/revision.js";
import { holds } from "../spans.js";
import { fill, h, on, textButton } from "../ui/dom.js";
import { counted, messageOf, sentence } from "../ui/format.js";
import { TreeView } from "../ui/tree-view.js";

/** @typedef {import("../protocol.js").Message & { index: number }} Row */

/** @type {Map<string, string>} What has been typed and not applied, by the message that it is for. */
const drafts = new Map();

/** @param {string} text */
const withEscapesMarked = (text) =>
  text
    .replaceAll("\n", " ↵ ")
    .split(/(\{\{|\{[^}]*\})/)
    .map((part, place) => (place % 2 ? h("span", { class: "escape" }, part) : part));

/**
 * @param {string} path
 * @param {import("../protocol.js").Message[]} messages
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function messagesView(path, messages, { select, page }) {
  /** @type {Row[]} */
  const rows = messages.map((message, index) => ({ ...message, index }));
  /** @type {Row | undefined} */
  let chosen;
  /** @type {TreeView<Row>} */
  const list = new TreeView({
    label: "Messages",
    name: ({ index }) => String(index),
    isBranch: () => false,
    children: async () => /** @type {Row[]} */ ([]),
    render: ({ index, id, text }) => [
      h("span", { class: "number muted" }, String(index)),
      id !== null && h("span", { class: "number muted" }, `id ${id}`),
      h("span", { class: "name clipped" }, ...withEscapesMarked(text)),
    ],
    followsFocus: true,
  });
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const count = h("span", { class: "muted", role: "status" });
  const sift = () => {
    const words = filter.value.toLowerCase().split(" ");
    const shown = rows.filter(({ text }) =>
      words.every((word) => text.toLowerCase().includes(word)),
    );
    list.setRoots(shown);
    fill(
      count,
      shown.length < rows.length && `${shown.length} of `,
      counted(rows.length, "message"),
    );
  };
  filter.oninput = sift;

  const editor = h("textarea", { "aria-label": "Text of the message", spellcheck: "false" });
  const status = h("span", { role: "status" });
  const draftKey = () => JSON.stringify([path, chosen?.index, chosen?.text]);
  const apply = async () => {
    const [key, csv] = [
      draftKey(),
      `index,text\n${chosen?.index},"${editor.value.replaceAll('"', '""')}"`,
    ];
    try {
      const request = /** @type {const} */ ({
        verb: "import",
        path,
        name: "message.csv",
        options: {},
      });
      const revision = await page.loader.write(request, new Blob([csv]));
      await makeRevision(page, { ...revision, summary: `Changed message ${chosen?.index}` });
      drafts.delete(key);
      await page.refresh();
    } catch (error) {
      fill(status, h("span", { class: "failed" }, sentence(messageOf(error))));
    }
  };
  const button = textButton("Apply", apply, { title: "Ctrl+Enter" });
  const follow = () => {
    editor.disabled = !chosen;
    button.disabled = !chosen || editor.value === chosen.text;
    const hint = chosen
      ? `Message ${chosen.index}. Braces hold escapes.`
      : "Choose a message to change it.";
    fill(status, h("span", { class: "muted" }, hint));
  };
  editor.oninput = () => {
    drafts.set(draftKey(), editor.value);
    follow();
  };
  editor.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) button.click();
  };
  /** @param {Row | undefined} row */
  const choose = (row) => {
    chosen = row;
    editor.value = drafts.get(draftKey()) ?? row?.text ?? "";
    follow();
  };
  on(list, "select", (/** @type {Row} */ row) => {
    choose(row);
    select(row.span);
  });
  const reveal = () => list.reveal((shown) => (chosen ? shown.indexOf(chosen) : -1));
  const editing = h(
    "div",
    { class: "editing" },
    editor,
    h("div", { class: "bar" }, button, status),
  );
  return {
    element: h(
      "div",
      { class: "messages" },
      h("div", { class: "bar" }, filter, count),
      h("div", { class: "both" }, list.element, editing),
    ),
    async draw() {
      sift();
      follow();
    },
    place: () => ({ ...list.place, filter: JSON.stringify([filter.value, chosen?.index]) }),
    returnTo(place) {
      const [words, index] = JSON.parse(place.filter ?? '[""]');
      filter.value = words;
      sift();
      list.returnTo(place);
      choose(rows[index]);
    },
    mark(span) {
      // Several may share their bytes.
      if (span && !holds(chosen?.span ?? null, span.start))
        choose(rows.find((it) => holds(it.span, span.start)) ?? chosen);
      reveal();
    },
  };
}
