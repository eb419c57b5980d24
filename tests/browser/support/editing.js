import { expect } from "@playwright/test";
import { downloaded } from "./downloads.js";

export const SQUARE = "MESH\n2 2\n-1 -1 0\n1 -1 0\n-1 1 0\n1 1 0\n";
export const button = (page, name) => page.getByRole("button", { name });
export const saveButton = (page) => page.getByRole("button", { name: "Save", exact: true });

/** Saves by a button, and closes the report. */
export async function saved(page, by = saveButton(page)) {
  const file = await downloaded(page, () => by.click());
  const report = page.getByRole("dialog", { name: /^Save / });
  await expect(report).toContainText(`${file.name} is among your downloads`);
  await button(report, "Close").click();
  return file;
}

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
