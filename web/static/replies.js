// Showing the reply to a command, other than a board or a question.

import { parseDocument } from "./documents.js";
import { address, byId, make } from "./dom.js";
import { say, sayUntilMove, showHint } from "./messages.js";
import { closeSheet, showSheet } from "./sheet.js";
import { addLine } from "./talk.js";

/** @import { Question, Reply, State } from "./protocol.js" */

/**
 * @param {Exclude<Reply, State | Question>} reply
 * @param {boolean} wasTyped Only someone who types commands is told about other commands.
 */
export function showReply(reply, wasTyped) {
  if (reply.type === "error") {
    complain(wasTyped ? reply.message : reply.words);
  } else if (reply.type === "replay") {
    location.assign(address(reply.path));
  } else if ("title" in reply && reply.title) {
    showSheet(reply.title, ...parseDocument(reply.html));
  } else if (reply.type === "hint") {
    showHint(reply.words, reply.move);
  } else if ("line" in reply && reply.line) {
    showSent(reply.line);
  } else {
    closeSheet();
    say(...("html" in reply ? parseDocument(reply.html) : [reply.words]));
  }
}

/** @param {{ title: string, html: string }} verdict What a puzzle's answer has led to. */
export function showVerdict({ title, html }) {
  showSheet(title, ...parseDocument(html));
}

/**
 * The form of a message stays open, so that the next message is not played as moves.
 * @param {string} line
 */
function showSent(line) {
  addLine(make("p", { class: "own" }, line));
  const form = document.querySelector("#sheet [open] form");
  if (form instanceof HTMLFormElement) {
    form.reset();
    form.querySelector(".complaint")?.replaceChildren(make("span", { class: "soft" }, line));
    form.querySelector("input")?.focus();
  } else {
    say(line);
  }
}

/**
 * Shows an error. It goes in the sheet if that is open, so that the input can be corrected. Otherwise
 * it goes above the board, and among the lines of talk if they are open.
 * @param {string} text
 */
export function complain(text) {
  if (byId("sheet").hasAttribute("open")) {
    const form = document.activeElement?.closest("#sheet form") ?? document.querySelector("#sheet [open] form");
    (form?.querySelector(".complaint") ?? byId("sheet-complaint")).textContent = text;
    return;
  }
  sayUntilMove(make("span", { class: "bad" }, text));
  if (document.body.classList.contains("talking")) {
    addLine(make("p", { class: "bad" }, text));
  }
}
