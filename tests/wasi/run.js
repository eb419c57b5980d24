// Cargo's runner for tests that are compiled to WASI, where `usize` has 32 bits as in the page.

import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const root = resolve(import.meta.dirname, "../..");
const corpus = resolve(root, process.env.HEXCAVATE_CORPUS || "../shared/corpus");
const wasi = new WASI({
  version: "preview1",
  args,
  // A panic ends the process, so its message must not be held back.
  env: { HEXCAVATE_CORPUS: "/corpus", RUST_TEST_NOCAPTURE: "1" },
  preopens: existsSync(corpus) ? { "/corpus": corpus } : {},
});
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
