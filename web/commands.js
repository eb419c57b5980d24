// What can be done from anywhere in the page, by key or by name.

import { withExtras } from "./load-extras.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string} [group]
 * @property {string} [keys] As in `Ctrl+Shift+Z` or `?`.
 * @property {boolean} [whileTyping] Whether its keys also work in a text box.
 * @property {() => unknown} [when] Whether it makes sense now, if it does not always.
 * @property {() => unknown} run
 */

/**
 * Those that every view has.
 * @param {object} page
 * @param {import("./sources/opener.js").Opener} page.opener
 * @param {import("./panes/files.js").FilesPane} page.files
 * @param {import("./stage.js").Stage} page.stage
 * @param {import("./panes/header.js").Header} page.header
 * @param {() => void} page.search
 * @param {() => boolean} page.hasChanges
 * @param {() => void} page.showChanges
 * @returns {Command[]}
 */
export function pageCommands({ opener, files, stage, header, search, hasChanges, showChanges }) {
  const { editor } = stage.bytes;
  const when = () => stage.shown;
  return [
    { label: "Search", keys: "Ctrl+K", whileTyping: true, run: search },
    { label: "Open folder…", run: () => opener.pick("folder", "open") },
    { label: "Open files…", run: () => opener.pick("files", "open") },
    { label: "Next file", keys: "]", when, run: () => files.step(1) },
    { label: "Previous file", keys: "[", when, run: () => files.step(-1) },
    { label: "Edit the selection", keys: "F2", when, run: () => editor.focus() },
    { label: "Undo an edit", keys: "Ctrl+Z", when, run: () => editor.undo() },
    { label: "Redo an edit", keys: "Ctrl+Shift+Z", when, run: () => editor.redo() },
    {
      label: "Save",
      keys: "Ctrl+S",
      // The focus is still in the box after an edit.
      whileTyping: true,
      when: () => editor.isEdited || hasChanges(),
      run: () => (editor.isEdited ? editor.save() : showChanges()),
    },
    { label: "Dark or light", run: () => header.flipTheme() },
    { label: "Licences", run: () => open("third-party-licences.txt") },
    { label: "List the keys", keys: "?", run: () => withExtras((extras) => extras.showKeys()) },
  ];
}

/** @param {KeyboardEvent} event */
function keysOf(event) {
  // AltGr, which types brackets on many keyboards, shows as Ctrl and Alt together.
  if ((!event.ctrlKey && !event.metaKey) || event.altKey) return event.key;
  return `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`;
}

/** @param {Command} command */
export const isOffered = ({ when }) => !when || when();

const TEXT_BOXES =
  'textarea, .text-editor *, input:not([type="range"], [type="checkbox"], #palette *), #palette[open] *';

/** @param {Command[]} commands */
export function listenForKeys(commands) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.defaultPrevented || !event.key) return;
    const command = commands.find(({ keys }) => keys === keysOf(event));
    if (!command || !isOffered(command) || target.closest("dialog[open]:not(#palette)")) return;
    if (target.matches(TEXT_BOXES) && !command.whileTyping) return;
    event.preventDefault();
    command.run();
  });
}

const HAVE_MENUS = "#files .tree, .listing :is(.tree, .tiles), .parts .tree, .bytes-body";

/**
 * The 3D view sends `menu` itself, since its right button also pans.
 * @param {(target: Element, at: import("./viewport/input.js").Point, box: DOMRect) => unknown} open
 */
export function listenForMenus(open) {
  /** @param {MouseEvent} event */
  const onMenu = (event) => {
    const target = /** @type {Element} */ (event.target);
    const hasOwn = target.closest(HAVE_MENUS) && !target.closest(".text-editor, a");
    if (!hasOwn && event.type !== "menu") return;
    event.preventDefault();
    open(target, { x: event.clientX, y: event.clientY }, target.getBoundingClientRect());
  };
  document.addEventListener("contextmenu", onMenu);
  document.addEventListener("menu", /** @type {EventListener} */ (onMenu));
}
