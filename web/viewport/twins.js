// Views side by side that share a camera.

import { h } from "../ui/dom.js";
import { Viewport } from "./viewport.js";

class Twin extends Viewport {
  /** @type {Twin[]} */ all = [];

  /**
   * @override
   * @param {import("../protocol.js").Command} command
   */
  move(command) {
    // Each would fit its own model.
    if (command.type === "fit" || command.type === "frameSelection") return;
    for (const twin of this.all) Viewport.prototype.move.call(twin, command);
  }
}

export class Twins {
  element = h("div", { class: "pair" });
  /** @type {Twin[]} */ #all = [];

  /**
   * The camera fits the first.
   * @param {{ name: string, bytes: Uint8Array<ArrayBuffer> }[]} views
   */
  async show(views) {
    this.element.ariaBusy = "true";
    /** @type {string | undefined} */
    let camera;
    for (const { name } of views.slice(this.#all.length)) {
      const host = h("div", { class: "twin" }, h("span", { class: "twin-name muted" }, name));
      this.element.append(host);
      const twin = new Twin(host, `twin-${this.#all.length}`);
      twin.all = this.#all;
      this.#all.push(twin);
    }
    for (const [place, { bytes }] of views.entries()) {
      await this.#all[place].show(bytes.buffer, { camera, options: {} });
      camera ??= await this.#all[place].camera();
    }
    this.element.ariaBusy = "false";
  }

  close() {
    for (const twin of this.#all) twin.close();
  }
}
