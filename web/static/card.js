// The card that lies on the board when it takes no moves: a result, a lobby or a countdown.

import { actionButton, parseDocument } from "./documents.js";
import { byId, make, replaceIfChanged } from "./dom.js";

/** @import { Action, Card } from "./protocol.js" */

/**
 * @param {Card} card
 * @param {Action[]} actions The first is the main one.
 */
export function showCard({ title, mood, html }, actions) {
  const buttons = actions.map((action, index) => actionButton(action, index === 0 ? "main" : ""));
  fillCard(title, parseDocument(html), buttons);
  byId("card").dataset.mood = mood;
}

/**
 * Shows a card that the page has made itself.
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement[]} buttons
 */
export function showNotice(title, text, ...buttons) {
  fillCard(title, [make("p", {}, text)], buttons);
  byId("card").dataset.mood = "neutral";
}

export function hideCard() {
  byId("card").hidden = true;
}

/**
 * @param {string} title
 * @param {Node[]} parts
 * @param {HTMLElement[]} buttons
 */
function fillCard(title, parts, buttons) {
  byId("card").hidden = false;
  replaceIfChanged(byId("card-title"), [new Text(title)]);
  replaceIfChanged(byId("card-body"), parts);
  replaceIfChanged(byId("card-buttons"), buttons);
}
