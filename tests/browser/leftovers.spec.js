// No state outlives the control that shows it.

import { expect, test } from "@playwright/test";
import { button, SQUARE } from "./support/editing.js";
import { addFiles, goTo, linkKeys, row, start, state } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

test("a unit's scrubber keeps its length, and its Flat stays behind", async ({ page }) => {
  await start(page, "./#/objects3d/mattock.3do?src=sample-game&frame=0&shade=flat&grid=0");
  await state(page, "ready");
  const [scrubber, count] = [page.getByRole("slider", { name: "Frame" }), page.locator(".count")];
  for (const [key, frame] of [
    ["End", 300],
    ["Home", 0],
    ["End", 300],
  ]) {
    await scrubber.press(key);
    await expect(count).toHaveText(`${frame} / 300`);
  }
  await button(page, "Step forward").click();
  await expect(count).toHaveText("301 / 600");

  await addFiles(page, [`${scratchFolder("plots", { "a.mesh": SQUARE })}/a.mesh`]);
  await row(page, "Files", /^kiln\.3do/).click();
  await expect(page).toHaveURL(/kiln\.3do.*h=.*shade=flat/);
  await row(page, "Files", /^a\.mesh/).click();
  await expect(page).toHaveURL(/a\.mesh.*h=/);
  expect(linkKeys(page)).not.toHaveProperty("shade");
});

test("View as of here is on only while its switch is in sight", async ({ page }) => {
  await start(page, "./#/files/res/Object/Koi.arc/bmdr/koi.bmd?src=sample-disc&anim=&tev=0,1");
  await state(page, "ready");
  const stage = page.getByRole("group", { name: "Stage 0" });
  await expect(stage.getByRole("button", { name: "View as of here", pressed: true })).toBeVisible();
  await page.getByRole("tab", { name: /Animations/ }).click();
  await row(page, "Animations", /roll\.bck/).click();
  await expect.poll(() => linkKeys(page).anim).toBe("bck/roll.bck");
  expect(linkKeys(page)).not.toHaveProperty("tev");
  await expect(stage).toBeHidden();
});

test("an Enter that found nothing does not fire later, nor a missing path end the view", async ({
  page,
}) => {
  await start(page, "./#/readme.txt?src=sample-game");
  await state(page, "ready");
  await page.keyboard.press("Control+k");
  await expect(page.locator(".indexing")).toContainText("Indexed");
  const scope = (name) => page.locator("#palette").getByRole("button", { name, exact: true });
  for (const [within, text] of [
    ["Used by", ""],
    ["Images", "mattock.3do"],
  ]) {
    await scope(within).click();
    await page.getByRole("combobox", { name: "Search" }).fill(text);
    await page.keyboard.press("Enter");
    await scope("Models").click();
    await expect(page.getByRole("option", { name: /^mattock\.3do/i }).first()).toBeVisible();
  }
  await page.keyboard.press("Escape");

  // As a stage's exit does, where the disc lacks that stage.
  await goTo(page, "objects3d");
  const crumb = page.locator("#crumbs a").first();
  await crumb.evaluate((link) => link.setAttribute("href", "#/Stage/F_GONE?start=0,1"));
  await crumb.click();
  await expect(page.locator("#toast")).toContainText("There is no Stage/F_GONE");
  await state(page, "ready");
  await expect(page.getByRole("option", { name: "kiln.3do" })).toBeVisible();
  await expect(page).toHaveURL(/#\/objects3d\?/);
});
