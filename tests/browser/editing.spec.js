// Changing bytes and values, and what becomes of the changes.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { button, SQUARE, saveButton, saved, setValue } from "./support/editing.js";
import {
  corpus,
  difference,
  goTo,
  openFiles,
  openFolder,
  state,
  viewportPixels,
} from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

test("a 3DO's vertex moves by its value, back by undo, and is saved", async ({ page }) => {
  const path = corpus("ta/game/objects3d/box.3do");
  const original = readFileSync(path);
  // The root's header holds the offset of its vertices at 36. This is the first one's y.
  const at = original.readUInt32LE(36) + 4;
  await openFiles(page, [path]);
  await goTo(page, `box.3do?at=${at}`);
  await page.keyboard.press("F2");
  const changeOf = async (picture) => difference(picture, await viewportPixels(page));
  const still = await viewportPixels(page);

  await setValue(page, "40.5");
  await expect(page.locator("#hex .cells .changed")).toHaveText(["00", "80", "28", "00"]);
  await expect.poll(() => changeOf(still)).toBeGreaterThan(0.005);
  await page.keyboard.press("Control+z");
  await expect(page.locator("#hex .changed")).toHaveCount(0);
  await expect.poll(() => changeOf(still)).toBeLessThan(0.002);
  await button(page, "Redo").click();
  await expect(page.locator("#hex .cells .changed")).toHaveCount(4);

  const expected = Buffer.from(original);
  expected.writeInt32LE(40.5 * 65536, at);
  expect(await saved(page)).toEqual({ name: "box.3do", bytes: expected });
  expect(readFileSync(path)).toEqual(original);
});

test("a picked face leads to each of its vertices, ready to edit", async ({ page }) => {
  await openFiles(page, [corpus("ta/game/objects3d/box.3do")]);
  await page.locator("#viewport").click();
  const visited = new Set();
  for (let corner = 0; corner < 4; corner++) {
    await button(page, "Next vertex").click();
    await expect(page.locator(".editor label")).toHaveText("x (fx16.16)");
    const place = () => page.locator("#hex").getAttribute("data-start");
    await expect.poll(async () => visited.add(await place()).size).toBe(corner + 1);
  }
});

test("hex typed in the grid goes in byte after byte", async ({ page }) => {
  await openFolder(page, scratchFolder("plain", { "a.bin": Buffer.alloc(8) }));
  await goTo(page, "a.bin?at=2&len=1");
  await page.locator("#hex").pressSequentially("c0ffee");
  await expect(page.locator("#hex .cells .changed")).toHaveText(["C0", "FF", "EE"]);
  expect([...(await saved(page)).bytes]).toEqual([0, 0, 0xc0, 0xff, 0xee, 0, 0, 0]);
});

test("the text column takes letters, and a copy has the value that is still in the box", async ({
  page,
}) => {
  await openFolder(page, scratchFolder("plain", { "a.bin": Buffer.alloc(8) }));
  await goTo(page, "a.bin");
  // The rows are made again as their bytes arrive.
  let box;
  await expect(async () => {
    box = await page.locator("#hex .letters > span").nth(1).boundingBox();
    expect(box).toBeTruthy();
  }).toPass();
  const { x, y } = box;
  await page.mouse.click(x + 3, y + 6);
  await expect(page.locator("#hex")).toHaveAttribute("data-start", "1");
  await button(page, /^Edit$/).click();
  await page.locator("#new-value").fill("00");
  expect((await saved(page)).bytes).toEqual(Buffer.alloc(8));
  await page.locator("#hex").pressSequentially("be g]");
  await expect(page.locator("#hex .letters .changed")).toHaveCount(5);
  await page.locator("#new-value").fill("zz");
  await saveButton(page).click();
  await expect(page.locator(".editor")).toContainText("Not bytes");
  await page.locator("#new-value").fill("21");
  expect(`${(await saved(page)).bytes}`).toBe("\0be g]!\0");
});

test("comment lines stay lines, and a bad token is corrected where it stands", async ({ page }) => {
  const text = `# one\r\n# two\r\n${SQUARE.replace("1 -1 0\n-1 1", "1 -1 0\n-1,5 1")}`;
  await openFolder(page, scratchFolder("mesh", { "a.mesh": text }));
  await goTo(page, "a.mesh");
  await state(page, "error");
  await page.keyboard.press("F2");
  await expect(page.locator("#new-value")).toHaveValue("-1,5");
  await setValue(page, "-1.25");
  await state(page, "ready");
  await page.locator("#lines").getByText("# one").click();
  await expect(page.locator("#new-value")).toHaveValue("# one\n# two");
  await page.locator("#new-value").press("Control+End");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("# three");
  const expected = text.replace("-1,5", "-1.25").replace("two", "two\r\n# three");
  expect(`${(await saved(page)).bytes}`).toBe(expected);
});

