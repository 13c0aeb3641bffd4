// The figures over a board, and what a screen reader hears of a move.

import { makeTile } from "./board.js";
import { byId, clock, grouped } from "./dom.js";

/** @import { State, View } from "./protocol.js" */

const WORDS = { w: "Up", a: "Left", s: "Down", d: "Right" };

/**
 * @param {State} state
 * @param {View | null} view
 */
export function showScores(state, view) {
  byId("title").textContent = view?.race?.title ?? state.title;
  byId("kind").textContent = view?.labels.join(" · ") ?? "";
  byId("score").textContent = grouped(state.score);
  byId("best").textContent = grouped(Math.max(view?.best ?? 0, view?.counts ? state.score : 0));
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

/** @param {State} state The answer to a move. */
export function speakMove(state) {
  if (!state.moved || !state.last) {
    return;
  }
  const sentences = [WORDS[state.last]];
  if (state.gained > 0) {
    sentences.push(`Plus ${state.gained}, score ${state.score}`);
  }
  if (state.spawned) {
    const { index, value } = state.spawned;
    sentences.push(
      `New ${name(value)} in row ${Math.floor(index / state.size) + 1}, column ${(index % state.size) + 1}`,
    );
  }
  if (state.next) {
    sentences.push(`Next ${state.next.map(name).join(" or ")}`);
  }
  if (state.over) {
    sentences.push("Game over");
  }
  byId("speech").textContent = `${sentences.join(". ")}.`;
}

/**
 * @param {number} value
 * @returns {string}
 */
function name(value) {
  return value < 0 ? `black ${-value}` : String(value);
}
