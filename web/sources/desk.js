// The sources that are open together. Each entry in the history remembers its own.

import { askUser } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @import { Source } from "./source.js" */

export class Desk {
  /** What links call the first source, once that is known. */
  id = "";

  /** @param {Source[]} sources Each lies over those before it. */
  constructor(sources) {
    this.sources = sources;
  }

  /** @returns {Source | undefined} */
  get first() {
    return this.sources[0];
  }

  get name() {
    return this.sources.map((source) => source.name).join(" + ");
  }

  /** @param {Source} source */
  add(source) {
    this.sources = [...this.sources, source];
  }

  /** @param {Source} source */
  remove(source) {
    if (source === this.first) this.id = "";
    this.sources = this.sources.filter((other) => other !== source);
  }

  /** Whether Back or Forward may put these away. No link can bring the user's own files back. */
  async mayGiveWay() {
    if (this.sources.every(({ sample, linkKeys: it }) => sample || it.data || it.url)) return true;
    return askUser(
      { title: `Close ${this.name}?`, yes: "Close it", no: "Keep it open" },
      h("p", {}, "That view is of another source, which would take its place."),
    );
  }
}
