// Keeps the part of a page or a sheet that is marked as live up to date, as for a display on a wall.

import { make, replaceIfChanged } from "./dom.js";
import { fetchMain } from "./requests.js";

const REFRESH_EVERY_MS = 3000;
const staleNote = make("p", { class: "bad", role: "status" }, "This is out of date: the server does not answer.");

async function refreshLivePart() {
  const shown = document.querySelector("[data-live]");
  if (shown instanceof HTMLElement && !document.hidden) {
    const main = await fetchMain(new URL(shown.dataset.live ?? "", location.href));
    const fresh = main?.querySelector("[data-live]");
    if (fresh) {
      staleNote.remove();
      replaceIfChanged(shown, [...fresh.childNodes]);
    } else if (shown.previousSibling !== staleNote) {
      shown.before(staleNote);
    }
  }
  setTimeout(refreshLivePart, REFRESH_EVERY_MS);
}

setTimeout(refreshLivePart, REFRESH_EVERY_MS);
