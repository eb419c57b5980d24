// Bad input and failing machinery leave the rest of the page working.

import { readFileSync } from "node:fs";
import { chromium, expect, test } from "@playwright/test";
import { launchOptions } from "./support/chromium.js";
import {
  corpus,
  difference,
  goTo,
  openFolder,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";
import { siteUrl } from "./support/server.js";
import { workerNamed } from "./support/workers.js";

const SAMPLE = "./#/objects3d/kiln.3do?src=sample-game&shade=flat";

test("broken files and hostile names are harmless", async ({ page }) => {
  const box = readFileSync(corpus("ta/game/objects3d/box.3do"));
  const markup = "<img src=x onerror=alert(1)>";
  const renamed = Buffer.concat([box.subarray(0, 0x1a0), Buffer.from(`${markup}\0`)]);
  page.on("dialog", () => expect.soft("a dialog").toBeUndefined());
  const folder = scratchFolder("mod", {
    "broken.ufo": readFileSync(corpus("ta/game/ArmSLab.ufo")).subarray(0, 60),
    "good.ufo": readFileSync(corpus("ta/game/ArmImp.ufo")),
    "cut.3do": box.subarray(0, 40),
    [`${markup} #?%.3do`]: renamed,
  });
  await openFolder(page, folder);
  await expect(page.locator("#notices")).toContainText("broken.ufo");
  await goTo(page, "textures/armimp.gaf");
  await state(page, "ready");

  await goTo(page, "cut.3do");
  await state(page, "error");
  await expect(page.getByRole("alert").first()).toContainText("cut.3do at 0x28: primitives_offset");
  await expect(page.locator('#hex [data-offset="39"]').first()).toBeVisible();

  await page.getByRole("treeitem", { name: /onerror/ }).click();
  await state(page, "ready");
  await expect(page.getByRole("tree", { name: "Pieces" })).toContainText(markup);
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
  await page.reload();
  await expect(page.locator("#welcome code")).toHaveText(`${markup} #?%.3do`);
  await openFolder(page, folder);
  await state(page, "ready");

  await goTo(page, "../nowhere.3do");
  await state(page, "error");
  await expect(page.locator("#welcome")).toContainText("no such file in mod");
});

test("a crashed loader is replaced, with the folder still open", async ({ page }) => {
  await openFolder(page, corpus("ta/game"));
  await (await workerNamed(page, "loader")).evaluate(() => {
    self.onmessage = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await goTo(page, "objects3d/box.3do");
  await expect(page.getByRole("alert")).toContainText("crashed");
  await goTo(page, "objects3d/bfg.3do");
  await state(page, "ready");
  await expect(page.locator("#inspector")).toContainText("4,130 bytes");
});

test("the 3D view comes back after a lost device and after a crash", async ({ page }) => {
  await start(page, SAMPLE);
  await state(page, "ready");
  const before = await viewportPixels(page);
  const comesBack = async () => {
    await page.locator("#viewport").press("ArrowLeft");
    await expect
      .poll(async () => difference(await viewportPixels(page), before))
      .toBeGreaterThan(0.01);
    await page.locator("#viewport").press("ArrowRight");
    await page.locator("#viewport").blur();
    await expect
      .poll(async () => difference(await viewportPixels(page), before))
      .toBeLessThan(0.001);
  };

  const worker = await workerNamed(page, "viewport");
  await worker.evaluate(() => {
    const original = GPUDevice.prototype.createCommandEncoder;
    GPUDevice.prototype.createCommandEncoder = function (...args) {
      GPUDevice.prototype.createCommandEncoder = original;
      self.wasLost = true;
      this.destroy();
      return original.apply(this, args);
    };
  });
  await comesBack();
  expect(await worker.evaluate(() => self.wasLost)).toBe(true);

  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => reportError(new WebAssembly.RuntimeError("unreachable")));
  await closed;
  await comesBack();
});

test("without WebGPU or WebGL2 the page says so, and the tree and hex still work", async () => {
  const browser = await chromium.launch(launchOptions({ webgpu: false }));
  const page = await browser.newPage({ baseURL: siteUrl(), serviceWorkers: "block" });
  await page.addInitScript(() => {
    const original = OffscreenCanvas.prototype.getContext;
    OffscreenCanvas.prototype.getContext = function (kind, ...rest) {
      return kind === "webgl2" ? null : original.call(this, kind, ...rest);
    };
  });
  await start(page, SAMPLE);
  await state(page, "ready");
  await expect(page.locator("#model")).toContainText("neither WebGPU nor WebGL2");
  await page.getByRole("tree", { name: "Pieces" }).getByRole("treeitem").nth(1).click();
  await expect(page.locator("#hex")).toHaveAttribute("data-len", "52");
  await browser.close();
});

test("the engine is fetched once, and nothing from anywhere else", async ({ page }) => {
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await start(page, SAMPLE);
  await state(page, "ready");
  expect(fetched.filter((url) => url.endsWith("_bg.wasm"))).toHaveLength(1);
  expect(fetched.filter((url) => !url.startsWith(siteUrl()) && !url.startsWith("blob:"))).toEqual(
    [],
  );
});
