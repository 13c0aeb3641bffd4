// Showing the reply to a command, other than a board or a question.

import { keepCode } from "./codes.js";
import { closeDialogs, showSheet } from "./dialogs.js";
import { parseDocument } from "./documents.js";
import { address, make } from "./dom.js";
import { addLine, say } from "./talk.js";

/** @import { Question, Reply, State } from "./protocol.js" */

/** @param {Exclude<Reply, State | Question>} reply */
export function showReply(reply) {
  switch (reply.type) {
    case "error":
      complain(reply.message);
      return;
    case "ok":
      closeDialogs();
      say(reply.message);
      if (reply.line) {
        addLine(make("p", { class: "own" }, reply.line));
      }
      return;
    case "replay":
      location.assign(address(reply.path));
      return;
    default:
      closeDialogs();
  }
  if (reply.title) {
    showSheet(reply.title, ...parseDocument(reply.html));
  } else {
    say(reply.words);
  }
  if (reply.type === "hello" && reply.left_behind) {
    keepCode(reply.left_behind);
  }
}

/**
 * Shows an error. It goes in the open dialog if there is one, so that the input
 * can be corrected. Otherwise it goes under the scores, and in the chat if that
 * is open.
 * @param {string} text
 */
export function complain(text) {
  const complaint = document.querySelector("dialog[open] .complaint");
  if (complaint) {
    complaint.textContent = text;
    return;
  }
  say(make("span", { class: "bad" }, text));
  if (document.body.classList.contains("talking")) {
    addLine(make("p", { class: "bad" }, text));
  }
}
