import { byId, fill, h, on, textButton } from "../ui/dom.js";
import { shortSize } from "../ui/format.js";

/** Quick work shows nothing, so that the page does not flicker. */
const DELAY_MS = 300;

/** Says what is being loaded, and offers to stop it. */
export class Progress {
  #element = byId("progress");
  #label = h("span", { class: "clipped" });
  #amount = h("span", { class: "muted" });
  #timer = 0;

  /** @param {import("../loader/loader.js").Loader} loader */
  constructor(loader) {
    const cancel = textButton("Cancel", () => loader.cancel());
    const bar = h("progress", { "aria-label": "Loading" });
    fill(this.#element, bar, this.#label, this.#amount, cancel);
    on(loader, "progress", (bytes) => fill(this.#amount, `${shortSize(bytes)} read`));
  }

  /** @param {string} name */
  start(name) {
    this.stop();
    fill(this.#label, `Opening ${name}`);
    fill(this.#amount);
    this.#timer = setTimeout(() => {
      this.#element.hidden = false;
    }, DELAY_MS);
  }

  /** @param {string} text */
  say(text) {
    fill(this.#label, text);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#element.hidden = true;
  }
}
