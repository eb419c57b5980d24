// Reads one MESH with a fresh module, and prints the vertices, the seconds and the bytes of memory.

import { fstatSync, openSync, readFileSync, readSync } from "node:fs";

const [modulePath, meshPath] = process.argv.slice(2);
const file = openSync(meshPath, "r");

/**
 * @param {number} offset
 * @param {number} address
 * @param {number} length
 */
function read(offset, address, length) {
  readSync(file, new Uint8Array(exports.memory.buffer, address, length), 0, length, offset);
}

const module = new WebAssembly.Module(readFileSync(modulePath));
const { exports } = new WebAssembly.Instance(module, { host: { read } });
const started = performance.now();
const vertices = exports.count_vertices(fstatSync(file).size);
console.log(vertices, (performance.now() - started) / 1000, exports.memory.buffer.byteLength);
