// Back and Forward, and links that lead away from what is open.

import { deflateRawSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { button, SQUARE, setToken } from "./support/editing.js";
import { goTo, linkKeys, openFolder, row, start, state } from "./support/page.js";
import { scratchFolder } from "./support/scratch.js";

const crumbs = (page) => page.locator("#crumbs");
const scrollOf = (list) => list.evaluate((it) => it.scrollTop);
const paste = (page, link) =>
  page.evaluate((it) => Object.assign(location, { hash: it }) && 0, link);

test("Back asks before it puts one's own folder away, and Forward brings it back", async ({
  page,
}) => {
  await start(page, "./#/readme.txt?src=sample-game");
  await state(page, "ready");
  await openFolder(page, scratchFolder("mine", { "a.mesh": SQUARE }));
  await page.goBack();
  await button(page, "Keep it open").click();
  await expect(page).toHaveURL(/#\/\?src=mine$/);
  await expect(crumbs(page)).toHaveText("mine");

  await goTo(page, "a.mesh?at=9");
  await setToken(page, "-3");
  await page.evaluate(() => history.go(-2));
  await button(page, "Close it").click();
  await expect(crumbs(page)).toContainText("readme.txt");
  await page.evaluate(() => history.go(2));
  await expect(page.locator("#lines .changed")).toHaveText("-3");
  await expect(page.locator("#notices")).toBeEmpty();
});

test("Back asks too where the page has been reloaded since", async ({ page }) => {
  await start(page);
  await page.locator(".sample").first().click();
  await expect(page).toHaveURL(/src=sample/);
  await openFolder(page, scratchFolder("mine", { "a.txt": "a" }));
  await page.reload();
  await openFolder(page, scratchFolder("mine", { "a.txt": "a" }));
  await page.goBack();
  await button(page, "Keep it open").click();
  await expect(page).toHaveURL(/src=mine/);
  await state(page, "ready");
});

test("a pasted link that is refused leaves the editor, and the address, as they were", async ({
  page,
}) => {
  // Changes that are stored need no question.
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await openFolder(page, scratchFolder("mine", { "a.mesh": SQUARE }));
  await goTo(page, "a.mesh?at=9");
  await setToken(page, "-3");
  for (const [link, refusal] of [
    ["/readme.txt?src=sample-game", "Keep editing"],
    [`/b.mesh?embed=1&data=1.${deflateRawSync(SQUARE).toString("base64url")}`, "Keep editing"],
    ["/?url=http://127.0.0.1:1/never-asked.iso", "Cancel"],
  ]) {
    await paste(page, link);
    await page.getByRole("dialog").getByRole("button", { name: refusal }).click();
    await expect(page).toHaveURL(/#\/a\.mesh\?src=mine/);
    await state(page, "ready");
    await expect(page.locator("#new-value")).toBeVisible();
    await expect(page.locator("#lines .changed")).toHaveText("-3");
  }
  await setToken(page, "-4");
  await expect.poll(() => linkKeys(page).at).toBe("9");
});

test("Back returns to the same scroll, cursor and focus in a grid and a list", async ({ page }) => {
  const texts = Array.from({ length: 300 }, (_, at) => [`${100 + at}.txt`, "text"]);
  await openFolder(page, scratchFolder("many", { ...Object.fromEntries(texts), "0.bti": "" }));
  for (const [layout, role, item] of [
    ["Grid", "listbox", "option"],
    ["List", "tree", "treeitem"],
  ]) {
    await page.getByRole("button", { name: layout, exact: true }).click();
    const list = page.getByRole(role, { name: "Folder contents" });
    await list.press("End");
    await list.getByRole(item, { name: /^390\.txt/ }).waitFor();
    const scroll = await scrollOf(list);
    expect(scroll).toBeGreaterThan(1000);
    await list.getByRole(item, { name: /^390\.txt/ }).click();
    await expect(page.getByRole("document", { name: "Text" })).toBeVisible();
    await state(page, "ready");
    await page.goBack();
    await expect(list).toBeFocused();
    expect(await scrollOf(list)).toBe(scroll);
    await expect(list.getByRole(item, { selected: true })).toContainText("390.txt");
  }
});

test("Back returns to a catalogue's filter, scroll and card", async ({ page }) => {
  const unit = (at) => `[UNITINFO]{UnitName=u${at};Name=${at % 2 ? "Odd" : "Even"} ${at};}`;
  const units = Array.from({ length: 240 }, (_, at) => [`units/u${at}.fbi`, unit(at)]);
  await openFolder(page, scratchFolder("mod", Object.fromEntries(units)));
  await goTo(page, "units");
  const filter = page.getByRole("searchbox", { name: "Filter" });
  await filter.fill("odd");
  const [card, shelves] = [page.getByRole("link", { name: /^Odd 99 / }), page.locator(".shelves")];
  await card.scrollIntoViewIfNeeded();
  const scroll = await scrollOf(shelves);
  expect(scroll).toBeGreaterThan(500);
  await card.click();
  await expect(crumbs(page)).toContainText("u99.fbi");
  await page.goBack();
  await expect(card).toBeFocused();
  await expect(filter).toHaveValue("odd");
  await expect(shelves.getByRole("link", { name: /^Even/ })).toHaveCount(0);
  expect(await scrollOf(shelves)).toBe(scroll);
});

test("Back returns to the inspector's tab, row, scroll and focus", async ({ page }) => {
  await page.setViewportSize({ width: 1400, height: 400 });
  await start(page, "./#/objects3d/mattock.3do?src=sample-game");
  await state(page, "ready");
  await page.getByRole("tab", { name: /^Textures/ }).click();
  const list = page.getByRole("tree", { name: "Textures" });
  await list.press("End");
  const [scroll, last] = [await scrollOf(list), await list.locator(".cursor").textContent()];
  expect(scroll).toBeGreaterThan(0);
  await goTo(page, "objects3d/kiln.3do");
  await page.getByRole("tab", { name: /^Pieces/ }).click();
  await page.goBack();
  await expect(list).toBeFocused();
  await expect(list.locator(".cursor")).toHaveText(last);
  expect(await scrollOf(list)).toBe(scroll);
});

test("history is called no more often than Safari allows, and ends at the right address", async ({
  page,
}) => {
  await page.addInitScript(() => {
    window.calls = [];
    for (const name of ["pushState", "replaceState"]) {
      const call = History.prototype[name];
      History.prototype[name] = function (...values) {
        calls.push(performance.now());
        return call.apply(this, values);
      };
    }
  });
  const names = Array.from({ length: 60 }, (_, at) => `${100 + at}.txt`);
  await openFolder(page, scratchFolder("many", Object.fromEntries(names.map((it) => [it, it]))));
  await row(page, "Files", /^100/).click();
  for (const name of names) {
    await page.waitForFunction(
      (it) => document.title.startsWith(it) && document.documentElement.dataset.state === "ready",
      name,
    );
    await page.keyboard.press("]");
  }
  await expect(page).toHaveURL(/159\.txt\?src=many/);
  const calls = await page.evaluate(() => window.calls);
  expect(calls.filter((time, at) => calls[at + 100] < time + 30_000)).toEqual([]);
});
