// Screen readers, contrast and small screens.

import { expect, test } from "@playwright/test";
import { expectAccessible } from "./support/axe.js";
import { goTo, row, start, state } from "./support/page.js";

for (const colorScheme of ["dark", "light"]) {
  test(`axe finds nothing serious in any main view, in ${colorScheme}`, async ({ page }) => {
    test.slow();
    // axe takes its time over each byte in sight.
    await page.setViewportSize({ width: 1000, height: 600 });
    await page.emulateMedia({ colorScheme });
    await start(page);
    await expect(page.locator(".sample").first()).toBeVisible();
    await expectAccessible(page, "the empty page");
    for (const link of [
      "objects3d?src=sample-game",
      "units",
      "units/mattock.fbi",
      "scripts/mattock.cob",
      "unitpics/mattock.pcx",
      "palettes/palette.pal",
      "torus.mesh?src=sample-surfaces",
      "files/res/Object/Koi.arc/bmdr/koi.bmd?src=sample-disc&frame=0",
      // A stage is slow to draw, and its panes have the same colours.
      ...(colorScheme === "dark" ? ["files/res/Stage/F_HX100?frame=0"] : []),
      "objects3d/mattock.3do?src=sample-game&node=1&frame=0",
    ]) {
      await goTo(page, link);
      await state(page, "ready");
      await expectAccessible(page, link);
    }
    await page.keyboard.press("F2");
    await expectAccessible(page, "editing");
    await page.getByRole("button", { name: "Search", exact: true }).click();
    await page.keyboard.type("mat");
    await expect(page.locator("#results")).toHaveAttribute("aria-busy", "false");
    await expectAccessible(page, "the palette");
    await page.keyboard.press("Escape");
    await page.keyboard.press("?");
    await expectAccessible(page, "the keys");
  });
}

/** Presses Tab until it has gone round, and names the controls in sight that it never stopped at. */
async function missedByTab(page) {
  await page.locator("#header button:visible").first().focus();
  await page.evaluate(() => {
    window.reached = new Set([document.activeElement]);
  });
  const isBack = () => {
    const [first] = window.reached;
    window.reached.add(document.activeElement);
    return document.activeElement === first;
  };
  let presses = 0;
  do {
    await page.keyboard.press("Tab");
    expect(++presses, "Tab is trapped").toBeLessThan(200);
  } while (!(await page.evaluate(isBack)));
  // Arrow keys move within these groups, so one stop is enough.
  const groups = "[role=tree], [role=tablist], [role=grid], [role=listbox], [role=toolbar]";
  const controls = page.locator(`:is(a[href], button, input, select, textarea, ${groups}):visible`);
  return controls.evaluateAll(
    (all, groups) =>
      all
        .filter((it) => !it.matches(":disabled") && !it.parentElement.closest(groups))
        .filter((it) => ![...window.reached].some((stop) => it.contains(stop)))
        .map((it) => it.outerHTML.slice(0, 120)),
    groups,
  );
}

test("every other kind of view passes axe, and Tab reaches all of it", async ({ page }) => {
  test.slow();
  await page.setViewportSize({ width: 1000, height: 600 });
  await start(page);
  const [objects, koi] = ["files/res/Object", "files/res/Object/Koi.arc/bmdr/koi.bmd"];
  for (const link of [
    "objects3d/mattock.3do?src=sample-game&frame=0",
    "units",
    "units/mattock.fbi",
    "scripts/mattock.cob",
    "textures/logos.gaf",
    "palettes/palette.pal",
    "maps/skerry.tnt",
    "readme.txt",
    "klein-bottle.mesh?src=sample-surfaces",
    "?src=sample-disc",
    "?holds=1",
    `${objects}/Koi.arc/bck/koi.bck`,
    `${objects}/Pine.arc?together=placed&frame=0`,
    `${objects}/Maple.arc/bmdr/maple.bmd?diff=${objects}/Ginkgo.arc/bmdr/ginkgo.bmd`,
    `${koi}?as=points&from=0x400`,
    `${koi}?as=picture`,
    "files/res/Tables/swim.pad?ksy=",
    "files/res/Tables/koi.prm",
    "files/res/Stage/F_HX100/R00_00.arc/kcl/room.kcl",
    "files/Audiores/pond.baa",
    "files/Movie/ripples.thp",
    "files/res/Msg/lake.bmg",
    "files/res/Layout/title.arc/scrn/title.blo",
    "files/res/Layout/title.arc/font/small.bfn",
    "files/res/Particle/lake.jpc?frame=0",
    "sys/main.dol",
  ]) {
    await goTo(page, link);
    await state(page, "ready");
    await expectAccessible(page, link, { without: "#hex" });
    expect.soft(await missedByTab(page), link).toEqual([]);
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true });

  test("every tool is in reach, and a chosen file has the whole width", async ({ page }) => {
    await start(page, "./#/torus.mesh?src=sample-surfaces");
    await state(page, "ready");
    for (const button of await page.locator("#header button:visible").all()) {
      await expect(button).toBeInViewport({ ratio: 1 });
    }
    await page.getByRole("button", { name: "Files pane" }).tap();
    await row(page, "Files", /^(?!torus).*\.mesh/)
      .first()
      .tap();
    await expect(page.locator("#files")).toBeHidden();
    await state(page, "ready");
    const { width, height } = await page.locator("#viewport").boundingBox();
    expect(width).toBe(375);
    expect(height).toBeGreaterThan(220);
    await page.locator("#viewport").tap();
    await expect(page).toHaveURL(/at=\d+/);

    const { x, y } = await page.locator("#viewport").boundingBox();
    const session = await page.context().newCDPSession(page);
    const touch = (type, touchPoints, timestamp) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
    const now = Date.now() / 1000;
    await touch("touchStart", [{ x: x + width / 2, y: y + height / 2 }], now);
    await page.waitForTimeout(700);
    await touch("touchEnd", [], now + 0.7);
    await expect(page.getByRole("menuitem", { name: "Fit the view" })).toBeVisible();
  });
});
