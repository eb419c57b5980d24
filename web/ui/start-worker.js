/** @type {Map<string, string>} */
const wrappers = new Map();

/**
 * Starts a module worker under the page's content security policy. One that is started from its
 * own address would be bound only by a header, which a static host may not send.
 * @param {URL} script
 * @param {string} name
 */
export function startWorker(script, name) {
  const text = `import ${JSON.stringify(script.href)};`;
  const wrapper =
    wrappers.get(text) ?? URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  wrappers.set(text, wrapper);
  return new Worker(wrapper, { type: "module", name });
}
