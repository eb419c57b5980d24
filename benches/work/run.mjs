// Does one piece of work on some files, many times over, in a fresh module. Prints the work's
// count, and the seconds of the first round and of the best.

import { readFileSync } from "node:fs";
import { threadSeconds } from "./clock.mjs";

const [modulePath, work, rounds, ...paths] = process.argv.slice(2);
const files = paths.map((path) => readFileSync(path));
let file = files[0];

const host = {
  /** @param {number} address */
  copy_file: (address) => new Uint8Array(exports.memory.buffer).set(file, address),
};
const module = new WebAssembly.Module(readFileSync(modulePath));
const { exports } = new WebAssembly.Instance(module, { host });

const times = [];
let count = 0;
while (times.length < Number(rounds)) {
  const start = threadSeconds();
  count = 0;
  for (file of files) count += exports.run(Number(work), file.length);
  times.push(threadSeconds() - start);
}
console.log([count, times[0], Math.min(...times)].join(" "));
