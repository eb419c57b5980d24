// The Share menu: links and frames that bring what they show.

import { decode, joinPath, nameOf } from "../link.js";
import { webAddress } from "../sources/linked.js";
import { askUser, closeRow, showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { carry } from "./carry.js";
import { addressOf, copyAs, copyLink } from "./copy.js";

/** @import { Command } from "../commands.js" */
/** @import { Link } from "../link.js" */
/** @import { Loader } from "../loader/loader.js" */
/** @import { Shared } from "./copy.js" */

/** @typedef {{ link: Link, others: string[], isAlone?: boolean }} Carried */

/**
 * @param {import("../protocol.js").Document | null} shown
 * @param {Loader} loader
 * @param {{ isSelfContained: boolean, link: () => Promise<Shared> }} view It is self-contained if
 *   its plain link shows the same to anyone.
 * @returns {Command[]}
 */
export function shareCommands(shown, loader, view) {
  if (!shown) return [];
  const canCarry = shown.layers[0]?.editedAs != null;
  const linkWithFile = async () =>
    offerWithFile(await withFile((await view.link()).link, loader, true), "link", copyLink);
  const embed = async () => {
    if (view.isSelfContained) return copyEmbed(view.link());
    const shared = await view.link();
    const carried = canCarry
      ? await withFile(shared.link, loader).catch(messageOf)
      : "This view is made of more than a frame can carry.";
    if (typeof carried === "string") return askForAddress(shared, carried, loader);
    return offerWithFile(carried, "HTML", copyEmbed);
  };
  /** @type {[boolean, string, () => Promise<unknown>][]} */
  const offers = [
    [true, "Link to this view", () => copyLink(view.link())],
    [canCarry, "Link with the file inside…", linkWithFile],
    [true, `HTML to embed it${view.isSelfContained ? "" : "…"}`, embed],
  ];
  return offers
    .filter(([applies]) => applies)
    .map(([, label, run]) => {
      return { label, group: "Share", run: () => run().catch((it) => toast(messageOf(it))) };
    });
}

/** @param {Shared | Promise<Shared>} shared */
const copyEmbed = (shared) =>
  copyAs(shared, "HTML", (link) => {
    const src = addressOf({ ...link, keys: { ...link.keys, embed: "1" } });
    return h("iframe", { src, title: "Hexcavate", width: 640, height: 420 }).outerHTML;
  });

/** @param {Link} link */
const viewKeys = ({ keys: { url, src, data, with: others, ...keys } }) => keys;

/**
 * The link with its file inside, and the files that it needs. Throws if they are too large.
 * @param {Link} link
 * @param {Loader} loader
 * @param {boolean} [mayGoAlone] Whether the file will do without the others, if they do not fit.
 * @returns {Promise<Carried>}
 */
async function withFile(link, loader, mayGoAlone) {
  const parcel = await loader.ask({ verb: "parcel", path: link.path, options: viewKeys(link) });
  const files = new Map(parcel.files.map(({ name, bytes }) => [name, new Blob([bytes])]));
  const [[path, file], others] = [[...files][0], [...files.keys()].slice(1)];
  try {
    return { link: { path, keys: { ...parcel.keys, ...(await carry(files)) } }, others };
  } catch (error) {
    if (!mayGoAlone) throw error;
    const keys = { ...viewKeys(link), ...(await carry(new Map([[path, file]]))) };
    return { link: { path: nameOf(path), keys }, others, isAlone: true };
  }
}

/**
 * Copies it, after saying what that gives away.
 * @param {Carried} carried
 * @param {"link" | "HTML"} noun
 * @param {(shared: Shared) => unknown} copy
 */
function offerWithFile({ link, others, isAlone }, noun, copy) {
  const names = others.map(nameOf).join(", ");
  const rest = isAlone
    ? `It goes without ${names}, which it needs, as they would make the link too long.`
    : `They also get what it needs of ${names}.`;
  const length = addressOf(link).length.toLocaleString("en");
  const onYes = () => copy({ link, lacksEdits: false });
  return askUser(
    { title: `Put the file in the ${noun}?`, yes: `Copy ${noun} with file`, onYes },
    h(
      "p",
      {},
      `Anyone who has this ${noun} then has all of ${nameOf(link.path)}, with your edits.`,
    ),
    names && h("p", {}, rest),
    h("p", {}, "Share it only if the file is yours to share."),
    h("p", { class: "muted" }, `It has ${length} characters, and some programs cut long links.`),
  );
}

/**
 * For a frame that reads its file from a server.
 * @param {Shared} shared
 * @param {string} reason Why it cannot carry the file.
 * @param {Loader} loader
 */
async function askForAddress({ link, lacksEdits }, reason, loader) {
  const holder = await loader.ask({ verb: "holder", path: link.path });
  if (!holder) {
    const advice = "Choose one file in it, or open an archive or disc image that holds it all.";
    const text = h("p", {}, `A frame shows one file, and this is a folder. ${advice}`);
    return void showDialog("This cannot be embedded", text, closeRow("Close"));
  }
  const label = `Address of ${holder.name}`;
  const placeholder = `https://example.org/${holder.name}`;
  const box = h("input", { type: "text", required: true, placeholder, "aria-label": label });
  box.oninput = () => box.setCustomValidity("");
  const onYes = () => {
    const url = box.value.trim();
    const address = /^(https?:)?\//i.test(url) ? webAddress(url) : null;
    box.setCustomValidity(address ? "" : "Give an http or https address.");
    if (!address) return box.reportValidity();
    const path = joinPath(nameOf(decode(address.pathname)) || "file", holder.inside);
    copyEmbed({ link: { path, keys: { ...viewKeys(link), url } }, lacksEdits });
    return true;
  };
  await askUser(
    { title: `Where is ${holder.name} on the web?`, yes: "Copy HTML", onYes, box },
    h("p", {}, `${reason} The frame can read ${holder.name} from a server instead.`),
    box,
    h("p", { class: "muted" }, "Only that file is read, and its server must allow CORS."),
  );
}
