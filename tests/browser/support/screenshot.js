// Calls `Viewport.screenshot`, and decodes what it gives.

/** Lets `takeScreenshot` find the page's viewport. Call it before a model is opened. */
export const watchViewport = (page) =>
  page.evaluate(async () => {
    const { Viewport } = await import(new URL("web/viewport/viewport.js", location.href));
    const { show } = Viewport.prototype;
    Viewport.prototype.show = function (...args) {
      window.watched = this;
      return show.apply(this, args);
    };
  });

/** As `{ width, height, data }` with four bytes a pixel, and the file as `png`. */
export async function takeScreenshot(page) {
  const { width, height, data, png } = await page.evaluate(async () => {
    const file = await window.watched.screenshot();
    const bitmap = await createImageBitmap(file);
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const encode = async (blob) => {
      const reader = new FileReader();
      reader.readAsDataURL(blob);
      await new Promise((done) => reader.addEventListener("load", done));
      return reader.result.split(",")[1];
    };
    const pixels = new Blob([context.getImageData(0, 0, width, height).data]);
    return { width, height, data: await encode(pixels), png: await encode(file) };
  });
  return { width, height, data: Buffer.from(data, "base64"), png: Buffer.from(png, "base64") };
}
