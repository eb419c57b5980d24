// Exports a folder of discs as GLB and PNG in a ZIP, on one loader and on the full pool.

import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { unzipSync } from "fflate";
import { launchOptions } from "../browser/support/chromium.js";
import { downloaded, fromMenu } from "../browser/support/downloads.js";
import { SITE, serve } from "../browser/support/server.js";

const COPIES = 20;
const ROUNDS = 3;

const scratch = mkdtempSync(join(tmpdir(), "hexcavate-"));
const [folder, samples] = [join(scratch, "discs"), join(SITE, "samples/sample-disc")];
const [disc] = readdirSync(samples);
mkdirSync(folder);
for (let copy = 0; copy < COPIES; copy++) {
  copyFileSync(join(samples, disc), join(folder, `${copy}-${disc}`));
}
const server = await serve(0);
const browser = await chromium.launch(launchOptions());
const page = await browser.newPage({ serviceWorkers: "block" });
page.setDefaultTimeout(600_000);
await page.goto(server.url);
await page.setInputFiles("#open-folder", folder);
await page.waitForSelector("html[data-state=ready]");

const all = await page.evaluate(() => navigator.hardwareConcurrency);
const results = {};
for (let round = 0; round < ROUNDS; round++) {
  for (const cores of [1, all]) {
    await page.evaluate((value) => {
      Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
    }, cores);
    const started = performance.now();
    const { bytes } = await downloaded(page, () => fromMenu(page, "Export", "Models and pictures"));
    const seconds = Number(((performance.now() - started) / 1000).toFixed(1));
    results[`cores: ${cores}`] = {
      files: Object.keys(unzipSync(bytes)).length,
      MB: Math.round(bytes.length / 1e6),
      "best, seconds": Math.min(seconds, results[`cores: ${cores}`]?.["best, seconds"] ?? seconds),
    };
  }
}
console.table(results);
await browser.close();
server.close();
rmSync(scratch, { recursive: true });
