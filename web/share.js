// Putting a link to the view on the clipboard.

import { formatLink } from "./link.js";
import { readFile } from "./loader/read-file.js";
import { carry, MOST_CARRIED } from "./sources/linked.js";
import { askUser, closeRow, showDialog } from "./ui/dialog.js";
import { h } from "./ui/dom.js";
import { messageOf, shortSize } from "./ui/format.js";
import { toast } from "./ui/toast.js";

/** @import { Command } from "./commands.js" */
/** @import { Link } from "./link.js" */
/** @import { Loader } from "./loader/loader.js" */

/**
 * @param {import("./protocol.js").Document | null} shown
 * @param {Loader} loader
 * @param {() => Promise<Link>} linkToView
 * @returns {Command[]}
 */
export function shareCommands(shown, loader, linkToView) {
  if (!shown) return [];
  const [file] = shown.layers;
  /** @type {[boolean, string, (link: Link) => unknown][]} */
  const offers = [
    [true, "Link to this view", copyLink],
    [
      file?.editedAs != null,
      "Link with the file inside…",
      (it) => copyWithFile(it, file.size, loader),
    ],
    [true, "HTML to embed it", copyEmbed],
  ];
  return offers
    .filter(([applies]) => applies)
    .map(([, label, copy]) => ({ label, group: "Share", run: () => linkToView().then(copy) }));
}

/** @param {Link} link */
const addressOf = (link) => new URL(formatLink(link), location.href).href;

/**
 * @param {string} text
 * @param {string} note
 */
async function copy(text, note) {
  try {
    await navigator.clipboard.writeText(text);
    toast(note);
  } catch {
    const box = h("input", { type: "text", readonly: true, value: text, "aria-label": "To copy" });
    showDialog("The clipboard is not available", box, closeRow("Done"));
    box.select();
  }
}

/** @param {Link} link */
const holding = ({ keys }) =>
  `It holds this view, and ${keys.data ? "the file itself" : "none of your files"}.`;

/** @param {Link} link */
export const copyLink = (link) => copy(addressOf(link), `Link copied. ${holding(link)}`);

/** @param {Link} link */
function copyEmbed(link) {
  const src = addressOf({ ...link, keys: { ...link.keys, embed: "1" } });
  const frame = h("iframe", { src, title: "Hexcavate", width: 640, height: 420 });
  return copy(frame.outerHTML, `HTML copied. ${holding(link)}`);
}

/**
 * A link that needs no game, after saying what that means.
 * @param {Link} link
 * @param {number} size
 * @param {Loader} loader
 */
async function copyWithFile({ path, keys: { url, src, ...keys } }, size, loader) {
  try {
    if (size > MOST_CARRIED) {
      throw new Error(`This file is over the limit of ${shortSize(MOST_CARRIED)} for a link.`);
    }
    const file = await readFile(loader, path, { decoded: true });
    const link = { path: file.name, keys: { ...keys, data: await carry(file) } };
    const length = addressOf(link).length.toLocaleString("en");
    const agrees = await askUser(
      { title: "Put the file in the link?", yes: "Copy link with file" },
      h("p", {}, `Anyone who has this link then has all of ${file.name}, with your edits.`),
      h("p", {}, "Share it only if the file is yours to share."),
      h(
        "p",
        { class: "muted" },
        `The link has ${length} characters, and some chat programs cut long ones. ` +
          "Textures, scripts and animations in other files do not come along.",
      ),
    );
    if (agrees) await copyLink(link);
  } catch (error) {
    toast(messageOf(error));
  }
}
