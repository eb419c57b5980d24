// What a link's keys mean to one document.

/** @import { Document, Notice } from "./protocol.js" */
/** @typedef {Record<string, string>} Keys */

/**
 * The keys that this document reads, and that differ from its defaults.
 * @param {Document} shown
 * @param {Keys} keys
 */
export function optionsOf({ controls, sections, defaults: others }, keys) {
  const defaults = new Map(Object.entries(others));
  for (const control of controls) defaults.set(control.key, control.default);
  for (const { hideKey } of sections) if (hideKey) defaults.set(hideKey, "");
  const isSet = (/** @type {[string, string]} */ [key, value]) =>
    defaults.has(key) && defaults.get(key) !== value;
  return Object.fromEntries(Object.entries(keys).filter(isSet));
}

/**
 * Those that suit the next file too, unlike the camera or which pieces are hidden.
 * @param {Document} shown
 * @param {Keys} keys
 */
export function lastingKeys({ controls }, keys) {
  const lasts = (/** @type {string} */ key) => controls.some((control) => control.key === key);
  return Object.fromEntries(Object.entries(keys).filter(([key]) => lasts(key)));
}

/**
 * Those of another file's that this one has a control for, with that value among its choices.
 * @param {Document} shown
 * @param {Keys} keys
 */
export function offeredKeys({ controls }, keys) {
  const isOffered = (/** @type {[string, string]} */ [key, value]) => {
    const kind = controls.find((control) => control.key === key)?.kind;
    if (kind?.type === "choice") return kind.options.some((option) => option.value === value);
    if (kind?.type === "range") return Number(value) >= kind.min && Number(value) <= kind.max;
    return Boolean(kind);
  };
  return Object.fromEntries(Object.entries(keys).filter(isOffered));
}

/**
 * The keys that would use these dropped files with the document, if it takes them all.
 * @param {Document} shown
 * @param {Keys} keys
 * @param {string[]} names
 */
export function keysToUse({ accepts, defaults }, keys, names) {
  if (!accepts || names.length === 0) return null;
  const { suffixes, key, separator } = accepts;
  const suffix = (/** @type {string} */ name) => name.split(".").at(-1)?.toLowerCase() ?? "";
  if (!names.every((name) => suffixes.includes(suffix(name)))) return null;
  const inUse = (keys[key] ?? defaults[key]).split(separator);
  const kept = inUse.filter((path) => path && !names.map(suffix).includes(suffix(path)));
  return { [key]: [...kept, ...names.map((name) => `/${name}`)].join(separator), frame: "" };
}

/**
 * Why the view may not be the one that the link was made from.
 * @param {Document} shown
 * @param {Keys} keys
 * @returns {Notice[]}
 */
export function linkNotices({ hash }, { h, v }) {
  const isOtherCopy = hash && h && h !== hash;
  const texts = [
    Number(v) > 1 && "This link was made by a newer Hexcavate, so the view may differ.",
    isOtherCopy && "Your copy of this file differs from the one that the link was made from.",
  ];
  return texts.flatMap((text) => (text ? { level: "warning", text, offset: null } : []));
}
