// Fetches the browser's cookie, which a socket cannot set. After a sign-in the
// server sends a ticket for the new one.

import { address } from "./dom.js";

const KEY = "tilehall-ticket";
const TIMEOUT_MS = 8000;
const RETRY_MS = 3000;

/** A ticket is kept until its cookie has come, even over a reload, since the old cookie no longer works. */
let ticket = storedTicket();

/** @returns {boolean} */
export function hasTicket() {
  return ticket !== "";
}

/** @param {string} newTicket */
export function redeem(newTicket) {
  keepTicket(newTicket);
  tryUntilFetched(newTicket);
}

/** @param {string} wanted */
async function tryUntilFetched(wanted) {
  while (ticket === wanted) {
    await fetchCookie().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * Renews or replaces the cookie. It throws if the server cannot be reached.
 * @returns {Promise<string | null>} The reason, if the server would refuse a socket.
 */
export async function fetchCookie() {
  const sent = ticket;
  const response = await fetch(address("cookie"), {
    method: "POST",
    headers: { [KEY]: sent },
    keepalive: true,
    referrerPolicy: "same-origin",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const text = await response.text();
  if (text.startsWith("Refused:")) {
    return text;
  }
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  if (ticket === sent) {
    keepTicket("");
  }
  return null;
}

/** @returns {string} */
function storedTicket() {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} text */
function keepTicket(text) {
  ticket = text;
  try {
    localStorage.setItem(KEY, text);
  } catch {
    // If storage is refused, the ticket lasts only as long as the page.
  }
}
