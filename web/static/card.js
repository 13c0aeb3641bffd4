// The card that lies on the board when it takes no moves: a result, a lobby or a countdown.

import { address, byId, commandButton, grouped, make } from "./dom.js";
import { racerName, standingsTable } from "./race.js";

/** @import { Race, State, View } from "./protocol.js" */

/**
 * Shows the card, or with no parts takes it away. One that has not changed keeps its focus.
 * @param {Node[]} parts
 */
export function showCard(parts) {
  const card = byId("card");
  const content = make("div", {}, ...parts);
  card.hidden = parts.length === 0;
  if (!content.isEqualNode(card.firstChild)) {
    card.replaceChildren(content);
  }
}

/**
 * @param {State} state
 * @param {View} view
 * @returns {Node[]} None while the game goes on.
 */
export function cardFor(state, view) {
  if (view.race) {
    return raceCard(view.race, state, view);
  }
  if (!state.over) {
    return [];
  }
  const parts = [heading(state.won ? "Well played" : "Game over"), line(result(state))];
  if (view.daily) {
    const { streak, minutes_left: minutes } = view.daily;
    const next = `The next opens in ${Math.floor(minutes / 60)} h ${minutes % 60} min.`;
    parts.push(line(streak > 1 ? `${streak} days in a row. ${next}` : next));
  }
  return view.stage === "watching" ? parts : [...parts, buttons(...afterGame(state, view))];
}

/**
 * @param {State} state
 * @returns {Node[]}
 */
export function winCard(state) {
  const goOn = commandButton("Keep going", "/continue", "main");
  return [heading("You win!"), line(result(state)), buttons(goOn, commandButton("New game", "/new"))];
}

/**
 * @param {string} reason Why the link was closed.
 * @returns {Node[]}
 */
export function farewellCard(reason) {
  return [heading("Paused"), line(reason), buttons(make("button", { id: "rejoin", class: "main" }, "Play here"))];
}

/**
 * @param {State} state
 * @param {View} view
 * @returns {Node[]}
 */
function afterGame(state, view) {
  if (view.stage === "retry") {
    return [commandButton("Try again", "/new", "main"), commandButton("Back to my game", "/leave")];
  }
  if (state.mode === "practice") {
    return [commandButton("New game", "/new", "main"), commandButton("Undo", "/undo")];
  }
  const onward = state.mode === "daily" ? ["Back to my game", "/leave"] : ["New game", "/new"];
  return [commandButton(onward[0], onward[1], "main"), reviewLink(state), commandButton("Share", `/share ${state.id}`)];
}

/**
 * @param {Race} race
 * @param {State} state
 * @param {View} view
 * @returns {Node[]}
 */
function raceCard(race, state, view) {
  if (race.status === "running") {
    return state.over && view.player === view.name ? [heading("Stuck"), line("The race goes on without you.")] : [];
  }
  if (race.status === "countdown") {
    return [heading("Get ready"), make("p", { id: "countdown" })];
  }
  const parts = race.status === "lobby" ? lobby(race) : standings(race, view);
  if (view.stage === "watching") {
    return parts;
  }
  const actions = [];
  if (race.host === view.name) {
    actions.push(commandButton(race.round ? "Next round" : "Start", "/start", "main"));
  } else if (race.host) {
    parts.push(line(`${race.host} starts the round.`));
  } else if (race.status === "over") {
    actions.push(commandButton("Rematch", "/rematch", "main"));
  }
  if (race.host) {
    actions.push(make("button", { "data-invite": race.host }, "Invite"));
  } else if (race.status === "over" && state.moves > 0) {
    actions.push(reviewLink(state));
  }
  return [...parts, buttons(...actions, commandButton("Leave", "/leave"))];
}

/**
 * @param {Race} race
 * @returns {Node[]}
 */
function lobby(race) {
  const names = race.standings.map(racerName).join(", ");
  return [
    heading(race.host ? `${race.host} hosts` : "Waiting for racers"),
    line(`${race.course}.`),
    line(`Here so far: ${names}.`),
  ];
}

/**
 * @param {Race} race
 * @param {View} view
 * @returns {Node[]}
 */
function standings(race, view) {
  const [first, second] = race.standings;
  const winner = first?.name === view.name && !first.ghost ? "You win!" : `${racerName(first)} wins`;
  const scroller = { "data-scrolls": "", tabindex: "0", role: "group", "aria-label": "Result" };
  return [heading(second?.place === 1 ? "A tie" : winner), make("div", scroller, standingsTable(race, view.player))];
}

/**
 * @param {State} state
 * @returns {HTMLElement}
 */
function reviewLink(state) {
  const action = address(`game/${state.id}`).href;
  return make("form", { method: "post", action }, make("button", {}, "Review"));
}

/**
 * @param {State} state
 * @returns {string}
 */
function result(state) {
  return `${grouped(state.score)} points in ${grouped(state.moves)} ${state.moves === 1 ? "move" : "moves"}.`;
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function heading(text) {
  return make("h2", {}, text);
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function line(text) {
  return make("p", {}, text);
}

/**
 * @param {Node[]} children
 * @returns {HTMLElement}
 */
function buttons(...children) {
  return make("div", { class: "buttons" }, ...children);
}
