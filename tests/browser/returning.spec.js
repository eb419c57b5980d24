// What goes out and comes back: a model as a GLB, a script as text. And moving pictures.

import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { downloaded, fromMenu } from "./support/downloads.js";
import {
  chosen,
  decodePng,
  difference,
  dropAt,
  linkKeys,
  openFiles,
  start,
  state,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

test.use({ viewport: { width: 1200, height: 760 } });

const button = (page, name) => page.getByRole("button", { name, exact: true });
const kept = ({ name, bytes }) => join(scratchFolder("saved", { [name]: bytes }), name);
const KOI = "./#/files/res/Object/Koi.arc/bmdr/koi.bmd?src=sample-disc&frame=0";
const UNIT = "./#/objects3d/mattock.3do?src=sample-game&frame=40";

test("a GLB is seen beside its model before it is accepted, and opens by itself", async ({
  page,
}) => {
  await start(page, KOI);
  await state(page, "ready");
  const before = await viewportPixels(page);
  const glb = kept(await downloaded(page, () => fromMenu(page, "Export", "Model as GLB")));
  const workers = page.workers().length;
  await dropAt(page, [glb], { x: 600, y: 300 });
  const review = page.getByRole("dialog", { name: "Import koi.glb?" });
  await expect(review.locator(".pair")).toHaveAttribute("aria-busy", "false");
  await expect(review.locator("canvas")).toHaveCount(2);
  const cells = (label) =>
    review.getByRole("row", { name: label }).getByRole("cell").allTextContents();
  expect(new Set(await cells("Triangles")).size).toBe(1);
  await expect(review.getByRole("combobox", { name: "Size" })).toHaveValue("1");
  await review.getByRole("combobox", { name: "Size" }).selectOption("0.5");
  await expect.poll(async () => new Set(await cells("Extent")).size).toBe(2);
  await expect(page.locator("#changes")).toBeHidden();
  await button(review, "Accept").click();
  await expect(page.locator("#changes")).toHaveText("1 change");
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(workers);
  const strip = page.getByRole("group", { name: "Imported" });
  await button(strip, "Undo").click();
  await expect(page.locator("#changes")).toBeHidden();
  await state(page, "ready");
  expect(difference(await viewportPixels(page), before)).toBe(0);

  await openFiles(page, [glb]);
  await expect(page.locator("#inspector")).toContainText("glTF model");
  await page.locator("#viewport").click();
  await expect(chosen(page, "Fields")).toContainText("data");
});

test("a unit moves by what is typed in its script, which outlives a reload", async ({ page }) => {
  await start(page, UNIT);
  await state(page, "ready");
  await button(page, "Threads and code").click();
  const source = page.getByRole("textbox", { name: "Source of the script" });
  await expect(source).toContainText("piece ");
  const before = await viewportPixels(page);
  await source.click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(
    "piece torso;\n// Mine.\nCreate() {\nturn torso to x-axis <90> now\n}",
  );
  const status = page.locator(".source-status");
  await expect(status).toContainText('line 5, column 1 (0x3f): expected ";"');
  await expect(page.locator(".source .faulty")).toHaveText("}");
  await expect(page.locator("#changes")).toBeHidden();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("; sleep 99000;");
  await expect(status).toHaveText("This is mattock.bos.");
  await expect(page.locator(".source .running")).toContainText("sleep 99000");
  await state(page, "ready");
  expect(difference(await viewportPixels(page), before)).toBeGreaterThan(0.005);
  await expect(source).toBeFocused();

  await page.reload();
  await state(page, "ready");
  await page.locator("#inspector").getByRole("link", { name: "mattock.cob" }).click();
  await expect(source).toContainText("// Mine.");
  await source.getByText("turn torso").click();
  // The code starts after a header of 44 bytes, with a push of two words and a turn of three.
  await expect.poll(() => linkKeys(page)).toMatchObject({ at: "44", len: "20" });
});

test("a turntable is saved as a GIF, an APNG and a video", async ({ page }) => {
  await start(page, "./#/objects3d/kiln.3do?src=sample-game");
  await state(page, "ready");
  const save = async (kind) => {
    await fromMenu(page, "Export", "Moving picture");
    const form = page.getByRole("dialog", { name: "Save a moving picture" });
    await form.getByLabel("Kind").selectOption({ index: kind });
    await form.getByLabel("Longer side").selectOption("320");
    await form.getByLabel("Seconds").fill("0.2");
    return downloaded(page, () => button(form, "Save").click());
  };
  for (const [kind, type] of ["image/gif", "image/png"].entries()) {
    const { bytes } = await save(kind);
    const frames = await page.evaluate(
      async ([data, type]) => {
        const decoder = new ImageDecoder({ data: Uint8Array.from(data), type });
        await Promise.all([decoder.completed, decoder.tracks.ready]);
        const png = async (frameIndex) => {
          const { image } = await decoder.decode({ frameIndex });
          const canvas = new OffscreenCanvas(image.displayWidth, image.displayHeight);
          canvas.getContext("2d").drawImage(image, 0, 0);
          return [...(await (await canvas.convertToBlob()).bytes())];
        };
        return {
          count: decoder.tracks.selectedTrack.frameCount,
          pngs: [await png(0), await png(2)],
        };
      },
      [[...bytes], type],
    );
    const [first, later] = await Promise.all(
      frames.pngs.map((it) => decodePng(page, Buffer.from(it))),
    );
    expect([frames.count, first.width]).toEqual([5, 320]);
    expect(difference(first, later)).toBeGreaterThan(0.01);
  }
  const { name, bytes } = await save(2);
  expect(name).toMatch(/^kiln\.(mp4|webm)$/);
  // The page's own policy is not the one to play it under.
  const player = await page.context().newPage();
  const width = await player.evaluate(
    async (data) => {
      const src = URL.createObjectURL(new Blob([Uint8Array.from(data)]));
      const video = Object.assign(document.createElement("video"), { src, muted: true });
      await video.play();
      return video.videoWidth;
    },
    [...bytes],
  );
  expect(width).toBe(320);
});
