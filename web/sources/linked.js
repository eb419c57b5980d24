// Sources that a link brings with it: a file inside the link, or the address of one on a server.

import { decode, nameOf } from "../link.js";
import { askUser } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { shortSize } from "../ui/format.js";
import { sourceOf } from "./source.js";

/** @import { Link } from "../link.js" */
/** @import { Source } from "./source.js" */

/** What starts a link's `data`. Version 1 is raw deflate, in base64url. */
const VERSION = "1.";
/** A file may be this large, and so a link can unpack to no more. */
export const MOST_CARRIED = 4 << 20;
/** In letters. Browsers take more, but little else does. */
const LONGEST_DATA = 256 << 10;

/**
 * The value of `data` for a file. Throws if it is too large.
 * @param {Blob} file
 */
export async function carry(file) {
  const packing = file.stream().pipeThrough(new CompressionStream("deflate-raw"));
  const packed = new Uint8Array(await new Response(packing).arrayBuffer());
  const letters = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  if (letters.length > LONGEST_DATA) {
    const [size, most] = [letters.length, LONGEST_DATA].map(shortSize);
    throw new Error(`This file would take ${size} of a link, over the limit of ${most}.`);
  }
  return VERSION + letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} data */
async function unpack(data) {
  if (!data.startsWith(VERSION)) throw new Error("This link needs a newer version of Hexcavate.");
  const parts = [];
  try {
    const letters = data.slice(VERSION.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(letters), (letter) => letter.charCodeAt(0))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
    for (let size = 0; size <= MOST_CARRIED; ) {
      const { value, done } = await reader.read();
      if (done) return new Blob(parts);
      parts.push(value);
      size += value.length;
    }
    await reader.cancel();
  } catch {
    throw new Error("The file in this link is damaged. The link may have been cut short.");
  }
  throw new Error(`The file in this link is over the limit of ${shortSize(MOST_CARRIED)}.`);
}

/**
 * Whether the link names a file of its own, other than the one that is open.
 * @param {Link} link
 * @param {Source | undefined} open
 */
export function bringsSource({ keys }, open) {
  const key = keys.data ? "data" : "url";
  return Boolean(keys[key]) && keys[key] !== open?.linkKeys[key];
}

/**
 * Null if the user would rather not have a server asked.
 * @param {Link} link
 */
export async function fromLink({ path, keys: { data, url } }) {
  if (data) {
    const source = sourceOf([[nameOf(path) || "file", await unpack(data)]]);
    source.linkKeys = { data };
    return source;
  }
  const address = URL.canParse(url, location.href) ? new URL(url, location.href) : null;
  if (!address || !["https:", "http:"].includes(address.protocol)) {
    throw new Error("This link’s url is not an http or https address.");
  }
  const agrees = await askUser(
    { title: `Open a file from ${address.host}?`, yes: `Open from ${address.host}` },
    h("p", {}, h("code", {}, address.href)),
    h(
      "p",
      {},
      "That server will see your address and which parts are read, and none of your files.",
    ),
  );
  if (!agrees) return null;
  const source = sourceOf([[nameOf(decode(address.pathname)) || "file", { url: address.href }]]);
  source.linkKeys = { url };
  source.isForeign = true;
  return source;
}
