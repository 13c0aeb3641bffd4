// The play page. It connects the socket, the board and the controls.

import { showActions, toggleCard } from "./actions.js";
import { catchBack, onBack } from "./back.js";
import { showNotice } from "./card.js";
import { remindOfCodes } from "./codes.js";
import { onControl, takeCommandInAddress } from "./controls.js";
import { address, byId, byIdAs, closest, make } from "./dom.js";
import { greet, noteHello, showPlayer } from "./identity.js";
import { expectWords, giveKeysToBoard, onKey } from "./keys.js";
import "./live.js";
import { finishLoading, showRefusal } from "./loading.js";
import { notePositionChanged, say, sayUntilMove, showCaption, withdraw } from "./messages.js";
import { answerTo, cancelQuestion } from "./questions.js";
import { complain, showReply, showVerdict } from "./replies.js";
import { showRule } from "./rule.js";
import { showGain } from "./scores.js";
import { closeSheet, setSheetAside } from "./sheet.js";
import { Socket } from "./socket.js";
import { Stage } from "./stage.js";
import { onSwipe } from "./swipes.js";
import { closeTalk, hear, onLine, openTalk } from "./talk.js";

/** @import { Direction, Question, Reply, ServerEvent } from "./protocol.js" */
/** @import { Goodbye } from "./socket.js" */

/** @typedef {(reply: Reply | null) => void} Typist Whoever has typed a command, and waits for its reply. */

/**
 * `m` and `c` act only after a pause, so that a password typed on the board is not shouted.
 * @type {Record<string, ((hasPaused: boolean) => void) | undefined>}
 */
const SHORTCUTS = {
  m: (hasPaused) => (hasPaused ? run("/menu") : askForPause()),
  c: (hasPaused) => (hasPaused ? openTalk("") : askForPause()),
  t: () => byId("tables").click(),
  "/": () => openTalk("/"),
  "?": () => run("/help"),
  Escape: toggleCardAndDraw,
};

/** On a small phone a message hides the standings, so this one is short. */
const GO_MS = 3000;

const stage = new Stage();
/** Whether the first view has arrived since the connection opened. */
let hasArrived = false;
/** @type {Set<string>} The commands that wait for their replies. Until those come, the board may be about to change. */
const commandsOut = new Set();
/** @type {Goodbye | null} */
let goodbye = null;
/** @type {{ line: string | null, typist?: Typist }} What to run once the player is known. */
let onArrival = { line: takeCommandInAddress() };
/** @type {string | null} A command that waits until the guest has an account. */
let afterSignIn = null;
/** The game and position that were last drawn. */
let drawnPosition = "";
/** The last thing that was said about a move. A card says it better. */
let moveNote = "";

const socket = new Socket("ws?ask", {
  opened(hello) {
    goodbye = null;
    onArrival.line = greet(hello) ?? onArrival.line;
    showRefusal(null);
  },
  heard,
  refused: showRefusal,
  closed(reason) {
    hasArrived = false;
    goodbye = reason;
    cancelQuestion();
    byId("offline").hidden = reason !== null;
    if (reason && stage.view?.race) {
      stage.clear();
    }
    draw();
  },
});

/** @param {ServerEvent} event */
function heard(event) {
  stage.hear(event);
  if (event.event === "view") {
    hasArrived = true;
    showPlayer(event);
    if (isRacing()) {
      catchBack();
    }
    if (event.card) {
      withdraw(moveNote);
    }
    runOnArrival();
  } else if (event.event === "race_start") {
    giveKeysToBoard();
    closeTalk();
    setSheetAside();
    // Closing a dialog gives the focus back to whatever opened it.
    byId("play").focus();
    say("Go!");
    setTimeout(() => withdraw("Go!"), GO_MS);
  } else if (event.event === "race_end") {
    say();
  } else if (event.event === "question_withdrawn") {
    cancelQuestion();
  }
  hear(event, { isOld: !hasArrived });
  draw();
}

/** @param {Direction} direction */
function move(direction) {
  if (goodbye?.cause === "idle") {
    socket.open();
  }
  if (!hasArrived || !takesMoves() || !stage.moves.begin(direction)) {
    return;
  }
  closeTalk();
  socket.askQuickly(direction, (reply) => {
    const state = reply?.type === "state" ? reply : null;
    stage.moves.answer(state);
    draw();
    if (reply?.type === "error") {
      sayUntilMove(reply.words);
    } else if (state?.verdict) {
      showVerdict(state.verdict);
    } else if (state?.moved) {
      byId("speech").textContent = state.words ?? "";
      showGain(state.gained);
      if (state.message) {
        moveNote = state.message;
        say(moveNote);
      }
    }
  });
}

/** @returns {boolean} */
function takesMoves() {
  return stage.view?.takes_moves === true && commandsOut.size === 0;
}

/**
 * @param {string} line
 * @param {Typist} [typist]
 */
