// A line of text to try a font with.

import { toCanvas } from "../ui/bitmap.js";
import { fill, h } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";

/** It is kept from font to font, so that they can be compared. */
let text = "The quick brown fox jumps over the lazy dog";

/**
 * @param {string} path
 * @param {import("../loader/loader.js").Loader} loader
 */
export function specimen(path, loader) {
  const box = h("input", {
    type: "text",
    value: text,
    maxlength: 200,
    "aria-label": "Text to try",
  });
  const line = h("div", { role: "img", "aria-label": "The text in this font" });
  const draw = async () => {
    text = box.value;
    try {
      const picture = await loader.ask({ verb: "letter", path, text });
      fill(line, picture && picture.bitmap.rgba.length > 0 && toCanvas(picture.bitmap));
    } catch (error) {
      fill(line, h("span", { class: "failed" }, messageOf(error)));
    }
  };
  box.oninput = draw;
  return { element: h("div", { class: "specimen" }, box, line), draw };
}
