// A list of records as a table.

import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { downloaded } from "./support/downloads.js";
import { button, setValue } from "./support/editing.js";
import { chosen, goTo, linkKeys, openFiles, row } from "./support/page.js";

const COUNT = 30_000;
const HEADER = `MESH BINARY\n`.length + 8;
/** The heights are a shuffle of -15,000 to 14,999, since 7919 is prime. */
const heightOf = (index) => ((index * 7919) % COUNT) - COUNT / 2;

async function openFile(page, name, bytes) {
  const path = test.info().outputPath(name);
  writeFileSync(path, bytes);
  await openFiles(page, [path]);
}

function mesh() {
  const bytes = Buffer.alloc(HEADER + 12 * COUNT);
  bytes.write("MESH BINARY\n");
  bytes.writeInt32BE(200, 12);
  bytes.writeInt32BE(COUNT / 200, 16);
  for (let index = 0; index < COUNT; index++) {
    const point = [1e4 * (index % 200), 1e4 * Math.floor(index / 200), heightOf(index)];
    for (const [axis, value] of point.entries()) {
      bytes.writeFloatBE(value, HEADER + 12 * index + 4 * axis);
    }
  }
  return bytes;
}

test("a long list sorts, follows the selection and leads it, and shows an edit", async ({
  page,
}) => {
  await openFile(page, "a.mesh", mesh());
  await goTo(page, `a.mesh?at=${HEADER + 12 * 20_000 + 8}`);
  await expect(chosen(page, "Fields")).toContainText(String(heightOf(20_000)));
  await page.getByRole("tree", { name: "Fields" }).press("Alt+t");
  const table = page.locator("#records");
  const selected = table.locator('[aria-selected="true"] th');
  const cell = page.locator("#chosen-cell");
  await expect(page.locator(".records-status")).toHaveText("30,000 records");
  await expect(selected).toHaveText("20000");
  await expect(cell).toHaveText(String(heightOf(20_000)));
  expect(await table.locator("tr").count()).toBeLessThan(60);

  await table.getByRole("button", { name: "z", exact: true }).click();
  await expect(table.locator('[aria-sort="ascending"]')).toHaveText("z");
  await expect(selected).toHaveText("20000");
  await table.press("ArrowDown");
  await expect(cell).toHaveText(String(heightOf(20_000) + 1));
  await table.press("End");
  await expect(cell).toHaveText("14999");
  await expect(cell).toBeInViewport({ ratio: 0.9 });

  await table.getByRole("gridcell", { name: "14998", exact: true }).click();
  const index = Array.from({ length: COUNT }, (_, index) => heightOf(index)).indexOf(14_998);
  await expect.poll(() => Number(linkKeys(page).at)).toBe(HEADER + 12 * index + 8);
  await page.keyboard.press("F2");
  await setValue(page, "-20000");
  await expect(table.locator('[aria-rowindex="2"] th')).toHaveText(String(index));

  const { bytes } = await downloaded(page, () => button(page, "Save as CSV").click());
  const lines = bytes.toString().trimEnd().split("\n");
  expect(lines.length).toBe(COUNT + 1);
  expect(lines.slice(1, 3).map((line) => line.split(",").at(-1))).toEqual(["-20000", "-15000"]);

  await button(page, "Back to the fields").click();
  await expect(chosen(page, "Fields")).toContainText("-20000");
});

test("a file's text stays text in the table and in its CSV", async ({ page }) => {
  await openFile(page, "a.tdf", "[UNIT]{ a==1+1; b=-5; c=<b>x</b>; }");
  await row(page, "Fields", /^section/)
    .getByRole("button", { name: "Show as a table" })
    .click();
  await expect(page.getByRole("gridcell", { name: "<b>x</b>" })).toBeVisible();
  const { name, bytes } = await downloaded(page, () => button(page, "Save as CSV").click());
  expect(name).toBe("a.tdf-section.csv");
  const lines = bytes.toString().trimEnd().split("\n").slice(1);
  expect(lines.map((line) => line.split(",").at(-1))).toEqual([`"'=1+1"`, "-5", '"<b>x</b>"']);
});
