// The levels of the four games that share the level code with Twilight Princess.

import { expect, test } from "@playwright/test";
import {
  chosen,
  goTo,
  openFolder,
  row,
  share,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { generate } from "./support/scratch.js";

const isPost = (red, green, blue) => red > 180 && green < 120 && blue < 80;

async function open(page, game = "") {
  generate("levels", test.info().outputPath("games"));
  await start(page);
  await openFolder(page, test.info().outputPath("games", game));
}

test("each game's level is drawn, by no other game's code", async ({ page }) => {
  const fetched = [];
  page.context().on("request", (it) => fetched.push(/parts\/(\w+)-/.exec(it.url())?.[1]));
  await open(page);
  const levels = [
    ["mkdd", "files/Course/Luigi.arc"],
    ["sms", "files/data/scene/dolpic0.szs"],
    ["galaxy", "DATA/files/StageData/YardGalaxy"],
    ["ww", "files/res/Stage/Yard"],
  ];
  for (const [game, path] of levels) {
    expect(fetched).not.toContain(game);
    await goTo(page, `${game}/${path}?frame=0&cam=400,200,800,0,20,1500`);
    await expect.poll(async () => share(await viewportPixels(page), isPost)).toBeGreaterThan(0.005);
    expect(fetched).toContain(game);
  }
});

test("a galaxy leads from its card to an object's row, which a drag changes", async ({ page }) => {
  await open(page, "galaxy");
  await page.getByRole("link", { name: "1 First" }).click();
  await state(page, "ready");
  await row(page, "Objects", /^Post/).click();
  await expect(chosen(page, "Fields")).toContainText("Post");
  await expect(page).toHaveURL(/cam=/);
  const { x, y, width, height } = await page.locator("#viewport").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 80, y + height / 2, { steps: 3 });
  await page.mouse.up();
  await expect(page.locator("#changes")).toHaveText("1 change");

  await goTo(page, "DATA/files/StageData/PostZone.arc/jmp/placement/layera/objinfo");
  await expect(page.getByRole("columnheader", { name: "pos_x" })).toBeVisible();
  const table = page.getByRole("grid").filter({ hasText: "pos_x" });
  await expect(table).toContainText("Post");
  await expect(table).not.toContainText("-600");
});
