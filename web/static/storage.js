// Short texts that outlast a reload. If the browser refuses storage, they last as long as the page.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @type {Map<string, string>} */
const unstored = new Map();

/**
 * @param {string} key
 * @param {Area} [area]
 * @returns {string} Empty if there is none.
 */
export function recall(key, area = "localStorage") {
  try {
    return unstored.get(key) ?? window[area].getItem(`tilehall-${key}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} key
 * @param {string} text
 * @param {Area} [area]
 */
export function remember(key, text, area = "localStorage") {
  try {
    window[area].setItem(`tilehall-${key}`, text);
  } catch {
    unstored.set(key, text);
  }
}
