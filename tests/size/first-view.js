// Fails if a browser with WebGPU would download too much of the built site before its first view.
// It counts all code, whether or not that view loads it, and each file is gzipped on its own.

import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../browser/support/server.js";

const LIMIT = 900_000;
const sizes = { ".html": 0, ".css": 0, ".js": 0, ".wasm": 0 };
/** The fallback, and the service worker, which comes after the first view. */
const isLater = (path) => /^hexcavate-webgl|service-worker\.js$/.test(path);

for (const path of readdirSync(SITE, { recursive: true })) {
  if (!(extname(path) in sizes) || isLater(path)) continue;
  sizes[extname(path)] += gzipSync(readFileSync(join(SITE, path)), { level: 9 }).length;
}

const inKb = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;
const total = Object.values(sizes).reduce((sum, size) => sum + size);
const parts = Object.entries(sizes).map(([suffix, size]) => `${suffix.slice(1)} ${inKb(size)}`);
console.log(`First view: ${inKb(total)} gzipped of ${inKb(LIMIT)} allowed (${parts.join(", ")})`);
if (total > LIMIT || Object.values(sizes).includes(0)) {
  console.error(total > LIMIT ? "That is too much." : `${SITE} is not a whole site.`);
  process.exitCode = 1;
}
