// The release engine comes in parts: what every view needs, and a part for each family and each
// large library. tools/xtask/src/split makes them. A worker fetches a family before it calls it.
// A codec is found to be needed only in the middle of a read, so a call into a part that is not
// here blocks until it is, as reads of files do.

/** The import that loads a part has this before its file's name. */
const PREFIX = "part:";
const UNREACHED = "part of the engine could not be fetched; connect and reload";

/** @type {Map<string, () => Promise<void>>} By name, how to get each part that is not here yet. */
const absent = new Map();

/**
 * @param {string} name A part's name lists, between dots, every name that it is fetched under.
 * @returns {Promise<unknown> | undefined} nothing if there is no need to wait
 */
export function fetchPart(name) {
  const wanted = [...absent].filter(([own]) => `.${own}.`.includes(`.${name}.`));
  return wanted.length ? Promise.all(wanted.map(([, get]) => get())) : undefined;
}

/** @param {Uint8Array} scene Its first line names the parts that drawing it takes. */
export function fetchPartsFor(scene) {
  const names = new TextDecoder().decode(scene.subarray(0, scene.indexOf(10)));
  return Promise.all(names.replaceAll("_", "-").split(" ").map(fetchPart));
}

/** @param {URL} address */
function compile(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
    return new WebAssembly.Module(request.response);
  } catch {
    // The call that needed it cannot go on, so this must end the worker as a trap does.
    throw new WebAssembly.RuntimeError(UNREACHED);
  }
}

/**
 * Starts wasm-bindgen's bindings on a module that may lack parts.
 * @param {(options: { module: WebAssembly.Module }) => unknown} initSync
 * @param {WebAssembly.Module} module
 * @param {string} site The address that the parts' files are relative to.
 */
export function startEngine(initSync, module, site) {
  /** @type {WebAssembly.Exports} */
  let primary;
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const loaders = {};
  const { Instance } = WebAssembly;
  const nameOf = (/** @type {string} */ part) => part.replace(/^.*\/|-\w+\.wasm$/g, "");
  const addressOf = (/** @type {string} */ part) => new URL(part.slice(PREFIX.length), site);
  /**
   * A part puts its functions in the engine's table as it starts.
   * @param {string} part
   * @param {WebAssembly.Module} code
   */
  const link = (part, code) => {
    const table = /** @type {WebAssembly.Table} */ (primary.lent);
    const lent = new Proxy({}, { get: (_, place) => table.get(Number(place)) });
    new Instance(code, { primary, lent });
    absent.delete(nameOf(part));
  };
  const download = async (/** @type {string} */ part) => {
    const bytes = fetch(addressOf(part)).then((response) => response.arrayBuffer());
    const code = await bytes.then(WebAssembly.compile).catch(() => null);
    if (!absent.has(nameOf(part))) return;
    // The connection may be back by the next try.
    if (!code) absent.set(nameOf(part), once(part));
    if (!code) throw new Error(UNREACHED);
    link(part, code);
  };
  const once = (/** @type {string} */ part) => {
    /** @type {Promise<void> | undefined} */
    let started;
    return () => (started ??= download(part));
  };
  for (const { module: part, name } of WebAssembly.Module.imports(module)) {
    if (!part.startsWith(PREFIX)) continue;
    absent.set(nameOf(part), once(part));
    loaders[part] = { [name]: () => link(part, compile(addressOf(part))) };
  }
  // The bindings take no imports but their own.
  /** @this {unknown} @param {WebAssembly.Module} whole @param {WebAssembly.Imports} own */
  function withLoaders(whole, own) {
    const instance = new Instance(whole, { ...own, ...loaders });
    primary = instance.exports;
    return instance;
  }
  Object.assign(WebAssembly, { Instance: withLoaders });
  try {
    initSync({ module });
  } finally {
    Object.assign(WebAssembly, { Instance });
  }
}
