// What a page shows when its files or its socket are refused.

import { address, byId } from "./dom.js";

const STYLE_RETRY_MS = 2000;
const RECONNECTING = byId("offline").textContent;

/**
 * Says why the server refuses the socket. Null means that it is connected.
 * @param {string | null} reason
 */
export function showRefusal(reason) {
  byId("offline").textContent = reason ?? RECONNECTING;
  byId("offline").hidden = reason === null;
}

/**
 * Fetches the style sheet again if it did not come. A script that did not come leaves the note
 * `not-loaded` on show, since nothing removes it.
 */
export function finishLoading() {
  // Only a secure page has service workers.
  navigator.serviceWorker?.register(address("worker.js")).catch(() => {});
  document.getElementById("not-loaded")?.remove();
  for (const link of document.querySelectorAll("link")) {
    if (link.rel === "stylesheet" && !hasRules(link)) {
      fetchAgain(link);
    }
  }
}

/**
 * @param {HTMLLinkElement} link
 * @returns {boolean}
 */
function hasRules(link) {
  try {
    return (link.sheet?.cssRules.length ?? 0) > 0;
  } catch {
    // Chromium refuses to show the rules of a sheet that has failed.
    return false;
  }
}

/** @param {HTMLLinkElement} link */
function fetchAgain(link) {
  const copy = Object.assign(document.createElement("link"), { rel: link.rel, href: link.href });
  copy.onerror = () => fetchAgain(copy);
  setTimeout(() => link.replaceWith(copy), STYLE_RETRY_MS);
}
