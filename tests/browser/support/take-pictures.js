// Takes the pictures of the first page's cards and of the README, from the built site's samples.

import { readFileSync, writeFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import { SITE, serve } from "./server.js";

const { tours } = JSON.parse(readFileSync("web/tours/index.json", "utf8"));
const CARD_WIDTH = 400;
/** The left, top and width of what each card shows of the page. */
const CROPS = {
  triangle: [242, 130, 776],
  level: [380, 130, 520],
  retexture: [400, 150, 460],
  diff: [590, 80, 690],
  trace: [300, 76, 718],
};
const server = await serve(0, SITE);
const browser = await chromium.launch(launchOptions());

for (const { id, title } of tours) {
  const viewport = { width: 1280, height: 800 };
  const page = await browser.newPage({ viewport, colorScheme: "dark", serviceWorkers: "block" });
  await page.goto(server.url);
  await page.getByRole("link", { name: title }).click();
  // The hint comes once the card's step is done.
  await page.locator("#toast:not(:empty)").waitFor({ timeout: 90_000 });
  if (id === "level") await page.locator("#viewport").press("Enter");
  await page.locator("#toast:empty").waitFor({ state: "attached" });
  await page.screenshot({ path: `docs/pictures/${id}.png` });

  const [x, y, width] = CROPS[id];
  const clip = { x, y, width, height: 0.7 * width, scale: CARD_WIDTH / width };
  const session = await page.context().newCDPSession(page);
  const { data } = await session.send("Page.captureScreenshot", {
    format: "jpeg",
    quality: 82,
    clip,
  });
  writeFileSync(`web/tours/${id}.jpg`, Buffer.from(data, "base64"));
  await page.close();
}
await browser.close();
server.close();
