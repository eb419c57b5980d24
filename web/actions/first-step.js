// What a card of the first page does once its link is shown.

import { importFile } from "../changes/import.js";
import { startTracing } from "../study/trace.js";
import { byId } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/**
 * @param {import("../changes/commands.js").Page} page
 * @param {import("../panes/tours.js").Tour} tour
 */
export async function takeFirstStep(page, { step, texture, hint }) {
  const middle = { x: byId("model").clientWidth / 2, y: byId("model").clientHeight / 2 };
  if (step === "pick") await page.stage.viewport.pick(middle);
  if (step === "trace") await startTracing(page.stage, middle);
  if (step === "paint") await importFile(page, new File([await stripes()], `${texture}.png`));
  toast(hint);
}

function stripes() {
  const canvas = new OffscreenCanvas(128, 128);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  for (let band = 0; band < 16; band++) {
    pen.fillStyle = band % 2 ? "#f5c842" : "#1d5fd0";
    pen.fillRect(8 * band, 0, 8, 128);
  }
  return canvas.convertToBlob();
}