function run(line, typist) {
  if (goodbye) {
    onArrival = { line, typist };
    socket.open();
    return;
  }
  // A second press of a button does nothing while the first waits.
  if (!typist && commandsOut.has(line)) {
    return;
  }
  commandsOut.add(line);
  document.body.classList.add("waiting");
  socket.ask(line, (reply) => {
    commandsOut.delete(line);
    document.body.classList.toggle("waiting", commandsOut.size > 0);
    typist?.(reply);
    takeReply(reply, typist !== undefined);
    finishReview(line, reply);
    draw();
  });
}

/**
 * Asks again for a review that is not finished, for as long as its sheet is open.
 * @param {string} line
 * @param {Reply | null} reply
 */
function finishReview(line, reply) {
  if (reply?.type === "review" && reply.unfinished) {
    socket.ask(line, (next) => {
      if (byId("sheet").hasAttribute("open") && byId("sheet-title").textContent === reply.title) {
        takeReply(next, false);
        finishReview(line, next);
      }
    });
  }
}

/**
 * @param {Reply | null} reply
 * @param {boolean} wasTyped
 */
function takeReply(reply, wasTyped) {
  if (!reply) {
    complain("There is no connection to the server just now.");
  } else if (reply.type === "question") {
    ask(reply);
  } else if (reply.type === "state") {
    closeSheet();
    stage.moves.follow(reply);
    draw();
    sayUntilMove(reply.message ?? "");
    if (reply.verdict) {
      showVerdict(reply.verdict);
    }
  } else {
    showReply(reply, wasTyped);
    if (reply.type === "hello") {
      noteHello(reply);
      if (afterSignIn && !reply.guest) {
        run(afterSignIn);
        afterSignIn = null;
      }
    } else if (reply.type === "needs_account") {
      afterSignIn = reply.command;
    }
  }
}

/** @param {Question} question */
async function ask(question) {
  const answer = await answerTo(question);
  if (answer === null) {
    // A blank line cancels. The sheet that asked stays open.
    socket.askQuickly(" ", () => {});
  } else {
    run(answer);
  }
}

function runOnArrival() {
  const { line, typist } = onArrival;
  if (line && hasArrived) {
    onArrival = { line: null };
    run(line, typist);
  }
}

/** @returns {boolean} */
function isRacing() {
  return stage.view?.stage === "race" && stage.view.race?.status !== "over";
}

function askForPause() {
  expectWords();
  sayUntilMove("That looks like words, so letters do not move. The menu and talk open after a short pause.");
}

function toggleCardAndDraw() {
  toggleCard();
  draw();
}

/** @param {MouseEvent} event */
function tapBoard(event) {
  const cell = [...byId("board").querySelectorAll(".cell")].findIndex((it) => it === closest(event, ".cell"));
  const { state } = stage.moves;
  if (stage.view?.card) {
    toggleCardAndDraw();
  } else if (cell >= 0 && state?.mode === "practice" && takesMoves()) {
    run(`/menu cell ${Math.floor(cell / state.size) + 1} ${(cell % state.size) + 1}`);
  }
}

function draw() {
  const { view } = stage;
  const { state } = stage.moves;
  stage.draw();
  if (state && view) {
    const position = `${state.id} ${state.board}`;
    if (position !== drawnPosition) {
      drawnPosition = position;
      notePositionChanged();
    }
    showActions(view, state);
    showRule(view, state);
    showCaption(view.caption);
    byId("edit-note").hidden = state.mode !== "practice" || !view.takes_moves;
    byIdAs("tables", HTMLAnchorElement).href = address(view.table).href;
  }
  if (goodbye) {
    showNotice("Paused", goodbye.reason, make("button", { id: "rejoin", class: "main" }, "Play here"));
    byId("card-close").hidden = true;
  }
}

finishLoading();
onControl(run, isRacing);
onLine(run);
onBack(isRacing);
remindOfCodes();
onSwipe(byId("play"), {
  previews: () => takesMoves() && stage.moves.state?.one_cell === true,
  preview: (direction, fraction) => stage.moves.preview(direction, fraction),
  move,
});
onKey((event, direction, hasPaused) => {
  const isOnControl = event.key === "Enter" && closest(event, "button, a");
  const keyed = `:is(#card:not([hidden]), #actions, #other-actions) [data-key="${CSS.escape(event.key)}"]`;
  const button = isOnControl || direction ? null : document.querySelector(keyed);
  const shortcut = button instanceof HTMLElement ? () => button.click() : SHORTCUTS[event.key];
  if (shortcut) {
    shortcut(hasPaused);
  } else if (direction) {
    move(direction);
  }
  return Boolean(shortcut ?? direction);
});
byId("board").addEventListener("click", tapBoard);
byId("card-close").addEventListener("click", toggleCardAndDraw);
byId("card").addEventListener("click", (event) => closest(event, "#rejoin") && socket.open());
addEventListener("hashchange", () => {
  onArrival = { line: takeCommandInAddress() };
  runOnArrival();
});
