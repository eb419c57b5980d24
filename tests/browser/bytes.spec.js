// The dissection pane. box.3do holds, in order: a piece (0x00), four texture names (0x34), six
// corner lists (0x50), eight vertices (0x80), six primitives (0xe0) and the name "BOX" (0x1a0).

import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "@playwright/test";
import { corpus, goTo, openFiles } from "./support/page.js";

const BOX = "ta/game/objects3d/box.3do";
const KEYED = "ta/generated/v1-zlib-keyed.gp3";

const pane = (page) => page.getByRole("region", { name: "Bytes" });
const grid = (page) => page.locator("#hex");
const cell = (page, offset) => page.locator(`#hex [data-offset="${offset}"]`);
const button = (page, name) => pane(page).getByRole("button", { name });
const message = (page) => pane(page).getByRole("status");
const fields = (page) => page.getByRole("tree", { name: "Fields" });
const chosenField = (page) => fields(page).getByRole("treeitem", { selected: true });
const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0").toUpperCase());

async function expectSelection(page, start, len) {
  await expect(grid(page)).toHaveAttribute("data-start", String(start));
  await expect(grid(page)).toHaveAttribute("data-len", String(len));
  await expect(cell(page, start)).toBeInViewport();
}

async function expectBytes(page, start, bytes) {
  for (const [index, digits] of hex(bytes).entries()) {
    await expect(cell(page, start + index)).toHaveText(digits);
  }
}

async function enter(page, label, text) {
  await pane(page).getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

const goToOffset = (page, text) => enter(page, "Go to offset", text);
const find = (page, text) => enter(page, "Find", text);

/** Writes a file for this test alone. */
function scratch(name, bytes) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
  return path;
}

async function open(page, path) {
  await openFiles(page, [path]);
  await goTo(page, path.split("/").at(-1));
  await expect(grid(page)).toBeVisible();
}

test("a click selects a byte's field in the hex and the tree", async ({ page }) => {
  await open(page, corpus(BOX));
  await expectBytes(page, 0, readFileSync(corpus(BOX)).subarray(0, 32));
  await expect(pane(page)).toContainText("Every byte explained");

  await cell(page, 0x82).click();
  await expectSelection(page, 0x80, 4);
  await expect(chosenField(page)).toHaveText(/^x-16.*0x80$/);
  await expect(page.locator(".status-field")).toContainText("vertices[0]");

  await cell(page, 0x35).hover();
  await expect(page.locator(".status-field")).toContainText("ArmV3b");

  await fields(page).getByText("vertices[1]").click();
  await expectSelection(page, 0x80 + 12, 12);
});

test("pointers are followed and come back from", async ({ page }) => {
  await open(page, corpus(BOX));
  // The piece's tenth and eleventh words lead to its vertices and primitives, its eighth to its name.
  await cell(page, 0x24).dblclick();
  await expectSelection(page, 0x80, 8 * 12);
  await page.keyboard.press("Backspace");
  await expectSelection(page, 0x24, 4);

  await page.keyboard.press("Control+ArrowRight");
  await page.keyboard.press("Enter");
  await expectSelection(page, 0xe0, 6 * 32);
  await button(page, "Back to the last place").click();
  await expectSelection(page, 0x28, 4);
  await expect(button(page, "Back to the last place")).toBeDisabled();

  await button(page, "Follow to 0x1a0").click();
  await expectSelection(page, 0x1a0, 4);
  await expect(chosenField(page)).toContainText("BOX");
  await page.keyboard.press("Backspace");
  await expectSelection(page, 0x1c, 4);
  await page.keyboard.press("Enter");
  await expectSelection(page, 0x1a0, 4);
});

test("dragging and Shift select a range, which copies as hex", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, corpus(BOX));
  await cell(page, 0x45).dragTo(cell(page, 0x34));
  await expectSelection(page, 0x34, 0x12);
  await page.keyboard.press("Shift+ArrowDown");
  await expectSelection(page, 0x44, 2);
  await page.keyboard.press("Shift+ArrowUp");
  await page.keyboard.press("Control+c");
  await expect(message(page)).toHaveText("Copied 18 bytes as hex.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    hex(Buffer.from("ArmV3b\0ArmV3c\0ArmV")).join(" "),
  );
  await page.keyboard.press("Escape");
  await expect(grid(page)).not.toHaveAttribute("data-start");
});

test("go to takes hex, decimal and relative offsets, and explains a bad one", async ({ page }) => {
  await open(page, corpus(BOX));
  const steps = [
    ["0x1A0", 416],
    ["-0x10", 400],
    ["+3", 403],
    ["128", 128],
  ];
  for (const [text, offset] of steps) {
    await goToOffset(page, text);
    await expectSelection(page, offset, 1);
  }
  const refusals = { 420: /last byte is 0x1a3/, "-999": /before the start/, zz: /Not an offset/ };
  for (const [text, cause] of Object.entries(refusals)) {
    await goToOffset(page, text);
    await expect(message(page)).toHaveText(cause);
  }
  await expectSelection(page, 128, 1);
});

