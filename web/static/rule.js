// The line that explains a game, with its rule in pictures, the first time that this browser plays it.

import { parseDocument } from "./documents.js";
import { byId, replaceIfChanged } from "./dom.js";
import { recall, remember } from "./storage.js";

/** @import { State, View } from "./protocol.js" */

const MOVES_WITH_RULE = 6;

const learnt = new Set(recall("games").split(" "));

/**
 * @param {View} view
 * @param {State} state
 */
export function showRule(view, state) {
  const isPlaying = view.takes_moves && !view.race && !view.caption;
  if (isPlaying && state.moves >= MOVES_WITH_RULE && !learnt.has(state.game)) {
    remember("games", [...learnt.add(state.game)].join(" "));
  }
  byId("rule").hidden = !isPlaying || learnt.has(state.game);
  if (!byId("rule").hidden) {
    replaceIfChanged(byId("rule-pictures"), parseDocument(view.rule));
  }
}
