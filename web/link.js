// Links: `#/<path>?key=value&…`. Their form is a promise; see docs/using/links.md.

/** @typedef {import("./protocol.js").Place} Link */

/** @param {string} text */
export function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    // Typed by hand, with a bare percent sign.
    return text;
  }
}

/**
 * Chat programs end a link at some of what `encodeURIComponent` leaves alone.
 * @param {string} text
 */
const encode = (text) =>
  encodeURIComponent(text.toWellFormed())
    .replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`)
    .replace(/%2C|%3A/g, decodeURIComponent);

/**
 * @param {string} fragment With or without its `#`.
 * @returns {Link}
 */
export function parseLink(fragment) {
  const [, path, query] = /** @type {RegExpExecArray} */ (/^#?([^?]*)\??(.*)$/s.exec(fragment));
  return {
    path: path.split("/").filter(Boolean).map(decode).join("/"),
    keys: Object.fromEntries(new URLSearchParams(query)),
  };
}

/** @param {Link} link */
export function formatLink({ path, keys }) {
  const query = Object.entries(keys).map(([key, value]) => `${encode(key)}=${encode(value)}`);
  return `#/${path.split("/").map(encode).join("/")}${query.length ? "?" : ""}${query.join("&")}`;
}

/**
 * An offset, length or index: decimal, or hexadecimal after `0x`.
 * @param {string | undefined} text
 */
export function wholeNumber(text) {
  const number = /^(\d+|0x[\da-f]+)$/i.test(text ?? "") ? Number(text) : Number.NaN;
  return Number.isSafeInteger(number) ? number : null;
}

/**
 * @param {string} folder
 * @param {string} name
 */
export const joinPath = (folder, name) => (folder && name ? `${folder}/${name}` : folder || name);

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
