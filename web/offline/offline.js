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

/** @param {Promise<unknown>} started What the first view needs, which goes before the rest. */
export async function keepOffline(started) {
  if (!version || document.querySelector('meta[name="served"]')) return;
  try {
    await register(navigator.serviceWorker, started);
  } catch {
    // Private windows, some frames and plain HTTP have no service workers. The page needs none.
  }
}

/**
 * @param {ServiceWorkerContainer} container
 * @param {Promise<unknown>} started
 */
async function register(container, started) {
  if (container.controller) {
    container.addEventListener("controllerchange", () => location.reload());
    // Nothing is open yet, so this is the moment to move to a version that was fetched earlier.
    post((await container.getRegistration())?.waiting ?? null, { type: "upgrade" });
  }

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
