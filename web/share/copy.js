// Putting a link to the view on the clipboard.

import { formatLink } from "../link.js";
import { writeClipboard } from "../ui/clipboard.js";
import { closeRow, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @import { Link } from "../link.js" */

/** @typedef {{ link: Link, lacksEdits: boolean }} Shared */

/** @param {Link} link */
export const addressOf = (link) => new URL(formatLink(link), location.href).href;

/**
 * As `writeClipboard`, this must be called in the click itself.
 * @param {Shared | Promise<Shared>} coming
 * @param {string} noun
 * @param {(link: Link) => string} spell
 */
export async function copyAs(coming, noun, spell) {
  const text = "link" in coming ? spell(coming.link) : coming.then(({ link }) => spell(link));
  try {
    await writeClipboard(text);
    const { link, lacksEdits } = await coming;
    const files = link.keys.data ? "the file itself" : "none of your files";
    const edits = lacksEdits ? " Your edits are not in it." : "";
    toast(`${noun} copied. It holds this view, and ${files}.${edits}`);
  } catch {
    const value = await text;
    const box = h("input", { type: "text", readonly: true, value, "aria-label": "To copy" });
    const note = (await coming).lacksEdits && h("p", {}, "Your edits are not in it.");
    showDialog("The clipboard is not available", box, note, closeRow("Done"));
    box.select();
  }
}

/** @param {Shared | Promise<Shared>} shared */
export const copyLink = (shared) => copyAs(shared, "Link", addressOf);
