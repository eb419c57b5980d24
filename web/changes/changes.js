// The list of changes. Each stays with its source, whatever is laid over that, and is there again
// when a source of that name is opened.

import { emit } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { Change } from "./change.js";
import { forget, keep, load } from "./store.js";

/** @import { Loader } from "../loader/loader.js" */
/** @import { Editable } from "../protocol.js" */
/** @import { Source } from "../sources/source.js" */
/** @import { State } from "./change.js" */

/** Sends `change`. */
export class Changes extends EventTarget {
  /** @type {Change[]} */ #all = [];
  /** @type {Map<string, Source>} By what it is known by, the source that has what was stored. */
  #owners = new Map();
  /** @type {WeakMap<Source, string>} */ #names = new WeakMap();
  /** @type {WeakSet<Source>} */ #restored = new WeakSet();
  #loader;

  /** @param {Loader} loader */
  constructor(loader) {
    super();
    this.#loader = loader;
    addEventListener("beforeunload", (event) => {
      if (this.#all.some((it) => it.isMade && !it.isKept)) event.preventDefault();
    });
  }

  /**
   * @param {Editable} file
   * @param {string} way The path that it was opened by.
   */
  of(file, way) {
    const source = this.#loader.sources[file.source];
    const isOwn = (/** @type {Change} */ it) =>
      it.source === source && it.file.key === file.key && !it.isAside;
    return Object.assign(this.#all.find(isOwn) ?? this.#add(source, file), { file, way });
  }

  /**
   * @param {Source} source
   * @param {Editable} file
   */
  #add(source, file) {
    const change = new Change(this.#loader, source, file, (it, before) => this.#keep(it, before));
    this.#all.push(change);
    return change;
  }

  /**
   * Those of these sources, in force or not.
   * @param {Source[]} sources
   */
  in(sources) {
    return this.#all.filter((it) => sources.includes(it.source) && it.isMade);
  }

  /**
   * What is stored for sources that are not open.
   * @param {Source[]} open
   */
  async elsewhere(open) {
    const names = open.map((source) => this.#names.get(source));
    return (await load().catch(() => [])).filter(({ stored }) => !names.includes(stored.source));
  }

  /**
   * Must come before the loader is given these sources.
   * @param {Source[]} sources
   */
  adopt(sources) {
    // A link that brought its files carries their edits itself.
    for (const source of sources.filter((it) => !it.linkKeys.data)) {
      let name = this.#names.get(source) ?? (source.sample || source.name);
      const isOthers = (/** @type {Source} */ it) => it !== source && this.#names.get(it) === name;
      while (sources.some(isOthers)) name += " again";
      this.#names.set(source, name);
      if (this.#owners.get(name) === source) continue;
      this.#owners.set(name, source);
      this.#restored.delete(source);
      this.drop(this.#all.filter((it) => it.source === source));
    }
  }

  /**
   * Forgets them here, and leaves what is stored. It takes effect at the loader's next `mount`.
   * @param {Change[]} changes
   */
  drop(changes) {
    this.#all = this.#all.filter((it) => !changes.includes(it));
    for (const { source, file } of changes) this.#loader.forgetChange(source, file.key);
  }

  /** Puts in force what was stored for the loader's sources. */
  async restore() {
    const { sources } = this.#loader;
    for (const [place, source] of sources.entries()) {
      const name = this.#names.get(source);
      if (!name || this.#restored.has(source)) continue;
      const found = await load(name).catch(() => []);
      const prints = await Promise.all(
        found.map(({ stored: { file } }) =>
          this.#loader
            .write({ verb: "fingerprint", source: place, key: file.key })
            .catch((error) => {
              // A file that cannot be read is not the one that was changed.
              if (["AbortError", "CrashError"].includes(error.name)) throw error;
            }),
        ),
      );
      if (sources !== this.#loader.sources || this.#restored.has(source)) return;
      this.#restored.add(source);
      const keys = found.map(({ stored }) => stored.file.key);
      const others = keys.filter(
        (_, at) => ![prints[at], ""].includes(found[at].stored.base ?? ""),
      );
      const sent = found.map(({ stored: { id, file, base }, state }, at) => {
        const isOthers = others.some((key) => key !== file.key && file.key.startsWith(`${key}/`));
        const isLost = ![prints[at], ""].includes(base ?? "") || isOthers;
        const isAside =
          isLost || this.in([source]).some((it) => !it.isAside && it.file.key === file.key);
        const change = this.#add(source, { ...file, source: place });
        return Object.assign(change, { id, base, state, isAside, isKept: true }).send();
      });
      await Promise.all(sent);
    }
    emit(this, "change");
  }

  /**
   * @param {Change} change
   * @param {State} before
   */
  async #keep(change, before) {
    const [name, wasKept, { state }] = [this.#names.get(change.source), change.isKept, change];
    change.isKept = false;
    emit(this, "change");
    if (!name) return;
    try {
      await (change.isMade ? keep(name, change, wasKept ? before : null) : forget(change.id));
      change.isKept = change.isMade && change.state === state;
    } catch {
      toast("The browser would not store this change. Save your mod before you leave the page.");
    }
  }
}
