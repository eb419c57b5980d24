// A picture of the scene with no background.
//
// Materials blend in ways that leave no usable alpha. So the scene is drawn over black and over
// white, and how much a pixel changes is how transparent it is.

/**
 * Leaves the canvas in need of a new frame.
 * @param {import("./bindings.js").ViewportEngine} engine
 * @param {OffscreenCanvas} canvas the one that it draws on
 * @returns {ImageData}
 */
export function cutOut(engine, canvas) {
  const hasGrading = engine.drawBare(0, true);
  const picture = read(canvas);
  // A white background would bloom over what stands before it.
  if (hasGrading) engine.drawBare(0, false);
  const black = hasGrading ? read(canvas).data : picture.data;
  engine.drawBare(255, false);
  const white = read(canvas).data;

  const { data } = picture;
  for (let at = 0; at < data.length; at += 4) {
    let alpha = 0;
    for (let part = at; part < at + 3; part++) {
      // A glow hides nothing, but needs some alpha to carry its colour.
      alpha = Math.max(alpha, Math.min(255, 255 - white[part] + black[part]), data[part]);
    }
    for (let part = at; part < at + 3; part++) data[part] = (data[part] * 255) / (alpha || 1);
    data[at + 3] = alpha;
  }
  return picture;
}

/** @param {OffscreenCanvas} canvas */
export function read(canvas) {
  const context = blankContext(canvas.width, canvas.height);
  context.drawImage(canvas, 0, 0);
  return context.getImageData(0, 0, canvas.width, canvas.height);
}

/**
 * @param {number} width
 * @param {number} height
 */
export function blankContext(width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser has no room for the picture");
  return context;
}

/** @param {ImageData} picture */
export function onCanvas(picture) {
  const context = blankContext(picture.width, picture.height);
  context.putImageData(picture, 0, 0);
  return context.canvas;
}
