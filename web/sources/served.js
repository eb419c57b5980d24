// The folder or file that `hexcavate serve` was given.

import { lazyFolder, Source } from "./source.js";

/** @import { Item } from "./source.js" */

/** @param {string} path Encoded, and either empty or ending in a slash. */
function folderAt(path) {
  return lazyFolder(async () => {
    const response = await fetch(`source/list/${path.slice(0, -1)}`).catch(() => null);
    if (!response) throw new Error("`hexcavate serve` has stopped");
    if (!response.ok) throw new Error(`the folder could not be listed (${response.status})`);
    /** @type {{ folders: string[], files: string[] }} */
    const { folders, files } = await response.json();
    /** @type {Map<string, Item>} */
    const children = new Map();
    for (const name of folders) children.set(name, folderAt(`${path}${encodeURIComponent(name)}/`));
    for (const name of files) {
      const url = new URL(`source/file/${path}${encodeURIComponent(name)}`, location.href).href;
      children.set(name, { url });
    }
    return children;
  });
}

/** Null on any other server. */
export function servedSource() {
  /** @type {HTMLMetaElement | null} */
  const mark = document.querySelector('meta[name="served"][data-kind]');
  if (!mark) return null;
  const source = new Source(mark.content, folderAt(""));
  if (mark.dataset.kind === "file") source.loneFile = mark.content;
  return source;
}