test("a text file grows, a bad value is refused, and a broken model comes back", async ({
  page,
}) => {
  const folder = scratchFolder("mesh", { "a.mesh": SQUARE, "b.txt": "other" });
  await openFolder(page, folder);
  await goTo(page, "a.mesh?at=9&cam=0,0,0,0,0,6");
  await setValue(page, "1,5");
  await expect(page.locator(".editor")).toContainText("decimal point");
  await setValue(page, "-2.25");
  await expect(page.locator("#lines .changed")).toHaveText("-2.25");

  await goTo(page, "b.txt");
  await goTo(page, "a.mesh?at=5&cam=0,0,0,0,0,6");
  await setValue(page, "300");
  await state(page, "error");
  await expect(page.locator("#notices")).toContainText("a.mesh");
  await button(page, "Undo").click();
  await state(page, "ready");
  await expect(page).toHaveURL(/cam=0,0,0,0,0,6/);
  expect(String((await saved(page)).bytes)).toBe(SQUARE.replace("-1 -1", "-2.25 -1"));
  expect(readFileSync(join(folder, "a.mesh"), "utf8")).toBe(SQUARE);
});

test("edits outlive a crash, and where they cannot be stored are not left unasked", async ({
  page,
}) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await openFolder(page, scratchFolder("first", { "a.mesh": SQUARE }));
  await goTo(page, "a.mesh?at=9");
  await setValue(page, "-3");
  await expect(page.locator("#lines .changed")).toHaveText("-3");
  await state(page, "ready");

  for (const worker of page.workers()) {
    await worker.evaluate(() => self.name === "loader" && reportError(new Error("a test's trap")));
  }
  await goTo(page, "");
  await goTo(page, "a.mesh");
  await expect(page.locator("#lines .changed")).toHaveText("-3");

  await page.setInputFiles("#open-folder", scratchFolder("second", { "b.txt": "b" }));
  await expect(page.getByRole("dialog")).toContainText("The changes to a.mesh are not stored");
  await button(page, "Keep editing").click();
  await expect(page.locator("#lines .changed")).toHaveText("-3");

  const asked = page.waitForEvent("dialog");
  page.evaluate(() => location.reload()).catch(() => {});
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await page.setInputFiles("#open-folder", scratchFolder("second", { "b.txt": "b" }));
  await button(page, "Discard").click();
  await expect(page.locator("#crumbs")).toHaveText("second");
});

test("a value is chosen from a list, a colour from a picker, and flags by ticks", async ({
  page,
}) => {
  const bti = Buffer.alloc(64);
  bti.set([0, 0, 0, 8, 0, 8]);
  bti[31] = 32;
  const box = readFileSync(corpus("ta/game/objects3d/box.3do"));
  // The root's header holds the offset of its faces at 40, and a face has its flags at 28.
  const flags = box.readUInt32LE(40) + 28;
  await openFolder(
    page,
    scratchFolder("kinds", { "a.bti": bti, "a.mesh": "CMESH 1 1 0 0 0  0 0 0 1\n", "a.3do": box }),
  );
  await goTo(page, "a.bti?at=6");
  await page.keyboard.press("F2");
  await page.getByRole("combobox", { name: "Choose wrap_s" }).selectOption("mirror");
  await expect(page.locator("#hex .cells .changed")).toHaveText("02");

  await goTo(page, "a.mesh?at=17&len=8");
  await page.getByLabel("Pick colour").fill("#ff3300");
  await expect(page.locator("#lines")).toContainText("1 0.2 0 1");

  await goTo(page, `a.3do?at=${flags}`);
  await button(page, "Flags").click();
  await page.getByRole("checkbox", { name: "flat colour" }).click();
  await page.keyboard.press("Escape");
  box[flags] ^= 1;
  expect((await saved(page)).bytes).toEqual(box);
});

test("the text editor keeps a file's encoding and line ends, and its view follows", async ({
  page,
}) => {
  const stored = (text) => Buffer.from(`[UNITINFO]\r\n{\r\n\tName=${text};\r\n}\r\n`, "latin1");
  await openFolder(page, scratchFolder("mod", { "a.fbi": stored("Größe") }));
  await goTo(page, "a.fbi");
  await button(page, "Editor").click();
  const text = page.getByRole("textbox", { name: "Text of the file" });
  await expect(text).toHaveClass(/cm-content/);
  await text.getByText("Größe").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await page.keyboard.type("Side=É/[;");
  await expect(page.locator("#view")).toContainText("É/[");
  expect((await saved(page)).bytes).toEqual(stored("Größe;\r\n\tSide=É/["));
});
