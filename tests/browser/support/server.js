// Serves the built site as the plainest host would: under a sub-path, with no special headers.
// Run it with node, or import `serve`.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const HOST = "127.0.0.1";
const PORT = Number(process.env.HEXCAVATE_PORT || 8391);
const SUB_PATH = "/some/where/";
export const SITE = resolve(
  process.env.HEXCAVATE_SITE || fileURLToPath(new URL("../../../dist", import.meta.url)),
);

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

export function siteUrl(port = PORT) {
  return `http://${HOST}:${port}${SUB_PATH}`;
}

/**
 * The file that a request names. Throws for anything outside the site.
 * @param {string} site
 * @param {string} address
 */
function fileFor(site, address) {
  const path = decodeURIComponent(new URL(address, siteUrl()).pathname);
  const file = join(site, path.slice(SUB_PATH.length) || "index.html");
  if (!path.startsWith(SUB_PATH) || !file.startsWith(site + sep)) throw new Error("not found");
  return file;
}

/** Starts serving; port 0 takes any free one. `requests` lists every address asked for. */
export async function serve(port = PORT, site = SITE) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url ?? "");
    try {
      const file = fileFor(site, request.url ?? "");
      const body = await readFile(file);
      response.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(port, HOST), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const close = () => server.close().closeAllConnections();
  return { url: siteUrl(address.port), requests, close };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(`Serving ${SITE} at ${(await serve()).url}`);
}
