// Opens and scrolls a folder of 20,000 files, and reports the longest task on the page's thread.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser/support/chromium.js";
import { generate } from "../browser/support/scratch.js";
import { serve } from "../browser/support/server.js";

const scratch = mkdtempSync(join(tmpdir(), "hexcavate-"));
const folder = join(scratch, "many");
generate("many-files", folder);
const server = await serve(0);
const browser = await chromium.launch(launchOptions());

/** Runs `work` under the profiler, and gives its duration and the longest task of the page's. */
async function measure(page, work) {
  const categories = ["disabled-by-default-devtools.timeline", "devtools.timeline"];
  await browser.startTracing(page, { categories });
  // Starting the profiler stalls the page, which is not the page's doing.
  await page.waitForTimeout(1000);
  await page.evaluate(() => console.timeStamp("begin"));
  const started = performance.now();
  await work();
  const seconds = (performance.now() - started) / 1000;
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const begin = traceEvents.find((it) => it.args?.data?.message === "begin");
  const events = traceEvents.filter(
    (it) => it.pid === begin.pid && it.tid === begin.tid && it.ts > begin.ts,
  );
  // An input's `change` comes at the end of a task in which the browser makes its list of files.
  const change = events.find((it) => it.args?.data?.type === "change");
  let listing = 0;
  const tasks = events
    .filter((it) => it.name === "RunTask")
    .map((task) => {
      if (!(task.ts <= change?.ts && change.ts < task.ts + task.dur)) return task;
      listing = change.ts - task.ts;
      return { dur: task.dur - listing, tdur: task.tdur - (change.tts - task.tts) };
    });
  if (tasks.length === 0) throw new Error("the trace holds no tasks of the page");
  const longest = (key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000;
  return {
    seconds: Number(seconds.toFixed(1)),
    "longest task, ms": Math.round(longest("dur")),
    "longest on the CPU, ms": Math.round(longest("tdur")),
    "browser's file list, ms": Math.round(listing / 1000),
    "tasks over 50 ms": tasks.filter((task) => task.dur > 50_000).length,
  };
}

const WAYS_IN = {
  async input(session) {
    const { result } = await session.send("Runtime.evaluate", {
      expression: "document.getElementById('open-folder')",
    });
    await session.send("DOM.setFileInputFiles", { objectId: result.objectId, files: [folder] });
  },
  async drop(session) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
    }
  },
};

const results = {};
for (const [way, open] of Object.entries(WAYS_IN)) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.goto(server.url);
  await page.waitForSelector(".sample");
  const session = await page.context().newCDPSession(page);
  results[`load by ${way}`] = await measure(page, async () => {
    await open(session);
    await page.waitForFunction(() => document.querySelector('[aria-setsize="20000"]'), null, {
      timeout: 120_000,
    });
    await page.waitForFunction(() => document.documentElement.dataset.state === "ready");
  });
  results[`scroll after ${way}`] = await measure(page, async () => {
    for (const x of [130, 600]) {
      await page.mouse.move(x, 400);
      for (let turn = 0; turn < 50; turn++) await page.mouse.wheel(0, turn % 2 ? 300 : 17_000);
      await page.waitForTimeout(400);
    }
  });
  await page.close();
}
console.table(results);
await browser.close();
server.close();
rmSync(scratch, { recursive: true });
