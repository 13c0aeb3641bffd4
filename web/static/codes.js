// The resume code of a guest whom this browser has signed out of. It may be
// their only credential, so it is shown until the player confirms that they
// have it.

import { closeDialogs, showSheet } from "./dialogs.js";
import { copyButtons } from "./documents.js";
import { make } from "./dom.js";

const KEY = "tilehall-codes";
const ADVICE = "Your previous guest's games are kept. To get them back, enter this code under Sign in.";

/** @type {string[]} */
let codes = stored();

/** @param {string} code */
export function keepCode(code) {
  store([...codes, code]);
  remindOfCodes();
}

export function remindOfCodes() {
  if (codes.length === 0) {
    return;
  }
  const block = make("pre", { class: "to-copy" }, codes.join("\n"));
  const done = make("button", {}, "I have it, or do not need it");
  done.addEventListener("click", () => {
    store([]);
    closeDialogs();
  });
  showSheet("Keep this code", make("p", {}, ADVICE), block, copyButtons(block), done);
}

/** @returns {string[]} */
function stored() {
  try {
    return localStorage.getItem(KEY)?.split(" ").filter(Boolean) ?? [];
  } catch {
    return [];
  }
}

/** @param {string[]} all */
function store(all) {
  codes = all;
  try {
    localStorage.setItem(KEY, all.join(" "));
  } catch {
    // If storage is refused, the codes last only as long as the page.
  }
}
