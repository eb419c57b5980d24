// Serves one version of the site, whole, with or without a network. The build puts `SITE` before
// this text, and writes the two to the site's root.
//
// Every file is checked against its hash, so one from another version is never given out.

const service = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = new URL(service.registration.scope);
/** Other copies of the site may share the origin. */
const CACHE_PREFIX = `hexcavate site ${ROOT.pathname} `;
const CACHE = CACHE_PREFIX + SITE.version;
const PAGE = "index.html";
const HASHES = new Map([[PAGE, SITE.version], ...Object.entries(SITE.files)]);
const IS_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"].includes(ROOT.hostname);

/**
 * A sample, or the WebGL2 engine, is kept only once it has been used. The rest has the group "".
 * @param {string} path
 */
const groupOf = (path) => path.match(/^(hexcavate-webgl|samples\/[^/]+\/)/)?.[0] ?? "";

/** @param {string} path */
const keyOf = (path) => new URL(`${path}?${HASHES.get(path)}`, ROOT);

/**
 * The site's file at an address, if it is one.
 * @param {string} address
 */
function pathOf(address) {
  const { origin, pathname } = new URL(address);
  if (origin !== ROOT.origin || !pathname.startsWith(ROOT.pathname)) return null;
  const path = pathname.slice(ROOT.pathname.length) || PAGE;
  return HASHES.has(path) ? path : null;
}

/**
 * @param {string} path
 * @param {ArrayBuffer} bytes
 */
async function isOfThisVersion(path, bytes) {
  // Some hosts add to a page as they send it.
  if (path === PAGE) return new TextDecoder().decode(bytes).includes(SITE.version);
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...hash].map((byte) => byte.toString(16).padStart(2, "0")).join("") === HASHES.get(path);
}

/** @param {string} path */
async function download(path) {
  // The browser's own cache usually has the file, but may have it from another version.
  for (const cache of /** @type {const} */ (["default", "reload"])) {
    const response = await fetch(new URL(path === PAGE ? "./" : path, ROOT), { cache });
    const bytes = await response.arrayBuffer();
    if (!(await isOfThisVersion(path, bytes))) continue;
    const headers = new Headers(response.headers);
    for (const name of ["content-encoding", "content-length", "vary"]) headers.delete(name);
    return new Response(bytes, { headers });
  }
  throw new Error(`${path} is not as version ${SITE.version} has it`);
}

/** @param {string} path */
async function obtain(path) {
  const [cache, key] = [await caches.open(CACHE), keyOf(path)];
  const kept = await cache.match(key);
  if (kept) return { response: kept, stored: Promise.resolve() };
  // An older version may hold the very same file.
  const response = (await caches.match(key)) ?? (await download(path));
  return { response, stored: cache.put(key, response.clone()) };
}

/** @param {(string | null)[]} used Paths, whose groups are kept whole. */
async function keepGroupsOf(used) {
  const groups = new Set(used.map((path) => path && groupOf(path)));
  const paths = [...HASHES.keys()].filter((path) => groups.has(groupOf(path)));
  await Promise.all(paths.map(async (path) => (await obtain(path)).stored));
}

const ownCaches = async () => (await caches.keys()).filter((it) => it.startsWith(CACHE_PREFIX));

async function install() {
  /** @type {(string | null)[]} */
  const used = [PAGE];
  for (const name of await ownCaches()) {
    const keys = await (await caches.open(name)).keys();
    used.push(...keys.map((key) => pathOf(key.url)));
  }
  await keepGroupsOf(used);
}

async function dropOlderVersions() {
  // Caches are listed by age, and a later version may be on its way already.
  const names = await ownCaches();
  const older = names.slice(0, Math.max(0, names.indexOf(CACHE)));
  await Promise.all(older.map((name) => caches.delete(name)));
}

/** Takes over, unless a page besides the one that asks would have its files changed under it. */
async function upgrade() {
  const pages = await service.clients.matchAll({ includeUncontrolled: true });
  if (pages.filter((page) => pathOf(page.url)).length <= 1) await service.skipWaiting();
}

/** On loopback, the port may by now belong to `trunk serve`, `hexcavate serve` or anything else. */
async function isReplaced() {
  const response = await fetch(ROOT, { cache: "no-store" }).catch(() => null);
  if (!response) return false;
  const page = await response.text();
  return page.includes('name="served"') || !/name="version" content="\w/.test(page);
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
async function respond(event, path) {
  if (event.request.mode === "navigate" && IS_LOOPBACK && (await isReplaced())) {
    await service.registration.unregister();
    await Promise.all((await ownCaches()).map((name) => caches.delete(name)));
    return Response.redirect(event.request.url);
  }
  try {
    const { response, stored } = await obtain(path);
    // Storage may be full, and the file is good all the same.
    event.waitUntil(stored.catch(() => {}));
    return response;
  } catch (error) {
    const advice = "Connect, close Hexcavate's other tabs, and reload.";
    return new Response(`${error}. ${advice}`, { status: 503 });
  }
}

service.addEventListener("install", (event) => event.waitUntil(install()));
service.addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));

service.addEventListener("message", (event) => {
  /** @type {import("./offline.js").ToService} */
  const message = event.data;
  if (message.type === "upgrade") {
    event.waitUntil(upgrade());
  } else if (message.version === SITE.version) {
    const extras = message.addresses.map(pathOf).filter((path) => path && groupOf(path));
    event.waitUntil(Promise.allSettled([service.clients.claim(), keepGroupsOf(extras)]));
  }
});

service.addEventListener("fetch", (event) => {
  const { method, headers, url } = event.request;
  const path = method === "GET" && !headers.has("range") && pathOf(url);
  if (path) event.respondWith(respond(event, path));
});
