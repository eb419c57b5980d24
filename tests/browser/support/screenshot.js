import { downloaded, fromMenu } from "./downloads.js";
import { decodePng } from "./page.js";

/** Export's screenshot, as `{ width, height, data }` with four bytes a pixel, and as `png`. */
export async function takeScreenshot(page) {
  const { bytes } = await downloaded(page, () => fromMenu(page, "Export", "Screenshot"));
  return { ...(await decodePng(page, bytes)), png: bytes };
}