test("find goes both ways, wraps round and says when there is no match", async ({ page }) => {
  await open(page, corpus(BOX));
  await find(page, "armv3");
  await expectSelection(page, 0x34, 5);
  await page.keyboard.press("Enter");
  await expectSelection(page, 0x34 + 7, 5);
  await page.keyboard.press("Shift+Enter");
  await expectSelection(page, 0x34, 5);
  await page.keyboard.press("Shift+Enter");
  await expectSelection(page, 0x34 + 3 * 7, 5);
  await expect(message(page)).toContainText("Wrapped");

  await button(page, "Match case").click();
  await find(page, "armv3");
  await expect(message(page)).toHaveText("Not found.");

  await pane(page).getByRole("button", { name: "Hex", exact: true }).click();
  await find(page, "42 4f58");
  await expectSelection(page, 0x1a0, 3);
  await find(page, "42 4");
  await expect(message(page)).toContainText("pairs of hex digits");
});

test("the inspector reads the selection in either byte order", async ({ page }) => {
  await open(page, scratch("numbers.bin", Buffer.from("0000f0ff0000803f4869", "hex")));
  const value = (name) =>
    page
      .getByRole("row")
      .filter({ has: page.getByRole("rowheader", { name, exact: true }) })
      .getByRole("cell");
  await cell(page, 0).click();
  await expect(value("u32")).toHaveText(String(0xfff00000));
  await expect(value("i32")).toHaveText(String(-0x100000));
  await expect(value("16.16")).toHaveText("-16");
  await expect(value("u64")).toHaveText(String(0x3f800000fff00000n));
  await cell(page, 4).click();
  await expect(value("f32")).toHaveText("1");
  await expect(value("u64")).toBeEmpty();
  await button(page, "Big endian").click();
  await expect(value("u32")).toHaveText(String(0x803f));
  await cell(page, 8).click();
  await expect(value("text")).toHaveText('"Hi"');
  await expect(value("binary")).toHaveText("01001000");
});

test("unclaimed bytes are hatched, counted and can be jumped to", async ({ page }) => {
  const bytes = Buffer.concat([readFileSync(corpus(BOX)), Buffer.from("secret")]);
  await open(page, scratch("longer.3do", bytes));
  await button(page, "6 bytes unclaimed").click();
  await expectSelection(page, 420, 6);
  await expect(page.locator("#hex .unclaimed[data-offset]")).toHaveText(hex(Buffer.from("secret")));
  await cell(page, 422).click();
  await expectSelection(page, 422, 1);
  await expect(chosenField(page)).toHaveCount(0);
});

test("a cut file shows its fields up to the fault, which is marked and named", async ({ page }) => {
  // The cut comes between two words of the piece, so the fault lies just past the last byte.
  await open(page, scratch("cut.3do", readFileSync(corpus(BOX)).subarray(0, 0x20)));
  await cell(page, 4).click();
  await expect(chosenField(page)).toHaveText(/^vertex_count8/);
  await expect(page.locator(".bytes-fault")).toContainText("needs 4 bytes, 0 remain");
  await button(page, "Go to the fault at 0x20").click();
  await expect(cell(page, 0x20)).toHaveClass("fault");
  await expect(chosenField(page)).toContainText("fault");

  // This one takes away the piece's name, so the fault is in the pointer to it.
  await open(page, scratch("nameless.3do", readFileSync(corpus(BOX)).subarray(0, 0x1a0)));
  await expect(page.locator("#hex .fault[data-offset]")).toHaveAttribute("data-offset", "28");
});

test("a keyed archive shows its bytes as stored and as decoded", async ({ page }) => {
  const stored = readFileSync(corpus(KEYED));
  // After the 20-byte header, each byte is mixed with its offset and a key made from the header's.
  const key = ~((stored[12] << 2) | (stored[12] >> 6));
  const decoded = stored.subarray(20, 36).map((byte, index) => (20 + index) ^ key ^ ~byte);
  await open(page, corpus(KEYED));
  await expectBytes(page, 20, decoded);
  await cell(page, 21).click();
  await button(page, "stored").click();
  await expectBytes(page, 20, stored.subarray(20, 36));
  await expectSelection(page, 20, 4);
  expect(hex(decoded)).not.toEqual(hex(stored.subarray(20, 36)));
});

