// J3D models: animations, materials, and the way from a triangle to its bytes.

import { expect, test } from "@playwright/test";
import {
  chosen,
  copyLink,
  corpus,
  difference,
  drop,
  goTo,
  linkKeys,
  openFiles,
  row,
  start,
  state,
  viewportPixels,
} from "./support/page.js";

const KOI = "files/res/Object/Koi.arc/bmdr/koi.bmd";
const tab = (page, name) => page.getByRole("tab", { name });
const scrubber = (page) => page.getByRole("slider", { name: "Frame" });

async function switchTo(page, name) {
  await row(page, "Animations", name).click();
  await expect(row(page, "Animations", name)).toBeChecked();
  await state(page, "ready");
}

async function pictureAt(page, frame) {
  await scrubber(page).fill(String(frame));
  await expect(page.locator("#timeline .count")).toContainText(`${frame} /`);
  return viewportPixels(page);
}

test("the sample disc's model plays a BCK and a BTK, and a triangle leads to its bytes", async ({
  page,
}) => {
  await start(page, "./#/?src=sample-disc");
  await state(page, "ready");
  for (const name of [/^files/, /^res/, /^Object/, /^Koi\.arc/, /^bmdr/, /^koi\.bmd/]) {
    await row(page, "Files", name).click();
    await state(page, "ready");
  }
  // Its namesakes play by themselves.
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
  const early = await scrubber(page).inputValue();
  await expect(scrubber(page)).not.toHaveValue(early);

  await goTo(page, `${KOI}?anim=&cam=0,62,0,80,10,260`);
  await expect(page.locator("#timeline")).toBeHidden();
  await tab(page, /Animations/).click();
  await switchTo(page, /koi\.btk/);
  const drift = difference(await pictureAt(page, 0), await pictureAt(page, 15));
  expect(drift).toBeGreaterThan(0.001);
  await switchTo(page, /roll\.bck/);
  const rolled = await pictureAt(page, 15);
  expect(difference(await pictureAt(page, 0), rolled)).toBeGreaterThan(drift + 0.02);

  await pictureAt(page, 15);
  await page.locator("#viewport").click();
  // Three vertices, each a matrix byte and three 16-bit indices.
  await expect(page.locator("#hex")).toHaveAttribute("data-len", "21");
  await expect(chosen(page, "Fields")).toContainText(/vertices\[\d+\]/);
  await page.mouse.move(0, 0);
  const link = await copyLink(page);
  const picked = await viewportPixels(page);
  expect(difference(picked, rolled)).toBeGreaterThan(0);
  expect(linkKeys(page)).toMatchObject({ anim: "btk/koi.btk|bck/roll.bck", frame: "15" });

  // The link has only the bytes, so this is also the way back from them to the triangle.
  const friend = await page.context().newPage();
  await start(friend, link);
  await state(friend, "ready");
  await expect(friend.getByRole("button", { name: "Play" })).toBeVisible();
  expect(difference(await viewportPixels(friend), picked)).toBeLessThan(0.0002);
});

test("a material shows its stages and WGSL, and the model as of any stage", async ({ page }) => {
  await start(page, `./#/${KOI}?src=sample-disc&anim=`);
  await state(page, "ready");
  await tab(page, /Materials/).click();
  await row(page, "Materials", /scales/).click();
  const details = page.getByRole("region", { name: "Details" });
  await expect(details).toContainText("PREV = mix(C1, K3, TEX)");
  await details.getByText("WGSL").click();
  await expect(details.locator("pre")).toContainText("@fragment");

  const first = details.getByRole("group", { name: "Stage 0" });
  await first.getByRole("button", { name: "Bytes of Stage 0" }).click();
  await expect(chosen(page, "Fields")).toContainText("tev_stages[0]");
  const whole = await viewportPixels(page);
  await first.getByRole("button", { name: "View as of here" }).click();
  await expect.poll(() => linkKeys(page).tev).toBe("0,1");
  expect(difference(await viewportPixels(page), whole)).toBeGreaterThan(0.005);
  await details.getByRole("button", { name: "Close the details" }).click();
  await expect.poll(() => linkKeys(page).tev).toBeUndefined();
});

test("an animation dropped on a model plays on it", async ({ page }) => {
  await openFiles(page, [corpus("j3d/skinned/malon.bdl")]);
  const resting = await viewportPixels(page);
  await drop(page, [corpus("j3d/reference/generated_pose.bck")]);
  await state(page, "ready");
  await expect(page.locator("#crumbs")).toContainText("malon.bdl");
  await tab(page, /Animations/).click();
  await expect(row(page, "Animations", /generated_pose/)).toBeChecked();
  expect(difference(await pictureAt(page, 0), await pictureAt(page, 20))).toBeGreaterThan(0.005);

  await row(page, "Animations", /generated_pose/).click();
  await expect(page.locator("#timeline")).toBeHidden();
  await state(page, "ready");
  expect(difference(await viewportPixels(page), resting)).toBeLessThan(0.001);
});
