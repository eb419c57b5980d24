// Links that need no game: with the file inside, with its address, and in a frame.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { archiveOf } from "./support/archives.js";
import { fromMenu } from "./support/downloads.js";
import { setToken } from "./support/editing.js";
import {
  copyLink,
  difference,
  goTo,
  linkKeys,
  openFiles,
  openFolder,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const RED = "CMESH 2 2\n-1 -1 0 1 0 0 1\n1 -1 0 1 0 0 1\n-1 1 0 1 0 0 1\n1 1 0 1 0 0 1\n";
const isRed = (red, green, blue) => red > 120 && green < 0.6 * red && blue < 0.6 * red;
const carried = (bytes) => `1.${deflateRawSync(bytes).toString("base64url")}`;

/** Another origin, which serves `bytes` at every path. `size` may promise more, as zeros. */
async function host(bytes, { ranges = true, size = bytes.length, page = "" } = {}) {
  const asked = [];
  const server = createServer((request, response) => {
    if (page) return response.writeHead(200, { "Content-Type": "text/html" }).end(page);
    const [, first = 0, last] = (ranges && /(\d+)-(\d*)/.exec(request.headers.range)) || [];
    const length = (last ? Number(last) + 1 : size) - first;
    asked.push(last ? length : 0);
    const headers = { "Access-Control-Allow-Origin": "*", "Content-Length": length };
    response.writeHead(ranges ? 206 : 200, headers);
    // What is asked for without an end is sent only as far as `bytes` goes.
    const part = Buffer.alloc(last ? length : Math.min(length, bytes.length));
    bytes.subarray(Number(first)).copy(part);
    response[part.length === length ? "end" : "write"](part);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  servers.push(server);
  const name = `127.0.0.1:${server.address().port}`;
  return { name, asked, url: (path) => `http://${name}/${path}` };
}
const servers = [];
test.afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

async function agreeTo(page, server, path, link = "") {
  await start(page, `./#/${link}?url=${encodeURIComponent(server.url(path))}`);
  await page.getByRole("button", { name: `Open from ${server.name}` }).click();
}

test("a file rides in a link on request, and opens with no folder", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openFolder(page, scratchFolder("mine", { "deep/red.mesh": RED }));
  await goTo(page, "deep/red.mesh?cam=0,0,0,0,0,6");
  await fromMenu(page, "Share", "Link with the file inside");
  await expect(page.getByRole("dialog")).toContainText("then has all of red.mesh");
  await page.getByRole("button", { name: "Copy link with file" }).click();
  await expect(page.locator("#toast")).toContainText("the file itself");

  const friend = await context.newPage();
  await start(friend, await page.evaluate(() => navigator.clipboard.readText()));
  await state(friend, "ready");
  expect(share(await viewportPixels(friend), isRed)).toBeGreaterThan(0.03);
  const { data, cam } = linkKeys(friend);
  expect([`${inflateRawSync(Buffer.from(data.slice(2), "base64url"))}`, cam]).toEqual([
    RED,
    "0,0,0,0,0,6",
  ]);
});

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const srcOf = (html) => /src="(.*?)"/.exec(html)[1].replaceAll("&amp;", "&");

test("a textured unit brings its textures, palette and script", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await start(page, "./#/objects3d/mattock.3do?src=sample-game&frame=0");
  await state(page, "ready");
  await fromMenu(page, "Share", "Link with the file inside");
  await page.getByRole("button", { name: "Copy link with file" }).click();
  await expect(page.locator("#toast")).toContainText("Link copied");
  const [link, own] = [await clipboard(page), await viewportPixels(page)];
  expect(link).not.toContain("sample-game");
  const friend = await context.newPage();
  await start(friend, link);
  await state(friend, "ready");
  await expect(friend.locator("#notices")).toBeEmpty();
  await expect(friend.getByRole("button", { name: "Walk" })).toBeVisible();
  expect(difference(await viewportPixels(friend), own)).toBeLessThan(0.0005);
});

test("a frame carries a LIST with what it names, and its link carries later edits", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const files = { "d/all.list": "LIST { < ../parts/red.mesh }", "parts/red.mesh": RED };
  await openFolder(page, scratchFolder("mine", { ...files, "secret.txt": "mine" }));
  await goTo(page, "d/all.list");
  await fromMenu(page, "Share", "HTML to embed it");
  await page.getByRole("button", { name: "Copy HTML with file" }).click();
  await expect(page.locator("#toast")).toContainText("HTML copied");
  const friend = await context.newPage();
  await start(friend, srcOf(await clipboard(page)).replace("embed=1", "embed=0"));
  await state(friend, "ready");
  expect(share(await viewportPixels(friend), isRed)).toBeGreaterThan(0.03);
  await expect(friend.getByRole("treeitem", { name: /secret/ })).toHaveCount(0);

  await goTo(friend, "parts/red.mesh?at=10");
  await setToken(friend, "-7");
  const third = await context.newPage();
  await start(third, await copyLink(friend));
  await expect(third.locator("#lines")).toContainText("-7 -1 0");
  await expect(third.locator("#notices")).toBeEmpty();
});

test("a file whose parts are too large for a link is offered alone", async ({ page }) => {
  const large = `# ${randomBytes(300_000).toString("hex")}\n${RED}`;
  await openFolder(page, scratchFolder("mine", { "a.list": "LIST < b.mesh", "b.mesh": large }));
  await goTo(page, "a.list");
  await fromMenu(page, "Share", "Link with the file inside");
  await expect(page.getByRole("dialog")).toContainText("It goes without b.mesh");
});

