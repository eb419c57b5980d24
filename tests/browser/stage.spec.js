// A whole stage: entering it from the disc, flying, its atmosphere, picking, and its link.

import { expect, test } from "@playwright/test";
import {
  chosen,
  copyLink,
  difference,
  linkKeys,
  row,
  start,
  state,
  viewportPixels,
} from "./support/page.js";

// WebGPU runs on the CPU here, where a stage's frames take long.
test.use({ viewport: { width: 1000, height: 640 } });
test.slow();

const ready = (page) =>
  expect(page.locator("html")).toHaveAttribute("data-state", "ready", { timeout: 90_000 });
const brightness = ({ data }) => data.reduce((sum, part) => sum + part, 0) / data.length - 255 / 4;
const place = (page) => (linkKeys(page).cam ?? "").split(",").map(Number);
/** The eye's z, for a camera that looks level. */
const southing = ([, , z, yaw, , distance]) => z + distance * Math.cos((yaw * Math.PI) / 180);

/** Blanks the picked actor. A link lights it whole, and a click lights one triangle more. */
function around({ width, height, data }) {
  const isMiddle = (at) =>
    Math.abs(((at >> 2) % width) - width / 2) < 30 && Math.abs((at >> 2) / width - height / 2) < 30;
  return { width, height, data: data.map((part, at) => (isMiddle(at) ? 0 : part)) };
}

test("the sample disc's stage can be flown, relit, picked and reopened", async ({ page }) => {
  await start(page, "./#/?src=sample-disc");
  await state(page, "ready");
  await page.getByRole("link", { name: /Lantern Lake/ }).click();
  await ready(page);
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
  await copyLink(page);
  const [before, noon] = [place(page), await viewportPixels(page)];

  // The player looks north, along -z.
  await page.locator("#viewport").focus();
  await page.keyboard.down("w");
  await page.waitForTimeout(400);
  await page.keyboard.up("w");
  await expect.poll(() => southing(place(page))).toBeLessThan(southing(before) - 10);

  await page.getByRole("slider", { name: "Hour" }).fill("23");
  await expect
    .poll(async () => brightness(await viewportPixels(page)))
    .toBeLessThan(brightness(noon) * 0.6);

  // The list flies to an actor, which is then in the middle for a click to pick.
  await page.getByRole("tab", { name: /Actors/ }).click();
  await page.getByRole("tree", { name: "Actors" }).pressSequentially("tbox");
  await row(page, "Actors", /tboxA0/).click();
  await expect(chosen(page, "Fields")).toContainText("tboxA0");
  await expect.poll(() => place(page)[0]).toBeGreaterThan(2000);
  const { width, height } = await page.locator("#viewport").boundingBox();
  await page.locator("#viewport").click({ position: { x: width / 2, y: height - 10 } });
  await expect(chosen(page, "Actors")).toHaveCount(0);
  await page.getByRole("tab", { name: /Rooms/ }).click();
  await page.locator("#viewport").click();
  const picked = page.getByRole("region", { name: "Picked" });
  await expect(picked).toContainText(/Room 0.*tboxA0/);
  await expect(chosen(page, "Actors")).toContainText("tboxA0");
  await expect(picked.getByRole("link", { name: /^Material/ })).toBeVisible();
  await picked.getByRole("button", { name: "Triangle" }).click();
  await expect(chosen(page, "Fields")).toContainText(/vertices\[\d+\]/);
  await picked.getByRole("button", { name: "Record" }).click();
  await expect(page.locator("#hex")).toHaveAttribute("data-len", "32");

  await page.mouse.move(0, 0);
  const link = await copyLink(page);
  expect(linkKeys(page)).toMatchObject({ hour: "23", in: expect.stringMatching(/room\.dzr$/) });
  await picked.evaluate((element) => element.remove());
  const shared = await viewportPixels(page);
  const friend = await page.context().newPage();
  await page.close();
  await start(friend, link);
  await ready(friend);
  await expect(chosen(friend, "Fields")).toContainText("tboxA0");
  await friend.getByRole("region", { name: "Picked" }).evaluate((element) => element.remove());
  expect(difference(around(await viewportPixels(friend)), around(shared))).toBeLessThan(0.002);
});

test("an exit leads to the next stage, and a room or an effect can be switched off", async ({
  page,
}) => {
  await start(page, "./#/files/res/Stage/R_HX100?src=sample-disc&frame=0");
  await ready(page);
  const lit = await viewportPixels(page);
  await page.getByRole("button", { name: "Effects" }).click();
  await page.getByRole("button", { name: "Room lights" }).click();
  await page.keyboard.press("Escape");
  await expect
    .poll(async () => brightness(await viewportPixels(page)))
    .toBeLessThan(brightness(lit) * 0.8);

  await page.getByRole("tab", { name: /Exits/ }).click();
  await row(page, "Exits", /Lantern Lake/).click();
  await expect(page.locator("#crumbs")).toContainText("F_HX100");
  await ready(page);
  await page.getByRole("tab", { name: /Rooms/ }).click();
  await row(page, "Rooms", /Western hills/).click();
  await expect(row(page, "Rooms", /Western hills/)).not.toBeChecked();
  await ready(page);
  await expect
    .poll(() => linkKeys(page))
    .toMatchObject({ start: "0,1", rooms: "0,2", lights: "0" });
});

test("collision, routes and the map can be shown, picked and left by Back", async ({ page }) => {
  await start(page, "./#/files/res/Stage/F_HX100?src=sample-disc&frame=0");
  await ready(page);
  const legend = page.getByRole("list", { name: "Legend" });
  await page.getByRole("button", { name: "Collision" }).click();
  await expect(legend).toContainText(/Floor.*Water/, { timeout: 90_000 });
  await ready(page);
  const { width, height } = await page.locator("#viewport").boundingBox();
  await page.locator("#viewport").click({ position: { x: width / 2, y: height - 10 } });
  const picked = page.getByRole("region", { name: "Picked" });
  await expect(picked).toContainText("room.kcl");
  await expect(chosen(page, "Fields")).toContainText(/prisms\[\d+\]/);

  await page.getByRole("button", { name: "Routes" }).click();
  await expect(legend).toContainText("Route");
  await page.getByRole("button", { name: "Map", exact: true }).click();
  await page.getByRole("tab", { name: /Actors/ }).click();
  await page.getByRole("tabpanel", { name: "Actors" }).getByRole("searchbox").fill("tbox");
  await expect(row(page, "Actors", /tbox/).first()).toBeVisible();
  await expect(row(page, "Actors", /^(?!.*tbox)/)).toHaveCount(0);
  const keys = { collision: "1", routes: "1", camera: "map" };
  await expect.poll(() => linkKeys(page)).toMatchObject(keys);

  await picked.getByRole("link", { name: "Open room.kcl" }).click();
  await expect(page.getByRole("tab", { name: /Surfaces/ })).toBeVisible();
  await page.goBack();
  await ready(page);
  expect(linkKeys(page)).toMatchObject(keys);
});
