// Geomview files: wrapping and colour, picking both ways, and turning in four dimensions.

import { join } from "node:path";
import { expect, test } from "@playwright/test";
import {
  chosen,
  copyLink,
  difference,
  goTo,
  isPink,
  openFiles,
  openFolder,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

/** A square tube round the y axis. Its first and last columns, at +z, are red and the others blue. */
const tube = (keyword) => {
  const columns = [
    [1, 1, "1 0 0 1"],
    [1, -1, "0 0 1 1"],
    [-1, -1, "0 0 1 1"],
    [-1, 1, "1 0 0 1"],
  ];
  const lines = [-1, 1].flatMap((y) => columns.map(([x, z, rgba]) => `${x} ${y} ${z}  ${rgba}`));
  return `${keyword}\n4 2\n${lines.join("\n")}\n`;
};
const FROM_THE_FRONT = "cam=0,0,0,0,0,6";
const isRed = (red, green, blue) => red > 120 && green < 0.6 * red && blue < 0.6 * red;

function middle({ width, height, data }) {
  const at = 4 * (Math.floor(height / 2) * width + Math.floor(width / 2));
  return [...data.subarray(at, at + 3)];
}

test("a wrapped mesh closes its seam, in its vertices' colours", async ({ page }) => {
  const files = { "closed.mesh": tube("CuMESH"), "open.mesh": tube("CMESH") };
  await openFolder(page, scratchFolder("tubes", files));
  await goTo(page, `closed.mesh?${FROM_THE_FRONT}`);
  await state(page, "ready");
  expect(isRed(...middle(await viewportPixels(page)))).toBe(true);
  // Without the seam's face, the far wall shows.
  await goTo(page, `open.mesh?${FROM_THE_FRONT}`);
  const [red, , blue] = middle(await viewportPixels(page));
  expect(blue).toBeGreaterThan(red + 80);
});

test("a point on the surface leads to its (u, v) and its line, and back", async ({ page }) => {
  const text = tube("CuMESH");
  await openFolder(page, scratchFolder("tube", { "tube.mesh": text }));
  await goTo(page, `tube.mesh?${FROM_THE_FRONT}`);
  const { width, height } = await page.locator("#viewport").boundingBox();
  // Up and to the left of the middle, the nearest vertex is (-1, 1, 1): the last of the file.
  await page.locator("#viewport").click({ position: { x: width / 2 - 40, y: height / 2 - 40 } });
  await expect(page.locator(".pointed-at")).toContainText("(u, v) = (3, 1)");
  await expect(chosen(page, "Fields")).toContainText("vertices[7]");
  const selected = page.locator("#lines .selected");
  await expect
    .poll(async () => (await selected.allTextContents()).join("").trim())
    .toBe("-1 1 1  1 0 0 1");

  // The reverse: a token of the first vertex, (1, -1, 1), marks the bottom right.
  await page.locator(`#lines [data-offset="${text.indexOf("1 -1 1")}"]`).click();
  await expect(chosen(page, "Fields")).toContainText("x");
  await page.mouse.move(0, 0);
  await page.getByRole("group", { name: "Show as" }).getByRole("button", { name: "Hex" }).click();
  await expect(page.locator("#hex")).toHaveAttribute("data-start", String(text.indexOf("1 -1 1")));
  const picture = await viewportPixels(page);
  const rowBytes = 4 * picture.width;
  const lower = { data: picture.data.subarray(rowBytes * Math.floor(picture.height / 2)) };
  expect(share(lower, isPink)).toBeGreaterThan(0);
});

test("a turn in four dimensions is restored from the link", async ({ page }) => {
  await start(page, "./#/klein-bottle.mesh?src=sample-surfaces");
  await state(page, "ready");
  await page.getByRole("combobox", { name: "Projection" }).selectOption({ label: "Perspective" });
  const resting = await viewportPixels(page);
  await page.getByRole("combobox", { name: "Drag turns" }).selectOption({ index: 1 });
  const { x, y } = await page.locator("#viewport").boundingBox();
  await page.mouse.move(x + 100, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 220, y + 100, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
  const link = await copyLink(page);
  const turned = await viewportPixels(page);
  expect(difference(turned, resting)).toBeGreaterThan(0.02);

  const friend = await page.context().newPage();
  await start(friend, link);
  await state(friend, "ready");
  expect(difference(await viewportPixels(friend), turned)).toBeLessThan(0.001);
});

test("a bad mesh says where and how to mend it, and marks the place", async ({ page }) => {
  const folder = scratchFolder("bad", { "bad.mesh": `# a tube\n${tube("uCMESH")}` });
  await openFiles(page, [join(folder, "bad.mesh")]);
  await state(page, "error");
  await expect(page.locator("#notices")).toContainText(/line 2, column 1.*CuMESH/);
  await expect(page.locator("#lines .fault")).toHaveText("u");
});
