/** @type {Map<string, string>} */
const wrappers = new Map();

/**
 * Firefox sends a blob worker's static imports past the service worker. So the import is a call,
 * and messages are held until it is done.
 * @param {URL} script
 */
const wrapperOf = (script) => `
const early = [];
const hold = (event) => {
  event.stopImmediatePropagation();
  early.push(event.data);
};
addEventListener("message", hold);
import(${JSON.stringify(script.href)}).then(() => {
  removeEventListener("message", hold);
  for (const data of early.splice(0)) dispatchEvent(new MessageEvent("message", { data }));
}, (error) => reportError(error));`;

/**
 * Starts a module worker under the page's content security policy. One that is started from its
 * own address would be bound only by a header, which a static host may not send.
 * @param {string} script Its path in the site.
 * @param {string} name
 */
export function startWorker(script, name) {
  const text = wrapperOf(new URL(script, location.href));
  const wrapper =
    wrappers.get(text) ?? URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  wrappers.set(text, wrapper);
  return new Worker(wrapper, { type: "module", name });
}
