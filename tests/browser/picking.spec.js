// Where a click leads, beside the clicked face's own bytes.

import { expect, test } from "@playwright/test";
import { downloaded } from "./support/downloads.js";
import {
  chosen,
  copyLink,
  decodePng,
  goTo,
  linkKeys,
  openFolder,
  row,
  start,
  state,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

test("a face leads to its material, and a texture is saved as PNG", async ({ page }) => {
  const koi = "files/res/Object/Koi.arc/bmdr/koi.bmd";
  await start(page, `./#/${koi}?src=sample-disc&anim=&cam=0,62,0,80,10,260`);
  await state(page, "ready");
  await page.locator("#viewport").click();
  const button = page.getByRole("group", { name: "Material" }).getByRole("button");
  const name = await button.textContent();
  await expect(page.locator(".pointed-at")).toContainText(new RegExp(`face \\d+ · ${name}$`));
  await button.click();
  await expect(chosen(page, "Materials")).toContainText(name);
  await expect(page.getByRole("region", { name: "Details" })).toContainText("Stage 0");

  await page.getByRole("tab", { name: /Textures/ }).click();
  const texture = row(page, "Textures", /×/).first();
  const [label, detail] = await texture.locator(".name, .detail").allTextContents();
  await texture.hover();
  const saved = await downloaded(page, () =>
    texture.getByRole("button", { name: /^Save/ }).click(),
  );
  const { width, height } = await decodePng(page, saved.bytes);
  expect([saved.name, `${width}×${height}`]).toEqual([`${label}.png`, detail.split(" ")[0]]);
});

/** A flat TNT of 8 by 8 cells, with one tile and no features of its own. */
function flatMap() {
  const [numbers, cells, tiles, minimap] = [64, 96, 352, 1376];
  const bytes = Buffer.alloc(minimap + 12);
  const header = [0x2000, 8, 8, numbers, cells, tiles, 1, 0, minimap, 0, minimap, 1];
  for (const [index, word] of header.entries()) bytes.writeUInt32LE(word, 4 * index);
  for (let cell = 0; cell < 64; cell++) bytes.writeUInt16LE(0xffff, cells + 4 * cell + 1);
  for (const at of [minimap, minimap + 4]) bytes.writeUInt32LE(2, at);
  return bytes;
}

test("a feature that the OTA places leads to its section, and the ground back to the map", async ({
  page,
}) => {
  const section = "[feature0]{Featurename=rock;XPos=4;ZPos=4;}";
  const ota = `[GlobalHeader]{[Schema 0]{[features]{${section}}}}`;
  await openFolder(page, scratchFolder("game", { "maps/a.tnt": flatMap(), "maps/a.ota": ota }));
  // Level with the head of the pin that stands for a feature with no definition.
  await goTo(page, "maps/a.tnt?cam=72,12,72,0,10,200");
  await page.locator("#viewport").click();
  const inOta = { in: "maps/a.ota", at: `${ota.indexOf(section)}`, len: `${section.length}` };
  await expect.poll(() => linkKeys(page)).toMatchObject(inOta);
  await expect(page.locator("#bytes")).toContainText("Featurename");

  const link = await copyLink(page);
  const { width, height } = await page.locator("#viewport").boundingBox();
  await page.locator("#viewport").click({ position: { x: 0.45 * width, y: 0.68 * height } });
  await expect(page.locator("#hex")).toHaveAttribute("data-len", "4");
  await expect.poll(() => linkKeys(page).in).toBeUndefined();
  await goTo(page, link.split("#/")[1]);
  await expect(page.locator("#bytes")).toContainText("Featurename");
});
