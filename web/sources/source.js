// One type over the four ways in which a browser hands over files.

import { nameOf } from "../link.js";
import { breathe } from "../ui/dom.js";

/**
 * @typedef {{ children: () => Promise<Map<string, Item>> }} Folder
 * @typedef {Folder | Blob | { url: string } | { file: () => Promise<Blob> }} Item
 */

/** A folder of the user's, or some loose files taken together as one. */
export class Source {
  /** @type {Folder} */ #root;

  /**
   * @param {string} name
   * @param {Folder} root
   */
  constructor(name, root) {
    this.name = name;
    this.#root = root;
    /** The name of the only file, if a single file was opened. */
    this.loneFile = "";
    /** @type {string[]} The names of the files, if nothing but files was opened. */
    this.looseFiles = [];
    /** Whether it is one folder, which has its name. */
    this.isFolder = false;
    /** The id that links give a sample. */
    this.sample = "";
    /** @type {Record<string, string>} The keys by which a link brings this source with it. */
    this.linkKeys = {};
    /** @type {Map<string, Blob>} The files that came in a link, by path. */
    this.carried = new Map();
    /** Whether it is on another server, and so cannot be opened together with local files. */
    this.isForeign = false;
    /**
     * What lets the source be opened again on a later visit. It may never come.
     * @type {Promise<FileSystemHandle[] | null>}
     */
    this.handles = Promise.resolve(null);
  }

  /** @param {string} path */
  async list(path) {
    const folder = await this.#find(path);
    if (!("children" in folder)) throw new Error("this is not a folder");
    /** @type {{ folders: string[], files: string[] }} */
    const names = { folders: [], files: [] };
    for (const [name, item] of await folder.children()) {
      ("children" in item ? names.folders : names.files).push(name);
    }
    return names;
  }

  /** @param {string} path */
  async open(path) {
    const item = await this.#find(path);
    if ("children" in item) throw new Error("this is a folder");
    return "file" in item ? item.file() : item;
  }

  /** @param {string} path */
  async #find(path) {
    /** @type {Item | undefined} */
    let item = this.#root;
    for (const name of path.split("/").filter(Boolean)) {
      item = "children" in item ? (await item.children()).get(name) : undefined;
      if (!item) throw new Error("no such file or folder");
    }
    return item;
  }
}

/**
 * A folder that is listed once, when it is first needed. A failure is not kept.
 * @param {() => Promise<Map<string, Item>>} list
 * @returns {Folder}
 */
export function lazyFolder(list) {
  /** @type {Promise<Map<string, Item>> | null} */
  let listed = null;
  return {
    children() {
      listed ??= list().catch((error) => {
        listed = null;
        throw error;
      });
      return listed;
    },
  };
}

/**
 * One folder is the source itself; anything else is put in a folder together.
 * @param {[string, Item][]} items
 */
export function sourceOf(items) {
  const [name, first] = items[0];
  if (items.length === 1 && "children" in first)
    return Object.assign(new Source(name, first), { isFolder: true });
  const title = items.length === 1 ? name : `${name} and ${items.length - 1} more`;
  const source = new Source(title, { children: async () => new Map(items) });
  if (items.length === 1) source.loneFile = name;
  if (items.every(([, item]) => !("children" in item))) source.looseFiles = items.map(([it]) => it);
  return source;
}

/**
 * @param {FileSystemHandle} handle
 * @returns {Item}
 */
function handleItem(handle) {
  if (handle.kind === "file") {
    return { file: () => /** @type {FileSystemFileHandle} */ (handle).getFile() };
  }
  return lazyFolder(async () => {
    const children = new Map();
    for await (const child of /** @type {FileSystemDirectoryHandle} */ (handle).values()) {
      children.set(child.name, handleItem(child));
      if (children.size % 500 === 0) await breathe();
    }
    return children;
  });
}

/** @param {FileSystemHandle[]} handles */
export function fromHandles(handles) {
  const source = sourceOf(handles.map((handle) => [handle.name, handleItem(handle)]));
  source.handles = Promise.resolve(handles);
  return source;
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Item}
 */