test("an archive's member shows its bytes as stored and as decoded", async ({ page }) => {
  await openFiles(page, [corpus(KEYED)]);
  await goTo(page, "v1-zlib-keyed.gp3/objects3d/cAcolyte.3do");
  // A 3DO starts with its version, 1.
  await expectBytes(page, 0, [1, 0, 0, 0]);
  await button(page, "stored").click();
  // The archive's directory puts this member at 0x14e: one chunk's length, and then the chunk.
  await expectBytes(page, 0, readFileSync(corpus(KEYED)).subarray(0x14e, 0x14e + 16));
  await cell(page, 4).click();
  await expect(chosenField(page)).toHaveText(/^magicSQSH/);
  await expect(button(page, "stored")).toHaveAttribute("aria-pressed", "true");
  await button(page, "decoded").click();
  await expectBytes(page, 0, [1, 0, 0, 0]);
});

test("a member with a corrupt chunk shows its stored bytes and the fault", async ({ page }) => {
  const archive = readFileSync(corpus(KEYED));
  archive[0x14e + 4] ^= 0xff;
  await openFiles(page, [scratch("spoilt.ufo", archive)]);
  await goTo(page, "spoilt.ufo/objects3d/cAcolyte.3do");
  await expectBytes(page, 0, archive.subarray(0x14e, 0x14e + 8));
  await expect(cell(page, 4)).toHaveClass(/fault/);
  await expect(page.locator(".bytes-fault")).toContainText('not "SQSH"');
});

test("bytes that cannot be read are reported in place", async ({ page }) => {
  const path = scratch("changing.bin", "first");
  truncateSync(path, 200_000_000);
  await open(page, path);
  await expectBytes(page, 0, Buffer.from("first"));
  truncateSync(path, 5);
  await goToOffset(page, "150000000");
  await expect(cell(page, 150_000_000)).toHaveText("??");
  await expect(pane(page).getByRole("alert")).toContainText("changed or removed");
  await page.keyboard.press("Backspace");
  await expectBytes(page, 0, Buffer.from("first"));
  await expect(pane(page).getByRole("alert")).toBeHidden();
});

test("a long list folds into ranges", async ({ page }) => {
  // One piece with a million vertices, all at the origin, and an empty name.
  const count = 1_000_000;
  const model = Buffer.alloc(56 + count * 12);
  for (const [word, value] of [
    [0, 1],
    [1, count],
    [3, -1],
    [7, 52],
    [9, 56],
  ]) {
    model.writeInt32LE(value, word * 4);
  }
  await open(page, scratch("crowd.3do", model));
  await goToOffset(page, String(56 + 765_432 * 12 + 4));
  await expect(chosenField(page)).toHaveText(/^y0/);
  await expect(fields(page).getByText("vertices[765432]")).toBeVisible();
  await fields(page).focus();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await expect(chosenField(page)).toContainText("[765400 … 765499]");
});

test("a 5 GB file scrolls to its last bytes, and a search of it can be stopped", async ({
  page,
}) => {
  const [size, tail] = [5_000_000_003, Buffer.from("the very end")];
  const path = scratch("huge.bin", "first");
  const file = openSync(path, "r+");
  writeSync(file, tail, 0, tail.length, size - tail.length);
  closeSync(file);
  await open(page, path);
  await expectBytes(page, 0, Buffer.from("first"));
  await expect(page.locator("#hex .unclaimed")).toHaveCount(0);

  await find(page, "very");
  await expect(pane(page).getByRole("progressbar")).toBeVisible();
  await button(page, "Stop searching").click();
  await expect(pane(page).getByRole("progressbar")).toBeHidden();

  const bar = await pane(page).getByRole("scrollbar").boundingBox();
  await page.mouse.click(bar.x + bar.width / 2, bar.y + bar.height - 2);
  await expectBytes(page, size - tail.length, tail);
  await expect(cell(page, size - 1)).toBeInViewport();
  await expect(cell(page, size)).toHaveCount(0);

  // The wheel moves by pixels however long the file is: ten rows of 18.
  const first = page.locator("#hex [data-offset]").first();
  const top = Number(await first.getAttribute("data-offset"));
  await cell(page, size - 1).hover();
  await page.mouse.wheel(0, -180);
  await expect(first).toHaveAttribute("data-offset", String(top - 10 * 16));

  await goToOffset(page, "0x100000000");
  await expectSelection(page, 2 ** 32, 1);
  await page.keyboard.press("Control+End");
  await expectSelection(page, size - 1, 1);
  await button(page, "Previous match").click();
  await expectSelection(page, size - "very end".length, 4);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true });

  test("a tap selects and a swipe scrolls", async ({ page, context }) => {
    await open(page, scratch("long.bin", Buffer.alloc(100_000)));
    await cell(page, 0x21).tap();
    await expectSelection(page, 0x21, 1);
    const { x, y } = await cell(page, 0x85).boundingBox();
    const session = await context.newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x, y });
    for (const rise of [40, 80, 120]) await touch("touchMove", { x, y: y - rise });
    await touch("touchEnd");
    await expect(cell(page, 0x21)).toHaveCount(0);
    await expect(grid(page)).toHaveAttribute("data-start", String(0x21));
  });
});
