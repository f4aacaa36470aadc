// What this browser keeps between visits. It may refuse, as in another site's frame.

/**
 * @param {string} key
 * @returns {any} Null if there is nothing.
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`facetally ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} Whether it is kept.
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`facetally ${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
