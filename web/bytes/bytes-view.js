// The bytes as a grid of hex, as lines of text, or in an editor. The grid keeps the selection.

import { h, segments } from "../ui/dom.js";
import { HexInput } from "./hex-input.js";
import { HexView } from "./hex-view.js";
import { LineView } from "./line-view.js";

export class BytesView extends HexView {
  /** @type {LineView} */ lines;
  /** Where a text editor goes. */
  text = h("div", { class: "text-editor" });
  /** The choice between them, offered for text. */
  modes = segments("Show as", ["Lines", "Hex", "Editor"], (place) => this.#choose(place));
  #onMode;

  /**
   * @param {import("./hex-input.js").HexActions} actions
   * @param {(isEditor: boolean) => void} onMode
   */
  constructor(actions, onMode) {
    super();
    this.#onMode = onMode;
    new HexInput(this, actions);
    this.lines = new LineView(actions);
  }

  /** @param {import("../protocol.js").LayerInfo | undefined} layer */
  suit(layer) {
    this.modes.element.hidden = !layer?.isText;
    this.modes.buttons[2].hidden = !layer?.editedAs;
    this.#choose(layer?.isText ? 0 : 1);
  }

  /** @param {number} mode */
  #choose(mode) {
    for (const [own, view] of [this.lines.element, this.element, this.text].entries())
      view.hidden = own !== mode;
    this.modes.press(mode);
    this.#onMode(mode === 2);
  }

  focus() {
    (this.element.hidden ? this.lines.surface : this.grid).focus();
  }

  /** @type {HexView["show"]} */
  show(dissection) {
    this.lines.show(dissection);
    super.show(dissection);
  }

  /** @type {HexView["swap"]} */
  swap(dissection) {
    this.lines.swap(dissection);
    super.swap(dissection);
  }

  /** @type {HexView["select"]} */
  select(span, cursor, related) {
    super.select(span, cursor, related);
    this.lines.select(span, cursor, related);
  }

  /** @type {HexView["hover"]} */
  hover(span) {
    super.hover(span);
    this.lines.hover(span);
  }

  /** @type {HexView["scrollTo"]} */
  scrollTo(span, barely) {
    super.scrollTo(span, barely);
    this.lines.scrollTo(span.start);
  }

  async settle() {
    await Promise.all([super.settle(), this.lines.update()]);
  }
}
