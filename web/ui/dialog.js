import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Shows a modal sheet, which leaves the page when it is closed.
 * @param {string} title
 * @param {...Child} children
 */
export function showDialog(title, ...children) {
  const properties = { class: "dialog", "aria-label": title, closedby: "any" };
  const dialog = h("dialog", properties, h("h2", {}, title), ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {string} label Of a dialog's only button, which closes it. */
export const closeRow = (label) =>
  h("form", { method: "dialog", class: "actions" }, h("button", {}, label));

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} yes
 * @property {string} [no]
 * @property {() => unknown} [onYes] Runs in the click itself. With `false`, the question stays.
 * @property {HTMLInputElement} [box] Among the explanation. It takes the focus, and Enter is yes.
 */

/**
 * Whether the user chose `yes`. Refusing is what Enter and Escape do.
 * @param {Question} question
 * @param {...Child} explanation
 * @returns {Promise<boolean>}
 */
export function askUser({ title, yes, no = "Cancel", onYes, box }, ...explanation) {
  const onclick = (/** @type {Event} */ event) => onYes?.() === false && event.preventDefault();
  const agree = h("button", { value: "yes", class: "primary", onclick }, yes);
  const buttons = h(
    "form",
    { method: "dialog", class: "actions" },
    h("button", { value: "", autofocus: !box }, no),
    agree,
  );
  box?.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    agree.click();
  });
  const dialog = showDialog(title, ...explanation, buttons);
  dialog.classList.add("question");
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** Answers no to any question that is still open. */
export function withdrawQuestions() {
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.matches(".question")) dialog.close("");
  }
}