test("Copy link has a data link's edits, and writes in the click itself", async ({ page }) => {
  await page.addInitScript(() => {
    const { write } = Clipboard.prototype;
    Clipboard.prototype.write = function (items) {
      if (window.isInClick) return write.call(this, items);
      return Promise.reject(new DOMException("As Safari does.", "NotAllowedError"));
    };
    addEventListener("click", () => Object.assign(window, { isInClick: true }), true);
    addEventListener("click", () => Object.assign(window, { isInClick: false }));
    Clipboard.prototype.writeText = () => Promise.reject(new Error("not in this test"));
  });
  await start(page, `./#/red.mesh?at=10&data=${carried(RED)}`);
  await state(page, "ready");
  await setToken(page, "-7");
  for (const link of [await copyLink(page), page.url()]) {
    const data = Buffer.from(/data=1\.([\w-]+)/.exec(link)[1], "base64url");
    expect(`${inflateRawSync(data)}`).toBe(RED.replace("-1", "-7"));
  }
});

test("a frame of an archive asks for its address, and the page's own needs no consent", async ({
  page,
  context,
  baseURL,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const body = archiveOf(["red.mesh"], Buffer.from(RED));
  await context.route("**/hosted.arc", (route) => route.fulfill({ body }));
  await openFiles(page, [`${scratchFolder("mine", { "a.arc": body })}/a.arc`]);
  await fromMenu(page, "Share", "HTML to embed it");
  await page.getByRole("textbox", { name: "Address of a.arc" }).fill(`${baseURL}hosted.arc`);
  await page.keyboard.press("Enter");
  await expect(page.locator("#toast")).toContainText("HTML copied");
  const friend = await context.newPage();
  await start(friend, srcOf(await clipboard(page)));
  await expect(friend.getByRole("option", { name: "red.mesh" })).toBeVisible();
});

test("a cut link, a bomb and an address that is not the web's are refused", async ({ page }) => {
  await start(page);
  for (const [keys, cause] of [
    [`data=${carried(RED).slice(0, -9)}`, "cut short"],
    [`data=${carried(Buffer.alloc(50 << 20))}`, "over the limit of 4.0 MiB"],
    [`data=${carried(RED)}&with=${carried('{"path":"a","files":[["b",9]]}\nshort')}`, "damaged"],
    ["data=2.abc", "newer version"],
    ["url=javascript:alert(1)", "not an http or https address"],
  ]) {
    await goTo(page, `a.mesh?${keys}`);
    await expect(page.getByRole("alert")).toContainText(cause);
  }
});

test("a server is asked nothing until the user agrees, and then only for ranges", async ({
  page,
}) => {
  const disc = await (await page.request.get("samples/index.json")).json();
  const { path } = disc.find(({ id }) => id === "sample-disc").files[0];
  const bytes = await (await page.request.get(`samples/sample-disc/${path}`)).body();
  const server = await host(bytes);
  await start(page, `./#/sys/boot.bin?url=${encodeURIComponent(server.url(path))}`);
  await expect(page.getByRole("dialog")).toContainText(`Open a file from ${server.name}?`);
  await page.keyboard.press("Enter");
  await expect(page.locator("#welcome")).toContainText("This link shows");
  expect(server.asked).toEqual([]);

  await page.reload();
  await page.getByRole("button", { name: `Open from ${server.name}` }).click();
  await state(page, "ready");
  await expect(page.locator("#crumbs")).toContainText("boot.bin");
  expect(linkKeys(page).url).toBe(server.url(path));
  await expect(page.getByRole("button", { name: "Add source" })).toBeHidden();

  // The worker that could reach the server is gone before a local file is opened.
  await page.setInputFiles("#add-folder", scratchFolder("local", { "a.txt": "mine" }));
  await expect(page.locator("#crumbs")).toHaveText("local");
  await state(page, "ready");
  const unbound = () => page.workers().filter((worker) => !worker.url().startsWith("blob:"));
  await expect.poll(unbound).toEqual([]);
});

test("the end of a remote file of 5 GB is shown from a few ranges", async ({ page }) => {
  const server = await host(Buffer.from([1, 2, 0, 3]), { size: 5e9 });
  await agreeTo(page, server, "big.bin");
  await state(page, "ready");
  await goTo(page, "big.bin?at=4999999999&len=1");
  await expect(page.locator('#hex [data-offset="4999999999"]')).toHaveText("00");
  expect(server.asked.reduce((sum, length) => sum + length)).toBeLessThan(4 << 20);
});

test("from a server that ignores Range, a small file opens", async ({ page }) => {
  await agreeTo(page, await host(Buffer.from(RED), { ranges: false }), "red%20one.mesh");
  await state(page, "ready");
  await expect(page.locator("#crumbs")).toContainText("red one.mesh");
});

test("from a server that ignores Range, a disc is refused at once", async ({ page }) => {
  await agreeTo(page, await host(Buffer.alloc(64), { ranges: false, size: 1.4e9 }), "a.iso");
  await expect(page.getByRole("alert")).toContainText(/a\.iso.*ignores Range/);
});

test("another site frames a bare viewer", async ({ page, baseURL }) => {
  const src = `${baseURL}#/red.mesh?embed=1&data=${carried(RED)}`;
  const wiki = await host(null, { size: 0, page: `<iframe width=500 height=300 src="${src}">` });
  await page.goto(wiki.url(""));
  const frame = page.frameLocator("iframe");
  await state(frame, "ready");
  const { width, height } = await frame.locator("#viewport").boundingBox();
  expect([width, height]).toEqual([500, 300]);
  await expect(frame.getByRole("link", { name: "Open in Hexcavate" })).toHaveAttribute(
    "href",
    /embed=0/,
  );
});
