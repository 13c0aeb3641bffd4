// Who this page plays as, and what the player must be told when that changes.

import { keepCode } from "./codes.js";
import { byId, byIdAs, make } from "./dom.js";
import { say } from "./messages.js";
import { dropSheetSetAside, showSheet } from "./sheet.js";
import { recall, remember } from "./storage.js";
import { addLine, clearDraft, clearTalk } from "./talk.js";

/** @import { Hello, View } from "./protocol.js" */

/** @type {View | null} */
let knownPlayer = null;
/** @type {string | null} A page is given a resume code only if its browser keeps no cookie. */
let resumeCode = null;
let hasJustConnected = false;

/**
 * Takes the greeting of a new connection.
 * @param {Hello} hello
 * @returns {string | null} The command that brings back the guest of a browser without cookies.
 */
export function greet({ code, guest }) {
  hasJustConnected = true;
  if (code && resumeCode && knownPlayer?.kept) {
    return `/resume ${resumeCode}`;
  }
  resumeCode = code;
  if (code) {
    const notice = `This browser blocks cookies, so it will not remember you. To come back, write down the code ${code}.`;
    say(notice);
    addLine(make("p", {}, notice));
  } else if (guest && recall("account")) {
    const reason = `This browser is no longer signed in as ${recall("account")}, as happens when the password changes.`;
    const signIn = make("button", { class: "main", "data-command": "/menu account" }, "Sign in again");
    showSheet("Signed out", make("p", {}, reason), signIn);
  }
  return null;
}

/** @param {Hello} hello The reply to a command that may have changed the player. */
export function noteHello({ code, left_behind: leftBehind }) {
  resumeCode = code;
  if (leftBehind) {
    keepCode(leftBehind);
  }
}

/** @param {View} view */
export function showPlayer(view) {
  if (knownPlayer && knownPlayer.id !== view.id) {
    clearTalk();
    dropSheetSetAside();
    // A new visitor whom a restart has forgotten is still the same person.
    if (knownPlayer.kept || !hasJustConnected) {
      clearDraft();
    }
  }
  hasJustConnected = false;
  knownPlayer = view;
  remember("account", view.guest ? "" : view.name);
  byId("me").textContent = view.name;
  byId("online").textContent = `${view.online} online`;
  byIdAs("line", HTMLInputElement).placeholder = `To ${view.talks_to}`;
}
