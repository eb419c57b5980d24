// Preferences that outlast a visit. The page works without them where storage is refused.

const KEY = "hexcavate.settings";
/** Raise this with any change that an older page would misread, and migrate in `load`. */
const VERSION = 1;

/** @returns {Record<string, unknown>} */
function load() {
  try {
    const { version, values } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    return version === VERSION ? { ...values } : {};
  } catch {
    return {};
  }
}

const values = load();

/**
 * @template {string | number | boolean} T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function setting(name, fallback) {
  return typeof values[name] === typeof fallback ? /** @type {T} */ (values[name]) : fallback;
}

/**
 * @param {string} name
 * @param {string | number | boolean} value
 */
export function saveSetting(name, value) {
  values[name] = value;
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, values }));
  } catch {
    // It still holds for this visit.
  }
}
