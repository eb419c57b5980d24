// The one module that imports npm's packages. The build bundles them into it, where there is Node.

import {
  defaultKeymap,
  history,
  historyKeymap,
  insertNewlineKeepIndent,
} from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";

const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters, .cm-panels": { background: "var(--bar)", color: "var(--muted)", border: "0" },
  ".chosen": { background: "color-mix(in srgb, var(--accent) 25%, transparent)" },
  ".running": {
    background: "color-mix(in srgb, var(--hover) 18%, transparent)",
    boxShadow: "inset 3px 0 var(--hover)",
  },
  ".faulty": { color: "var(--warning)", boxShadow: "inset 3px 0 var(--warning)" },
  ".cm-button, .cm-textfield": {
    background: "var(--raised)",
    color: "var(--text)",
    fontSize: "12px",
  },
});

/**
 * @param {HTMLElement} host
 * @param {string} text
 * @param {import("./text-editor.js").Listener} listener
 * @returns {import("./text-editor.js").Surface}
 */
export function mount(host, text, listener) {
  /** @type {Map<string, number[]>} */
  const marks = new Map();
  /** @type {(own: EditorView, line: number) => number} */
  const startOf = ({ state: { doc } }, line) => doc.line(Math.min(line, doc.lines)).from;
  /** @param {EditorView} own */
  const marked = (own) =>
    [...marks].flatMap(([name, lines]) =>
      lines.map((line) => Decoration.line({ class: name }).range(startOf(own, line))),
    );
  // Only in a shadow root does it style itself in a way that the page's policy allows.
  const root = host.attachShadow({ mode: "open" });
  const view = new EditorView({
    doc: text,
    root,
    parent: root,
    extensions: [
      theme,
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      search({ top: true }),
      keymap.of([
        { key: "Enter", run: insertNewlineKeepIndent },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": listener.label, tabindex: "0" }),
      EditorView.decorations.of((own) => Decoration.set(marked(own), true)),
      EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
        const { number } = state.doc.lineAt(state.selection.main.head);
        if (docChanged) listener.input();
        // Whoever is told may mark a line, which cannot be done in the middle of this.
        else if (selectionSet) queueMicrotask(() => listener.line?.(number));
      }),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    focus: () => view.focus(),
    mark(name, lines) {
      if (String(lines) === String(marks.get(name) ?? "")) return;
      marks.set(name, lines);
      view.dispatch({});
    },
    goTo: (line) =>
      view.dispatch({ effects: EditorView.scrollIntoView(startOf(view, line), { yMargin: 60 }) }),
    hold() {
      const [{ hasFocus }, effects] = [view, view.scrollSnapshot()];
      return () => {
        if (view.hasFocus) return;
        if (hasFocus) view.focus();
        view.dispatch({ effects });
      };
    },
    close: () => view.destroy(),
  };
}
