import { h } from "./dom.js";

/**
 * @param {{ multiple?: boolean, accept?: string }} properties
 * @returns {Promise<File[]>} It never settles if nothing is chosen.
 */
export const chooseFiles = (properties) =>
  new Promise((resolve) => {
    const input = h("input", { type: "file", ...properties });
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.click();
  });
