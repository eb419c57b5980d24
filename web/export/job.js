// Long work that ends in a download, with its progress, Cancel, and a report.

import { isCancelled } from "../loader/loader.js";
import { closeRow, showDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { counted, messageOf } from "../ui/format.js";

/** @import { Loader } from "../loader/loader.js" */

/**
 * @typedef {(progress: string, share?: number) => void} Say
 * @typedef {{ summary?: string, skipped?: string[], notes?: string[] }} Report Why files were left
 *   out, and how those that were saved differ from what the user may take them for.
 * @typedef {(loader: Loader, say: Say, signal: AbortSignal) => Promise<Report>} Job
 */

const MOST_REASONS = 10_000;

/**
 * Runs a job on a loader of its own, so that cancelling it disturbs nothing else.
 * @param {string} title
 * @param {Loader} loader
 * @param {Job} job
 */
export async function runJob(title, loader, job) {
  const life = new AbortController();
  const status = h("p", { role: "status" });
  const bar = h("progress", { "aria-label": "Progress" });
  const buttons = closeRow("Cancel");
  const dialog = showDialog(title, bar, status, buttons);
  // A stray click beside it should not throw minutes of work away.
  dialog.setAttribute("closedby", "closerequest");
  dialog.addEventListener("close", () => life.abort());
  /** @type {Say} */
  const say = (text, share) => {
    if (life.signal.aborted) return;
    fill(status, text);
    if (share) bar.value = share;
  };
  try {
    const {
      summary,
      skipped = [],
      notes = [],
    } = await job(loader.fork(life.signal), say, life.signal);
    if (!summary && skipped.length + notes.length === 0) return dialog.close();
    const lost = `Left out ${counted(skipped.length, "file")} that could not be read:`;
    fill(status, skipped.length > 0 ? lost : (summary ?? "About what was saved:"));
    const reasons = [...skipped, ...new Set(notes)];
    const rows = reasons.slice(0, MOST_REASONS).map((reason) => h("li", {}, reason));
    const rest = reasons.length - rows.length;
    const more = rest > 0 && h("li", {}, `And ${rest.toLocaleString("en")} more.`);
    if (rows.length > 0) status.after(h("ul", { class: "reasons", tabindex: 0 }, ...rows, more));
  } catch (error) {
    if (isCancelled(error)) return dialog.close();
    fill(status, h("span", { class: "failed" }, messageOf(error)));
  }
  life.abort();
  bar.remove();
  fill(buttons.children[0], "Close");
}
