// Screen readers, contrast and small screens.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { goTo, row, start, state } from "./support/page.js";

async function expectAccessible(page, view) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const told = grave.flatMap(({ id, nodes }) =>
    nodes.slice(0, 5).map((node) => `${id}: ${node.target} ${node.any[0]?.message ?? ""}`),
  );
  expect.soft(told, view).toEqual([]);
}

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
  });
});
