// What can be done from anywhere in the page, by key or by name.

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string} [group]
 * @property {string} [keys] As in `Ctrl+Shift+Z` or `?`.
 * @property {boolean} [whileTyping] Whether its keys also work in a text box.
 * @property {() => unknown} [when] Whether it makes sense now, if it does not always.
 * @property {() => unknown} run
 */

/** @param {KeyboardEvent} event */
function keysOf(event) {
  // AltGr, which types brackets on many keyboards, shows as Ctrl and Alt together.
  if ((!event.ctrlKey && !event.metaKey) || event.altKey) return event.key;
  return `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`;
}

/** @param {Command} command */
export const isOffered = ({ when }) => !when || when();

const TEXT_BOXES = 'input:not([type="range"], [type="checkbox"], #palette *), #palette[open] *';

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
