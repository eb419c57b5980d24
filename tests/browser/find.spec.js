// The palette, a texture's users, and the keys that work anywhere.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { chosen, corpus, goTo, linkKeys, openFolder, row, start, state } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const box = (page) => page.getByRole("combobox", { name: "Search" });
const results = (page) => page.getByRole("listbox", { name: "Results" });
const scope = (page, name) => page.locator("#palette").getByRole("button", { name, exact: true });
const finished = (page) => expect(results(page)).toHaveAttribute("aria-busy", "false");

async function search(page, text, within = "All") {
  await page.keyboard.press("Control+k");
  await scope(page, within).click();
  await box(page).fill(text);
  await finished(page);
}

test("a few letters find a model deep in a disc, and then one of its joints", async ({ page }) => {
  await start(page, "./#/sys?src=sample-disc");
  await state(page, "ready");
  await search(page, "koi", "Models");
  await expect(page.locator(".indexing")).toHaveText(/^Indexed \d+ paths$/);
  await expect(results(page).getByRole("option").first()).toContainText(/\.arc\/.*koi\.b[md][dl]/);
  await search(page, "tail koi", "Parts");
  await results(page)
    .getByRole("option", { name: /joint$/ })
    .first()
    .click();
  await expect(chosen(page, "Joints")).toContainText(/tail/i);
});

test("Used by lists the models that the corpus says have a texture", async ({ page }) => {
  const { files } = JSON.parse(readFileSync(corpus("ta/expected.json")));
  const models = Object.entries(files).flatMap(([path, file]) =>
    file.files
      ? Object.entries(file.files).map(([it, { facts }]) => [it, facts, path])
      : [[path, file, path]],
  );
  const inGame = models.filter(
    ([, facts, top]) => top.startsWith("game/") && facts?.kind === "3do",
  );
  const [texture] = files["game/objects3d/ARMClone.3do"].textures;
  const users = inGame
    .filter(([, { textures }]) => textures.some((it) => it.toLowerCase() === texture.toLowerCase()))
    .map(([path]) => path.split("/").at(-1).toLowerCase());
  expect(users.length).toBeGreaterThan(1);

  await openFolder(page, corpus("ta/game"));
  await goTo(page, "objects3d/ARMClone.3do");
  await page.getByRole("tab", { name: /^Textures/ }).click();
  await page.getByRole("tree", { name: /^Textures/ }).pressSequentially(texture);
  const item = row(page, "Textures and colours", new RegExp(`^${texture} `));
  await item.hover();
  await item.getByRole("button", { name: /^Used by/ }).click();
  await finished(page);
  const found = await results(page).locator(".detail").allTextContents();
  expect(found.map((path) => path.split("/").at(-1).toLowerCase()).sort()).toEqual(users.sort());

  await box(page).fill(texture.slice(0, -1));
  await expect(page.locator(".palette-status")).toContainText("Choose one of these");
  await results(page)
    .getByText(new RegExp(`^${texture}$`, "i"))
    .click();
  await expect(page.locator(".palette-status")).toContainText(`Used by ${users.length} models`);
});

test("text and bytes are found across a source, and lead to their place", async ({ page }) => {
  const files = { "a/one.bin": Buffer.from([0, 0, 0xf0, 0x0d]), "b/two.txt": "some <b>Needle" };
  await openFolder(page, scratchFolder("hay", files));
  await search(page, "needle", "Text in files");
  await expect(results(page).getByRole("option")).toHaveText([/<b>Needle.*b\/two.txt at 0x8/]);
  await search(page, "f0 0", "Bytes in files");
  await expect(page.locator(".palette-status")).toContainText("pairs of hex digits");
  await box(page).fill("f0 0d");
  await page.keyboard.press("Enter");
  await expect.poll(() => linkKeys(page)).toMatchObject({ at: "2", len: "2" });
  await expect(page.locator("#crumbs")).toContainText("one.bin");
});

test("brackets step through files, ? lists the keys, and commands run by name", async ({
  page,
}) => {
  await openFolder(page, scratchFolder("steps", { "a.txt": "A", "b.txt": "B", "c.txt": "C" }));
  await goTo(page, "a.txt");
  await page.keyboard.type("]]]");
  await expect(page.getByRole("document", { name: "Text" })).toHaveText("C");
  await page.keyboard.press("[");
  await expect(page.getByRole("document", { name: "Text" })).toHaveText("B");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Previous or next file");
  await page.keyboard.press("Escape");
  await search(page, "dark or");
  await page.keyboard.press("Enter");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("a command's key is only a letter in a filter", async ({ page }) => {
  await start(page, "./#/units?src=sample-game");
  const filter = page.getByRole("searchbox", { name: "Filter" });
  await filter.pressSequentially("[a]?");
  await expect(filter).toHaveValue("[a]?");
});
