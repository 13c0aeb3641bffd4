// The figures over a board, and the bar towards its next larger tile.

import { makeTile } from "./board.js";
import { byId, clock, grouped, make, prefersReducedMotion, replaceIfChanged } from "./dom.js";

/** @import { State, View } from "./protocol.js" */

const GAIN_MS = 600;

/**
 * @param {State} state
 * @param {View} view
 */
export function showScores(state, view) {
  byId("title").textContent = view.race?.title ?? state.title;
  byId("kind").textContent = view.labels.join(" · ");
  byId("score").textContent = grouped(state.score);
  const best = Math.max(view.best, view.counts ? state.score : 0);
  byId("best").textContent = best === 0 ? "-" : grouped(best);
  byId("moves").textContent = grouped(state.moves);
  byId("time").textContent = state.ms === null ? "" : clock(Math.floor(state.ms / 1000));
  showNext(state.game, state.next);
  const { top, next, percent } = state.progress;
  showTiles(byId("top-tile"), state.game, top ? [top] : []);
  showTiles(byId("goal-tile"), state.game, [next]);
  byId("bar").style.setProperty("--done", `${percent}%`);
}

/**
 * @param {string} game
 * @param {number[] | null} values
 */
export function showNext(game, values) {
  byId("next").hidden = !values;
  showTiles(byId("next-tiles"), game, values ?? []);
}

/** @param {number} points What a move has added to the score. */
export function showGain(points) {
  if (points > 0 && !prefersReducedMotion.matches) {
    const gain = make("span", { class: "gain", "aria-hidden": "true" }, `+${grouped(points)}`);
    byId("gains").replaceChildren(gain);
    gain.animate({ translate: ["0 0", "0 -1.2em"], opacity: [1, 1, 0] }, GAIN_MS).onfinish = () => gain.remove();
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} game
 * @param {number[]} values
 */
function showTiles(element, game, values) {
  element.dataset.game = game;
  replaceIfChanged(element, values.map(makeTile));
}
