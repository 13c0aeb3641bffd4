// The game's page: it joins the socket, the board and the controls.

import { cardFor, farewellCard, showCard, winCard } from "./card.js";
import { remindOfCodes } from "./codes.js";
import { onControl, takeRequest } from "./controls.js";
import { closeDialogs, confirmed, openDialog, setUpDialogs } from "./dialogs.js";
import { address, byId, byIdAs, closest } from "./dom.js";
import { onKey } from "./keys.js";
import { questionBefore } from "./questions.js";
import { refreshRanks } from "./ranks.js";
import { complain, showReply } from "./replies.js";
import { speakMove } from "./scores.js";
import { Socket } from "./socket.js";
import { Stage } from "./stage.js";
import { onSwipe } from "./swipes.js";
import { hear, onLine, openTalk, say } from "./talk.js";

/** @import { Direction, Reply, ServerEvent, View } from "./protocol.js" */
/** @import { Farewell } from "./socket.js" */

/** `m` and `c` act only after this long with no other key, so that a password typed on the board is not shouted. */
const PAUSE_MS = 500;

/** @type {Record<string, (() => void) | undefined>} */
const SHORTCUTS = {
  m: () => hasPaused() && openDialog("menu"),
  c: () => hasPaused() && openTalk(""),
  "/": () => openTalk("/"),
  n: () => run("/new"),
  u: () => run("/undo"),
  t: () => byId("tables").click(),
  v: () => document.querySelector("#card form button")?.dispatchEvent(new MouseEvent("click")),
  "?": () => run("/help"),
};

const stage = new Stage();
/** Whether the hall's first view has come since the link opened. */
let hasArrived = false;
/** The id of a game that has just been won, while its board waits for the player to go on. */
let wonGame = "";
let lastKeyAt = -Infinity;
/** @type {Farewell | null} */
let farewell = null;
/** What the page's address asks for. It is run once the player is known. */
let request = takeRequest();

const socket = new Socket("ws", {
  opened() {
    farewell = null;
    byId("offline").hidden = true;
  },
  heard,
  closed(reason) {
    hasArrived = false;
    farewell = reason;
    byId("offline").hidden = reason !== null;
    draw();
  },
});

/** @param {ServerEvent} event */
function heard(event) {
  stage.hear(event);
  hear(event, { isOld: !hasArrived });
  if (event.event === "race_start") {
    closeDialogs();
    wonGame = "";
    say("Go!");
  }
  if (event.event === "race_end") {
    say("");
  }
  if (event.event === "view") {
    hasArrived = true;
    showPlayer(event);
    runRequest();
    showRanks();
  }
  draw();
}

/** @param {Direction} direction */
function move(direction) {
  if (farewell?.cause === "idle") {
    socket.open();
  }
  if (!hasArrived || !takesMoves() || !stage.moves.begin(direction)) {
    return;
  }
  socket.askQuickly(direction, (reply) => {
    const state = reply?.type === "state" ? reply : null;
    if (state) {
      if (state.won && !stage.moves.state?.won && state.mode !== "race" && !state.over) {
        wonGame = state.id;
      }
      speakMove(state);
    }
    stage.moves.answer(state);
    if (state?.moved !== false) {
      showNote(reply);
    }
    draw();
    showRanks();
  });
}

/** @returns {boolean} */
function isCelebrating() {
  return stage.moves.state?.id === wonGame && stage.moves.state.won;
}

/** @returns {boolean} */
function takesMoves() {
  const { view } = stage;
  const isWaiting = view?.race && view.race.status !== "running";
  return !isCelebrating() && !isWaiting && view?.player === view?.name;
}

/** @param {string} line */
async function run(line) {
  const question = questionBefore(line, stage.moves.state, stage.view);
  if (question && !(await confirmed(question.text, question.yes))) {
    return;
  }
  socket.ask(line, (reply) => {
    if (!reply) {
      complain(line, "There is no link to the server just now.");
    } else if (reply.type === "state") {
      closeDialogs();
      wonGame = "";
      stage.moves.follow(reply);
      say("");
      showNote(reply);
    } else {
      showReply(line, reply);
    }
    draw();
  });
}

function runRequest() {
  if (request && hasArrived) {
    run(request);
    request = null;
  }
}

/** @param {Reply | null} reply */
function showNote(reply) {
  if (reply && "message" in reply && reply.message) {
    say(reply.message);
  }
}

/** @returns {boolean} */
function hasPaused() {
  return performance.now() - lastKeyAt >= PAUSE_MS;
}

function showRanks() {
  if (hasArrived && stage.moves.state) {
    refreshRanks(socket, stage.moves.state);
  }
}

/** @param {View} view */
function showPlayer(view) {
  byId("me").textContent = view.name;
  byId("online").textContent = `${view.online} online`;
  byIdAs("my-games", HTMLAnchorElement).href = address(`player/${view.name}`).href;
  document.body.dataset.member = view.guest ? "guest" : "registered";
  const isInHall = view.stage === "own" || view.stage === "retry";
  byIdAs("line", HTMLInputElement).placeholder = `To ${isInHall ? "the hall" : "this game"}, or /help`;
}

function draw() {
  const { view } = stage;
  const { state } = stage.moves;
  stage.showScores();
  if (farewell) {
    showCard(farewellCard(farewell.reason));
  } else if (state && view) {
    showCard(isCelebrating() ? winCard(state) : cardFor(state, view));
    const isAway = view.stage === "race" || view.stage === "watching" || state.mode === "daily";
    byId("new").hidden = isAway;
    byId("leave").hidden = !isAway && view.stage !== "retry";
    byId("bench").hidden = state.mode !== "practice" || isAway;
  }
}

setUpDialogs();
remindOfCodes();
onControl(run, () => stage.view?.name ?? "");
onLine(run);
onSwipe(byId("play"), {
  previews: () => takesMoves() && stage.moves.state?.one_cell === true,
  preview: (direction, fraction) => stage.moves.preview(direction, fraction),
  move,
});
onKey((event, direction) => {
  const goesOn = event.key === "Enter" && isCelebrating() && !closest(event, "button, a");
  const shortcut = goesOn ? () => run("/continue") : SHORTCUTS[event.key];
  if (direction) {
    move(direction);
  } else {
    shortcut?.();
  }
  lastKeyAt = performance.now();
  return Boolean(direction ?? shortcut);
});
addEventListener("click", (event) => {
  if (closest(event, "#rejoin")) {
    socket.open();
  }
});
addEventListener("hashchange", () => {
  request = takeRequest();
  runRequest();
});
