// Building elements. Text goes in as text, never as markup, so names from files are harmless.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Makes an element. `on…` properties add listeners; the rest become attributes, where `true`
 * gives an empty one and `false` or `null` none.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * A button that submits no form.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Parameters<typeof h>[1]} [properties]
 */
export const textButton = (label, onclick, properties) =>
  h("button", { type: "button", ...properties, onclick }, label);

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} names
 * @param {(place: number) => unknown} choose
 */
export function segments(label, names, choose) {
  const buttons = names.map((name, place) => textButton(name, () => choose(place)));
  const element = h("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
  /** @param {number} chosen */
  const press = (chosen) => {
    for (const [place, button] of buttons.entries()) button.ariaPressed = String(place === chosen);
  };
  return { element, buttons, press };
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * An element that index.html is known to have.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Sends a `CustomEvent`.
 * @param {EventTarget} target
 * @param {string} type
 * @param {unknown} [detail]
 */
export function emit(target, type, detail) {
  target.dispatchEvent(new CustomEvent(type, { detail }));
}

/**
 * Listens for a `CustomEvent`'s detail.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(detail: any) => unknown} listener
 */
export function on(target, type, listener) {
  target.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** Lets the browser draw and take input in the middle of a long job. */
export function breathe() {
  return new Promise((resolve) => {
    // Timers slow to one a second in a background tab; messages do not.
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
}
