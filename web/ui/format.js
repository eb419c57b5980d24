// How numbers are written across the page.

/** @param {number} offset */
export const hexOffset = (offset) => `0x${offset.toString(16)}`;

/**
 * As in "1 file" and "1,200 files".
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function shortSize(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(4, Math.floor(Math.log2(bytes) / 10));
  const value = bytes / 1024 ** power;
  return `${value.toFixed(value < 10 ? 1 : 0)} ${"KMGT"[power - 1]}iB`;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text As the engine words a warning. */
export const sentence = (text) => text.replace(/^./, (it) => it.toUpperCase()).replace(/\.?$/, ".");

/**
 * With escapes for the control characters that fonts show as boxes.
 * @param {string} text
 */
export const visible = (text) =>
  text.replace(/[^\P{Cc}\s]/gu, (it) => `\\x${it.charCodeAt(0).toString(16).padStart(2, "0")}`);
