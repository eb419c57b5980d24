// The one module that imports npm's packages. The build bundles them into it, where there is Node.

import {
  defaultKeymap,
  history,
  historyKeymap,
  insertNewlineKeepIndent,
} from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)" },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters, .cm-panels": { background: "var(--bar)", color: "var(--muted)", border: "0" },
  ".cm-button, .cm-textfield": {
    background: "var(--raised)",
    color: "var(--text)",
    fontSize: "12px",
  },
});

/**
 * @param {HTMLElement} host
 * @param {string} text
 * @param {() => void} onInput
 * @returns {import("./text-editor.js").Surface}
 */
export function mount(host, text, onInput) {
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
      EditorView.contentAttributes.of({ "aria-label": "Text of the file" }),
      EditorView.updateListener.of((update) => update.docChanged && onInput()),
    ],
  });
  return {
    text: () => view.state.doc.toString(),
    focus: () => view.focus(),
    close: () => view.destroy(),
  };
}
