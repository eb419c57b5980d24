import { App } from "./app.js";
import { byId } from "./ui/dom.js";
import { splitter } from "./ui/splitter.js";

/** Compiled once here, and handed to each worker. */
async function compileEngine() {
  const response = await fetch(new URL("../hexcavate-wasm_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`The engine could not be fetched (${response.status}).`);
  // Streaming is quicker, but needs a content type that not every server sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

const [files, inspector, bytes] = ["files", "inspector", "bytes"].map(byId);
files.after(
  splitter({ label: "Files width", axis: "x", name: "--files-width", pane: files, sign: 1 }),
);
inspector.before(
  splitter({
    label: "Inspector width",
    axis: "x",
    name: "--inspector-width",
    pane: inspector,
    sign: -1,
  }),
);
bytes.before(
  splitter({ label: "Bytes height", axis: "y", name: "--bytes-height", pane: bytes, sign: -1 }),
);

new App(compileEngine());
