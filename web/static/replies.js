// Showing the reply to a command, other than a board.

import { keepCode } from "./codes.js";
import { closeDialogs, showSheet, showToCopy } from "./dialogs.js";
import { address, make } from "./dom.js";
import { addLine, say } from "./talk.js";

/** @import { Hello, Reply, State } from "./protocol.js" */

const IS_TALK = /^\/(talk|shout|say|tell|reply)\s/i;

/**
 * @param {string} line What was asked.
 * @param {Exclude<Reply, State>} reply
 */
export function showReply(line, reply) {
  switch (reply.type) {
    case "error":
      complain(line, reply.message);
      break;
    case "ok":
      closeDialogs();
      say(reply.message);
      if (IS_TALK.test(line)) {
        addLine(make("p", { class: "own" }, reply.message));
      }
      break;
    case "hello":
      greet(reply);
      break;
    case "link":
      showLink(reply.code, reply.path);
      break;
    case "replay":
      location.assign(address(reply.path));
      break;
    case "share":
      showToCopy("Share", `${reply.text}\n${address(reply.path)}`);
      break;
    case "bye":
      break;
    default:
      showWords(line, reply.words);
  }
}

/**
 * In the dialog that asked, if one did, so that what was typed there can be mended.
 * @param {string} line
 * @param {string} text
 */
export function complain(line, text) {
  const complaint = document.querySelector("dialog[open] .complaint");
  if (complaint) {
    complaint.textContent = text;
    return;
  }
  closeDialogs();
  say(make("span", { class: "bad" }, text));
  if (IS_TALK.test(line)) {
    addLine(make("p", { class: "bad" }, text));
  }
}

/** @param {Hello} hello */
function greet({ name, guest, message = "", left_behind: code }) {
  const greeting = `You are ${name}${guest ? ", a guest" : ""}. ${message}`;
  closeDialogs();
  say(greeting);
  if (code) {
    keepCode(code);
  }
}

/**
 * @param {string} code
 * @param {string} path
 */
function showLink(code, path) {
  const advice = `Open this in another browser, or type /resume ${code} in a terminal. It works once, within ten minutes. Keep it secret.`;
  showToCopy("Play elsewhere", address(path).href, advice);
}

/**
 * @param {string} line
 * @param {string} words
 */
function showWords(line, words) {
  if (words.includes("\n")) {
    showSheet(line.split(/\s/)[0], make("pre", { tabindex: "0" }, words));
  } else {
    closeDialogs();
    say(words);
  }
}
