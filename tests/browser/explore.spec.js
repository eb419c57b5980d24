// The main job, end to end: open a game, see a model, go between faces and bytes, share the view.

import { expect, test } from "@playwright/test";
import {
  addFiles,
  chosen,
  copyLink,
  corpus,
  difference,
  drop,
  goTo,
  isPink,
  linkKeys,
  openFiles,
  openFolder,
  row,
  settled,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";

const isCyan = (red, green, blue) => blue > red + 50 && green > red + 40;
const isAmber = (red, green, blue) =>
  red > 90 && green > 0.6 * red && green < 0.85 * red && blue < 25;

async function openByHandle(page, folder) {
  await start(page);
  // A picker cannot be answered from outside, so it returns a real handle from an unseen drop.
  await page.evaluate(() => {
    const catchHandle = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      const handle = event.dataTransfer.items[0].getAsFileSystemHandle();
      window.showDirectoryPicker = () => handle;
      document.getElementById("drop").hidden = true;
      document.documentElement.dataset.state = "ready";
    };
    addEventListener("drop", catchHandle, { capture: true, once: true });
  });
  await drop(page, [folder]);
  await page.getByRole("button", { name: "Open folder…" }).click();
  await expect(page.locator("#crumbs")).toContainText("game");
  await settled(page);
}

const WAYS_IN = {
  input: openFolder,
  drop: (page, folder) => drop(page, [folder]),
  handle: openByHandle,
};

for (const [way, open] of Object.entries(WAYS_IN)) {
  test(`a folder opened by ${way} shows a model from a .ufo, tied to its bytes`, async ({
    page,
  }) => {
    test.slow();
    const game = corpus("ta/game");
    await open(page, game);
    await row(page, "Files", /^objects3d/).click();
    await row(page, "Files", /^amedoc\.3do/i).click();
    await expect(page.locator("#inspector")).toContainText("F-Fox Medic.ufo");
    await state(page, "ready");
    const plain = await viewportPixels(page);
    expect(share(plain, isAmber)).toBeGreaterThan(0.02);
    expect(share(plain, isPink)).toBe(0);

    await page.locator("#viewport").click();
    await expect(page.locator("#hex")).toHaveAttribute("data-len", "32");
    await expect(chosen(page, "Fields")).toContainText(/primitives\[\d+\]/);
    await expect(chosen(page, "Pieces")).toHaveCount(1);
    const at = Number(await page.locator("#hex").getAttribute("data-start"));
    await page.mouse.move(0, 0);
    const picked = await viewportPixels(page);
    expect(share(picked, isPink)).toBeGreaterThan(0);

    // The reverse: with nothing selected, one of the record's bytes lights the same face.
    await page.locator("#viewport").click({ position: { x: 4, y: 4 } });
    await expect.poll(async () => share(await viewportPixels(page), isPink)).toBe(0);
    const byte = page.locator(`#hex [data-offset="${at + 4}"]`).first();
    await byte.hover();
    await expect.poll(async () => share(await viewportPixels(page), isCyan)).toBeGreaterThan(0);
    await byte.click();
    await page.mouse.move(0, 0);
    await expect
      .poll(async () => difference(await viewportPixels(page), picked))
      .toBeLessThan(0.0005);

    await page.locator("#viewport").press("ArrowLeft");
    await page.getByRole("button", { name: "Grid" }).click();
    await page.mouse.move(0, 0);
    const link = await copyLink(page);
    const shared = await viewportPixels(page);
    expect(difference(shared, picked)).toBeGreaterThan(0.01);

    const friend = await page.context().newPage();
    await start(friend, link);
    await state(friend, "empty");
    await expect(friend.locator("#welcome")).toContainText("a Total Annihilation folder");
    await open(friend, game);
    await expect(friend.locator("#hex")).toHaveAttribute("data-start", String(at + 4));
    expect(difference(await viewportPixels(friend), shared)).toBeLessThan(0.001);
  });
}

test("the top of box.3do is its third primitive", async ({ page }) => {
  await openFolder(page, corpus("ta/game"));
  // From above. Vertices 1, 2, 5 and 6 are the high ones, so the list 6 2 1 5 is the top: the
  // third of the 32-byte records that start at 0xe0.
  await goTo(page, "objects3d/box.3do?cam=0,16,0,0,80,120");
  await page.locator("#viewport").click();
  await expect(page.locator("#hex")).toHaveAttribute("data-start", String(0xe0 + 2 * 32));
  await expect.poll(() => linkKeys(page)).toMatchObject({ src: "ta", node: "0", at: "288" });
});

test("an added source supplies the missing textures and keeps the view", async ({ page }) => {
  await openFolder(page, corpus("ta/game"));
  await goTo(page, "OBJECTS3D/Box.3DO");
  await expect(page.locator("#notices")).toContainText("4 textures are missing");
  expect(share(await viewportPixels(page), isAmber)).toBeGreaterThan(0.05);
  await addFiles(page, [corpus("ta/generated/standin-textures.ufo")]);
  await expect(page.locator("#crumbs")).toContainText("box.3do");
  await expect(page.locator("#notices")).not.toContainText("missing");
  expect(share(await viewportPixels(page), isAmber)).toBe(0);
});

