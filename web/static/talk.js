// Talk: the lines that have been said, and the field for a message or a command.

import { actionButton } from "./documents.js";
import { byId, byIdAs, make } from "./dom.js";
import { say } from "./messages.js";
import { recall, remember } from "./storage.js";

/** @import { Reply, ServerEvent } from "./protocol.js" */

const MOST_LINES = 100;
const VERBS = { shout: "", say: " says", tell: " tells you" };
/** The events that are for this player in particular, and so count as unread. */
const PERSONAL = ["tell", "say", "invite"];

const lineField = byIdAs("line", HTMLInputElement);
/** A message that waits while a command is typed. */
let waitingDraft = "";

/**
 * Adds an event to the lines, if it has text to show.
 * @param {ServerEvent} event
 * @param {{ isOld: boolean }} options Old events are sent again on each
 * connection, and are not announced.
 */
export function hear(event, { isOld }) {
  const lines = [...byId("lines").children];
  if (event.event === "blocked") {
    lines.filter((it) => it.getAttribute("data-from") === event.name).forEach((it) => it.remove());
  }
  const line = lineFor(event);
  if (!line || (isOld && lines.some((other) => other.isEqualNode(line)))) {
    return;
  }
  addLine(line);
  const isInView = byId("talk").clientHeight > 0;
  if (event.event === "notice" || (!isOld && !(isInView && event.event in VERBS))) {
    say(...line.cloneNode(true).childNodes);
  }
  if (!isInView && PERSONAL.includes(event.event)) {
    byId("unread").textContent = String(Number(byId("unread").textContent) + 1);
  }
}

/** @param {HTMLElement} line */
export function addLine(line) {
  const lines = byId("lines");
  // Someone who has scrolled back is left where they are reading.
  const isAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 10;
  lines.append(line);
  if (lines.children.length > MOST_LINES) {
    lines.firstElementChild?.remove();
  }
  if (isAtEnd) {
    lines.scrollTop = lines.scrollHeight;
  }
}

/** Leaves nothing of one player's talk for the next. */
export function clearTalk() {
  byId("lines").replaceChildren();
  byId("unread").textContent = "";
}

export function clearDraft() {
  waitingDraft = "";
  setDraft("");
}

/** @param {(line: string, answered: (reply: Reply | null) => void) => void} run Gets each line, as a command. */
export function onLine(run) {
  setDraft(recall("draft", "sessionStorage"));
  // A command may hold a secret, so only a message outlasts a reload.
  addEventListener("pagehide", () => remember("draft", lineField.value.replace(/^\s*\/.*/, ""), "sessionStorage"));
  lineField.addEventListener("input", maskSecrets);
  byId("talk").addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      closeTalk();
      event.stopPropagation();
    }
  });
  byId("line-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = lineField.value.trim().replace(/^\/\s+/, "/");
    setDraft("");
    if (typed === "") {
      closeTalk();
      return;
    }
    lineField.focus();
    byId("line-form").ariaBusy = "true";
    run(typed.startsWith("/") ? typed : `/talk ${typed}`, (reply) => afterLine(typed, reply));
  });
  byId("open-talk").addEventListener("click", () => openTalk(""));
  byId("close-talk").addEventListener("click", closeTalk);
}

/** @param {string} start What a command begins with, or nothing for a message. */
export function openTalk(start) {
  document.body.classList.add("talking");
  byId("unread").textContent = "";
  // A command that followed a draft would be sent as a message, with any password in it.
  if (start !== "") {
    waitingDraft = lineField.value.startsWith("/") ? waitingDraft : lineField.value;
    setDraft(start);
  }
  lineField.focus();
  byId("lines").scrollTop = byId("lines").scrollHeight;
  if (getComputedStyle(byId("talk")).position === "fixed") {
    byId("talk").dispatchEvent(new Event("cover", { bubbles: true }));
  }
}

export function closeTalk() {
  document.body.classList.remove("talking");
  lineField.blur();
  if (waitingDraft !== "") {
    setDraft(waitingDraft);
    waitingDraft = "";
  }
}

/**
 * A refused line comes back to be corrected. After a message the cursor stays for the next, and after
 * any other command the board gets the keys.
 * @param {string} typed
 * @param {Reply | null} reply
 */
function afterLine(typed, reply) {
  byId("line-form").ariaBusy = "false";
  if (!reply || reply.type === "error") {
    setDraft(`${typed} ${lineField.value}`.trim());
  } else if (!("line" in reply) && lineField.value === "") {
    closeTalk();
  }
}

/** @param {string} text */
function setDraft(text) {
  lineField.value = text;
  maskSecrets();
}

/** The server lists the commands that take no password. Any other word may be a mistyped `/login`. */
function maskSecrets() {
  const command = /^\s*\/\s*(\S+)\s/.exec(lineField.value)?.[1].toLowerCase();
  const isKnown = lineField.dataset.unmasked?.split(" ").includes(command ?? "");
  lineField.type = command && !isKnown ? "password" : "text";
}

/**
 * @param {ServerEvent} event
 * @returns {HTMLElement | null}
 */
function lineFor(event) {
  const from = "from" in event ? (event.from ?? "") : "";
  if ("line" in event) {
    const button = event.action ? [actionButton(event.action, "main")] : [];
    return make("p", { class: "news", "data-from": from }, make("span", {}, event.line), ...button);
  }
  if (event.event === "shout" || event.event === "say" || event.event === "tell") {
    const name = make("button", { type: "button", class: "name", "data-command": `/whois ${from}` }, from);
    const words = make("span", {}, name, `${VERBS[event.event]}: `, make("bdi", {}, event.text));
    return make("p", { "data-from": from }, words);
  }
  return null;
}
