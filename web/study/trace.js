// How the pixel that was clicked gets its colour, beside the 3D view.

import { byId, fill, h, on } from "../ui/dom.js";
import { messageOf, sentence } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";

/** @import { ByteRange, Fragment, Trace } from "../protocol.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Point } from "../viewport/input.js" */

const OUTCOMES = {
  drawn: "drawn",
  rejected: "fails the alpha test",
  hidden: "fails the depth test",
};

/** @param {number[]} colour Its parts may lie outside 0 to 255. */
function colourElement(colour) {
  const swatch = h("span", { class: "swatch" });
  swatch.style.background = `rgb(${colour.slice(0, 3).join(" ")})`;
  return h("span", { class: "traced-colour" }, swatch, colour.join(" "));
}

class TracePane {
  #body = h("div", { class: "traced", tabindex: 0 });
  #mark = h("div", { class: "traced-point", hidden: true });
  #element;
  #stage;
  /** @type {{ point: Point, path?: string } | null} */ #last = null;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    const bar = h(
      "div",
      { class: "bar" },
      h("h2", {}, "Trace"),
      iconButton("close", "Close the trace", () => this.#close()),
    );
    this.#element = h(
      "section",
      { id: "trace", "aria-label": "Trace", hidden: true },
      bar,
      this.#body,
    );
    byId("scene").append(this.#element);
    byId("model").append(this.#mark);
    on(stage.viewport, "point", (point) => this.#element.hidden || this.trace(point));
    on(stage.viewport, "camera", () => this.#forgetPoint());
    new ResizeObserver(() => this.#forgetPoint()).observe(byId("model"));
    on(stage, "shown", () => {
      if (this.#element.hidden) return;
      if (byId("model").hidden) this.#close();
      // After an edit, the same pixel shows what that did.
      else if (this.#last && this.#last.path === stage.shown?.path) this.trace(this.#last.point);
      else this.open();
    });
  }

  open() {
    this.#forgetPoint();
    this.#element.hidden = false;
    this.#stage.pause();
    fill(
      this.#body,
      h("p", { class: "muted" }, "Click a pixel, or press Enter in the view for the middle one."),
    );
  }

  #close() {
    this.#forgetPoint();
    this.#element.hidden = true;
  }

  #forgetPoint() {
    [this.#last, this.#mark.hidden] = [null, true];
  }

  /** @param {Point} point */
  async trace(point) {
    [this.#last, this.#mark.hidden] = [{ point, path: this.#stage.shown?.path }, false];
    this.#mark.style.translate = `${point.x}px ${point.y}px`;
    try {
      const trace = await this.#stage.viewport.trace(point);
      if (trace) this.#show(trace);
    } catch (error) {
      fill(this.#body, h("p", { class: "failed" }, sentence(messageOf(error))));
    }
  }

  /** @param {Trace} trace */
  #show({ color, background, fragments, notes }) {
    const front = fragments.findLastIndex(({ outcome }) => outcome === "drawn");
    const end = h(
      "div",
      { class: "traced-end" },
      h("strong", {}, "On screen"),
      colourElement(color),
    );
    fill(
      this.#body,
      h(
        "div",
        { class: "traced-row" },
        h("span", { class: "muted" }, "background"),
        colourElement(background),
      ),
      ...fragments.map((it, at) => this.#fragment(it, at === front)),
      ...notes.map((note) => h("p", { class: "muted" }, note)),
      end,
    );
  }

  /**
   * @param {Fragment} fragment
   * @param {boolean} isOpen
   */
  #fragment(fragment, isOpen) {
    const { material, outcome, distance, coordinates, texels, channels, stages } = fragment;
    /** @type {(label: string, colour: number[] | null, words: string, bytes: ByteRange | null, path?: string | null) => HTMLElement} */
    const row = (label, colour, words, bytes, path) => {
      const onclick = () => bytes && this.#stage.select(bytes, path ?? fragment.path);
      const name = bytes
        ? h("button", { type: "button", title: "Show its bytes", onclick }, label)
        : h("span", { class: "muted" }, label);
      return h(
        "div",
        { class: "traced-row" },
        name,
        colour && colourElement(colour),
        words && h("span", { class: "traced-words" }, words),
      );
    };
    /** @param {number | null} stage */
    const texelsOf = (stage) =>
      texels
        .filter((it) => it.stage === stage)
        .map(({ texture, at, level, color, bytes, path }) =>
          row(
            "texel",
            color,
            `${texture} at ${at.map((it) => it.toFixed(1)).join(", ")}, level ${level.toFixed(1)}`,
            bytes,
            path,
          ),
        );
    const steps = /** @type {const} */ ([
      ["alpha test", fragment.alpha_test],
      ["fog", fragment.fog],
      ["blend", fragment.blend],
    ]);
    return h(
      "details",
      { open: isOpen },
      h(
        "summary",
        {},
        h("strong", {}, material),
        h("span", { class: "muted" }, ` ${OUTCOMES[outcome]} `),
        outcome === "drawn" && colourElement(fragment.color),
      ),
      row(
        "face",
        null,
        `at ${fragment.position.map((it) => it.toFixed(1)).join(", ")}, ${distance.toFixed(1)} away`,
        fragment.face,
      ),
      row("material", null, material, fragment.bytes),
      ...coordinates.map((it, at) =>
        row(`coordinate ${at}`, null, it.map((part) => part.toFixed(4)).join(", "), null),
      ),
      ...texelsOf(null),
      ...channels.map(({ color, text, bytes }, at) => row(`lit colour ${at}`, color, text, bytes)),
      ...stages.flatMap(({ equations, inputs, result, bytes }, at) => [
        ...texelsOf(at),
        row(`stage ${at}`, result, equations.join("\n"), bytes),
        h(
          "div",
          { class: "traced-inputs" },
          ...inputs.map((it, place) =>
            h("span", {}, h("span", { class: "muted" }, "ABCD"[place]), colourElement(it)),
          ),
        ),
      ]),
      ...steps.map(([label, step]) => step && row(label, step.color, step.text, step.bytes)),
    );
  }
}

/** @type {TracePane | undefined} */
let pane;

/**
 * @param {Stage} stage
 * @param {Point} [point] In the view as it is before the pane takes its room.
 */
export async function startTracing(stage, point) {
  const view = byId("model");
  const { clientWidth, clientHeight } = view;
  // The default camera would fit itself to the new size, and move what was pointed at.
  if (point) await stage.pinCamera();
  pane ??= new TracePane(stage);
  pane.open();
  if (!point) return;
  // The view learns its new size after a frame.
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  // The lens keeps its height, and its middle.
  const scale = view.clientHeight / clientHeight;
  const x = view.clientWidth / 2 + scale * (point.x - clientWidth / 2);
  if (x >= 0 && x < view.clientWidth) await pane.trace({ x, y: scale * point.y });
}
