// What this browser keeps between visits. It may refuse, as in another site's frame.

/** @typedef {"localStorage" | "sessionStorage"} Lifetime The second is that of this tab. */

/**
 * @param {string} key
 * @param {Lifetime} [lifetime]
 * @returns {any} Null if there is nothing.
 */
export function recall(key, lifetime = "localStorage") {
  try {
    return JSON.parse(window[lifetime].getItem(`facetally ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {Lifetime} [lifetime]
 * @returns {boolean} Whether it is kept.
 */
export function remember(key, value, lifetime = "localStorage") {
  try {
    window[lifetime].setItem(`facetally ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
