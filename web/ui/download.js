import { h } from "./dom.js";

/** The browser reads the blob after the click has returned. */
const KEPT_MS = 60_000;

/**
 * Hands a file to the browser's downloads.
 * @param {string} name
 * @param {BlobPart[]} parts
 */
export function download(name, parts) {
  // With any other type, a browser may add a suffix of its own.
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
