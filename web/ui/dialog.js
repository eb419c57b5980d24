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
 * Whether the user chose `yes`. Refusing is what Enter and Escape do.
 * @param {{ title: string, yes: string, no?: string }} question
 * @param {...Child} explanation
 * @returns {Promise<boolean>}
 */
export function askUser({ title, yes, no = "Cancel" }, ...explanation) {
  const buttons = h(
    "form",
    { method: "dialog", class: "actions" },
    h("button", { value: "", autofocus: true }, no),
    h("button", { value: "yes", class: "primary" }, yes),
  );
  const dialog = showDialog(title, ...explanation, buttons);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
