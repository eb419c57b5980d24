/**
 * Must be called in the click or key press itself, with no `await` before it, or Safari refuses.
 * So the text may come later.
 * @param {string | Promise<string>} text
 */
export async function writeClipboard(text) {
  if (typeof text === "string") return navigator.clipboard.writeText(text);
  // A browser without `ClipboardItem` does not mind the wait.
  if (!window.ClipboardItem) return navigator.clipboard.writeText(await text);
  const type = "text/plain";
  const blob = text.then((it) => new Blob([it], { type }));
  // The caller hears of this failure from `text` itself.
  blob.catch(() => {});
  return navigator.clipboard.write([new ClipboardItem({ [type]: blob })]);
}
