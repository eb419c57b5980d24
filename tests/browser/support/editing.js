import { expect } from "@playwright/test";
import { downloaded } from "./downloads.js";

export const SQUARE = "MESH\n2 2\n-1 -1 0\n1 -1 0\n-1 1 0\n1 1 0\n";
export const button = (page, name) => page.getByRole("button", { name });
export const saved = (page) => downloaded(page, () => button(page, "Save a copy").click());

export async function setValue(page, text) {
  await page.keyboard.press("F2");
  await page.locator("#new-value").fill(text);
  await page.keyboard.press("Enter");
}

/** Sets a token of a text file, and waits until that shows. */
export async function setToken(page, text) {
  await setValue(page, text);
  await expect(page.locator("#lines .changed")).toHaveText(text);
  await expect(page.locator("html")).toHaveAttribute("data-state", "ready");
}
