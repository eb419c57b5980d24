// Sounds, films, text, screens, particles and code, on the sample disc.

import { expect, test } from "@playwright/test";
import { expectAccessible } from "./support/axe.js";
import { downloaded } from "./support/downloads.js";
import { button } from "./support/editing.js";
import {
  chosen,
  goTo,
  linkKeys,
  row,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";

const open = async (page, path) => {
  await start(page, `./#/${path}?src=sample-disc`);
  await state(page, "ready");
};

test("a stream and a film play, are tied to their bytes, and are saved", async ({ page }) => {
  await open(page, "files/Audiores/Stream/lake.ast");
  const [position, time] = [page.getByRole("slider", { name: "Position" }), page.locator(".time")];
  await expect(time).toHaveText("0:00.00 of 0:02.40");
  await expectAccessible(page, page.url(), { without: "#hex" });
  await button(page, "Play").click();
  await expect(time).toHaveText("0:02.40 of 0:02.40");
  const wav = await downloaded(page, () => button(page, "Save WAV").click());
  // 19,200 samples in each of two channels, after a header and before the loop.
  expect([wav.name, wav.bytes.length]).toEqual(["lake.wav", 44 + 4 * 19_200 + 68]);

  await goTo(page, "files/Movie/ripples.thp");
  await position.press("ArrowRight");
  await expect(chosen(page, "Fields")).toContainText("frames[1]");
  await expect.poll(() => linkKeys(page).at).toBeDefined();
  await page.reload();
  await expect(time).toContainText("frame 1");
  const [red, , blue] = await page
    .locator(".film canvas")
    .evaluate((it) => [...it.getContext("2d").getImageData(2, 2, 1, 1).data]);
  expect(blue).toBeGreaterThan(red + 60);
  await button(page, "Play").click();
  await expect(time).toHaveText("0:00.96 of 0:00.96, frame 23");
});

test("a message is found, changed, and still changed after a reload", async ({ page }) => {
  await open(page, "");
  await expect(page.locator(".disc > header")).toContainText("Still Lake");
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await page.keyboard.type("opens at dusk");
  await page.getByRole("option", { name: /The café opens/ }).click();
  const editor = page.getByLabel("Text of the message");
  await expect(editor).toHaveValue("The café opens at dusk.");
  await expectAccessible(page, page.url(), { without: "#hex" });
  await editor.fill("Закрыто");
  await button(page, "Apply").click();
  await expect(page.locator(".editing")).toContainText('has no "З"');
  await editor.fill('The "{colour 2}café" is shut\nuntil the spring.');
  await button(page, "Apply").click();
  await expect(page.locator("#changes")).toHaveText("1 change");
  await state(page, "ready");
  await page.reload();
  await expect(row(page, "Messages", /café" is shut ↵ until/)).toBeVisible();
});

test("the map leads to a layout's panes, a font, a program and particles", async ({ page }) => {
  await open(page, "");
  await page.getByRole("link", { name: "Map of what it holds" }).click();
  await expect(page.locator(".tool .bar")).toContainText(/files, .*% explained\s*(Stop)?$/);
  await expectAccessible(page, page.url(), { without: "#hex" });
  await page.getByText("DOL executable").click();
  await page.getByRole("link", { name: /sys\/main.dol/ }).click();
  await page.getByLabel("Go to an address or a name").fill("Koi::swim");
  await page.keyboard.press("Enter");
  await expect(page.locator(".code .chosen")).toHaveText(/80003104\s*blr/);
  await expect.poll(() => linkKeys(page).at).toBe("260");
  await page.goBack();
  await expect(page.locator(".holdings")).toBeVisible();

  await goTo(page, "files/res/Layout/title.arc/scrn/title.blo");
  await page.locator(".card .picture").click();
  await expect(chosen(page, "Panes")).toContainText("Still Lake");
  await expect(chosen(page, "Fields")).toContainText("TBX1");
  await goTo(page, "files/res/Layout/title.arc/font/small.bfn");
  await page.getByLabel("Text to try").fill("Koi");
  await expect(page.locator(".specimen canvas")).toHaveAttribute("width", String(3 * 8 + 8));

  await goTo(page, "files/res/Particle/lake.jpc?frame=0");
  const seen = async (test) => share(await viewportPixels(page), test);
  await expect.poll(() => seen((red, _, blue) => red > blue + 100)).toBeGreaterThan(0.005);
  await page.getByLabel("Emitter", { exact: true }).selectOption("0x0200");
  await expect.poll(() => seen((red, _, blue) => blue > red + 40)).toBeGreaterThan(0.002);
});
