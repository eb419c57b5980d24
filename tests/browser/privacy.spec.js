// Nothing that can see the user's files can reach another origin.

import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import { goTo, openFolder, start, state } from "./support/page.js";
import { generate } from "./support/scratch.js";
import { serve } from "./support/server.js";

test.use({ serviceWorkers: "allow" });

function gameFolder() {
  const folder = test.info().outputPath("game");
  mkdirSync(folder, { recursive: true });
  generate("site", folder);
  return `${folder}/sample-game`;
}

async function explore(page) {
  await openFolder(page, gameFolder());
  await goTo(page, "objects3d");
  await expect(page.getByRole("option", { name: "kiln.3do" }).locator("img")).toBeVisible();
  for (const path of ["textures", "scripts/kiln.cob", "readme.txt", "objects3d/kiln.3do"]) {
    await goTo(page, path);
    await state(page, "ready");
  }
  await page.locator("#viewport").click();
  await expect(page.locator("#hex")).toHaveAttribute("data-len", /^[1-9]/);
}

test("the page and each of its workers are kept from another origin", async ({ page }) => {
  const reached = [];
  const other = createServer((request, response) => {
    reached.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end();
  });
  await once(other.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${other.address().port}/`;
  const tryFetch = (url) =>
    fetch(url).then(
      () => "reached",
      () => "blocked",
    );

  await explore(page);
  const names = new Set();
  for (const worker of page.workers()) {
    const name = await worker.evaluate(() => self.name);
    names.add(name);
    expect(await worker.evaluate(tryFetch, address + name), name).toBe("blocked");
  }
  expect([...names]).toEqual(expect.arrayContaining(["loader", "thumbnails", "viewport"]));
  expect(await page.evaluate(tryFetch, `${address}page`)).toBe("blocked");
  await page.evaluate(async (src) => {
    for (const tag of ["img", "script", "audio"]) {
      const element = Object.assign(document.createElement(tag), { src });
      await new Promise((done) =>
        document.body.appendChild(element).addEventListener("error", done),
      );
    }
  }, `${address}element`);

  // The same request goes through from a page of this origin that has no policy.
  await page.goto("web/logo.svg");
  expect(await page.evaluate(tryFetch, `${address}control`)).toBe("reached");
  expect(reached).toEqual(["/control"]);
  other.close().closeAllConnections();
});

test("exploring a folder asks for the app's own files and nothing else", async ({ page }) => {
  const server = await serve(0);
  const requests = [];
  page.context().on("request", (request) => requests.push(request));
  const breaches = [];
  await page.exposeFunction("reportBreach", (what) => breaches.push(what));
  await page.addInitScript(() => {
    addEventListener("securitypolicyviolation", (it) => reportBreach(it.violatedDirective));
  });
  await start(page, server.url);
  await explore(page);
  await page.evaluate(async () => void (await navigator.serviceWorker.ready));

  const script = await (await fetch(`${server.url}service-worker.js`)).text();
  const { files } = JSON.parse(script.match(/^const SITE = (.*?);\n/s)[1]);
  const own = new Set(
    ["", "service-worker.js", ...Object.keys(files)].map((it) => server.url + it),
  );
  const sent = requests.filter((it) => !it.url().startsWith("blob:"));
  expect(sent.length).toBeGreaterThan(50);
  expect(sent.filter((it) => it.method() !== "GET" || it.postData())).toEqual([]);
  const addresses = sent.map((it) => it.url());
  addresses.push(...server.requests.map((path) => new URL(path, server.url).href));
  expect(addresses.filter((it) => !own.has(it))).toEqual([]);
  expect(breaches).toEqual([]);
  server.close();
});
