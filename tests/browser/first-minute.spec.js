// The first page's cards, the context menus, and the room that each view gets.

import { expect, test } from "@playwright/test";
import { FramesInFlight } from "../../web/viewport/frames-in-flight.js";
import { expectAccessible } from "./support/axe.js";
import { downloaded } from "./support/downloads.js";
import { decodePng, goTo, linkKeys, row, start, state } from "./support/page.js";

test.use({ viewport: { width: 1280, height: 800 } });

const KOI = "files/res/Object/Koi.arc/bmdr/koi.bmd";

async function open(page, link) {
  await start(page, `./#/${link}`);
  await state(page, "ready");
}

async function choose(page, target, action) {
  await target.click({ button: "right" });
  await page.getByRole("menuitem", { name: action }).click();
}

test("each card does what it shows, and Back returns to the cards", async ({ page }) => {
  await start(page);
  await expect(page.getByRole("list", { name: "Games" })).toContainText("The Wind Waker");
  const widths = () =>
    page.locator(".tour img").evaluateAll((all) => all.map((it) => it.naturalWidth > 0));
  await expect.poll(widths).toEqual(Array(5).fill(true));
  await expectAccessible(page, page.url());
  const licences = await page.getByRole("link", { name: "Licences" }).getAttribute("href");
  expect(await (await page.request.get(licences)).text()).toContain("Apache License");

  for (const [card, place, text] of [
    ["A triangle’s bytes", ".status-field", "primitives["],
    ["A traced pixel", "#trace", "On screen"],
    ["A diff by meaning", "#view", "bb_leaves"],
    ["A retexture", "#notices", "Replaced coat with 128×128"],
  ]) {
    await page.getByRole("link", { name: card }).click();
    await expect(page.locator(place)).toContainText(text);
    await state(page, "ready");
    await page.goBack();
  }
  await expect(page.getByRole("link", { name: "A whole level" })).toBeVisible();
});

test("a file, a texture, a face and a field have their actions", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await open(page, `${KOI}?src=sample-disc&frame=0`);
  const view = await page.locator("#viewport").boundingBox();
  expect(view.width * view.height).toBeGreaterThan(330_000);
  expect((await page.locator("#controls").boundingBox()).height).toBeLessThan(40);
  await expect(page.locator(".hex-ruler")).toContainText("f");

  const saved = await downloaded(page, () =>
    choose(page, row(page, "Files", "Fisher.arc"), "Save this file"),
  );
  expect([saved.name, saved.bytes.toString("latin1", 0, 4)]).toEqual(["Fisher.arc", "Yaz0"]);
  await expect(page).toHaveTitle(/^koi\.bmd/);

  await choose(page, row(page, "Fields", "magic"), "Copy the value");
  await expect.poll(copied).toBe("J3D2");
  await page.getByRole("tree", { name: "Fields" }).press("Shift+F10");
  await expectAccessible(page, page.url());
  await page.getByRole("menuitem", { name: "Copy as hex" }).press("Enter");
  await expect.poll(copied).toBe("4A 33 44 32");

  await page.getByRole("tab", { name: "Textures" }).click();
  const picture = await downloaded(page, () =>
    choose(page, row(page, "Textures", /^coat/), "Save coat as PNG"),
  );
  expect(picture.bytes.toString("latin1", 1, 4)).toBe("PNG");
  await page.keyboard.press("Control+K");
  await page.keyboard.type("replace coat");
  await expect(page.getByRole("option", { name: "Replace coat with a PNG" })).toBeVisible();
  await page.keyboard.press("Escape");

  await choose(page, page.locator("#viewport"), "Open the face’s material");
  await expect(page.locator("#details")).toContainText("scales");
});

test("lines are copied as text, and a filter goes by sides and says when none match", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "files/readme.txt?src=sample-disc");
  const first = await page.locator(".line [data-offset='0']").boundingBox();
  const letter = first.width / "The Hexcavate sample disc\n".length;
  await page.mouse.move(first.x + 4.5 * letter, first.y + 6);
  await page.mouse.down();
  await page.mouse.move(first.x + 12.5 * letter, first.y + 6, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => linkKeys(page)).toMatchObject({ at: "4", len: "9" });
  await page.keyboard.press("Control+c");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("Hexcavate");

  await goTo(page, "units?src=sample-game");
  const filter = page.locator(".catalogue").getByLabel("Filter");
  await filter.fill("quarry");
  await expect(page.locator(".shelves li:visible strong")).toHaveText(["Kiln", "Trowel"]);
  await filter.fill("definition");
  await expect(page.getByText("Nothing matches.").filter({ visible: true })).toHaveCount(1);
});

test("an animation offers its models on a phone too", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, "files/res/Object/Koi.arc/bck/dart.bck?src=sample-disc");
  await row(page, "Play it on", "koi.bmd").click();
  await expect(page).toHaveTitle(/^koi\.bmd/);
});

/** Runs two seconds of a made-up clock, in which `answerAt` says when a frame is reported done. */
async function simulate(answerAt) {
  let [now, frames, isWaiting, deepest] = [0, 0, false, 0];
  const [inFlight, pending] = [new FramesInFlight(() => now), new Set()];
  for (; now < 2000; now++) {
    for (const frame of pending) if (frame.at <= now && pending.delete(frame)) frame.answer();
    await new Promise(setImmediate);
    if (isWaiting || now % 16 !== 0) continue;
    [isWaiting, frames] = [true, frames + 1];
    const finished = new Promise((answer) => pending.add({ at: answerAt(now), answer }));
    inFlight.add(finished).then(() => {
      isWaiting = false;
    });
    deepest = Math.max(deepest, pending.size);
  }
  return { frames, deepest };
}

test("a timer's answers do not set the frame rate, and a slow GPU gets no queue", async () => {
  // The screen asks for 125 frames, and the timer alone would allow 20.
  expect((await simulate((now) => 100 * Math.ceil((now + 1) / 100))).frames).toBeGreaterThan(100);
  let free = 0;
  const slow = await simulate((now) => {
    free = Math.max(free, now) + 200;
    return free;
  });
  expect(slow).toEqual({ frames: 10, deepest: 1 });
});

test("a link to another sample opens it, and a tool's own 3D views follow the theme", async ({
  page,
}) => {
  await start(page, "./#/?src=sample-surfaces");
  await state(page, "ready");
  await goTo(page, "?src=sample-disc");
  await expect(page.locator("#crumbs")).toHaveText("Sample disc");

  await goTo(page, "files/res/Object/Koi.arc/bmdr/koi.bmd?as=points&from=0x400");
  const corner = async () =>
    (await decodePng(page, await page.locator("#seen").screenshot())).data[0];
  await expect.poll(corner).toBeGreaterThan(200);
  await page.getByRole("button", { name: "Dark or light" }).click();
  await expect.poll(corner).toBeLessThan(60);
});
