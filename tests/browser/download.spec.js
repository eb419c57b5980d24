// How much of the site a browser with WebGPU fetches before its first view of each kind of file.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { openFiles, openFolder, start } from "./support/page.js";
import { generate } from "./support/scratch.js";
import { SITE } from "./support/server.js";

const LIMIT_KB = 900;
const STAGE = "files/res/Stage/F_HX100?frame=0";

/** Opens what `hexcavate-samples` writes, as the source that a link asks for. */
const generated = (kind, name, open) => (page) => {
  const path = test.info().outputPath(name);
  generate(kind, path);
  return open(page, path);
};

for (const [view, [link, supply]] of Object.entries({
  "a scripted unit": ["objects3d/mattock.3do?src=sample-game"],
  "a MESH": ["torus.mesh?src=sample-surfaces"],
  "a skinned model on a GCZ": ["files/res/Object/Koi.arc/bmdr/koi.bmd?src=sample-disc"],
  "a stage on an RVZ": [STAGE, generated("rvz", "disc.rvz", openFiles)],
  "a map made of JPEGs": ["maps/skerry.tnt", generated("kingdoms", "game", openFolder)],
})) {
  test(`${view} is drawn after at most ${LIMIT_KB} KB, gzipped`, async ({ page, baseURL }) => {
    const fetched = new Set();
    page.context().on("request", (request) => fetched.add(request.url().split("#")[0]));
    await start(page, `./#/${link}`);
    await supply?.(page);
    await expect(page.locator("html")).toHaveAttribute("data-state", "ready", { timeout: 60_000 });
    await expect(page.locator("#viewport")).toBeVisible();
    // The sample stands for the user's own files, which are not downloaded.
    const paths = [...fetched]
      .filter((url) => url.startsWith(baseURL) && !url.includes("/samples/sample-"))
      .map((url) => url.slice(baseURL.length) || "index.html");
    const sizes = paths.map(
      (path) => gzipSync(readFileSync(join(SITE, path)), { level: 9 }).length,
    );
    const total = sizes.reduce((sum, size) => sum + size);
    const parts = paths.flatMap((path) => /^parts\/([\w.-]+)-/.exec(path)?.[1] ?? []);
    console.log(`Before ${view}: ${Math.round(total / 1000)} KB, with ${parts.join(", ")}`);
    expect(paths).toContain("hexcavate-wasm_bg.wasm");
    expect(
      parts.filter((it) => /^(sound|screen|particles|code|symbols|small-files)/.test(it)),
    ).toEqual([]);
    expect(total).toBeLessThanOrEqual(1000 * LIMIT_KB);
  });
}
