// The line under the bytes: which field this is, what is selected, and what nothing explains.

import { endOf } from "../spans.js";
import { fill, h } from "../ui/dom.js";
import { counted, hexOffset } from "../ui/format.js";

/** @import { Span } from "../protocol.js" */
/** @import { Dissection, Trail } from "./dissection.js" */

export class StatusLine {
  #field = h("span", { class: "status-field" });
  #extent = h("span", { class: "status-extent" });
  #claims = h("span", { class: "status-claims" });
  #size = 0;
  #nextGap;

  /** @param {() => void} nextGap */
  constructor(nextGap) {
    this.#nextGap = nextGap;
    this.element = h("div", { class: "bytes-status" }, this.#field, this.#extent, this.#claims);
  }

  /** @param {Dissection | null} dissection */
  show(dissection) {
    this.#size = dissection?.size ?? 0;
    const unclaimed = dissection?.overview.fields ? dissection.overview.unclaimed : null;
    if (unclaimed?.bytes) {
      const title = "Go to the next bytes that no field explains";
      const label = `${counted(unclaimed.bytes, "byte")} unclaimed`;
      fill(this.#claims, h("button", { type: "button", title, onclick: this.#nextGap }, label));
    } else {
      fill(this.#claims, unclaimed && "Every byte explained");
    }
    this.showField(null);
    this.showSelection(null);
  }

  /** @param {Span | null} span */
  showSelection(span) {
    const ends = span ? new Set([span.start, endOf(span) - 1]) : [];
    const range = [...ends].map(hexOffset).join("–");
    const length = span || this.#size ? counted(span?.len ?? this.#size, "byte") : "";
    this.#extent.title = span ? `Starts at byte ${span.start}` : "";
    fill(this.#extent, range && h("span", { class: "range" }, range), length);
  }

  /** @param {Trail | null} trail Empty for bytes that no field explains. */
  showField(trail) {
    const row = trail?.at(-1)?.[1];
    if (!trail || !row) return fill(this.#field, trail && "Unclaimed");
    // An item's label repeats its list's: "vertices › vertices[3]" says no more than its end.
    const labels = trail.map(([, { label }]) => label);
    const above = labels.slice(0, -1).filter((it, at) => !labels[at + 1].startsWith(`${it}[`));
    fill(
      this.#field,
      above.length > 0 && h("span", { class: "above clipped" }, `${above.join(" › ")} ›`),
      h("span", { class: `name ${row.role} tint-${row.tint}` }, row.label),
      h("span", { class: "type" }, row.typeName),
      row.value && h("span", { class: `value clipped ${row.role}` }, row.value),
      row.meaning && h("span", { class: "clipped" }, row.meaning),
      row.target != null && h("span", { class: "clipped" }, "Double-click or Enter follows it"),
    );
  }
}
