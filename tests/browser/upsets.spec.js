// The world changes under the page: files, permissions and storage. And the user does not wait.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { downloaded } from "./support/downloads.js";
import { setToken } from "./support/editing.js";
import { drop, goTo, openFolder, start, state, viewportPixels } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";
import { workerNamed } from "./support/workers.js";

const square = (colour = "1 0 0") =>
  `CMESH 2 2\n${["-1 -1", "1 -1", "-1 1", "1 1"].map((it) => `${it} 0 ${colour} 1\n`).join("")}`;

test("files that change or go are named, and the edits to one are kept", async ({ page }) => {
  const files = { "edited.mesh": square(), "gone.mesh": square(), "ok.txt": "still here" };
  const folder = scratchFolder("mod", files);
  await openFolder(page, folder);
  await goTo(page, "edited.mesh?at=10");
  await setToken(page, "-2");
  writeFileSync(join(folder, "edited.mesh"), "something else");
  rmSync(join(folder, "gone.mesh"));

  await goTo(page, "gone.mesh");
  await expect(page.getByRole("alert").first()).toContainText(/gone\.mesh.*changed or removed/);
  await goTo(page, "ok.txt");
  await state(page, "ready");
  await goTo(page, "edited.mesh?at=10");
  await setToken(page, "-3");
  const save = () => page.locator("#new-value").press("Control+s");
  expect(`${(await downloaded(page, save)).bytes}`).toBe(square().replace("-1", "-3"));
});

test("a withdrawn permission is told as such, and what was refused opens later", async ({
  page,
}) => {
  await page.addInitScript(() => {
    const { getFile } = FileSystemFileHandle.prototype;
    FileSystemFileHandle.prototype.getFile = async function () {
      if (window.isWithdrawn)
        throw new DOMException("The request is not allowed.", "NotAllowedError");
      return getFile.call(this);
    };
    window.showDirectoryPicker = async () => {
      const folder = await navigator.storage.getDirectory();
      const stream = await (await folder.getFileHandle("a.txt", { create: true })).createWritable();
      await stream.write("words");
      await stream.close();
      return folder;
    };
  });
  await start(page);
  await page.getByRole("button", { name: "Open folder…" }).click();
  await state(page, "ready");
  await page.evaluate(() => Object.assign(window, { isWithdrawn: true }) && 0);
  await goTo(page, "a.txt");
  await expect(page.getByRole("alert").first()).toContainText(/a\.txt.*permission/);
  await page.evaluate(() => Object.assign(window, { isWithdrawn: false }) && 0);
  await goTo(page, "a.txt");
  await expect(page.getByRole("document", { name: "Text" })).toHaveText("words");
});

for (const [trouble, spoil] of Object.entries({
  full: () => {
    const refuse = () => {
      throw new DOMException("No room.", "QuotaExceededError");
    };
    Storage.prototype.setItem = IDBObjectStore.prototype.put = Cache.prototype.put = refuse;
  },
  unavailable: () => {
    const get = () => {
      throw new DOMException("Denied.", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB", "caches"]) {
      Object.defineProperty(window, name, { get });
    }
  },
})) {
  test(`with storage ${trouble}, a folder has thumbnails and settings still hold`, async ({
    page,
  }) => {
    await page.addInitScript(spoil);
    await drop(page, [scratchFolder("mod", { "a.mesh": square() })]);
    await expect(page.locator("#view").locator("img, canvas")).toBeVisible();
    await page.getByRole("button", { name: "Dark or light" }).click();
    await goTo(page, "a.mesh");
    await state(page, "ready");
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  });
}

test("after 100 files without waiting the last is shown, and then no frame is drawn", async ({
  page,
}) => {
  const name = (index) => `${String(index).padStart(3, "0")}.mesh`;
  const content = (index) =>
    index % 7 === 3 ? "CMESH 9" : square(index < 100 ? "1 0 0" : "0 1 0");
  const files = Array.from({ length: 100 }, (_, index) => [name(index), content(index + 1)]);
  await openFolder(page, scratchFolder("many", Object.fromEntries(files)));
  await goTo(page, name(0));
  await page.keyboard.type("]".repeat(99));
  await expect(page).toHaveURL(/099\.mesh/);
  await state(page, "ready");
  await expect(page.locator("#lines")).toContainText(/-1 -1 0 0 1 0 1/);
  await expect(page.getByRole("alert")).toHaveCount(0);
  const { width, height, data } = await viewportPixels(page);
  const [red, green] = data.subarray(4 * (Math.floor(height / 2) * width + Math.floor(width / 2)));
  expect(green).toBeGreaterThan(2 * red);

  const worker = await workerNamed(page, "viewport");
  await worker.evaluate(() => {
    const { submit } = GPUQueue.prototype;
    self.frames = 0;
    GPUQueue.prototype.submit = function (...commands) {
      self.frames++;
      return submit.apply(this, commands);
    };
  });
  await page.waitForTimeout(1000);
  expect(await worker.evaluate(() => self.frames)).toBe(0);
  await page.locator("#viewport").press("ArrowLeft");
  await expect.poll(() => worker.evaluate(() => self.frames)).toBeGreaterThan(0);
});

test("settings and links of a later version are not taken for this one's", async ({ page }) => {
  await start(page);
  for (const [version, theme] of [
    [1, "dark"],
    [2, "light"],
  ]) {
    await page.evaluate((version) => {
      localStorage["hexcavate.settings"] = JSON.stringify({ version, values: { theme: "dark" } });
    }, version);
    await page.reload();
    await expect(page.locator("html")).toHaveAttribute("data-theme", theme);
  }
  await goTo(page, "readme.txt?src=sample-game&v=2");
  await expect(page.locator("#notices")).toContainText("made by a newer Hexcavate");
});

test("if the page's extras cannot be fetched, a model is shown and the rest says why", async ({
  page,
}) => {
  await page.route("**/extras.js", (route) => route.abort());
  await start(page, "./#/objects3d/kiln.3do?src=sample-game");
  await state(page, "ready");
  await page.keyboard.press("Control+k");
  await expect(page.locator("#toast")).toContainText("Connect and reload");
  await goTo(page, "readme.txt");
  await expect(page.getByRole("alert")).toContainText("Connect and reload");
});
