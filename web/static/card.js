// The card that lies on the board when it takes no moves: a result, a lobby or a countdown.

import { actionButton, parseDocument } from "./documents.js";
import { byId, make, replaceIfChanged } from "./dom.js";

/** @import { Action, View } from "./protocol.js" */

/**
 * Shows the card, or hides it if there are no parts.
 * @param {Node[]} parts
 */
export function showCard(parts) {
  byId("card").hidden = parts.length === 0;
  replaceIfChanged(byId("card"), [make("div", {}, ...parts)]);
}

/**
 * @param {View["card"]} card
 * @param {Action[]} actions The first is the main one.
 * @returns {Node[]} None if the view has no card.
 */
export function cardParts(card, actions) {
  if (!card) {
    return [];
  }
  const scrolls = { class: "stack", "data-scrolls": "", tabindex: "0", role: "group", "aria-label": card.title };
  const buttons = actions.map((action, index) => actionButton(action, index === 0 ? "main" : ""));
  return [
    make("h2", {}, card.title),
    make("div", scrolls, ...parseDocument(card.html)),
    make("div", { class: "buttons" }, ...buttons),
  ];
}

/**
 * @param {string} reason Why the server closed the connection.
 * @returns {Node[]}
 */
export function goodbyeCard(reason) {
  const rejoin = make("button", { id: "rejoin", class: "main" }, "Play here");
  return [make("h2", {}, "Paused"), make("p", {}, reason), make("div", { class: "buttons" }, rejoin)];
}
