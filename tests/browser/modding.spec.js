// From a change to a mod that opens: the list of changes, drops, dragging, and saving.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { unzipSync } from "fflate";
import { archiveOf } from "./support/archives.js";
import { fromMenu } from "./support/downloads.js";
import { button, SQUARE, saved, setToken } from "./support/editing.js";
import {
  chosen,
  dropAt,
  goTo,
  openFiles,
  openFolder,
  row,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const isGreen = (red, green, blue) => green > 2 * red + 40 && green > 2 * blue + 40;
const sheet = (page) => page.getByRole("dialog", { name: "Changes" });
const kept = ({ name, bytes }) => join(scratchFolder("saved", { [name]: bytes }), name);
const ready = (page) =>
  expect(page.locator("html")).toHaveAttribute("data-state", "ready", { timeout: 90_000 });

async function dropOn(page, target, paths) {
  const { x, y, height } = await target.boundingBox();
  await dropAt(page, paths, { x: x + 90, y: y + height / 2 });
}

async function greenPng(page) {
  const bytes = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(32, 16);
    const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#00ff00" });
    context.fillRect(0, 0, 32, 16);
    return [...(await (await canvas.convertToBlob()).bytes())];
  });
  return kept({ name: "green.png", bytes: Buffer.from(bytes) });
}

async function savedAs(page, name) {
  await page.locator("#changes").click();
  const file = await saved(page, button(sheet(page), `Save ${name}`));
  await button(sheet(page), "Close").click();
  return file;
}

test("a character is retextured and an actor moved, and after a reload the disc is saved", async ({
  page,
}) => {
  test.slow();
  await page.setViewportSize({ width: 1100, height: 720 });
  const koi = "files/res/Object/Koi.arc/bmdr/koi.bmd";
  await start(page, `./#/${koi}?src=sample-disc&frame=0`);
  await ready(page);
  expect(share(await viewportPixels(page), isGreen)).toBe(0);
  await page.getByRole("tab", { name: /Textures/ }).click();
  await dropOn(page, page.getByRole("tree", { name: "Textures" }).getByRole("treeitem").first(), [
    await greenPng(page),
  ]);
  await expect(page.getByRole("group", { name: "Imported" })).toContainText("32×16");
  expect(share(await viewportPixels(page), isGreen)).toBeGreaterThan(0.005);

  await goTo(page, "files/res/Stage/R_HX100?frame=0");
  await page.getByRole("tab", { name: /Actors/ }).click();
  await row(page, "Actors", /tbox/).click();
  const picked = page.getByRole("region", { name: "Picked" });
  const place = picked.locator("dd").first();
  await expect(chosen(page, "Fields")).toContainText("tbox");
  await expect(page).toHaveURL(/cam=/);
  const [before, record] = [await place.textContent(), page.url().split("#/")[1]];
  const { x, y, width, height } = await page.locator("#viewport").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 80, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await expect(page.locator("#changes")).toHaveText("2 changes");
  await ready(page);
  await expect(place).not.toHaveText(before);
  const after = await place.textContent();

  await page.reload();
  await ready(page);
  await expect(place).toHaveText(after);
  await openFiles(page, [kept(await savedAs(page, "sample.iso"))]);
  await expect(page.locator("#changes")).toBeHidden();
  await goTo(page, record.replace("src=sample-disc&", ""));
  await expect(place).toHaveText(after);
  await goTo(page, `${koi}?frame=0`);
  expect(share(await viewportPixels(page), isGreen)).toBeGreaterThan(0.005);
});

test("a unit is retextured, and a .ufo of only that changes it in the game", async ({ page }) => {
  await start(page, "./#/objects3d/mattock.3do?src=sample-game&frame=0");
  await ready(page);
  // The palette has no pure green.
  const isGreenish = (red, green, blue) => green > red + 25 && green > blue + 25;
  const green = async () => share(await viewportPixels(page), isGreenish);
  const plain = await green();
  await dropAt(page, [await greenPng(page)], { x: 600, y: 300 });
  await button(page, "armour_64x32").click();
  await expect(page.getByRole("group", { name: "Imported" })).toBeVisible();
  expect(await green()).toBeGreaterThan(plain);
  await page.reload();
  await ready(page);
  const ufo = kept(await savedAs(page, "0-changes.ufo"));

  await page.locator("#changes").click();
  await button(sheet(page), /^Revert \w+\.gaf/).click();
  await expect(sheet(page)).toContainText("Nothing is changed");
  await button(sheet(page), "Close").click();
  await ready(page);
  expect(await green()).toBe(plain);
  await page.setInputFiles("#add-files", [ufo]);
  await expect.poll(green).toBeGreaterThan(plain);
});

