// Where the player's actions are: on the card if one is shown, and otherwise around the toolbar.

import { hideCard, showCard } from "./card.js";
import { throwConfetti } from "./confetti.js";
import { actionButton } from "./documents.js";
import { byId, replaceIfChanged } from "./dom.js";

/** @import { State, View } from "./protocol.js" */

/** @type {string | null} The game whose card is due, or "" if none is. It is null before the first view. */
let gameWithCard = null;
let isCardPutAside = false;
let hasCelebrated = false;

/**
 * @param {View} view
 * @param {State} state
 */
export function showActions({ card, actions, race }, state) {
  const game = card ? `${state.id} ${race?.status}` : "";
  if (game !== gameWithCard) {
    // A result that was already there when the page opened is no event.
    hasCelebrated = gameWithCard === null;
    isCardPutAside = false;
    gameWithCard = game;
  }
  if (card?.mood === "good" && !hasCelebrated) {
    hasCelebrated = true;
    throwConfetti();
  }
  const shown = isCardPutAside ? null : card;
  if (shown) {
    showCard(shown, actions);
  } else {
    hideCard();
  }
  // Before a race starts there is no board to look at.
  byId("card-close").hidden = document.body.classList.contains("gathering");
  const [first, ...others] = (shown ? [] : actions).map((action) => actionButton(action));
  replaceIfChanged(byId("first-action"), first ? [first] : []);
  replaceIfChanged(byId("other-actions"), others);
}

/** Takes the card off the board, or puts it back. */
export function toggleCard() {
  isCardPutAside = !isCardPutAside && !byId("card-close").hidden;
}
