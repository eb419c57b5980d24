// Offsets and bytes as people type and read them.

import { counted, hexOffset } from "../ui/format.js";

/** Two digits for each value of a byte. */
export const HEX = Array.from({ length: 256 }, (_, byte) =>
  byte.toString(16).padStart(2, "0").toUpperCase(),
);

/** @param {number} byte */
export const isPrintable = (byte) => byte >= 0x20 && byte < 0x7f;

/**
 * Reads `0x1a0`, `416`, `+16` or `-0x10`. Throws an error that says what is wrong.
 * @param {string} text
 * @param {number} from What a sign counts from.
 * @param {number} size
 */
export function parseOffset(text, from, size) {
  const typed = text.replace(/[\s,_]/g, "");
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+|\d+)$/i.exec(typed) ?? [];
  if (!digits) throw new Error("Not an offset. Try 0x1a0, 416, +16 or -0x10.");
  const offset = sign ? from + Number(`${sign}1`) * Number(digits) : Number(digits);
  if (offset < 0) throw new Error(`That is ${counted(-offset, "byte")} before the start.`);
  if (size === 0) throw new Error("The file is empty.");
  if (offset >= size) throw new Error(`Past the end. The last byte is ${hexOffset(size - 1)}.`);
  return offset;
}

/**
 * Reads `00 f0 ff`, `00f0ff` or `0x00, 0xf0`. Throws an error that says what is wrong.
 * @param {string} text
 */
export function parseBytes(text) {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const digits = words.map((word) => word.replace(/^0x/i, ""));
  if (digits.length === 0 || !digits.every((word) => /^([\da-f]{2})+$/i.test(word))) {
    throw new Error("Not bytes. Type pairs of hex digits, such as 00 F0 FF.");
  }
  return (digits.join("").match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
}