test("files are replaced, added, renamed and removed, and each change can be taken back", async ({
  page,
}) => {
  const archive = archiveOf(["a.txt", "b.txt", "c.txt"], Buffer.from("old"));
  const folder = scratchFolder("game", { "data/a.arc": archive });
  const loose = scratchFolder("loose", { "new.txt": "dropped" });
  await openFolder(page, folder);
  await goTo(page, "data/a.arc/a.txt");
  await dropOn(page, row(page, "Files", "a.txt"), [join(loose, "new.txt")]);
  await expect(page.locator("#view")).toHaveText("dropped");
  await dropOn(page, row(page, "Files", "a.arc"), [join(loose, "new.txt")]);
  await expect(page.locator("#crumbs")).toContainText("new.txt");
  writeFileSync(join(loose, "new.txt"), "saved over since");
  await goTo(page, "data/a.arc/b.txt");
  await fromMenu(page, "Mod", "Rename");
  await page.keyboard.type("d");
  await page.keyboard.press("Enter");
  await expect(page.locator("#crumbs")).toContainText("d.txt");
  await goTo(page, "data/a.arc/c.txt");
  await fromMenu(page, "Mod", "Remove c.txt");
  await expect(page.locator("#changes")).toHaveText("4 changes");

  const names = page.getByRole("tree", { name: "Folder contents" }).locator(".name");
  await expect(names).toHaveCount(3);
  await page.reload();
  await openFolder(page, folder);
  await expect(names).toHaveText(["a.txt", "d.txt", "new.txt"]);
  const zip = unzipSync((await savedAs(page, "game mod.zip")).bytes);
  expect(Object.keys(zip)).toEqual(["data/a.arc"]);
  const patch = kept(await savedAs(page, "a.bps"));
  await page.locator("#changes").click();
  for (const name of ["a.txt", "new.txt", "d.txt", "c.txt"])
    await button(page, `Revert ${name}`).click();
  await button(sheet(page), "Close").click();
  await expect(names).toHaveText(["a.txt", "b.txt", "c.txt"]);

  const patched = await saved(page, {
    click: () => dropOn(page, row(page, "Files", "a.arc"), [patch]),
  });
  expect(patched.bytes).toEqual(Buffer.from(zip["data/a.arc"]));
  await openFiles(page, [kept(patched)]);
  await goTo(page, "a.arc/new.txt");
  await expect(page.locator("#view")).toHaveText("dropped");
});

test("changes to another file of the same name are set aside, and not lost", async ({ page }) => {
  const open = (name, text) =>
    openFiles(page, [join(scratchFolder(name, { "a.mesh": text }), "a.mesh")]);
  await open("one", SQUARE);
  await goTo(page, "a.mesh?at=9");
  await setToken(page, "-3");
  await open("two", `${SQUARE}# another`);
  await expect(page.locator("#lines")).toContainText("another");
  await page.locator("#changes").click();
  await expect(sheet(page)).toContainText("not in force");
  await button(sheet(page), "Close").click();
  await open("one", SQUARE);
  await expect(page.locator("#lines .changed")).toHaveText("-3");
  await state(page, "ready");
});

test("changes that version 1 stored are in force", async ({ page }) => {
  await start(page);
  await page.evaluate(async () => {
    const request = indexedDB.open("hexcavate.changes", 1);
    request.onupgradeneeded = () => {
      request.result
        .createObjectStore("changes", { keyPath: "id" })
        .createIndex("source", "source");
      request.result.createObjectStore("blobs");
    };
    await new Promise((done) => request.addEventListener("success", done));
    const all = request.result.transaction(["changes", "blobs"], "readwrite");
    const file = { key: "a.txt", compression: null, copyName: "a.txt" };
    const done = [
      { label: "6E", splices: [{ span: { start: 0, len: 1 }, bytes: Uint8Array.of(0x6e) }] },
    ];
    // 0x352441c2 is the CRC-32 of "abc".
    const change = { id: "1", source: "game", savedAt: 1, file, base: "3-352441c2", done };
    all.objectStore("changes").put({ ...change, name: "b.txt", isRemoved: false });
    all.objectStore("blobs").put(new Blob(["abc"]), ["1", "original"]);
    await new Promise((done) => all.addEventListener("complete", done));
    request.result.close();
  });
  await openFolder(page, scratchFolder("game", { "a.txt": "abc" }));
  await goTo(page, "b.txt");
  await expect(page.locator("#view")).toHaveText("nbc");
});
