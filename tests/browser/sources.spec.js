// Sources that are added and removed, and the edits and thumbnails that go with them.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { archiveOf, yaz0 } from "./support/archives.js";
import { downloaded, fromMenu } from "./support/downloads.js";
import { button, SQUARE, saved, setToken } from "./support/editing.js";
import { addFiles, corpus, drop, goTo, openFiles, openFolder, state } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const EDITED = SQUARE.replace("-1", "-3");
const changed = (page) => page.locator("#lines .changed");

test("an edit outlives Add source and a change on disk, and its copy can lose and return", async ({
  page,
}) => {
  const folder = scratchFolder("base", { "a.mesh": SQUARE });
  await openFolder(page, folder);
  await goTo(page, "a.mesh?at=9");
  await setToken(page, "-3");
  await saved(page);
  writeFileSync(join(folder, "a.mesh"), "something else");
  await addFiles(page, [join(scratchFolder("notes", { "b.txt": "b" }), "b.txt")]);
  await expect(changed(page)).toHaveText("-3");

  const other = SQUARE.replace("2 2", "2 2 # the mod's");
  await addFiles(page, [join(scratchFolder("mod", { "a.mesh": other }), "a.mesh")]);
  await expect(page.locator("#lines")).toContainText("the mod's");
  await expect(changed(page)).toHaveCount(0);
  await expect(page.locator("#notices")).toHaveText(/^Your edits are in base\/a\.mesh, which/);
  await page.locator("#inspector").getByRole("link", { name: "base/a.mesh" }).click();
  await expect(changed(page)).toHaveText("-3");
  await page.goBack();
  await expect(page.locator("#lines")).toContainText("the mod's");

  await fromMenu(page, "Add source", "Remove a.mesh");
  await expect(page.locator("#crumbs a").first()).toHaveText("base + b.txt");
  await expect(changed(page)).toHaveText("-3");
  await button(page, "Undo").click();
  await expect(page.locator("#changes")).toBeHidden();
  await button(page, "Redo").click();
  await expect(changed(page)).toHaveText("-3");
  expect(`${(await saved(page)).bytes}`).toBe(EDITED);

  await fromMenu(page, "Add source", "Remove base");
  await expect(page.locator("#crumbs")).toHaveText("b.txt");
  await state(page, "ready");
  await fromMenu(page, "Add source", "Remove b.txt");
  await state(page, "empty");
});

test("an animation that is dropped on an edited model leaves the edit", async ({ page }) => {
  const path = corpus("j3d/skinned/malon.bdl");
  await openFiles(page, [path]);
  await goTo(page, "malon.bdl?at=20&len=1");
  await page.locator("#hex").pressSequentially("2a");
  await expect(page.locator("#hex .cells .changed")).toHaveText("2A");
  await state(page, "ready");
  await drop(page, [corpus("j3d/reference/generated_pose.bck")]);
  await expect(page.locator("#timeline")).toBeVisible();
  expect((await saved(page)).bytes.equals(readFileSync(path).fill(0x2a, 20, 21))).toBe(true);
});

test("an archive is exported with the edits to its members, compressed as they were", async ({
  page,
}) => {
  const archive = archiveOf(["a.mesh"], yaz0(Buffer.from(SQUARE)));
  await openFolder(page, scratchFolder("mod", { "a.arc": archive }));
  await goTo(page, "a.arc/a.mesh?at=9");
  await setToken(page, "-3");
  const { name, bytes } = await saved(page);
  await goTo(page, "a.arc");
  expect(await downloaded(page, () => fromMenu(page, "Export", "This file"))).toEqual({
    name,
    bytes,
  });
  await openFolder(page, scratchFolder("saved", { [name]: bytes }));
  await goTo(page, "a.arc/a.mesh");
  await expect(page.locator("#lines")).toContainText("-3 -1 0");
  await expect(page.locator("#inspector")).toContainText("Yaz0");
});

test("a thumbnail follows a file that an added source replaces", async ({ page }) => {
  const square = (colour) => `OFF 4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 ${colour}\n`;
  const files = { "all.list": "LIST { < part.off }", "part.off": square("1.0 0.0 0.0") };
  const isGreen = () =>
    page.getByRole("option", { name: "all.list" }).evaluate((tile) => {
      const [image, context] = [
        tile.querySelector("img"),
        new OffscreenCanvas(1, 1).getContext("2d"),
      ];
      if (!image) return null;
      context.drawImage(image, 0, 0, 1, 1);
      const [red, green] = context.getImageData(0, 0, 1, 1).data;
      return green > red;
    });
  await openFolder(page, scratchFolder("base", files));
  await expect.poll(isGreen).toBe(false);
  await addFiles(page, [
    join(scratchFolder("mod", { "part.off": square("0.0 1.0 0.0") }), "part.off"),
  ]);
  await expect.poll(isGreen).toBe(true);
});
