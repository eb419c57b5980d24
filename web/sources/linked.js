// Sources that a link brings with it: files inside the link, or the address of one on a server.

import { decode, nameOf } from "../link.js";
import { askUser } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { shortSize } from "../ui/format.js";
import { fromPaths, sourceOf } from "./source.js";

/** @import { Link } from "../link.js" */
/** @import { Source } from "./source.js" */

/** What starts a link's `data` and `with`. Version 1 is raw deflate, in base64url. */
export const VERSION = "1.";
/** A file may be this large, and so `data` can unpack to no more. */
export const MOST_CARRIED = 4 << 20;
/** The files beside it come with what is not needed of them blanked. */
export const MOST_WITH = 64 << 20;
const DAMAGED = "The file in this link is damaged. The link may have been cut short.";

/**
 * @param {string} data
 * @param {number} most
 */
export async function unpack(data, most) {
  if (!data.startsWith(VERSION)) throw new Error("This link needs a newer version of Hexcavate.");
  const parts = [];
  try {
    const letters = data.slice(VERSION.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(letters), (letter) => letter.charCodeAt(0))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
    for (let size = 0; size <= most; ) {
      const { value, done } = await reader.read();
      if (done) return new Blob(parts);
      parts.push(value);
      size += value.length;
    }
    await reader.cancel();
  } catch {
    throw new Error(DAMAGED);
  }
  throw new Error(`The file in this link is over the limit of ${shortSize(most)}.`);
}

/**
 * All the files by path, `file` first.
 * @param {Blob} file
 * @param {Blob} others A line of JSON that lists them, and then their bytes.
 */
async function withOthers(file, others) {
  let at = new Uint8Array(await others.arrayBuffer()).indexOf(10) + 1;
  try {
    /** @type {{ path: string, files: [string, number][] }} */
    const { path, files } = JSON.parse(await others.slice(0, at).text());
    const all = new Map([[`${path}`, file]]);
    for (const [name, size] of files) {
      all.set(`${name}`, others.slice(at, at + size));
      at += size;
    }
    if (at === others.size) return all;
  } catch {
    // As below.
  }
  throw new Error(DAMAGED);
}

/**
 * Whether the link names files of its own, other than those that are open.
 * @param {Link} link
 * @param {Source | undefined} open
 */
export function bringsSource({ keys }, open) {
  const names = keys.data ? ["data", "with"] : keys.url ? ["url"] : [];
  return names.some((name) => keys[name] !== open?.linkKeys[name]);
}

/**
 * Null unless it is an http or https address.
 * @param {string} url
 */
export function webAddress(url) {
  const address = URL.canParse(url, location.href) ? new URL(url, location.href) : null;
  return address && ["https:", "http:"].includes(address.protocol) ? address : null;
}

/**
 * Null if the user would rather not have a server asked.
 * @param {Link} link
 * @param {() => unknown} onAsk Called if the user has to be asked that.
 */
export async function fromLink({ path, keys: { data, with: others, url } }, onAsk) {
  if (!data) return fromAddress(url, onAsk);
  const [name, file] = [nameOf(path) || "file", await unpack(data, MOST_CARRIED)];
  const files = others && (await withOthers(file, await unpack(others, MOST_WITH)));
  const source = files ? fromPaths(files) : sourceOf([[name, file]]);
  source.carried = files || new Map([[name, file]]);
  source.linkKeys = { data, ...(others && { with: others }) };
  return source;
}

/**
 * @param {string} url
 * @param {() => unknown} onAsk
 */
async function fromAddress(url, onAsk) {
  const address = webAddress(url);
  if (!address) throw new Error("This link’s url is not an http or https address.");
  const source = sourceOf([[nameOf(decode(address.pathname)) || "file", { url: address.href }]]);
  source.linkKeys = { url };
  // The page's own server learns nothing new, and the page's policy stops a redirect from it.
  source.isForeign = address.origin !== location.origin;
  if (!source.isForeign) return source;
  onAsk();
  const agrees = await askUser(
    { title: `Open a file from ${address.host}?`, yes: `Open from ${address.host}` },
    h("p", {}, h("code", {}, address.href)),
    h(
      "p",
      {},
      "That server will see your address and which parts are read, and none of your files.",
    ),
  );
  return agrees ? source : null;
}
