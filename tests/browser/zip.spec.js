// A ZIP export, on its pool of loaders.

import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { unzipSync } from "fflate";
import { archiveOf, yaz0 } from "./support/archives.js";
import { downloaded, fromMenu } from "./support/downloads.js";
import { drop, goTo, openFolder, start, state } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const RAW = "Files as they are";
const CONVERTED = "Models and pictures";
const zip = async (page, item) =>
  (await downloaded(page, () => fromMenu(page, "Export", item))).bytes;
const plot = (height) => `MESH 2 2\n0 0 0\n1 0 0\n0 1 0\n1 1 ${height}\n`;
const plots = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${100 + at}.mesh`, plot(at)]));

/** Notes in `packers` each worker that is asked to pack. `upset(path)` may spoil the request. */
async function watch(page, cores) {
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    window.packers = new Set();
    Worker.prototype.postMessage = function (message, ...rest) {
      const isPack = message.asked?.request?.verb === "pack";
      if (isPack) packers.add(this);
      const upset = isPack && window.upset?.(message.asked.request.path);
      // A worker throws on a message that is null, and reports that as it does a trap.
      if (upset !== "stall") postMessage.call(this, upset === "crash" ? null : message, ...rest);
    };
  });
  await start(page);
  await setCores(page, cores);
}

const setCores = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(navigator, "hardwareConcurrency", { value, configurable: true });
    packers.clear();
  }, value);
const packers = (page) => page.evaluate(() => packers.size);

test("a disc converts to the same bytes on 1 loader and on the most", async ({ page }) => {
  await watch(page, 1);
  await goTo(page, "files?src=sample-disc");
  await state(page, "ready");
  const alone = await zip(page, CONVERTED);
  expect(await packers(page)).toBe(1);
  const files = unzipSync(alone);
  expect(Buffer.from(files["res/Object/Koi.arc/bmdr/koi.glb"]).toString("latin1", 0, 4)).toBe(
    "glTF",
  );
  expect(Object.keys(files)).toContain("res/Stage/F_HX100.glb");
  await setCores(page, 3);
  expect((await zip(page, CONVERTED)).equals(alone)).toBe(true);
  expect(await packers(page)).toBe(3);
});

test("every loader has the edits, and a small job gets only one", async ({ page }) => {
  await watch(page, 64);
  const files = { ...plots(120), "few/a.txt": "a", "few/b.txt": "" };
  await openFolder(page, scratchFolder("mod", files));
  for (const name of ["101.mesh", "102.mesh", "103.mesh"]) {
    await goTo(page, `${name}?at=9`);
    await page.keyboard.press("F2");
    await page.locator("#new-value").fill("-7");
    await page.keyboard.press("Enter");
    await expect(page.locator("#lines .changed")).toHaveText("-7");
    await state(page, "ready");
    files[name] = files[name].replace("\n0", "\n-7");
  }
  await goTo(page, "");
  const unzipped = Object.entries(unzipSync(await zip(page, RAW)));
  expect(unzipped.map(([name, it]) => [name, `${Buffer.from(it)}`])).toEqual(Object.entries(files));
  expect(await packers(page)).toBe(6);

  await setCores(page, 64);
  await goTo(page, "few");
  await zip(page, RAW);
  expect(await packers(page)).toBe(1);
});

test("a file that is deflated in steps comes out whole, with its checksum", async ({ page }) => {
  const large = Buffer.concat([randomBytes(17 << 20), Buffer.alloc(15 << 20, "ab")]);
  await openFolder(page, scratchFolder("mod", { "large.bin": large }));
  const bytes = await zip(page, RAW);
  expect(large.equals(unzipSync(bytes)["large.bin"])).toBe(true);
  // A gzip ends with the same CRC-32, and then the size.
  const crc = gzipSync(large, { level: 0 }).subarray(-8, -4);
  expect(bytes.subarray(bytes.lastIndexOf("PK\x01\x02") + 16).subarray(0, 4)).toEqual(crc);
});

test("an empty folder is kept, dates are real, and what a cut archive lost is named", async ({
  page,
}) => {
  const cut = yaz0(archiveOf(["lost.txt"], Buffer.alloc(9000, "text"))).subarray(0, 6000);
  const folder = scratchFolder("mod", { "cut.szs": cut });
  mkdirSync(`${folder}/deep/empty`, { recursive: true });
  await drop(page, [folder]);
  const bytes = await zip(page, RAW);
  expect(Object.keys(unzipSync(bytes)).sort()).toEqual(["cut.szs", "deep/empty/"]);
  // A date has 7 bits for the years since 1980, 4 for the month and 5 for the day.
  for (const at of [bytes.indexOf("PK\x01\x02"), bytes.lastIndexOf("PK\x01\x02")]) {
    expect(bytes.readUInt16LE(at + 14)).toBe((1 << 5) | 2);
  }
  await goTo(page, "cut.szs");
  await expect(page.locator("#notices")).toContainText("cut short");
  await fromMenu(page, "Export", RAW);
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(
    /^lost\.txt: .*cut short/,
  );
});

test("a loader that crashes costs one file", async ({ page }) => {
  await watch(page, 2);
  await openFolder(page, scratchFolder("mod", plots(40)));
  await page.evaluate(() => {
    window.upset = (path) => ["100.mesh", "121.mesh"].includes(path) && "crash";
  });
  const { "100.mesh": _first, "121.mesh": _second, ...others } = plots(40);
  expect(Object.keys(unzipSync(await zip(page, RAW)))).toEqual(Object.keys(others));
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText([
    /^100\.mesh: The reader crashed/,
    /^121\.mesh: The reader crashed/,
  ]);
});

test("Cancel ends every loader", async ({ page }) => {
  await watch(page, 3);
  const texts = Object.keys(plots(60)).map((name) => [`${name}.txt`, name]);
  await openFolder(page, scratchFolder("mod", Object.fromEntries(texts)));
  await page.evaluate(() => {
    window.upset = (path) => path !== "" && "stall";
  });
  const before = page.workers().length;
  await fromMenu(page, "Export", RAW);
  await expect.poll(() => page.workers().length).toBe(before + 3);
  await page.mouse.click(5, 5);
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => page.workers().length).toBe(before);
  expect(await packers(page)).toBe(3);
});

test("archives that multiply are refused at the limit", async ({ page }) => {
  const names = Array.from({ length: 2000 }, (_, at) => `${at}.arc`);
  const bomb = archiveOf(names, archiveOf(names, Buffer.from("x")));
  await openFolder(page, scratchFolder("mod", { "bomb.arc": bomb }));
  await fromMenu(page, "Export", CONVERTED);
  await expect(page.getByRole("dialog")).toContainText("over the limit of 500,000 files");
});
