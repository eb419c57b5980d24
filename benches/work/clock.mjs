import { WASI } from "node:wasi";

// Node 20 offers a thread's CPU time only through WASI.
const THREAD_CLOCK = 3;
const wasi = new WASI({ version: "preview1" });
const memory = new WebAssembly.Memory({ initial: 1 });
wasi.initialize({ exports: { memory } });

/** @returns {number} this thread's CPU time, in seconds */
export function threadSeconds() {
  wasi.wasiImport.clock_time_get(THREAD_CLOCK, 0n, 0);
  return Number(new BigUint64Array(memory.buffer)[0]) / 1e9;
}

// The first reading is the slowest.
threadSeconds();
