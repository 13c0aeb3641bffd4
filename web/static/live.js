// Refreshes the part of a page that is marked as live, as for a display on a
// wall.

import { fetchMain } from "./pages.js";

const EVERY_MS = 3000;

async function refresh() {
  const main = document.hidden ? null : await fetchMain(new URL(location.href));
  const fresh = main?.querySelector("[data-live]");
  const shown = document.querySelector("[data-live]");
  if (fresh && shown && fresh.textContent !== shown.textContent) {
    shown.replaceWith(fresh);
  }
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
