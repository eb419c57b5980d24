// The list of keys that `?` shows.

import { closeRow, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

const KEYS = {
  Anywhere: {
    "Ctrl+K": "Search and commands",
    "[, ]": "Previous or next file",
    "Ctrl+Z, Ctrl+Shift+Z": "Undo or redo an edit",
    "Shift+F10": "The actions for a file, part, face or field",
    F2: "Edit the selection",
    "Ctrl+S": "Save the file that holds the edits",
    "?": "This list",
  },
  "3D view": {
    Arrows: "Orbit, or look about",
    "Shift+Arrows": "Pan",
    "+, -": "Zoom",
    "F, Home": "Fit; start again",
    Enter: "Select what is in the middle",
    "W, A, S, D": "Fly through a stage",
    "Q, E": "Fly down or up",
  },
  Bytes: {
    "Arrows, Shift+Arrows": "Move; extend the selection",
    "Ctrl+←, Ctrl+→": "Previous or next field",
    Space: "Select the field",
    "Enter, Backspace": "Follow a pointer; come back",
    "0–9, A–F": "Type over a byte; in the text column, any letter",
    Insert: "Go between the hex and text columns",
    "Ctrl+G": "Go to an offset",
    "Ctrl+F, F3": "Find; find again",
    "Ctrl+C": "Copy as hex, or in Lines as text",
    "Alt+T": "In the fields, show the list as a table",
  },
  "Trees and lists": {
    "Arrows, Enter": "Move; choose",
    "Shift+Enter, Alt+Enter": "List the models that use a texture; save it as PNG",
    Letters: "Jump to a name",
    "Space, Shift+Space": "Hide or isolate a part",
  },
};

export function showKeys() {
  const groups = Object.entries(KEYS).map(([title, rows]) => {
    const terms = Object.entries(rows).flatMap(([keys, meaning]) => [
      h("dt", {}, ...keys.split(", ").map((key) => h("kbd", {}, key))),
      h("dd", {}, meaning),
    ]);
    return h("section", {}, h("h3", {}, title), h("dl", {}, ...terms));
  });
  const close = closeRow("Close");
  showDialog("Keys", h("div", { class: "key-groups" }, ...groups), close).classList.add("wide");
}
