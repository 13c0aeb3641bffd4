// The chat, the message under the scores, and the command line.

import { actionButton } from "./documents.js";
import { byId, byIdAs, make } from "./dom.js";

/** @import { ServerEvent } from "./protocol.js" */

const MOST_LINES = 100;
const MESSAGE_MS = 8000;
const VERBS = { shout: "", say: " says", tell: " tells you" };

let messageTimer = 0;

/**
 * Shows something under the scores for a while.
 * @param {(Node | string)[]} parts
 */
export function say(...parts) {
  byId("message").replaceChildren(...parts);
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => byId("message").replaceChildren(), MESSAGE_MS);
}

/**
 * Adds an event to the chat, if it has text to show.
 * @param {ServerEvent} event
 * @param {{ isOld: boolean }} options Old events are sent again on each
 * connection, and are not announced.
 */
export function hear(event, { isOld }) {
  const line = lineFor(event);
  if (!line || (isOld && [...byId("lines").children].some((other) => other.isEqualNode(line)))) {
    return;
  }
  addLine(line);
  if (!isOld || event.event === "notice") {
    say(...line.cloneNode(true).childNodes);
  }
}

/** @param {HTMLElement} line */
export function addLine(line) {
  const lines = byId("lines");
  lines.append(line);
  if (lines.children.length > MOST_LINES) {
    lines.firstElementChild?.remove();
  }
  lines.scrollTop = lines.scrollHeight;
}

/** @param {(line: string) => void} run Gets each line that is typed, as a command. */
export function onLine(run) {
  const input = byIdAs("line", HTMLInputElement);
  // The server lists the commands that take no password. Any other word may be a mistyped `/login`.
  const unmasked = input.dataset.unmasked?.split(" ") ?? [];
  input.addEventListener("input", () => {
    const command = /^\s*\/\s*(\S+)\s/.exec(input.value)?.[1].toLowerCase();
    input.type = command && !unmasked.includes(command) ? "password" : "text";
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      closeTalk();
    }
  });
  byId("line-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = input.value.trim().replace(/^\/\s+/, "/");
    input.value = "";
    input.type = "text";
    if (typed === "" || typed.startsWith("/")) {
      closeTalk();
    }
    if (typed !== "") {
      run(typed.startsWith("/") ? typed : `/talk ${typed}`);
    }
  });
  byId("open-talk").addEventListener("click", () => openTalk(""));
  byId("close-talk").addEventListener("click", closeTalk);
}

/** @param {string} start What the line begins with. */
export function openTalk(start) {
  const input = byIdAs("line", HTMLInputElement);
  document.body.classList.add("talking");
  input.value ||= start;
  input.focus();
  byId("lines").scrollTop = byId("lines").scrollHeight;
}

function closeTalk() {
  document.body.classList.remove("talking");
  byId("line").blur();
}

/**
 * @param {ServerEvent} event
 * @returns {HTMLElement | null}
 */
function lineFor(event) {
  if ("line" in event) {
    const button = event.action ? [" ", actionButton(event.action, "small")] : [];
    return make("p", { class: "news" }, event.line, ...button);
  }
  if ("from" in event) {
    return make("p", {}, make("b", {}, event.from), `${VERBS[event.event]}: `, make("bdi", {}, event.text));
  }
  return null;
}
