// A file's bytes as points, triangles or a picture. A click on any of them selects its bytes.

import { controlElements } from "../panes/controls.js";
import { toCanvas } from "../ui/bitmap.js";
import { fill, h, on, textButton } from "../ui/dom.js";
import { hexOffset, messageOf, sentence } from "../ui/format.js";
import { Viewport } from "../viewport/viewport.js";

/** @import { Bitmap, Control, Hit, Span } from "../protocol.js" */

/**
 * @param {string} path
 * @param {import("./tools.js").Context} context
 * @param {HTMLElement} close
 * @returns {import("../views/view.js").StageView}
 */
export function seeView(path, { loader, keys, setKeys, select, signal }, close) {
  const options = { ...keys };
  const [form, about] = [
    h("div", { class: "see-form" }),
    h("div", { class: "tool-status muted", role: "status" }),
  ];
  const [model, picture] = [
    h("div", { class: "see-model" }),
    h("div", { class: "see-picture", tabindex: 0 }),
  ];
  /** @type {Viewport | undefined} */
  let viewport;
  /** @type {Span | null} */
  let selected = null;
  let [turn, shape] = [0, ""];
  signal.addEventListener("abort", () => viewport?.close());

  /** @type {(key: string, value: string) => Promise<void>} */
  const change = (key, value) => {
    options[key] = value;
    return draw();
  };
  /** @param {[Control, boolean]} declared */
  const element = ([control, isTyped]) => {
    if (!isTyped)
      return controlElements([control], options, ({ key }, value) => change(key, value));
    const { key, label, help } = control;
    const input = h("input", {
      type: "text",
      name: key,
      value: options[key] ?? control.default,
      spellcheck: "false",
    });
    input.onchange = () => change(key, input.value.trim());
    // Finding a width or an offset is a matter of trying the next.
    input.onkeydown = (event) => {
      const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const next = Math.max(0, (Number(input.value) || 0) + step * (event.shiftKey ? 8 : 1));
      input.value = /^0x/i.test(input.value) ? hexOffset(next) : String(next);
      change(key, input.value);
    };
    return h("label", { title: help }, h("span", { class: "muted" }, label), input);
  };
  /** @param {Bitmap} bitmap */
  const canvasOf = (bitmap) => {
    const canvas = toCanvas(bitmap);
    const zoom = Math.max(1, Math.min(8, Math.floor((picture.clientWidth - 24) / bitmap.width)));
    canvas.style.width = `${zoom * bitmap.width}px`;
    canvas.onclick = async ({ offsetX, offsetY }) => {
      /** @type {[number, number]} */
      const place = [Math.floor(offsetX / zoom), Math.floor(offsetY / zoom)];
      const span = await loader.study({ verb: "texel", path, options, place }).catch(() => null);
      if (span) select(span);
    };
    return canvas;
  };
  const makeViewport = () => {
    const made = new Viewport(model, "seen");
    on(made, "pick", (/** @type {Hit | null} */ hit) => hit && select(hit.span));
    on(made, "status", ({ message }) => message && fill(about, message));
    return made;
  };
  const draw = async () => {
    const own = ++turn;
    try {
      const { controls, sight, about: words } = await loader.study({ verb: "see", path, options });
      if (own !== turn || signal.aborted) return;
      const set = controls
        .map(([it]) => it)
        .filter((it) => it.key === "as" || (options[it.key] ?? it.default) !== it.default);
      setKeys(Object.fromEntries(set.map(({ key }) => [key, options[key]])));
      if (shape !== String(controls.map(([it]) => it.key))) {
        shape = String(controls.map(([it]) => it.key));
        fill(form, ...controls.flatMap(element));
      }
      fill(about, sight ? words : h("span", { class: "failed" }, sentence(words)));
      [model.hidden, picture.hidden] = [sight?.type !== "model", sight?.type === "model"];
      fill(picture, sight?.type === "picture" && canvasOf(sight.bitmap));
      if (sight?.type !== "model") return;
      viewport ??= makeViewport();
      await viewport.show(sight.scene.buffer, { options: { grid: "0" } });
    } catch (error) {
      fill(about, h("span", { class: "failed" }, messageOf(error)));
    }
  };
  const fromHere = textButton(
    "From the selection",
    () => {
      shape = "";
      change("from", hexOffset(selected?.start ?? 0));
    },
    { disabled: true },
  );
  return {
    element: h(
      "div",
      { class: "tool" },
      h("div", { class: "bar" }, form, fromHere, close),
      model,
      picture,
      about,
    ),
    draw,
    mark(span) {
      [selected, fromHere.disabled] = [span, !span];
      viewport?.select(span);
    },
  };
}
