// From a click to a whole picture, for a unit, a skinned model and a stage of the samples.
//
// Each round is a new page with the source open. The workers' calls to the browser are timed from
// outside. Decompression is sampled in rounds of its own, on the module as it is before it is split
// and loses its functions' names.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "../browser/support/chromium.js";
import { SITE, serve } from "../browser/support/server.js";
import { workerNamed } from "../browser/support/workers.js";

const ROUNDS = 3;
const VIEWS = [
  ["A unit", "sample-game/sample.hpi", "objects3d/mattock.3do"],
  ["A skinned model", "sample-disc/sample.gcz", "files/res/Object/Koi.arc/bmdr/koi.bmd"],
  ["A stage", "sample-disc/sample.gcz", "files/res/Stage/F_HX100"],
];

const NAMED_MODULE = fileURLToPath(
  new URL("../../target/wasm-bindgen/release/hexcavate-wasm_bg.wasm", import.meta.url),
);
/** In a mangled name, each word follows its length. */
const DECODERS = /4zlib7inflate|4yaz06decode|5Chunk6unpack/;
/** A decoder reads its own input, which has a column of its own. */
const READERS = /6source6Source/;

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

async function open(file, module) {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    serviceWorkers: "block",
  });
  if (module) {
    const bindings = module.replace("_bg.wasm", ".js");
    await page.route("**/*-wasm_bg.wasm", (route) => route.fulfill({ path: module }));
    await page.route("**/*-wasm.js", (route) => route.fulfill({ path: bindings }));
  }
  await page.goto(server.url);
  await page.setInputFiles("#open-files", file);
  await page.waitForSelector('html[data-state="ready"]');
  await page.waitForTimeout(500);
  return page;
}

/** Gives the time until the page is ready. */
function click(page, path) {
  return page.evaluate((hash) => {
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
}

async function timeCalls(file, path) {
  const page = await open(file);
  const workers = await Promise.all(["loader", "viewport"].map((it) => workerNamed(page, it)));
  await Promise.all(workers.map((worker) => worker.evaluate(watch)));
  const total = await click(page, path);
  const [loader, viewport] = await Promise.all(workers.map((it) => it.evaluate(() => self.spent)));
  await page.close();
  return { ...viewport, total, read: loader.read, working: loader.working - loader.read };
}

/** Adds up V8's samples that have a decoder on their stack. */
async function timeDecoders(file, path) {
  const page = await open(file, NAMED_MODULE);
  await browser.startTracing(page, { categories: ["disabled-by-default-v8.cpu_profiler"] });
  await click(page, path);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  await page.close();
  const decoding = new Set();
  let microseconds = 0;
  for (const { pid, id, args } of traceEvents.filter(({ name }) => name === "ProfileChunk")) {
    const { cpuProfile: { nodes = [], samples = [] } = {}, timeDeltas } = args.data;
    const key = (node) => `${pid} ${id} ${node}`;
    for (const { id: node, parent, callFrame } of nodes) {
      const name = callFrame.functionName;
      const inherits = decoding.has(key(parent)) && !READERS.test(name);
      if (inherits || DECODERS.test(name)) decoding.add(key(node));
    }
    for (const [index, node] of samples.entries()) {
      if (decoding.has(key(node))) microseconds += timeDeltas[index];
    }
  }
  if (microseconds === 0) throw new Error(`no sample for ${path} matches ${DECODERS}`);
  return microseconds / 1000;
}

const [server, browser] = [await serve(0), await chromium.launch(launchOptions())];
try {
  console.log("| ms | Read | Decompress | Parse | Upload | Pipelines and first frames | In all |");
  console.log("|---|---|---|---|---|---|---|");
  for (const [title, sample, path] of VIEWS) {
    const [file, rounds] = [join(SITE, "samples", sample), []];
    while (rounds.length < ROUNDS) {
      rounds.push({ ...(await timeCalls(file, path)), decoding: await timeDecoders(file, path) });
    }
    const best = (key) => Math.min(...rounds.map((round) => round[key]));
    const later = ["upload", "pipelines", "total"].map(best);
    const row = [best("read"), best("decoding"), best("working") - best("decoding"), ...later];
    console.log(
      `| ${title} | ${row.map((it) => Math.round(it).toLocaleString("en")).join(" | ")} |`,
    );
  }
} finally {
  await browser.close();
  server.close();
}
