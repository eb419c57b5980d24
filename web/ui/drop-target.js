/**
 * @typedef {object} DropTarget
 * @property {"file" | "folder" | "archive" | "part"} drop A part of the file on show takes a picture.
 * @property {string} hint What a drop there does.
 * @property {string} [path]
 * @property {string} [part] The keys that name it, as JSON.
 */

/**
 * Makes a drop on the element change something, rather than open what is dropped.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {DropTarget | false | null} target
 */
export function dropTarget(element, target) {
  delete element.dataset.drop;
  Object.assign(element.dataset, target);
  return element;
}
