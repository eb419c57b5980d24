// WebGL2 draws what WebGPU does, and both give screenshots with no background.

import { writeFileSync } from "node:fs";
import { chromium, expect, test } from "@playwright/test";
import { launchOptions } from "./support/chromium.js";
import {
  difference,
  goTo,
  isPink,
  openFiles,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { generate } from "./support/scratch.js";
import { takeScreenshot } from "./support/screenshot.js";
import { siteUrl } from "./support/server.js";
import { workerNamed } from "./support/workers.js";

const viewport = { width: 1000, height: 700 };
test.use({ viewport });
test.slow();

const KILN = "objects3d/kiln.3do?src=sample-game&frame=0";
const KOI = "files/res/Object/Koi.arc/bmdr/koi.bmd?src=sample-disc&frame=12";
const LAKE = "files/res/Stage/F_HX100?src=sample-disc&frame=40";
const VIEWS = {
  "3do": KILN,
  wireframe: `${KILN}&shade=wire`,
  j3d: KOI,
  plot: "torus.mesh?src=sample-surfaces",
  "translucent plot": "klein-bottle.mesh?src=sample-surfaces&opacity=0.5",
  stage: LAKE,
  "stage at night": `${LAKE}&hour=23&mirror=1`,
  room: "files/res/Stage/R_HX100?src=sample-disc&frame=0",
};
/** The dark theme's `--canvas`. */
const BACKGROUND = [0x17, 0x1a, 0x20];
const isDrawn = (...parts) => parts.some((part, at) => Math.abs(part - BACKGROUND[at]) > 16);

let plainBrowser;
test.beforeAll(async () => {
  plainBrowser = await chromium.launch(launchOptions({ webgpu: false }));
});
test.afterAll(() => plainBrowser.close());

const BACK_ENDS = {
  WebGPU: (page) => page,
  WebGL2: () => plainBrowser.newPage({ baseURL: siteUrl(), viewport, serviceWorkers: "block" }),
};

async function show(page, link) {
  await page.evaluate((hash) => {
    history.pushState(null, "", hash);
    dispatchEvent(new PopStateEvent("popstate"));
  }, `#/${link}`);
  await expect(page.locator("html")).toHaveAttribute("data-state", "ready", { timeout: 120_000 });
  await expect(page.locator(".no-gpu")).toBeHidden();
  return viewportPixels(page);
}

async function startDark(page) {
  await page.emulateMedia({ colorScheme: "dark" });
  await start(page);
  // A view of whole pixels, which its own screenshots and Playwright's round alike.
  await page.locator("html").evaluate((root) => root.style.setProperty("--bytes-height", "200px"));
}

test("without WebGPU, the fallback is fetched and draws the same pictures", async ({ page }) => {
  const plain = await BACK_ENDS.WebGL2();
  const modules = [page, plain].map((each) => {
    const names = [];
    each.on(
      "request",
      (it) => it.url().endsWith("_bg.wasm") && names.push(it.url().split("/").pop()),
    );
    return names;
  });
  const compare = async (name, link) => {
    const [wanted, drawn] = [await show(page, link), await show(plain, link)];
    for (const [backEnd, each] of Object.entries({ webgpu: page, webgl: plain })) {
      const path = test.info().outputPath(`${name} ${backEnd}.png`);
      await each.locator("#viewport").screenshot({ path });
    }
    console.log(`${name}: ${(100 * difference(drawn, wanted)).toFixed(2)}% of pixels differ`);
    expect.soft(share(wanted, isDrawn), name).toBeGreaterThan(0.02);
    expect.soft(difference(drawn, wanted), name).toBeLessThan(0.002);
  };
  for (const each of [page, plain]) await startDark(each);
  for (const [name, link] of Object.entries(VIEWS)) await compare(name, link);

  const cd = test.info().outputPath("game.iso");
  generate("cd", cd);
  for (const each of [page, plain]) await openFiles(each, cd);
  await compare("map", "maps/skerry.tnt?frame=0");

  expect(modules).toEqual([
    ["hexcavate-wasm_bg.wasm"],
    ["hexcavate-wasm_bg.wasm", "hexcavate-webgl_bg.wasm"],
  ]);
  await plain.close();
});

test("where WebGPU has an adapter but refuses a device, WebGL2 draws", async ({ page }) => {
  await page.context().route(/\/(viewport|thumbnails)\/worker\.js$/, async (route) => {
    const refusal = `GPUAdapter.prototype.requestDevice = async () => {
      throw new DOMException("Unknown limit.", "OperationError");
    };`;
    const response = await route.fetch();
    await route.fulfill({ response, body: `${refusal}\n${await response.text()}` });
  });
  const fetched = page.waitForRequest(/hexcavate-webgl_bg\.wasm/);
  await startDark(page);
  expect(share(await show(page, KILN), isDrawn)).toBeGreaterThan(0.02);
  await fetched;
  await goTo(page, "objects3d");
  await expect(page.getByRole("option", { name: "kiln.3do" }).locator("img")).toBeVisible();
});

test("a stage draws on a WebGPU as strict as Firefox 148's", async ({ page }) => {
  const strict = () => {
    delete GPUSupportedLimits.prototype.maxStorageBuffersInVertexStage;
    const [{ requestDevice }, { createPipelineLayout }] = [
      GPUAdapter.prototype,
      GPUDevice.prototype,
    ];
    GPUAdapter.prototype.requestDevice = async function (it) {
      if ("maxStorageBuffersInVertexStage" in it.requiredLimits) throw new Error("Unknown limit.");
      return requestDevice.call(this, it);
    };
    GPUDevice.prototype.createPipelineLayout = function (it) {
      if (!it.bindGroupLayouts.every(Boolean)) throw new TypeError("A layout is not an object.");
      return createPipelineLayout.call(this, it);
    };
  };
  await page.context().route(/\/viewport\/worker\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${strict})();\n${await response.text()}` });
  });
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await startDark(page);
  expect(
    share(await show(page, "files/res/Stage/F_HX100?src=sample-disc&frame=0"), isDrawn),
  ).toBeGreaterThan(0.5);
  expect(fetched.filter((url) => url.includes("webgl"))).toEqual([]);
});

test("the fallback comes back after its context is lost", async () => {
  const page = await BACK_ENDS.WebGL2();
  await startDark(page);
  const before = await show(page, KILN);
  const worker = await workerNamed(page, "viewport");
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => {
    WebGL2RenderingContext.prototype.blitFramebuffer = function () {
      this.getExtension("WEBGL_lose_context")?.loseContext();
    };
  });
  await page.locator("#viewport").press("Home");
  await closed;
  await page.locator("#viewport").blur();
  await expect.poll(async () => difference(await viewportPixels(page), before)).toBeLessThan(0.001);
  await page.close();
});

/** The picture over the theme's background. */
function flattened({ width, height, data }) {
  const over = (part, at) => {
    const alpha = data[at | 3] / 255;
    return at % 4 === 3 ? 255 : Math.round(part * alpha + BACKGROUND[at % 4] * (1 - alpha));
  };
  return { width, height, data: data.map(over) };
}

const shareWithAlpha = ({ data }, wanted) =>
  data.filter((part, at) => at % 4 === 3 && wanted(part)).length / (data.length / 4);

for (const [backEnd, pageFor] of Object.entries(BACK_ENDS)) {
  test(`a screenshot on ${backEnd} holds the scene and nothing else`, async ({ page: usual }) => {
    const page = await pageFor(usual);
    await startDark(page);
    const save = (name, { png }) => writeFileSync(test.info().outputPath(name), png);
    const alone = await show(page, `${KILN}&grid=0`);

    await goTo(page, `${KILN}&anchors=1&node=0`);
    await state(page, "ready");
    const marked = await viewportPixels(page);
    expect(share(marked, isPink)).toBeGreaterThan(share(alone, isPink) + 0.002);
    const kiln = await takeScreenshot(page);
    save("kiln.png", kiln);
    expect(kiln.png.subarray(1, 4).toString()).toBe("PNG");
    expect(difference(flattened(kiln), alone)).toBeLessThan(0.001);
    expect(shareWithAlpha(kiln, (alpha) => alpha === 0)).toBeGreaterThan(0.5);
    // Only the outline is partly covered.
    expect(shareWithAlpha(kiln, (alpha) => alpha > 0 && alpha < 255)).toBeLessThan(0.01);
    expect(difference(await viewportPixels(page), marked)).toBe(0);

    for (const name of ["translucent plot", "room"]) {
      const shown = await show(page, VIEWS[name]);
      const taken = await takeScreenshot(page);
      save(`${name}.png`, taken);
      expect(difference(flattened(taken), shown), name).toBeLessThan(0.01);
    }
    await page.close();
  });
}
