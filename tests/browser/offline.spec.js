// The service worker: working offline, and changing version only as a whole.

import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, expect, test } from "@playwright/test";
import { launchOptions } from "./support/chromium.js";
import { goTo, share, start, state, viewportPixels } from "./support/page.js";
import { SITE, serve } from "./support/server.js";
import { workerNamed } from "./support/workers.js";

test.use({ serviceWorkers: "allow" });

const KILN = "#/objects3d/kiln.3do?src=sample-game&grid=0&shade=flat";
const isClay = (red, green, blue) => red > 90 && blue > red && blue < red + 30 && green > red;

function copyOfSite() {
  const site = test.info().outputPath("site");
  cpSync(SITE, site, { recursive: true });
  return site;
}

async function showsKiln(page) {
  await state(page, "ready");
  await expect.poll(async () => share(await viewportPixels(page), isClay)).toBeGreaterThan(0.02);
}

const isKept = (page, part) =>
  page.evaluate(async (part) => {
    const lists = (await caches.keys()).map(async (name) => (await caches.open(name)).keys());
    return (await Promise.all(lists)).flat().some((key) => key.url.includes(part));
  }, part);

async function install(page, url) {
  await start(page, url + KILN);
  await showsKiln(page);
  await expect.poll(() => isKept(page, "sample.hpi"), { timeout: 60_000 }).toBe(true);
  await expect.poll(() => page.evaluate(() => !!navigator.serviceWorker.controller)).toBe(true);
}

const registrations = (page) =>
  page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length);

test("it can be installed, and works with its server gone", async ({ page }) => {
  const server = await serve(0);
  await install(page, server.url);
  expect(server.requests.filter((path) => /webgl|sample-disc/.test(path))).toEqual([]);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter((it) => it.errorId !== "in-incognito")).toEqual([]);
  const { errors, manifest } = await session.send("Page.getAppManifest");
  expect([errors, manifest.startUrl, manifest.scope]).toEqual([[], server.url, server.url]);

  // A request for part of a file goes to the server, even if the file is kept.
  server.requests.length = 0;
  await page.evaluate(async () => {
    await fetch("web/main.js");
    await fetch("web/logo.svg?part", { headers: { Range: "bytes=0-3" } });
  });
  expect(server.requests.filter((path) => /main|part/.test(path))).toEqual([
    "/some/where/web/logo.svg?part",
  ]);

  server.close();
  await page.reload();
  await showsKiln(page);
  await goTo(page, "objects3d");
  await expect(page.getByRole("option", { name: "kiln.3do" }).locator("img")).toBeVisible();
});

test("the fallback works offline once it has been used", async () => {
  const [server, browser] = [
    await serve(0),
    await chromium.launch(launchOptions({ webgpu: false })),
  ];
  const page = await browser.newPage();
  await install(page, server.url);
  for (const name of ["webgl.js", "webgl_bg.wasm"]) {
    await expect.poll(() => isKept(page, name)).toBe(true);
  }
  server.close();
  await page.reload();
  await showsKiln(page);
  await browser.close();
});

async function editions(page) {
  await showsKiln(page);
  const worker = await workerNamed(page, "viewport");
  return Promise.all([page, worker].map((it) => it.evaluate(() => self.edition ?? "old")));
}

test("an update never reaches a running page, or the workers that it restarts", async ({
  page,
}) => {
  test.slow();
  const site = copyOfSite();
  const server = await serve(0, site);
  await install(page, server.url);

  for (const path of ["web/main.js", "web/viewport/worker.js"]) {
    appendFileSync(join(site, path), 'self.edition = "new";\n');
  }
  execFileSync("cargo", ["run", "--quiet", "--package", "hexcavate-site", "--", site]);
  server.requests.length = 0;
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect(page.locator("#toast")).toContainText("A new version is ready");
  expect(server.requests.filter((path) => path.endsWith(".wasm"))).toEqual([]);

  // The old page is still open, so another tab must not bring the new version in.
  const other = await page.context().newPage();
  await start(other, server.url + KILN);
  expect(await editions(other)).toEqual(["old", "old"]);
  await other.close();

  const worker = await workerNamed(page, "viewport");
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => reportError(new WebAssembly.RuntimeError("unreachable")));
  await closed;
  expect(await editions(page)).toEqual(["old", "old"]);

  // A file that was never kept, and has changed since, is refused.
  const unused = "samples/sample-surfaces/torus.mesh";
  appendFileSync(join(site, unused), "\n");
  expect(await page.evaluate(async (path) => (await fetch(path)).status, unused)).toBe(503);

  server.close();
  await page.reload({ waitUntil: "commit" });
  await expect.poll(() => page.evaluate(() => self.edition).catch(() => {})).toBe("new");
  expect(await editions(page)).toEqual(["new", "new"]);
  expect(await page.evaluate(async () => (await caches.keys()).length)).toBe(1);
});

const SUCCESSORS = {
  "trunk serve": (html) => html.replace(/(name="version" content=")\w+/, "$1"),
  "hexcavate serve": (html) => html.replace("<title>", '<meta name="served" content="" /><title>'),
};

for (const [name, change] of Object.entries(SUCCESSORS)) {
  test(`a port that ${name} takes over is not left on the kept site`, async ({ page }) => {
    const site = copyOfSite();
    const server = await serve(0, site);
    await install(page, server.url);
    writeFileSync(join(site, "index.html"), change(readFileSync(join(site, "index.html"), "utf8")));
    appendFileSync(join(site, "web/main.js"), 'self.edition = "new";\n');
    server.requests.length = 0;
    await page.reload();
    await expect.poll(() => page.evaluate(() => self.edition)).toBe("new");
    await state(page, /ready|error/);
    expect(page.url()).toContain("kiln.3do");
    expect(await registrations(page)).toBe(0);
    server.close();
  });
}
