// Every way for the user to hand over files: pickers, plain inputs, drops and remembered sources.

import { byId, emit, h } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { reopen } from "./remembered.js";
import { fromDrop, fromFileList, fromHandles, fromSample } from "./source.js";

/** @import { Sample, Source } from "./source.js" */

/**
 * @typedef {"open" | "add"} Mode Whether a source replaces what is open, or is laid over it.
 * @typedef {{ source: Source, mode: Mode, start?: string, target?: DOMStringMap }} Opened
 *   The target is what it was dropped on, if that takes drops.
 */

/** Sends `source`, with an {@link Opened}. */
export class Opener extends EventTarget {
  /** Whether there is a source for another to be laid over. */
  canAdd = false;

  constructor() {
    super();
    for (const mode of /** @type {Mode[]} */ (["open", "add"])) {
      this.#watch(/** @type {HTMLInputElement} */ (byId(`${mode}-folder`)), mode);
      this.#watch(/** @type {HTMLInputElement} */ (byId(`${mode}-files`)), mode);
    }
    this.#watchDrops();
  }

  /** Whether this browser has the pickers whose choices can be remembered. */
  get hasPickers() {
    return Boolean(window.showDirectoryPicker);
  }

  /**
   * @param {"folder" | "files"} what
   * @param {Mode} mode
   */
  async pick(what, mode) {
    const id = "hexcavate";
    const picked =
      what === "folder"
        ? window.showDirectoryPicker?.({ id, mode: "read" }).then((folder) => [folder])
        : window.showOpenFilePicker?.({ id, multiple: true });
    if (!picked) return this.pickPlainly(what, mode);
    try {
      this.#announce({ source: fromHandles(await picked), mode });
    } catch (error) {
      // A refused folder and a change of mind look the same from here.
      if (error instanceof DOMException && error.name === "AbortError") {
        toast("Game in Program Files? Drop its folder here, or use the plain chooser.");
      } else {
        this.pickPlainly(what, mode);
      }
    }
  }

  /**
   * The plain input, which no folder is closed to, but whose choice cannot be remembered.
   * @param {"folder" | "files"} what
   * @param {Mode} mode
   */
  pickPlainly(what, mode) {
    byId(`${mode}-${what}`).click();
  }

  /**
   * @param {import("./remembered.js").Remembered} remembered
   * @param {Mode} mode
   */
  async reopen(remembered, mode) {
    try {
      this.#announce({ source: await reopen(remembered), mode });
    } catch (error) {
      toast(messageOf(error));
    }
  }

  /** @param {Sample} sample */
  openSample(sample) {
    this.#announce({ source: fromSample(sample), mode: "open", start: sample.start });
  }

  /** @param {Opened} opened */
  #announce(opened) {
    emit(this, "source", opened);
  }

  /**
   * @param {HTMLInputElement} input
   * @param {Mode} mode
   */
  #watch(input, mode) {
    input.addEventListener("change", () => {
      const { files } = input;
      if (!files?.length) return toast("There are no files in that folder.");
      // Clearing the input would empty its list too. A fresh one leaves the list to the source,
      // and lets the same folder be chosen again.
      const fresh = h("input");
      for (const { name, value } of input.attributes) fresh.setAttribute(name, value);
      input.replaceWith(fresh);
      this.#watch(fresh, mode);
      this.#announce({ source: fromFileList(files), mode });
    });
  }

  #watchDrops() {
    const addZone = h("div", { class: "add" }, "Drop here to add it to what is open");
    const veil = h("div", { id: "drop", hidden: true }, h("div", {}, "Drop to open"), addZone);
    const hint = h("div", { id: "drop-hint", hidden: true });
    document.body.append(veil, hint);
    /** @type {HTMLElement | null} */
    let target = null;
    /** @param {DragEvent | null} event Null once the drag is over. */
    const aim = (event) => {
      const isPart = [...(event?.dataTransfer?.items ?? [])].some(({ type }) =>
        ["image/png", "model/gltf-binary"].includes(type),
      );
      const takes =
        isPart && byId("stage").dataset.drop ? "[data-drop]" : "[data-drop]:not([data-drop=part])";
      target?.classList.remove("drop-target");
      target = event?.target instanceof Element ? event.target.closest(takes) : null;
      target?.classList.add("drop-target");
      hint.textContent = target?.dataset.hint ?? "";
      hint.hidden = !target;
      veil.hidden = !event || Boolean(target) || takes === "[data-drop]";
      // The files stay in sight, to be dropped on.
      veil.style.left = `${byId("files").getBoundingClientRect().right}px`;
    };
    /** @param {DragEvent} event */
    const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
    document.addEventListener("dragenter", (event) => {
      if (hasFiles(event)) event.preventDefault();
    });
    document.addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      addZone.hidden = !this.canAdd;
      addZone.classList.toggle("over", event.target === addZone);
      aim(event);
    });
    // A drag can end with no event. The pointer has none of its own until then.
    document.addEventListener("pointermove", () => (target || !veil.hidden) && aim(null));
    document.addEventListener("dragleave", (event) => {
      if (!event.relatedTarget) aim(null);
    });
    document.addEventListener("drop", (event) => {
      aim(event);
      // Most files have no type until they land, so the view is offered whatever nothing else took.
      const taker = target ?? (event.target === addZone ? null : byId("stage"));
      const on = taker?.dataset.drop ? { ...taker.dataset } : undefined;
      aim(null);
      if (!event.dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      const source = fromDrop(event.dataTransfer);
      if (source)
        this.#announce({ source, mode: event.target === addZone ? "add" : "open", target: on });
    });
  }
}
