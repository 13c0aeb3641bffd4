// Fetches the browser's cookie, which a socket cannot set. After a sign-in the
// server sends a ticket for the new one.

import { address } from "./dom.js";
import { request } from "./requests.js";
import { recall, remember } from "./storage.js";

const TICKET_RETRY_MS = 3000;

/**
 * A ticket is kept until its cookie has come, even over a reload, since the old cookie no longer works.
 * @returns {boolean}
 */
export function hasTicket() {
  return recall("ticket") !== "";
}

/** @param {string} ticket */
export async function redeem(ticket) {
  remember("ticket", ticket);
  while (recall("ticket") === ticket) {
    await fetchCookie().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, TICKET_RETRY_MS));
  }
}

/**
 * Renews or replaces the cookie. It throws if the server cannot be reached.
 * @returns {Promise<string | null>} The reason, if the server would refuse a socket.
 */
export async function fetchCookie() {
  const sent = recall("ticket");
  const response = await request(address("cookie"), {
    method: "POST",
    headers: { "tilehall-ticket": sent },
    keepalive: true,
    referrerPolicy: "same-origin",
  });
  const text = await response.text();
  if (text.startsWith("Refused:")) {
    return text;
  }
  if (!response.ok) {
    throw new Error(response.statusText);
  }
  if (recall("ticket") === sent) {
    remember("ticket", "");
  }
  return null;
}
