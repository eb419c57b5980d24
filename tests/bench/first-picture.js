// From a click to a whole picture, for a unit, a skinned model and a stage of the samples.
//
// Each round is a new page with the source open. The workers' calls to the browser are timed from
// outside. Decompression is what the same click saves on a copy that is unpacked in advance.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser/support/chromium.js";
import { findCli } from "../browser/support/cli.js";
import { SITE, serve } from "../browser/support/server.js";
import { workerNamed } from "../browser/support/workers.js";

const ROUNDS = 3;
const VIEWS = [
  ["A unit", "sample-game/sample.hpi", "objects3d/mattock.3do"],
  ["A skinned model", "sample-disc/sample.gcz", "files/res/Object/Koi.arc/bmdr/koi.bmd"],
  ["A stage", "sample-disc/sample.gcz", "files/res/Stage/F_HX100"],
];

const hexcavate = (...args) => execFileSync(findCli(), args, { maxBuffer: Infinity });

function unpack(packed, folder) {
  hexcavate("extract", packed, "-o", folder);
  for (const path of readdirSync(folder, { recursive: true }).filter((it) => it.endsWith(".arc"))) {
    writeFileSync(join(folder, path), hexcavate("cat", "--decompress", join(folder, path)));
  }
  return folder;
}

/** Runs in a worker, and adds up the time that it spends by kind. */
function watch() {
  self.spent = { read: 0, working: 0, upload: 0, pipelines: 0 };
  const time = (kind, owner, ...names) => {
    for (const name of names) {
      const original = owner[name];
      owner[name] = function (...args) {
        const start = performance.now();
        const add = () => {
          self.spent[kind] += performance.now() - start;
        };
        const result = original.apply(this, args);
        if (result instanceof Promise) result.then(add);
        else add();
        return result;
      };
    }
  };
  time("read", FileReaderSync.prototype, "readAsArrayBuffer");
  // wasm-bindgen runs each step of a request in a microtask.
  const { queueMicrotask } = self;
  self.queueMicrotask = (step) => {
    const task = { step };
    time("working", task, "step");
    queueMicrotask(task.step);
  };
  time("upload", GPUQueue.prototype, "writeBuffer", "writeTexture");
  time("upload", GPUDevice.prototype, "createBuffer", "createTexture");
  time("pipelines", GPUDevice.prototype, "createShaderModule", "createRenderPipeline");
  time("pipelines", GPUQueue.prototype, "onSubmittedWorkDone");
}

async function click(browser, site, input, source, path) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    serviceWorkers: "block",
  });
  await page.goto(site);
  await page.setInputFiles(input, source);
  await page.waitForSelector('html[data-state="ready"]');
  await page.waitForTimeout(500);
  const workers = await Promise.all(["loader", "viewport"].map((it) => workerNamed(page, it)));
  await Promise.all(workers.map((worker) => worker.evaluate(watch)));
  const total = await page.evaluate((hash) => {
    const [start, root] = [performance.now(), document.documentElement];
    history.pushState(null, "", hash);
    dispatchEvent(new PopStateEvent("popstate"));
    return new Promise((resolve, reject) => {
      const look = () => {
        if (root.dataset.state === "ready") resolve(performance.now() - start);
        if (root.dataset.state === "error") reject(new Error(`${hash} cannot be shown`));
      };
      new MutationObserver(look).observe(root, { attributes: true });
    });
  }, `#/${path}?frame=0`);
  const [loader, viewport] = await Promise.all(workers.map((it) => it.evaluate(() => self.spent)));
  await page.close();
  return { ...viewport, total, read: loader.read, working: loader.working - loader.read };
}

const [server, browser] = [await serve(0), await chromium.launch(launchOptions())];
const scratch = mkdtempSync(join(tmpdir(), "hexcavate-"));
try {
  console.log("| ms | Read | Decompress | Parse | Upload | Pipelines and first frames | In all |");
  console.log("|---|---|---|---|---|---|---|");
  for (const [index, [title, sample, path]] of VIEWS.entries()) {
    const file = join(SITE, "samples", sample);
    const folder = unpack(file, join(scratch, String(index)));
    const [packed, plain] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      packed.push(await click(browser, server.url, "#open-files", file, path));
      plain.push(await click(browser, server.url, "#open-folder", folder, path));
    }
    const best = (rounds, key) => Math.min(...rounds.map((round) => round[key]));
    const parse = Math.min(best(plain, "working"), best(packed, "working"));
    const later = ["upload", "pipelines", "total"].map((key) => best(packed, key));
    const row = [best(packed, "read"), best(packed, "working") - parse, parse, ...later];
    console.log(
      `| ${title} | ${row.map((it) => Math.round(it).toLocaleString("en")).join(" | ")} |`,
    );
  }
} finally {
  await browser.close();
  server.close();
  rmSync(scratch, { recursive: true });
}
