// The Export menu.

import { expect, test } from "@playwright/test";
import { unzipSync } from "fflate";
import { validateBytes } from "gltf-validator";
import { downloaded, fromMenu } from "./support/downloads.js";
import { goTo, start, state } from "./support/page.js";

const exported = (page, item) => downloaded(page, () => fromMenu(page, "Export", item));
const isPng = (bytes) => Buffer.from(bytes).toString("latin1", 1, 4) === "PNG";

test("a unit is saved as a valid GLB with its animations, and as a screenshot", async ({
  page,
}) => {
  await start(page, "./#/objects3d/mattock.3do?src=sample-game");
  await state(page, "ready");
  const { name, bytes } = await exported(page, "Model as GLB");
  const { issues, info } = await validateBytes(new Uint8Array(bytes));
  expect([name, issues.numErrors]).toEqual(["mattock.glb", 0]);
  expect(info.hasTextures && info.animationCount > 0).toBe(true);
  const picture = await exported(page, "Screenshot");
  expect([picture.name, isPng(picture.bytes)]).toEqual(["mattock.png", true]);

  await goTo(page, "unitpics/mattock.pcx");
  expect(isPng((await exported(page, "Picture as PNG")).bytes)).toBe(true);
  await goTo(page, "textures");
  const pictures = Object.values(unzipSync((await exported(page, "Models and pictures")).bytes));
  expect(pictures.length).toBeGreaterThan(5);
  expect(pictures.every(isPng)).toBe(true);
});

test("a folder is zipped with both of two names, and a bad file is named", async ({ page }) => {
  const square = "MESH 2 2  0 0 0  1 0 0  0 1 0  1 1 0";
  const files = { "A.txt": "upper", "a.txt": "lower", "d/ok.mesh": square, "d/cut.mesh": "MESH 2" };
  // Many disks cannot hold both names, so the folder is made in the page.
  await start(page);
  await page.evaluate((entries) => {
    const transfer = new DataTransfer();
    for (const [path, text] of entries) {
      const file = new File([text], path.split("/").pop());
      transfer.items.add(
        Object.defineProperty(file, "webkitRelativePath", { value: `mod/${path}` }),
      );
    }
    const input = document.querySelector("#open-folder");
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  }, Object.entries(files));
  await state(page, "ready");
  const raw = await exported(page, "Files as they are");
  const texts = Object.entries(unzipSync(raw.bytes)).map(([it, data]) => [
    it,
    `${Buffer.from(data)}`,
  ]);
  expect(raw.name).toBe("mod.zip");
  const { "a.txt": lower, ...others } = files;
  expect(Object.fromEntries(texts)).toEqual({ ...others, "a~2.txt": lower });

  const converted = await exported(page, "Models and pictures");
  expect(Object.keys(unzipSync(converted.bytes))).toEqual([
    expect.stringMatching(/^d\/ok.*\.glb$/),
  ]);
  await expect(page.getByRole("dialog")).toContainText(/Left out 1 file.*d\/cut\.mesh/);
  await page.getByRole("button", { name: "Close" }).click();

  await goTo(page, "A.txt");
  expect(await exported(page, "This file")).toEqual({ name: "A.txt", bytes: Buffer.from("upper") });
});
