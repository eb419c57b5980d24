// The sample game on a CD and in Kingdoms' form.

import { mkdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  goTo,
  linkKeys,
  openFiles,
  openFolder,
  share,
  state,
  viewportPixels,
} from "./support/page.js";
import { generate } from "./support/scratch.js";

function sample(command, name) {
  mkdirSync(test.info().outputDir, { recursive: true });
  generate(command, test.info().outputPath(name));
  return test.info().outputPath(name);
}

const isBlue = (red, green, blue) => blue > 120 && blue > red + 60 && blue > green + 30;
const isGreen = (red, green, blue) => green > 70 && green > red + 30 && green > blue + 30;
const isRed = (red, green, blue) => red > 110 && red > 2 * green && red > 2 * blue;

test("a unit opens from an ISO image, as from a game's folder", async ({ page }) => {
  await openFiles(page, sample("cd", "game.iso"));
  await expect(page.locator("#inspector")).toContainText("CD image");
  await goTo(page, "objects3d/mattock.3do");
  await state(page, "ready");
  expect(linkKeys(page).src).toBe("ta");
  await expect(page.locator("#inspector")).toContainText("sample.hpi");
  await expect.poll(async () => share(await viewportPixels(page), isBlue)).toBeGreaterThan(0.002);
});

test("the map opens from an ISO image, with land and sea", async ({ page }) => {
  await openFiles(page, sample("cd", "game.iso"));
  await goTo(page, "maps/skerry.tnt");
  await state(page, "ready");
  await expect.poll(async () => share(await viewportPixels(page), isGreen)).toBeGreaterThan(0.01);
  expect(share(await viewportPixels(page), isBlue)).toBeGreaterThan(0.01);
});

test("a sound on a BIN/CUE plays", async ({ page }) => {
  const cue = sample("cd", "game.cue");
  await openFiles(page, [cue, cue.replace(/cue$/, "bin")]);
  await goTo(page, "sounds/Unit%20ready.wav");
  await expect(page.locator("#inspector")).toContainText("11,025 Hz");
  const player = page.locator("#view audio");
  await expect(player).toHaveJSProperty("duration", 1);
  await player.press("Space");
  await expect.poll(() => player.evaluate((audio) => audio.currentTime)).toBeGreaterThan(0);
});

test("a Kingdoms folder is told apart, and each side has its palette", async ({ page }) => {
  await openFolder(page, sample("kingdoms", "kingdoms"));
  await goTo(page, "objects3d/surtent.3do");
  expect(linkKeys(page).src).toBe("tak");
  await expect.poll(async () => share(await viewportPixels(page), isRed)).toBeGreaterThan(0.01);
  await goTo(page, "objects3d/quatent.3do");
  await expect.poll(async () => share(await viewportPixels(page), isRed)).toBeLessThan(0.002);
});
