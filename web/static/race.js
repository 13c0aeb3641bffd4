// A race beside the board: its clock, the standings and the nearest rivals' boards.

import { Board } from "./board.js";
import { byId, clock, grouped, make } from "./dom.js";

/** @import { Race, Standing, View } from "./protocol.js" */

const TICK_MS = 100;

export class RacePanel {
  /** @type {{ figure: HTMLElement, caption: HTMLElement, board: Board }[]} */
  #rivals = [];
  #ticker = 0;

  /**
   * @param {View} view
   * @param {string} game
   */
  show({ race, player }, game) {
    byId("race").hidden = !race;
    document.body.classList.toggle("racing", race !== null);
    clearInterval(this.#ticker);
    if (!race) {
      return;
    }
    byId("race-goal").textContent = `${race.round ? `Round ${race.round}, first` : "First"} to ${race.goal}`;
    byId("race-standings").replaceChildren(standingsTable(race, player));
    scrollToOwnRow(byId("race-standings"));
    this.#showRivals(race, game);
    const endsAt = race.ms === null ? null : performance.now() + race.ms;
    showClock(endsAt);
    if (endsAt !== null) {
      this.#ticker = setInterval(() => showClock(endsAt), TICK_MS);
    }
  }

  /**
   * @param {Race} race
   * @param {string} game
   */
  #showRivals(race, game) {
    for (const { figure } of this.#rivals.splice(race.rivals.length)) {
      figure.remove();
    }
    for (const [index, rival] of race.rivals.entries()) {
      this.#rivals[index] ??= addRival();
      this.#rivals[index].caption.textContent = racerName(rival);
      this.#rivals[index].board.show(game, rival.board, { atOnce: true });
    }
  }
}

/**
 * @param {Race} race
 * @param {string} player Whose row is marked.
 * @returns {HTMLElement}
 */
function standingsTable(race, player) {
  const headings = ["#", "Racer", "Score", ...(race.host ? ["Points"] : [])];
  const head = make("tr", {}, ...headings.map((text) => make("th", { scope: "col" }, text)));
  const rows = race.standings.map((standing) => {
    const cells = [String(standing.place), racerName(standing), standing.left ? "left" : grouped(standing.score)];
    if (race.host) {
      cells.push(String(standing.points ?? 0));
    }
    const isOwn = standing.name === player && !standing.ghost;
    return make("tr", { class: isOwn ? "own" : "" }, ...cells.map((text) => make("td", {}, text)));
  });
  return make("table", { class: "ranked" }, make("thead", {}, head), make("tbody", {}, ...rows));
}

/**
 * @param {Pick<Standing, "name" | "ghost"> & { away?: boolean }} racer
 * @returns {string}
 */
function racerName({ name, ghost, away }) {
  return `${name}${ghost ? "'s ghost" : ""}${away ? " (away)" : ""}`;
}

/** @param {HTMLElement} list A list that may have room for only a few rows. */
function scrollToOwnRow(list) {
  const own = list.querySelector(".own");
  if (own instanceof HTMLElement) {
    list.scrollTop = own.offsetTop - (list.clientHeight - own.offsetHeight) / 2;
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
