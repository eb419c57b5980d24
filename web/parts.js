// The release engine comes in parts: what every view needs, and the rest by family of formats.
// A function of a part that is not here yet is an import, which fetches the part and calls again.
// Only a worker may block like that. crates/xtask/src/split makes them.

/** Imports from a part have this before its file's name, and are named by their slot in the table. */
const PREFIX = "part:";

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
    throw new WebAssembly.RuntimeError(
      "part of the engine could not be fetched; connect and reload",
    );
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
  const standIns = {};
  const { Instance } = WebAssembly;
  /** @type {Map<string, WebAssembly.Table>} */
  const tables = new Map();
  /** A part puts its functions in a table of its own, which is the first that it imports. */
  const load = (/** @type {string} */ part) => {
    const code = compile(new URL(part.slice(PREFIX.length), site));
    new Instance(code, { primary });
    const [{ name }] = WebAssembly.Module.imports(code).filter(({ kind }) => kind === "table");
    const table = /** @type {WebAssembly.Table} */ (primary[name]);
    tables.set(part, table);
    return table;
  };
  for (const { module: part, name } of WebAssembly.Module.imports(module)) {
    if (!part.startsWith(PREFIX)) continue;
    standIns[part] ??= {};
    standIns[part][name] = (/** @type {unknown[]} */ ...values) =>
      (tables.get(part) ?? load(part)).get(Number(name))(...values);
  }
  // The bindings take no imports but their own.
  /** @this {unknown} @param {WebAssembly.Module} whole @param {WebAssembly.Imports} own */
  function withStandIns(whole, own) {
    const instance = new Instance(whole, { ...own, ...standIns });
    primary = instance.exports;
    return instance;
  }
  Object.assign(WebAssembly, { Instance: withStandIns });
  try {
    initSync({ module });
  } finally {
    Object.assign(WebAssembly, { Instance });
  }
}
