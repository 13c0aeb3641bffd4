// The day's best beside the board, where the window has room for them.

import { byId, grouped, make, replaceIfChanged } from "./dom.js";

/** @import { State, View } from "./protocol.js" */

/**
 * @param {View} view
 * @param {State} state
 */
export function showRanks({ ranks, has_ranks: hasRanks, daily, own_rank_is_live: isLive }, state) {
  // It keeps its room, so that the board stays where it is.
  byId("ranks").style.visibility = hasRanks ? "" : "hidden";
  byId("ranks-title").textContent = `${daily ? "The daily" : "Today"}${ranks.length === 0 ? ": no scores yet" : ""}`;
  const rows = ranks.map(({ rank, name, score, own }) => {
    const cells = [String(rank), name, grouped(own && isLive ? Math.max(score, state.score) : score)];
    return make("tr", { class: own ? "own" : "" }, ...cells.map((text) => make("td", {}, text)));
  });
  replaceIfChanged(byId("ranks-rows"), rows);
}
