// The one message that is shown above the board, and the caption.

import { byId, replaceIfChanged } from "./dom.js";

const MESSAGE_MS = 6000;
const MS_PER_LETTER = 40;

let messageTimer = 0;
/** Whether the message is about the position, and so goes with the next move. */
let isAboutPosition = false;

/**
 * Shows something for as long as it takes to read.
 * @param {(Node | string)[]} parts
 */
export function say(...parts) {
  const message = byId("message");
  message.replaceChildren(...parts.filter(Boolean));
  delete byId("frame").dataset.hint;
  isAboutPosition = false;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(say, MESSAGE_MS + MS_PER_LETTER * message.textContent.length);
}

/**
 * The reply to a command is about the moment at which it was sent.
 * @param {(Node | string)[]} parts
 */
export function sayUntilMove(...parts) {
  say(...parts);
  isAboutPosition = true;
}

/**
 * Shows a hint, with an arrow on the board, until the position changes.
 * @param {string} words
 * @param {string | null} direction
 */
export function showHint(words, direction) {
  sayUntilMove(words);
  clearTimeout(messageTimer);
  if (direction) {
    byId("frame").dataset.hint = direction;
  }
}

/** @param {string} text Removed if it is the message on show. */
export function withdraw(text) {
  if (byId("message").textContent === text) {
    say();
  }
}

export function notePositionChanged() {
  if (isAboutPosition) {
    say();
  }
}

/**
 * Shows what the server says about the board, for as long as it says it.
 * @param {string | null} text
 */
export function showCaption(text) {
  byId("caption").hidden = !text;
  replaceIfChanged(byId("caption"), [new Text(text ?? "")]);
}
