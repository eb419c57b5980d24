// The bytes as a grid of hex or as lines of text. The grid keeps the selection for both.

import { segments } from "../ui/dom.js";
import { HexInput } from "./hex-input.js";
import { HexView } from "./hex-view.js";
import { LineView } from "./line-view.js";

export class BytesView extends HexView {
  /** @type {LineView} */ lines;
  /** The choice between the two, offered for text. */
  modes = segments("Show as", ["Lines", "Hex"], (place) => this.#choose(place === 0));

  /** @param {import("./hex-input.js").HexActions} actions */
  constructor(actions) {
    super();
    new HexInput(this, actions);
    this.lines = new LineView(actions);
  }

  /** @param {import("../protocol.js").LayerInfo | undefined} layer */
  suit(layer) {
    this.modes.element.hidden = !layer?.isText;
    this.#choose(Boolean(layer?.isText));
  }

  /** @param {boolean} asLines */
  #choose(asLines) {
    [this.element.hidden, this.lines.element.hidden] = [asLines, !asLines];
    this.modes.press(asLines ? 0 : 1);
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
