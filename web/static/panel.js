// The panel beside the board: the player's place on the day's table, or in a race.

import { address, byId, byIdAs, grouped, make } from "./dom.js";

/** @import { Race, Standing, State, View } from "./protocol.js" */

/** @typedef {{ cells: string[], isOwn: boolean }} PanelRow */

/** @type {PanelRow[]} */
let panelRows = [];

new ResizeObserver(fitRows).observe(byId("rows"));

/**
 * @param {View} view
 * @param {State} state
 */
export function showPanel(view, state) {
  const link = byIdAs("panel-link", HTMLAnchorElement);
  byId("places").hidden = !view.race && !view.has_ranks;
  link.href = address(view.table).href;
  link.dataset.command = view.race ? "/standings" : "";
  const rows = view.race ? showStandings(view.race, view.player) : showRanks(view, state);
  if (JSON.stringify(rows) !== JSON.stringify(panelRows)) {
    panelRows = rows;
    fitRows();
  }
}

/**
 * @param {Pick<Standing, "name" | "ghost"> & { away?: boolean }} racer
 * @returns {string}
 */
export function racerName({ name, ghost, away }) {
  return `${name}${ghost ? "'s ghost" : ""}${away ? " (away)" : ""}`;
}

/**
 * @param {View} view
 * @param {State} state
 * @returns {PanelRow[]}
 */
function showRanks({ ranks, daily, counts, own_rank_is_live: isLive }, state) {
  const rival = ranks[ranks.findIndex((row) => row.own) - 1];
  const gap = counts && rival && !state.over ? rival.score + 1 - state.score : 0;
  byId("panel-title").textContent = `${daily ? "The daily" : "Today"}${ranks.length === 0 ? ": no scores yet" : ""}`;
  byId("panel-note").textContent = gap > 0 ? `${grouped(gap)} more for rank ${grouped(rival.rank)}` : "";
  return ranks.map(({ rank, name, score, own }) => ({
    cells: [grouped(rank), name, grouped(own && isLive ? Math.max(score, state.score) : score)],
    isOwn: own,
  }));
}

/**
 * @param {Race} race
 * @param {string} player Whose row is marked.
 * @returns {PanelRow[]}
 */
function showStandings({ round, goal, host, standings }, player) {
  byId("panel-title").textContent = `${round ? `Round ${round}, first` : "First"} to ${goal}`;
  byId("panel-note").textContent = "";
  return standings.map((standing) => ({
    cells: [
      String(standing.place),
      racerName(standing),
      standing.left ? "left" : grouped(standing.score),
      ...(host && standings.some((it) => it.points) ? [`${standing.points ?? 0} pt`] : []),
    ],
    isOwn: standing.name === player && !standing.ghost,
  }));
}

/** Shows as many whole rows as there is room for, with the player's own and its neighbours among them. */
function fitRows() {
  const room = byId("rows");
  const own = panelRows.findIndex((row) => row.isOwn);
  const most = Math.floor(room.clientHeight / parseFloat(getComputedStyle(room).lineHeight));
  for (let count = Math.min(most, panelRows.length); count >= 0; count -= 1) {
    const end = Math.min(panelRows.length, Math.max(count, own + (count > 2 ? 2 : 1)));
    room.querySelector("tbody")?.replaceChildren(...panelRows.slice(end - count, end).map(panelRow));
    if (room.scrollHeight <= room.clientHeight) {
      return;
    }
  }
}

/**
 * @param {PanelRow} row
 * @returns {HTMLElement}
 */
function panelRow({ cells, isOwn }) {
  return make("tr", { class: isOwn ? "own" : "" }, ...cells.map((text) => make("td", {}, text)));
}
