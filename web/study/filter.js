// Runs a jq filter on every file, in a loader of its own.

import { counted } from "../ui/format.js";

const MOST_RESULTS = 1000;
/** A filter that is still being typed is not worth a worker. */
const PAUSE_MS = 300;

/**
 * Yields all the results so far, each as a path and some JSON, with a summary.
 * @param {import("../loader/loader.js").Loader} loader
 * @param {string} text
 * @param {AbortSignal} signal Ends it, even if it would never end.
 * @returns {AsyncGenerator<[[string, string][], string]>}
 */
export async function* filterAll(loader, text, signal) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  signal.throwIfAborted();
  /** @type {[string, string][]} */
  const results = [];
  /** @type {string[]} */
  const failures = [];
  yield [results, "Running. Escape stops it."];
  const own = loader.fork(signal);
  try {
    for (let files = 0; ; ) {
      const step = await own.study({ verb: "filter", text });
      results.push(...step.found);
      failures.push(...step.failures);
      files += step.files;
      const isOver = results.length >= MOST_RESULTS;
      const count = `${counted(results.length, "result")} from ${counted(files, "file")}`;
      const failed = failures.length > 0 ? `; ${failures.length} failed, as ${failures[0]}` : "";
      yield [
        results,
        `${isOver ? "Stopped at " : ""}${count}${isOver || step.isDone ? "" : " so far"}${failed}`,
      ];
      if (isOver || step.isDone) return;
    }
  } finally {
    own.cancel();
  }
}