function entryItem(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return { file: () => new Promise((resolve, reject) => file.file(resolve, reject)) };
  }
  return lazyFolder(async () => {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const children = new Map();
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (batch.length === 0) return children;
      for (const child of batch) children.set(child.name, entryItem(child));
    }
  });
}

/**
 * Must be called while the drop is being handled, after which its items are gone.
 * @param {DataTransfer} dropped
 */
export function fromDrop(dropped) {
  const files = [...dropped.items].filter((item) => item.kind === "file");
  const items = files.flatMap((item) => {
    // Entries reach the folders that Chrome refuses handles for.
    const entry = item.webkitGetAsEntry();
    const file = entry ? null : item.getAsFile();
    if (entry) return [/** @type {[string, Item]} */ ([entry.name, entryItem(entry)])];
    return file ? [/** @type {[string, Item]} */ ([file.name, file])] : [];
  });
  if (items.length === 0) return null;
  const source = sourceOf(items);
  source.handles = Promise.all(files.map((item) => item.getAsFileSystemHandle?.())).then(
    (handles) => (handles.every(Boolean) ? /** @type {FileSystemHandle[]} */ (handles) : null),
    () => null,
  );
  return source;
}

/**
 * From a plain input, which gives a folder as a flat list of every file beneath it.
 * @param {FileList} files Not empty, and not to be changed afterwards.
 */
export function fromFileList(files) {
  const top = files[0].webkitRelativePath.split("/")[0];
  if (!top) return sourceOf([...files].map((file) => [file.name, file]));
  const sort = () =>
    sortIntoFolders(files.length, (at) => [files[at].webkitRelativePath, files[at]]);
  return new Source(top, lazyFolder(sort));
}

/** @param {Map<string, Blob>} files By path. The first gives the source its name. */
export function fromPaths(files) {
  const all = [...files];
  const sort = () => sortIntoFolders(all.length, (at) => [`/${all[at][0]}`, all[at][1]]);
  return new Source(`${nameOf(all[0][0])} and ${all.length - 1} more`, lazyFolder(sort));
}

/**
 * @param {number} count
 * @param {(index: number) => [string, Item]} at A path, whose first name is dropped, and its file.
 */
async function sortIntoFolders(count, at) {
  /** @type {Map<string, Map<string, Item>>} */
  const folders = new Map([["", new Map()]]);
  /** @type {(path: string, item: Item) => void} */
  const place = (path, item) => {
    const cut = path.lastIndexOf("/");
    const parent = path.slice(0, cut);
    if (!folders.has(parent)) {
      const children = new Map();
      folders.set(parent, children);
      place(parent, { children: async () => children });
    }
    folders.get(parent)?.set(path.slice(cut + 1), item);
  };
  for (let index = 0; index < count; index++) {
    const [path, file] = at(index);
    place(path.slice(path.indexOf("/")), file);
    if (index % 500 === 499) await breathe();
  }
  return /** @type {Map<string, Item>} */ (folders.get(""));
}

/**
 * @typedef {object} Sample A row of `samples/index.json`.
 * @property {string} id
 * @property {string} title
 * @property {string} summary
 * @property {{ path: string }[]} files
 * @property {string} start The path to show first.
 */

/** @returns {Promise<Sample[]>} */
export const fetchSamples = () =>
  fetch("samples/index.json")
    .then((response) => response.json())
    .catch(() => []);

/** @param {Sample} sample */
export function fromSample({ id, title, files }) {
  /** @param {string} path */
  const download = async (path) => {
    const response = await fetch(`samples/${path}`);
    if (!response.ok) throw new Error(`the sample could not be fetched (${response.status})`);
    return response.blob();
  };
  const paths = files.map(({ path }) => `${id}/${path}`);
  const list = async () => {
    const blobs = await Promise.all(paths.map(download));
    return sortIntoFolders(paths.length, (at) => [paths[at], blobs[at]]);
  };
  const source = new Source(title, lazyFolder(list));
  source.sample = id;
  return source;
}
