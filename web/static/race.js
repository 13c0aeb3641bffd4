// A race beside the board: its clock, and the nearest rivals' boards.

import { Board } from "./board.js";
import { byId, clock, make } from "./dom.js";
import { racerName } from "./panel.js";

/** @import { Race } from "./protocol.js" */

const TICK_MS = 100;

/** @type {{ figure: HTMLElement, caption: HTMLElement, board: Board }[]} */
const rivalBoards = [];
let raceTicker = 0;

/**
 * @param {Race | null} race
 * @param {string} game
 */
export function showRace(race, game) {
  document.body.classList.toggle("racing", race !== null);
  // Until a race starts, the state is still that of the player's own game.
  document.body.classList.toggle("gathering", race?.status === "lobby" || race?.status === "countdown");
  showRivals(race?.rivals ?? [], game);
  const endsAt = typeof race?.ms === "number" ? performance.now() + race.ms : null;
  clearInterval(raceTicker);
  showClock(endsAt);
  if (endsAt !== null) {
    raceTicker = setInterval(() => showClock(endsAt), TICK_MS);
  }
}

/**
 * @param {Race["rivals"]} rivals
 * @param {string} game
 */
function showRivals(rivals, game) {
  for (const { figure } of rivalBoards.splice(rivals.length)) {
    figure.remove();
  }
  for (const [index, rival] of rivals.entries()) {
    rivalBoards[index] ??= addRival();
    rivalBoards[index].caption.textContent = racerName(rival);
    rivalBoards[index].board.show(game, rival.board, { atOnce: true });
  }
}

/** @returns {{ figure: HTMLElement, caption: HTMLElement, board: Board }} */
function addRival() {
  const element = make("div", { class: "board", "aria-hidden": "true" });
  const caption = make("figcaption");
  const figure = make("figure", {}, element, caption);
  byId("rivals").append(figure);
  return { figure, caption, board: new Board(element) };
}

/** @param {number | null} endsAt */
function showClock(endsAt) {
  const seconds = endsAt === null ? null : Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
  byId("race-clock").textContent = seconds === null ? "" : clock(seconds);
}
