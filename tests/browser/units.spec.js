// A unit from the catalogue, its script, and the link that replays it.

import { expect, test } from "@playwright/test";
import {
  chosen,
  copyLink,
  difference,
  linkKeys,
  start,
  state,
  viewportPixels,
} from "./support/page.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a unit from the catalogue walks and aims, and its link gives the same pose", async ({
  page,
}) => {
  await start(page, "./#/?src=sample-game");
  await page.getByRole("link", { name: "Open the catalogue" }).click();
  const card = page.getByRole("link", { name: /^Mattock/ });
  await expect(card.locator("canvas")).toBeVisible();
  await card.click();
  await button(page, "Pause").click();
  await state(page, "ready");
  const standing = await viewportPixels(page);

  await button(page, "Walk").click();
  await button(page, "Aim").click();
  await button(page, "Threads and code").click();
  await expect(page.getByRole("list", { name: "Threads" })).toContainText("AimPrimary: sleeping");
  await expect(page.locator(".source .running").first()).toBeAttached();
  await button(page, "Threads and code").click();
  const link = await copyLink(page);
  await expect(button(page, "Play")).toBeVisible();
  expect(linkKeys(page).calls).toMatch(/^\d+:StartMoving,\d+:AimPrimary:8192:2048$/);
  const posed = await viewportPixels(page);
  expect(difference(posed, standing)).toBeGreaterThan(0.01);

  await page.goto("about:blank");
  await page.goto(link);
  await state(page, "ready");
  await expect.poll(async () => difference(await viewportPixels(page), posed)).toBe(0);

  const tick = Number(linkKeys(page).frame);
  await button(page, "Step forward").click();
  await expect.poll(() => Number(linkKeys(page).frame)).toBe(tick + 1);
});

test("a jump in a script leads to its target's bytes", async ({ page }) => {
  await start(page, "./#/scripts/kiln.cob?src=sample-game");
  await state(page, "ready");
  await button(page, "Assembly").click();
  const jump = page.locator(".line", { hasText: "jump" }).getByRole("button");
  const word = Number(await jump.textContent());
  await jump.click();
  await expect(chosen(page, "Fields")).toContainText("push");
  await expect.poll(() => Number(linkKeys(page).at)).toBe(44 + 4 * word);
});

test("text that is not a definition is shown as it is", async ({ page }) => {
  await start(page, "./#/readme.txt?src=sample-game");
  await expect(page.getByRole("document", { name: "Text" })).toContainText("SAMPLE GAME");
});
