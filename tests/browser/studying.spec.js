// Differences, traces, templates, bytes seen as shapes, and filters.

import { expect, test } from "@playwright/test";
import { button, SQUARE, setValue } from "./support/editing.js";
import {
  chosen,
  goTo,
  linkKeys,
  openFolder,
  row,
  settled,
  start,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

async function study(page, name) {
  await button(page, "Study").click();
  await page.getByRole("menuitem", { name }).click();
}

/** A magic, a count, and that many points of 16 bytes along a line. */
function points(count) {
  const bytes = Buffer.alloc(8 + 16 * count);
  bytes.write("PNTS");
  bytes.writeUInt32BE(count, 4);
  for (let at = 0; at < count; at++) {
    for (const axis of [0, 1, 2]) bytes.writeFloatBE(at + 0.5 * axis, 8 + 16 * at + 4 * axis);
    bytes.writeUInt32BE(7, 20 + 16 * at);
  }
  return bytes;
}

test("two folders are compared by meaning, and the link holds the comparison", async ({ page }) => {
  const files = {
    "old/a.fbi": "[UNITINFO]{Name=Tank;Speed=2;}",
    "new/a.fbi": "[UNITINFO]\r\n{ Speed=25; Name=Tank; }",
    "old/b.mesh": SQUARE,
    "new/b.mesh": SQUARE.replace("1 1 0\n", "1 1 2\n"),
  };
  await openFolder(page, scratchFolder("mods", files));
  await study(page, /^Compare two/);
  await page.getByLabel("Before").fill("old");
  await page.getByLabel("After").fill("new");
  await page.keyboard.press("Enter");
  await expect(page.locator(".tool .bar")).toContainText("2 differences in 2 files");
  await expect(page.locator(".sides-heading")).toContainText("2 → 25");
  await row(page, "Differences", /vertices/).click();
  await expect(page.locator(".sides canvas")).toHaveCount(2);
  await expect.poll(() => linkKeys(page)).toMatchObject({ diff: "old", item: "1" });
  await page.locator(".sides-heading a").click();
  await expect(page.locator("#viewport")).toBeVisible();
  await page.goBack();
  await expect(chosen(page, "Differences")).toContainText("vertices");
});

test("a traced pixel ends in the colour on screen, and leads to its bytes", async ({ page }) => {
  await start(page, "./#/files/res/Object/Koi.arc/bmdr/koi.bmd?src=sample-disc&frame=0&grid=0");
  await settled(page);
  await study(page, "Trace a pixel");
  await expect(async () => {
    const { width, height, data } = await viewportPixels(page);
    const at = 4 * (Math.floor(height / 2) * width + Math.floor(width / 2));
    await page.locator("#viewport").press("Enter");
    const traced = (await page.locator(".traced-end .traced-colour").innerText()).split(" ");
    for (const part of [0, 1, 2]) expect(Math.abs(traced[part] - data[at + part])).toBeLessThan(9);
  }).toPass({ timeout: 20_000 });
  await page.locator("#trace").getByRole("button", { name: "stage 0" }).last().click();
  await expect(page.locator(".status-field")).toContainText("tev_stages");
});

test("a template made by pointing edits its file, and opens the next like it", async ({ page }) => {
  await openFolder(page, scratchFolder("game", { "a.pts": points(40), "b.dat": points(9) }));
  await goTo(page, "a.pts?at=0&len=4");
  await expect(page.getByRole("group", { name: "Likely strides" })).toContainText("16 bytes");
  const add = async (at, name, type, stride = "") => {
    await goTo(page, `a.pts?at=${at}&len=4`);
    await page.getByLabel("Name of the field").fill(name);
    await page.getByLabel("Type of the field").selectOption(type);
    await page.getByLabel("Stride", { exact: true }).fill(stride);
    await button(page, "Add field").click();
    await expect(page.locator(".template-text")).toContainText(new RegExp(`id: ${name}|${name}:`));
  };
  await add(0, "magic", "magic");
  await add(4, "count", "u4");
  await add(8, "x", "f4", "16");
  await add(12, "y", "f4");
  await goTo(page, "a.pts?at=44");
  await expect(chosen(page, "Fields")).toHaveText(/^y2\.5/);
  await setValue(page, "8");
  await expect(page.locator("#hex .cells .changed")).toHaveText(["41", "00", "00", "00"]);

  await goTo(page, "b.dat?at=4");
  await expect(chosen(page, "Fields")).toHaveText(/^count9/);
  await goTo(page, "a.pts");
  await study(page, /^Compare my changes/);
  await expect(page.locator(".tool .bar")).toContainText("1 difference in 1 file");
});

test("any bytes are seen as points or a picture, and lead back", async ({ page }) => {
  await openFolder(page, scratchFolder("game", { "a.pts": points(41) }));
  await goTo(page, "a.pts?at=8");
  await study(page, /as points/);
  await page.locator(".see-form").getByLabel("Stride").fill("16");
  await page.keyboard.press("Enter");
  await expect(page.locator(".tool-status")).toContainText("41 points");
  // The view is centred on the middle point.
  await expect(async () => {
    await page.locator(".see-model canvas").first().click();
    expect(linkKeys(page).at).toBe(String(8 + 16 * 20));
  }).toPass({ timeout: 20_000 });
  await goTo(page, "a.pts?as=picture&across=16&texels=grey");
  await page.locator(".see-picture canvas").click({ position: { x: 8 * 3 + 4, y: 8 * 2 + 4 } });
  await expect.poll(() => linkKeys(page).at).toBe(String(16 * 2 + 3));
});

test("a filter runs on every file, and one that never ends is left behind", async ({ page }) => {
  await openFolder(page, scratchFolder("game", { "a.mesh": SQUARE, "b.txt": "words" }));
  await study(page, /jq$/);
  const box = page.getByRole("combobox", { name: "Search" });
  await box.fill("last(repeat(1))");
  await expect(page.locator(".palette-status")).toContainText("Running");
  await box.fill("select(.vertices) | 10 * .vertices");
  await expect(page.locator("#palette").getByRole("option")).toHaveText([
    /a\.mesh.*40|40.*a\.mesh/,
  ]);
});
