// A unit's script: buttons that call it, and its threads in its source or its disassembly.

import { withExtras } from "../load-extras.js";
import { emit, fill, h, segments, textButton } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { pathLink } from "../ui/path-link.js";
import { Code } from "../views/code.js";

/** @import { Activity, Remark, ScriptPanel } from "../protocol.js" */

/** Sends `calls` with the new value of that link key. */
export class ScriptPane extends EventTarget {
  buttons = h("div", { id: "actions", class: "bar", role: "group", "aria-label": "Actions" });
  panel = h("section", { id: "script", "aria-label": "Script" });
  #opener = textButton("Threads and code", () => this.#flip(), { class: "action opener" });
  #faults = h("ul", { class: "faults", "aria-label": "Script warnings" });
  #threads = h("ul", { class: "threads", "aria-label": "Threads" });
  /** @type {Code | null} Made when it is first shown. */ #code = null;
  /** @type {import("../views/source.js").SourceEditor | null} */ #source = null;
  #tabs = segments("Show", ["Source", "Assembly"], (place) => this.#showTab(place));
  #tab = 0;
  #page;
  /** @type {ScriptPanel | null} */ #script = null;
  /** @type {Activity} */ #activity = { threads: [], faults: [] };
  /** @type {string[]} */ #calls = [];
  #isOpen = false;
  #isAsking = false;
  /** The tick on show. */
  tick = 0;

  /** @param {import("../changes/commands.js").Page} page */
  constructor(page) {
    super();
    this.#page = page;
    this.show(null, "");
  }

  /**
   * @param {ScriptPanel | null} script
   * @param {string} calls A link's.
   */
  show(script, calls) {
    [this.#script, this.#code, this.tick] = [script, null, 0];
    this.#calls = calls.split(",").filter(Boolean);
    this.#showActivity({ threads: [], faults: [] });
    this.buttons.hidden = !script;
    const look = { class: "action" };
    const actions = script?.actions.map(({ label, calls }) =>
      textButton(label, () => this.#call(calls), look),
    );
    const reset = textButton("Reset", () => this.#send([]), look);
    fill(this.buttons, ...(actions ?? []), reset, this.#opener, this.#faults);
    this.#layOut();
  }

  #flip() {
    this.#isOpen = !this.#isOpen;
    this.#layOut();
  }

  #layOut() {
    const script = this.#script;
    this.#opener.ariaPressed = String(this.#isOpen);
    this.panel.hidden = !script || !this.#isOpen;
    if (!script || !this.#isOpen || this.#code) return;
    this.#code = new Code(script.lines);
    const bytes = pathLink({ path: script.path, keys: {} }, icon("follow"));
    bytes.title = `Go to its bytes, in ${script.path}`;
    const { element } = this.#code;
    /** @type {HTMLElement[]} */
    const above = [this.#callForm(script.routines), this.#threads];
    above.push(h("div", { class: "bar" }, this.#tabs.element, bytes));
    withExtras(async ({ sourceOf }) => {
      if (script !== this.#script) return;
      const source = sourceOf(this.#page, script.path);
      source.onChoose = ({ start, len }) => {
        const keys = { at: String(start), len: String(len) };
        bytes.href = pathLink({ path: script.path, keys }, "").href;
      };
      this.#source = source;
      // It stays where it is, so that typing is not disturbed.
      for (const child of [...this.panel.children]) if (child !== source.element) child.remove();
      this.panel.prepend(...above, element);
      if (source.element.parentNode !== this.panel) this.panel.append(source.element);
      this.#showTab(this.#tab);
      await source.follow();
      this.#showActivity(this.#activity);
    });
  }

  /** @param {number} place */
  #showTab(place) {
    this.#tab = place;
    this.#tabs.press(place);
    if (this.#code) this.#code.element.hidden = place === 0;
    if (this.#source) this.#source.element.hidden = place !== 0;
  }

  /** @param {number} word */
  #goTo(word) {
    this.#code?.goTo(word);
    this.#source?.goTo(word);
  }

  /** @param {string[]} routines */
  #callForm(routines) {
    const names = routines.map((name) => h("option", { value: name }, name));
    const routine = h("select", { "aria-label": "Script to call" }, ...names);
    const values = h("input", {
      "aria-label": "Arguments",
      placeholder: "Arguments",
      title: "Whole numbers, such as 8192, 2048. A full turn is 65536.",
      pattern: "[\\s,]*(-?\\d{1,10}([\\s,]+|$))*",
    });
    routine.onchange = () => {
      const start = this.#script?.lines.find(({ label }) =>
        label.split(", ").includes(routine.value),
      );
      this.#goTo(start?.word ?? -1);
    };
    const call = h("button", { class: "action" }, "Call");
    const form = h("form", { class: "bar" }, routine, values, call);
    form.onsubmit = (event) => {
      event.preventDefault();
      const numbers = (values.value.match(/-?\d+/g) ?? []).map((digits) => Number(digits) | 0);
      this.#call([[routine.value, ...numbers].join(":")]);
    };
    return form;
  }

  /**
   * A call made after scrubbing back replaces those that came later.
   * @param {string[]} calls
   */
  #call(calls) {
    const tick = this.tick + 1;
    const kept = this.#calls.filter((call) => Number.parseInt(call, 10) <= tick);
    this.#send([...kept, ...calls.map((call) => `${tick}:${call}`)]);
  }

  /** @param {string[]} calls */
  #send(calls) {
    this.#calls = calls;
    emit(this, "calls", calls.join(","));
  }

  /**
   * Keeps up with the viewport, asking one question at a time.
   * @param {number} frame
   * @param {{ activity(): Promise<Activity | null> }} viewport
   */
  async follow(frame, viewport) {
    this.tick = Math.floor(frame);
    const script = this.#script;
    if (!script || this.#isAsking) return;
    this.#isAsking = true;
    const asked = this.tick;
    const activity = await viewport.activity().finally(() => {
      this.#isAsking = false;
    });
    if (activity && script === this.#script) this.#showActivity(activity);
    if (asked !== this.tick) await this.follow(this.tick, viewport);
  }

  /** @param {Activity} activity */
  #showActivity(activity) {
    this.#activity = activity;
    this.#list(this.#faults, activity.faults, "faulty");
    if (!this.panel.hidden) this.#list(this.#threads, activity.threads, "running");
  }

  /**
   * Rows are kept from tick to tick, so that they can be clicked while the script runs.
   * @param {HTMLElement} list
   * @param {Remark[]} remarks
   * @param {"running" | "faulty"} mark
   */
  #list(list, remarks, mark) {
    while (list.children.length > remarks.length) list.lastElementChild?.remove();
    for (const [index, { word, text }] of remarks.entries()) {
      const row =
        list.children[index] ?? list.appendChild(h("li", {}, h("button", { type: "button" })));
      const button = /** @type {HTMLElement} */ (row.firstElementChild);
      if (button.textContent !== text) button.textContent = text;
      button.onclick = () => {
        if (!this.#isOpen) this.#flip();
        this.#goTo(word);
      };
    }
    const words = remarks.map(({ word }) => word);
    this.#code?.mark(mark, words);
    if (this.#code) this.#source?.mark(mark, words);
  }
}
