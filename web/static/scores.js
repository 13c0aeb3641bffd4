// The figures over a board.

import { makeTile } from "./board.js";
import { byId, clock, grouped } from "./dom.js";

/** @import { State, View } from "./protocol.js" */

/**
 * @param {State} state
 * @param {View | null} view
 */
export function showScores(state, view) {
  byId("title").textContent = view?.race?.title ?? state.title;
  byId("kind").textContent = view?.labels.join(" · ") ?? "";
  byId("score").textContent = grouped(state.score);
  const best = Math.max(view?.best ?? 0, view?.counts ? state.score : 0);
  byId("best").textContent = best === 0 ? "-" : grouped(best);
  byId("moves").textContent = grouped(state.moves);
  byId("time").textContent = state.ms === null ? "" : clock(Math.floor(state.ms / 1000));
  showNext(state.game, state.next);
}

/**
 * @param {string} game
 * @param {number[] | null} values
 */
export function showNext(game, values) {
  const tiles = byId("next-tiles");
  byId("next").hidden = !values;
  tiles.dataset.game = game;
  tiles.replaceChildren(...(values ?? []).map(makeTile));
}
