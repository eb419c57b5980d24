// The page's side of working offline: it starts the service worker, and changes version only
// by reloading.

import { toast } from "../ui/toast.js";

/**
 * @typedef {{ type: "use", version: string, addresses: string[] } | { type: "upgrade" }} ToService
 */

/** A hash of the whole site. Empty under `trunk serve`. */
export const version =
  document.querySelector('meta[name="version"]')?.getAttribute("content") ?? "";

/**
 * @param {ServiceWorker | null} worker
 * @param {ToService} message
 */
const post = (worker, message) => worker?.postMessage(message);

/** Other tabs may hold an upgrade back, and then the old version carries on. */
const UPGRADE_MS = 2000;
/** Icons and workers' scripts are still on their way when the engine is ready. */
const QUIET_MS = 1000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Moves to a version that was fetched earlier, by reloading. Nothing may be fetched until this
 * settles: a service worker that is kept busy gives way only much later, with files open.
 */
export async function upgrade() {
  try {
    const container = navigator.serviceWorker;
    if (!container.controller) return;
    container.addEventListener("controllerchange", () => location.reload());
    const waiting = (await container.getRegistration())?.waiting;
    if (!waiting) return;
    await pause(QUIET_MS);
    post(waiting, { type: "upgrade" });
    await pause(UPGRADE_MS);
  } catch {
    // There are no service workers here.
  }
}

/** @param {Promise<unknown>} started What the first view needs, which goes before the rest. */
export async function keepOffline(started) {
  if (!version || document.querySelector('meta[name="served"]')) return;
  // Private windows, some frames and plain HTTP have no service workers. The page needs none.
  await register(started).catch(() => {});
}

/** @param {Promise<unknown>} started */
async function register(started) {
  const container = navigator.serviceWorker;
  // What was fetched before the service worker ran must be kept too.
  new PerformanceObserver(async (list) => {
    const addresses = list.getEntries().map((entry) => entry.name);
    post((await container.ready).active, { type: "use", version, addresses });
  }).observe({ type: "resource", buffered: true });

  await started;
  const registration = await container.register("service-worker.js", { updateViaCache: "none" });
  const watch = () => {
    registration.installing?.addEventListener("statechange", ({ target }) => {
      if (target !== registration.waiting || !registration.active) return;
      toast("A new version is ready. Close Hexcavate's other tabs and reload to use it.");
    });
  };
  watch();
  registration.addEventListener("updatefound", watch);
}
