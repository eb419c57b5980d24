// GameCube discs in the page: as the top of a source, whatever form they come in.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  copyLink,
  corpus,
  goTo,
  linkKeys,
  openFiles,
  openFolder,
  start,
  state,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const disc = (name) => corpus(`containers/gamecube/${name}`);
// Yaz0 text, in a RARC, on the disc.
const PACKED = "files/res/Object/Mixed.arc/yaz0/packed.txt";
const row = (page, name) => page.locator("#files").getByRole("treeitem", { name });

async function expectPackedText(page) {
  await state(page, "ready");
  await expect(page.locator("#inspector")).toContainText("15,950 bytes");
  await expect(page).toHaveURL(new RegExp(`#/${PACKED}\\?src=GXXJ99`));
}

test("an RVZ opens through a file handle, and reopens after a reload", async ({ page }) => {
  // No test can answer the real picker, so this one hands over a file of the page's own storage.
  await page.addInitScript(() => {
    window.showOpenFilePicker = async () => [
      await (await navigator.storage.getDirectory()).getFileHandle("game.rvz"),
    ];
  });
  await start(page);
  await page.evaluate(
    async (base64) => {
      const folder = await navigator.storage.getDirectory();
      const stream = await (
        await folder.getFileHandle("game.rvz", { create: true })
      ).createWritable();
      await stream.write(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
      await stream.close();
    },
    readFileSync(disc("fullsize.rvz")).toString("base64"),
  );
  await page.getByRole("button", { name: "Open files…" }).click();
  await state(page, "ready");
  await expect(page.locator("#inspector")).toContainText("RVZ disc image");
  await expect(row(page, "sys")).toBeVisible();
  await row(page, "files").click();
  await expect(page).toHaveURL(/#\/files\?src=GXXJ99/);
  await goTo(page, PACKED);
  await expectPackedText(page);
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expect(page.getByRole("menuitem", { name: "game.rvz" })).toBeVisible();

  await page.reload();
  await state(page, "empty");
  await page.getByRole("button", { name: "Reopen game.rvz" }).click();
  await expectPackedText(page);
});

test("a link made on one encoding opens on the others and on extracted folders", async ({
  page,
}) => {
  await openFiles(page, disc("test-zstd.rvz"));
  await goTo(page, `${PACKED}?layer=stored&at=4&len=4`);
  const link = await copyLink(page);
  const follow = async (open) => {
    await page.goto("about:blank");
    await page.goto(link);
    await expect(page.locator("#welcome")).toContainText("GXXJ99");
    await open();
    await expectPackedText(page);
    await expect(
      page.getByRole("treeitem", { selected: true, name: /decoded_size/ }),
    ).toBeVisible();
    expect(linkKeys(page)).toMatchObject({ layer: "stored", at: "4" });
  };
  const names = ["test.iso", "test.ciso", "test.gcz", "test-lzma2.rvz"];
  for (const name of [...names, "test-lzma.wia", "test-bzip2.wia"]) {
    await follow(() => openFiles(page, disc(name)));
  }
  for (const top of ["", "DATA/"]) {
    const folder = scratchFolder(top ? "wii" : "extracted", {
      [`${top}sys/boot.bin`]: readFileSync(disc("test.iso")).subarray(0, 0x440),
      [`${top}files/res/Object/Mixed.arc`]: readFileSync(
        corpus("containers/archives/mixed-flags.arc"),
      ),
    });
    await follow(() => openFolder(page, folder));
  }
});

test("an encrypted Wii image says how to convert it, and still shows its header", async ({
  page,
}) => {
  const image = Buffer.alloc(0x8000);
  image.write("RHXE99");
  image.writeUInt32BE(0x5d1c9ea3, 0x18);
  await openFiles(page, `${scratchFolder("wii", { "wii.iso": image })}/wii.iso`);
  await state(page, "error");
  await expect(page.getByText("Convert it to RVZ").first()).toBeVisible();
  await expect(page.getByRole("treeitem", { name: /header/ })).toBeVisible();
});