test("a link opens on the bare file, and says when the copy differs", async ({ page }) => {
  await start(page, "./#/objects3d/box.3do?src=ta&h=00000000&at=0xe4&novel=1");
  await openFiles(page, [corpus("ta/game/objects3d/box.3do")]);
  await state(page, "ready");
  await expect(page.locator("#notices")).toContainText("differs");
  await expect(page.locator("#notices")).toContainText("No palette was found");
  await expect(chosen(page, "Fields")).toContainText("corner_count");
});

test("the sample is one click away, and Back and Forward keep each view", async ({ page }) => {
  await start(page);
  await page.locator(".sample").first().click();
  await expect(page.locator("#crumbs")).toContainText(".3do");
  await state(page, "ready");
  await expect(page.locator("#notices")).toBeEmpty();
  const isBlue = (red, _, blue) => blue > red + 70;
  const isRed = (red, green, blue) => red > blue + 70 && red > green + 70;
  const blue = await viewportPixels(page);
  await page.getByRole("combobox", { name: "Team" }).selectOption("1");
  await expect.poll(() => linkKeys(page).team).toBe("1");
  await state(page, "ready");
  const red = await viewportPixels(page);
  expect(share(red, isRed)).toBeGreaterThan(share(blue, isRed) + 0.002);
  expect(share(red, isBlue)).toBeLessThan(share(blue, isBlue) - 0.002);

  await row(page, "Pieces", /torso/).getByRole("button", { name: /^Hide/ }).click();
  await expect.poll(async () => difference(await viewportPixels(page), red)).toBeGreaterThan(0.005);
  await row(page, "Files", /^kiln\.3do/).click();
  await expect(page.locator("#crumbs")).toContainText("kiln.3do");
  await state(page, "ready");
  expect(linkKeys(page)).toMatchObject({ team: "1" });
  expect(linkKeys(page)).not.toHaveProperty("hide");
  await page.goBack();
  await expect(page.getByRole("button", { name: /^Show torso/ })).toBeVisible();
  await page.goForward();
  await expect(page.locator("#crumbs")).toContainText("kiln.3do");

  // A link into the sample needs nothing from whoever opens it.
  await page.reload();
  await state(page, "ready");
  await expect(page.getByRole("combobox", { name: "Team" })).toHaveValue("1");
});

test("pictures, palettes and definitions have views, and listings sort", async ({ page }) => {
  await openFolder(page, corpus("ta/game"));
  await goTo(page, "textures/ArmImp.gaf");
  await expect(page.locator(".card").first()).toContainText("153×30, frame 2 of");
  await goTo(page, "unitpics/armnova.pcx");
  await expect(page.locator(".card")).toContainText("96×96");
  await goTo(page, "units/ARMNOVA.fbi");
  await expect(page.getByRole("tree", { name: "Settings" })).toContainText("[UNITINFO]");
  await goTo(page, "textures");
  await page.getByRole("button", { name: "List", exact: true }).click();
  const first = page.getByRole("tree", { name: "Folder contents" }).getByRole("treeitem").last();
  await expect(first).toContainText("YellowVent.gaf");
  await goTo(page, "objects3d");
  await page.locator(".listing").getByRole("button", { name: "size" }).click();
  const sizes = row(page, "Folder contents", /KiB/).locator(".size");
  await expect
    .poll(async () => {
      const numbers = (await sizes.allTextContents()).map(Number.parseFloat);
      return numbers.length > 5 && numbers.every((size, at) => at === 0 || size <= numbers[at - 1]);
    })
    .toBe(true);

  await goTo(page, "palettes/palette.pal?src=sample-game");
  await page.getByRole("button", { name: /^209 / }).click();
  await expect(page.locator("#hex")).toHaveAttribute("data-start", String(4 * 209));
});

test("a dropped folder is remembered, and reopens at the link with one click", async ({ page }) => {
  await drop(page, [corpus("ta/game")]);
  await goTo(page, "objects3d/box.3do");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expect(page.getByRole("menuitem", { name: "game", exact: true })).toBeVisible();
  await page.reload();
  await state(page, "empty");
  // Nobody can answer the browser's prompt here, so a second drop renews the grant unseen.
  await page.evaluate(() => {
    const renew = (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      document.getElementById("drop").hidden = true;
      event.dataTransfer.items[0].getAsFileSystemHandle().then(() => {
        document.documentElement.dataset.state = "ready";
      });
    };
    addEventListener("drop", renew, { capture: true, once: true });
  });
  await drop(page, [corpus("ta/game")]);
  await page.getByRole("button", { name: "Reopen game" }).click();
  await expect(page.locator("#inspector")).toContainText("420 bytes");
});
