// The explorer as `hexcavate serve` gives it. `cargo xtask test-install` runs this on installed
// programs, which must bring their own site.

import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { findCli, startServing } from "./support/cli.js";
import { row, share, start, state, viewportPixels } from "./support/page.js";
import { SITE } from "./support/server.js";

const OWN_SITE = process.env.HEXCAVATE_INSTALLED ? [] : ["--site", SITE];
let [desk, server] = [];

test.beforeAll(() => {
  test.setTimeout(20 * 60_000);
  findCli();
  desk = mkdtempSync(join(tmpdir(), "hexcavate-"));
  cpSync(join(SITE, "samples/sample-game/sample.hpi"), join(desk, "games/a #1/50%.hpi"));
  cpSync(join(SITE, "samples/sample-surfaces/torus.mesh"), join(desk, "torus.mesh"));
});
test.afterEach(() => server?.stop());
test.afterAll(() => rmSync(desk, { recursive: true }));

async function open(page, path, link = "") {
  server = await startServing([...OWN_SITE, ...path], { cwd: desk });
  await start(page, server.url + link);
}

async function expectModel(page) {
  await state(page, "ready");
  // Neither theme's background or grid has a strong colour.
  const isColourful = (...parts) => Math.max(...parts) - Math.min(...parts) > 80;
  expect(share(await viewportPixels(page), isColourful)).toBeGreaterThan(0.005);
}

test("a served folder shows a model from an archive in it", async ({ page }) => {
  await open(page, ["games"], "#/a%20%231/objects3d/mattock.3do");
  await expectModel(page);
  await expect(row(page, "Files", /^mattock\.3do/)).toBeVisible();
});

test("a served file opens by itself", async ({ page }) => {
  await open(page, ["torus.mesh"]);
  await expectModel(page);
});

test("with nothing mounted, the samples are there", async ({ page }) => {
  await open(page, [], "#/objects3d/mattock.3do?src=sample-game");
  await expectModel(page);
});
