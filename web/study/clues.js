// What a file's bytes suggest. Each clue selects its bytes.

import { h, textButton } from "../ui/dom.js";
import { hexOffset } from "../ui/format.js";

/** @import { Clue, Clues, Span } from "../protocol.js" */

/**
 * @param {number[]} bands
 * @param {number} size
 * @param {(span: Span) => unknown} select
 */
function entropyStrip(bands, size, select) {
  const label =
    "Entropy from start to end. Low is padding, middling is tables or text, and full is packed.";
  const canvas = h("canvas", {
    class: "entropy",
    width: bands.length,
    height: 32,
    role: "img",
    "aria-label": label,
    title: label,
  });
  const pen = canvas.getContext("2d");
  for (const [at, bits] of bands.entries()) {
    if (!pen) break;
    pen.fillStyle = `hsl(${220 - 26 * bits} 65% 55%)`;
    pen.fillRect(at, 31 - 4 * bits, 1, 32);
  }
  canvas.onclick = ({ offsetX }) =>
    select({ start: Math.floor((size * offsetX) / canvas.clientWidth), len: 1 });
  return canvas;
}

/**
 * @param {Clues} clues
 * @param {number} size
 * @param {(span: Span) => unknown} select
 * @param {(stride: number) => void} useStride
 */
export function clueElements(clues, size, select, useStride) {
  /** @type {(title: string, all: Clue[], choose?: (clue: Clue) => void) => HTMLElement[]} */
  const list = (title, all, choose) => {
    const buttons = all.map((clue) => {
      const button = textButton(clue.text, () => {
        select(clue.span);
        choose?.(clue);
      });
      button.prepend(h("span", { class: "muted" }, `${hexOffset(clue.span.start)} `));
      return button;
    });
    return [
      h("h2", {}, title),
      h(
        "div",
        { class: "clue-list", role: "group", "aria-label": title },
        ...buttons,
        all.length === 0 && h("span", { class: "muted" }, "None found"),
      ),
    ];
  };
  return [
    h("h2", {}, "Entropy"),
    entropyStrip(clues.entropy, size, select),
    h("p", {}, `Probably ${clues.isBigEndian ? "big" : "little"}-endian, ${clues.orderReason}.`),
    ...list("Likely offsets", clues.offsets),
    ...list("Likely strides", clues.strides, ({ value }) => useStride(value)),
    ...list(clues.hasMoreStrings ? "The first strings" : "Strings", clues.strings),
  ];
}
