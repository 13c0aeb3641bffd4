// The resume code of a guest whom this browser has signed out of. It may be
// their only credential, so it is shown until the player confirms that they
// have it.

import { copyButtons } from "./documents.js";
import { make } from "./dom.js";
import { closeSheet, showSheet } from "./sheet.js";
import { recall, remember } from "./storage.js";

const CODE_ADVICE =
  "Your previous guest's games are kept, and only this code opens them. Write it down, because a browser " +
  "can forget it within a week. To go back, choose Your account in the menu, and Use a code.";

/** @param {string} code */
export function keepCode(code) {
  remember("codes", `${recall("codes")} ${code}`.trim());
  remindOfCodes();
}

export function remindOfCodes() {
  if (recall("codes") === "") {
    return;
  }
  const block = make("pre", { class: "to-copy" }, recall("codes").replaceAll(" ", "\n"));
  const done = make("button", {}, "I have it, or do not need it");
  done.addEventListener("click", () => {
    remember("codes", "");
    closeSheet();
  });
  showSheet("Keep this code", make("p", {}, CODE_ADVICE), block, copyButtons(block), done);
}
