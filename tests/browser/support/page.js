// What the browser tests do again and again.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "@playwright/test";

const CORPUS = resolve(
  import.meta.dirname,
  "../../..",
  process.env.HEXCAVATE_CORPUS || "../shared/corpus",
);

/** A path in the corpus. Without a corpus, the calling test is skipped, loudly. */
export function corpus(sub) {
  const isAbsent = !existsSync(CORPUS);
  if (isAbsent) console.warn(`SKIPPED ${test.info().title}: no corpus at ${CORPUS}`);
  test.skip(isAbsent, "there is no corpus");
  return resolve(CORPUS, sub);
}

export const state = (page, wanted) =>
  expect(page.locator("html")).toHaveAttribute("data-state", wanted);

/** Waits until the page shows what was asked for, or why it cannot. */
export const settled = (page) => state(page, /ready|error/);

/** Loads the app if the page is blank. Any uncaught error then fails the test. */
export async function start(page, address = "./") {
  if (page.url() !== "about:blank") return;
  page.on("pageerror", (error) => expect.soft(error).toBeUndefined());
  await page.goto(address);
}

async function choose(page, input, paths) {
  await start(page);
  // The input's event can arrive after this call returns, so the last state must not count.
  await page.evaluate(() => document.documentElement.removeAttribute("data-state"));
  await page.setInputFiles(input, paths);
  await settled(page);
}

export const openFolder = (page, folder) => choose(page, "#open-folder", folder);
export const openFiles = (page, paths) => choose(page, "#open-files", paths);
export const addFiles = (page, paths) => choose(page, "#add-files", paths);

/** Drops real files or folders, as the operating system would. */
export async function drop(page, paths, point = { x: 600, y: 300 }) {
  await start(page);
  await page.evaluate(() => document.documentElement.removeAttribute("data-state"));
  await dropAt(page, paths, point);
  await settled(page);
}

/** As `drop`, for one that may open nothing. */
export async function dropAt(page, paths, point) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, ...point, data });
  }
}

/** Follows a link inside the open source. `path` may have a query. */
export async function goTo(page, path) {
  await page.evaluate((hash) => {
    history.pushState(null, "", hash);
    dispatchEvent(new PopStateEvent("popstate"));
  }, `#/${path}`);
  await settled(page);
}

/** The keys of the link in the address bar. */
export const linkKeys = (page) => Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));

export async function copyLink(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.locator("#toast")).toContainText("Link copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** What the 3D view shows, as `{ width, height, data }` with four bytes a pixel. */
export async function viewportPixels(page) {
  // The page's policy would refuse the style sheet that `screenshot` can add.
  const fadeToast = (opacity) =>
    page.locator("#toast").evaluate((toast, it) => toast.style.setProperty("opacity", it), opacity);
  await fadeToast("0");
  const png = await page.locator("#viewport").screenshot();
  await fadeToast("");
  return decodePng(page, png);
}

export async function decodePng(page, png) {
  const { width, height, base64 } = await page.evaluate(async (encoded) => {
    const bitmap = await createImageBitmap(
      new Blob([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))]),
    );
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const { data, width, height } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([data]));
    await new Promise((done) => reader.addEventListener("load", done));
    return { width, height, base64: reader.result.split(",")[1] };
  }, png.toString("base64"));
  return { width, height, data: Buffer.from(base64, "base64") };
}

/** The share of pixels for which `wanted(red, green, blue)` holds. */
export function share({ data }, wanted) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += wanted(data[at], data[at + 1], data[at + 2]);
  return count / (data.length / 4);
}

/** The share of pixels that differ visibly between two pictures of one size. */
export function difference(a, b) {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    count += [0, 1, 2].some((part) => Math.abs(a.data[at + part] - b.data[at + part]) > 16);
  }
  return count / (a.data.length / 4);
}

/** The colour of a selection in the 3D view. */
export const isPink = (red, green, blue) => red > 150 && blue > green + 20 && red > green + 50;

export const row = (page, tree, name) =>
  page.getByRole("tree", { name: tree }).getByRole("treeitem", { name });

export const chosen = (page, tree) =>
  page.getByRole("tree", { name: tree }).locator('[aria-selected="true"]');
