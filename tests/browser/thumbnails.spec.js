// A folder as a grid of pictures.

import { expect, test } from "@playwright/test";
import { goTo, openFolder, row, start, state } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const grid = (page) => page.getByRole("listbox", { name: "Folder contents" });
const tile = (page, name) => grid(page).getByRole("option", { name });
const finished = (page) => expect(grid(page).locator("[data-waiting]")).toHaveCount(0);
const square = (colour) =>
  `CMESH\n2 2\n${["0 0", "1 0", "0 1", "1 1"].map((xy) => `${xy} 0 ${colour} 1\n`).join("")}`;
const [RED, GREEN] = [square("1 0 0"), square("0 1 0")];

/** Which of red, green and blue a thumbnail has most of, and the alpha of its corners. */
const look = (page, name) =>
  tile(page, name)
    .locator("img")
    .evaluate((image) => {
      const context = new OffscreenCanvas(32, 32).getContext("2d");
      context.drawImage(image, 0, 0, 32, 32);
      const { data } = context.getImageData(0, 0, 32, 32);
      const sums = [0, 0, 0, 0];
      for (const [at, part] of data.entries()) sums[at % 4] += part;
      const colour = ["red", "green", "blue"][sums.indexOf(Math.max(...sums.slice(0, 3)))];
      return { colour, cover: sums[3] / 255 / 32 ** 2 };
    });

/** Records the paths that are read to be drawn, in `window.previewed`. */
const watchPreviews = (page) =>
  page.addInitScript(() => {
    window.previewed = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.asked?.request?.verb === "preview")
        window.previewed.push(message.asked.request.path);
      return post.call(this, message, ...rest);
    };
  });
const previewed = (page) => page.evaluate(() => window.previewed);

test("models and images are pictured, and the list is a choice that lasts", async ({ page }) => {
  await start(page, "./#/objects3d?src=sample-game");
  await expect(tile(page, "kiln.3do").locator("img")).toBeVisible();
  await finished(page);
  await expect(grid(page).locator("img")).toHaveCount(await tile(page).count());
  const { cover } = await look(page, "mattock.3do");
  expect(cover).toBeGreaterThan(0.2);
  expect(cover).toBeLessThan(0.9);
  await goTo(page, "unitpics");
  await finished(page);
  expect((await look(page, /kiln/i)).cover).toBe(1);

  await goTo(page, "scripts");
  await expect(row(page, "Folder contents", /kiln/i)).toBeVisible();
  await expect(page.getByRole("group", { name: "Layout" })).toBeHidden();

  await goTo(page, "objects3d");
  await page.getByRole("button", { name: "List", exact: true }).click();
  await expect(grid(page)).toBeHidden();
  await page.reload();
  await expect(row(page, "Folder contents", "kiln.3do")).toBeVisible();
});

test("they are kept between visits, but not for a file that has changed", async ({ page }) => {
  await watchPreviews(page);
  const folder = scratchFolder("shapes", { "a.mesh": RED, "b.mesh": RED, "bad.mesh": "MESH\n2" });
  await openFolder(page, folder);
  await finished(page);
  expect((await look(page, "b.mesh")).colour).toBe("red");
  await expect(tile(page, "bad.mesh").locator("svg")).toBeVisible();

  scratchFolder("shapes", { "b.mesh": GREEN });
  await page.reload();
  await openFolder(page, folder);
  await finished(page);
  expect((await look(page, "a.mesh")).colour).toBe("red");
  expect((await look(page, "b.mesh")).colour).toBe("green");
  expect(await previewed(page)).toEqual(["b.mesh", "bad.mesh"]);

  // A new folder may bring the textures that a model lacked.
  scratchFolder("shapes", { "textures/new.txt": "" });
  await page.reload();
  await openFolder(page, folder);
  await finished(page);
  expect(await previewed(page)).toContain("a.mesh");
});

test("the store drops its oldest past 64 MiB", async ({ page }) => {
  await page.route("**/unbundled/**", (route) =>
    route.fulfill({ path: route.request().url().split("/unbundled/")[1] }),
  );
  await start(page);
  const kept = await page.evaluate(async () => {
    const { keep, recall } = await import(
      new URL("unbundled/web/thumbnails/store.js", location.href)
    );
    for (const key of ["a", "b", "c"]) {
      await keep(key, new Blob([new Uint8Array(25 << 20)]));
      await new Promise((done) => setTimeout(done, 5));
    }
    for (let count = 0; count < 100; count++) await keep(`small ${count}`, new Blob(["."]));
    return Promise.all(["a", "b", "c"].map(async (key) => Boolean(await recall(key))));
  });
  expect(kept).toEqual([false, true, true]);
});

test("they are made where storage is refused", async ({ page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("refused", "SecurityError");
    };
  });
  await openFolder(page, scratchFolder("shapes", { "a.mesh": GREEN, "b.mesh": RED }));
  expect((await look(page, "a.mesh")).colour).toBe("green");
});

test("among 20,000 files, only those in sight are drawn, and keys reach all", async ({ page }) => {
  await watchPreviews(page);
  await start(page);
  await page.evaluate((text) => {
    const files = new DataTransfer();
    for (let n = 1; n <= 20_000; n++) files.items.add(new File([text], `m${n}.mesh`));
    const input = document.getElementById("open-files");
    input.files = files.files;
    input.dispatchEvent(new Event("change"));
  }, RED);
  await expect(tile(page, "m1.mesh")).toHaveAttribute("aria-setsize", "20000", { timeout: 60_000 });
  await expect(tile(page, "m1.mesh").locator("img")).toBeVisible();

  const current = grid(page).getByRole("option", { selected: true });
  await grid(page).press("End");
  await expect(current).toHaveText("m20000.mesh");
  await expect(grid(page)).toHaveAttribute(
    "aria-activedescendant",
    await current.getAttribute("id"),
  );
  await expect(current.locator("img")).toBeVisible({ timeout: 60_000 });
  expect(await tile(page).count()).toBeLessThan(80);
  expect((await previewed(page)).length).toBeLessThan(160);

  const below = await current.boundingBox();
  await grid(page).press("ArrowUp");
  const above = await current.boundingBox();
  expect([above.x, above.y]).toEqual([below.x, below.y - below.height]);
  await grid(page).pressSequentially("m777.");
  await grid(page).press("ArrowLeft");
  await grid(page).press("Enter");
  await expect(page.locator("#crumbs")).toContainText("m776.mesh");
  await state(page, "ready");
});

test("a file opens while a thumbnail's worker is stuck", async ({ page }) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, ...rest) {
      // That worker hears nothing more.
      this.isStuck ||= message.asked?.request?.verb === "preview";
      window.isStuck ||= this.isStuck;
      if (!this.isStuck) post.call(this, message, ...rest);
    };
  });
  await openFolder(page, scratchFolder("shapes", { "green.mesh": GREEN, "red.mesh": RED }));
  await expect.poll(() => page.evaluate(() => window.isStuck)).toBe(true);
  await tile(page, "red.mesh").click();
  await expect(page.locator("#viewport")).toBeVisible();
  await state(page, "ready");
});
