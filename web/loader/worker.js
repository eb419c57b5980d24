// Runs the engine's reading half, where blocking reads are allowed.

import { initSync, Loader } from "../../hexcavate-wasm.js";
import { fetchPart, startEngine } from "../parts.js";
import { openRemote, RemoteFile } from "./remote-file.js";

/** @import { Request, StudyRequest, WriteRequest } from "../protocol.js" */

/**
 * @typedef {{ request: Request } | { study: StudyRequest } | { write: WriteRequest, attached?: Blob }} Asked
 * @typedef {{ type: "mount", engine: WebAssembly.Module, names: string[] }
 *   | { type: "request", id: number, asked: Asked }
 *   | { type: "supply", id: number, value: unknown }
 *   | { type: "refusal", id: number, cause: string }} ToWorker
 * @typedef {{ type: "reply", id: number, value: unknown }
 *   | { type: "failure", id: number, name: string, cause: string }
 *   | { type: "list" | "open", id: number, mount: number, path: string }
 *   | { type: "progress", bytes: number }
 *   | { type: "crash", cause: string }} FromWorker
 */

/**
 * @param {FromWorker} message
 * @param {Transferable[]} [transfer]
 */
const post = (message, transfer = []) => self.postMessage(message, { transfer });

/** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
const wanted = new Map();
let asked = 0;

/**
 * @param {"list" | "open"} type
 * @returns {(mount: number, path: string) => Promise<any>}
 */
const fromPage = (type) => (mount, path) =>
  new Promise((resolve, reject) => {
    wanted.set(++asked, { resolve, reject });
    post({ type, id: asked, mount, path });
  });

const reader = new FileReaderSync();
const progress = { bytes: 0, toldAt: 0 };

/** @type {import("../../hexcavate-wasm.js").Host} */
const host = {
  fetchPart,
  list: fromPage("list"),
  async open(mount, path) {
    /** @type {Blob | { url: string }} */
    const file = await fromPage("open")(mount, path);
    return file instanceof Blob ? file : openRemote(file.url);
  },
  read(file, start, length) {
    progress.bytes += length;
    if (performance.now() - progress.toldAt > 100) {
      progress.toldAt = performance.now();
      post({ type: "progress", bytes: progress.bytes });
    }
    if (file instanceof RemoteFile) return file.read(start, length);
    try {
      const part = /** @type {Blob} */ (file).slice(start, start + length);
      return new Uint8Array(reader.readAsArrayBuffer(part));
    } catch {
      // The browser's own message blames permissions, which is rarely the cause.
      throw new Error("the file was changed or removed after it was opened; open its folder again");
    }
  },
};

/**
 * The buffers in a reply, which are moved to the page instead of copied.
 * @param {unknown} value
 * @returns {Transferable[]}
 */
function buffersIn(value) {
  if (value instanceof Uint8Array) return [/** @type {ArrayBuffer} */ (value.buffer)];
  return value && typeof value === "object" ? Object.values(value).flatMap(buffersIn) : [];
}

/** @type {Record<string, string | undefined>} The part that each of these verbs begins in. */
const PARTS = {
  table: "table",
  dissect: "fields",
  lines: "lines",
  save: "save",
  import: "import",
  diff: "diff",
  filter: "jq",
  template: "kaitai",
  ...Object.fromEntries(["export", "pack", "parcel", "read"].map((verb) => [verb, "export"])),
  ...Object.fromEntries(
    ["frames", "stretchAt", "stretch", "code"].map((verb) => [verb, "streams"]),
  ),
  ...Object.fromEntries(["index", "preview", "stamp"].map((verb) => [verb, "tools"])),
};

/** @type {Promise<Loader>} */
let loader;
/** Requests wait for the changes that came before them. */
let changed = Promise.resolve();

/** @param {unknown} error */
const crash = (error) => post({ type: "crash", cause: String(error) });

/**
 * @param {number} id
 * @param {Asked} asked
 */
async function answer(id, asked) {
  try {
    const kind = "write" in asked ? "write" : "study" in asked ? "study" : "";
    const { verb } =
      "write" in asked ? asked.write : "study" in asked ? asked.study : asked.request;
    await Promise.all([fetchPart(PARTS[verb] ?? ""), fetchPart(kind)]);
    const own = await loader;
    const { value } = await ("write" in asked
      ? own.write(asked.write, asked.attached)
      : "study" in asked
        ? own.study(asked.study)
        : own.answer(asked.request));
    post({ type: "reply", id, value }, buffersIn(value));
  } catch (error) {
    if (!(error instanceof Error) || error instanceof WebAssembly.RuntimeError) crash(error);
    else post({ type: "failure", id, name: error.name, cause: error.message });
  }
}

// A trap inside an asynchronous call surfaces only in these.
self.addEventListener("error", (event) => crash(event.error));
self.addEventListener("unhandledrejection", (event) => crash(event.reason));

self.onmessage = (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if (data.type === "mount") {
    startEngine(initSync, data.engine, new URL("../../", import.meta.url).href);
    loader = Loader.mount(host, data.names);
    // Each request reports a failed mount for itself.
    loader.catch(() => {});
  } else if (data.type === "request") {
    const answered = changed.then(() => answer(data.id, data.asked));
    if ("write" in data.asked && data.asked.write.verb === "change") changed = answered;
  } else {
    if (data.type === "supply") wanted.get(data.id)?.resolve(data.value);
    else wanted.get(data.id)?.reject(new Error(data.cause));
    wanted.delete(data.id);
  }
};
