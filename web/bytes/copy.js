// Putting bytes on the clipboard.

import { writeClipboard } from "../ui/clipboard.js";
import { shortSize } from "../ui/format.js";
import { HEX } from "./notation.js";

/** @import { Span } from "../protocol.js" */
/** @import { Dissection } from "./dissection.js" */

const MOST_COPIED = 1 << 20;

/**
 * Copies a span as text, or with no encoding as hex. Throws an error that says why it could not.
 * @param {Dissection} dissection
 * @param {Span} span
 * @param {string | null} encoding
 */
export async function copyBytes(dissection, span, encoding) {
  if (span.len > MOST_COPIED) {
    throw new Error(`Too much to copy. The most is ${shortSize(MOST_COPIED)}.`);
  }
  const text = encoding ? textOf(dissection, span, encoding) : hexOf(dissection, span);
  try {
    await writeClipboard(text);
  } catch {
    await text;
    throw new Error("The browser would not let this page use the clipboard.");
  }
}

/**
 * @param {Dissection} dissection
 * @param {Span} span
 */
async function hexOf(dissection, span) {
  const parts = [];
  for await (const bytes of dissection.read(span)) {
    parts.push(Array.from(bytes, (byte) => HEX[byte]).join(" "));
  }
  return parts.join(" ");
}

/**
 * @param {Dissection} dissection
 * @param {Span} span
 * @param {string} encoding
 */
async function textOf(dissection, span, encoding) {
  const decoder = new TextDecoder(encoding);
  let text = "";
  for await (const bytes of dissection.read(span)) text += decoder.decode(bytes, { stream: true });
  return text + decoder.decode();
}
