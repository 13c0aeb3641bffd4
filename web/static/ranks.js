// The day's best beside the board, where the window has room for them.

import { byId, grouped, make } from "./dom.js";

/** @import { State, TopRow } from "./protocol.js" */
/** @import { Socket } from "./socket.js" */

const FIRST_ROWS = 5;
/** While one game goes on they are asked for this often at most, and only after a move. */
const EVERY_MS = 5000;

let askedFor = "";
let askedAfter = "";
let askedAt = 0;
let timer = 0;

/**
 * @param {Socket} socket
 * @param {State} state
 */
export function refreshRanks(socket, state) {
  const subject = `${state.id} ${state.over}`;
  const moment = `${subject} ${state.moves}`;
  // Asking with nothing played would keep a forgotten tab from ever being idle.
  if (moment === askedAfter) {
    return;
  }
  const wait = subject === askedFor ? askedAt + EVERY_MS - performance.now() : 0;
  clearTimeout(timer);
  if (wait > 0) {
    timer = setTimeout(() => refreshRanks(socket, state), wait);
    return;
  }
  if (byId("ranks").offsetParent === null) {
    return;
  }
  askedFor = subject;
  askedAfter = moment;
  askedAt = performance.now();
  const isDaily = state.mode === "daily";
  socket.askQuickly(`/top ${state.game} ${state.size} ${isDaily ? "daily" : "today"}`, (reply) => {
    if (reply?.type !== "top") {
      return;
    }
    const { rows, you } = reply;
    const shown = [...rows.slice(0, FIRST_ROWS), ...(you && you.rank > FIRST_ROWS ? [you] : [])];
    byId("ranks-title").textContent = `${isDaily ? "The daily" : "Today"}${rows.length === 0 ? ": no scores yet" : ""}`;
    byId("ranks-rows").replaceChildren(...shown.map((row) => rowOf(row, row.rank === you?.rank)));
  });
}

/**
 * @param {TopRow} row
 * @param {boolean} isOwn
 * @returns {HTMLElement}
 */
function rowOf({ rank, name, score }, isOwn) {
  const cells = [String(rank), name, grouped(score)].map((text) => make("td", {}, text));
  return make("tr", { class: isOwn ? "own" : "" }, ...cells);
}
