// The play page. It connects the socket, the board and the controls.

import { cardParts, goodbyeCard, showCard } from "./card.js";
import { remindOfCodes } from "./codes.js";
import { onControl, takeRequest } from "./controls.js";
import { answerTo, closeDialogs, openDialog, setUpDialogs } from "./dialogs.js";
import { actionButton } from "./documents.js";
import { address, byId, byIdAs, closest, make, replaceIfChanged } from "./dom.js";
import { onKey } from "./keys.js";

import { checkStyles, showRefusal } from "./loading.js";
import { showRanks } from "./ranks.js";
import { complain, showReply } from "./replies.js";
import { Socket } from "./socket.js";
import { Stage } from "./stage.js";
import { onSwipe } from "./swipes.js";
import { addLine, hear, onLine, openTalk, say } from "./talk.js";

/** @import { Direction, Question, Reply, ServerEvent, View } from "./protocol.js" */
/** @import { Goodbye } from "./socket.js" */

/** `m` and `c` act only after this long with no other key, so that a password typed on the board is not shouted. */
const PAUSE_MS = 500;

/** @type {Record<string, (() => void) | undefined>} */
const SHORTCUTS = {
  m: () => hasPaused() && openDialog("menu"),
  c: () => hasPaused() && openTalk(""),
  "/": () => openTalk("/"),

  t: () => byId("tables").click(),

  "?": () => run("/help"),
};

const stage = new Stage();
/** Whether the first view has arrived since the connection opened. */
let hasArrived = false;
/** How many commands wait for their replies. Until those come, the board may be about to change. */
let commandsOut = 0;
let lastKeyAt = -Infinity;
/** Whether the last move was refused. The reason is shown until a move counts. */
let wasRefused = false;
/** @type {Goodbye | null} */
let goodbye = null;
/**
 * The command that the page's URL requests. It is run once the player is known.
 */
let request = takeRequest();
/** @type {string | null} */
let resumeCode = null;

const socket = new Socket("ws?ask", {
  opened({ code }) {
    goodbye = null;
    if (code) {
      doWithoutCookies(code);
    }
    showRefusal(null);
  },
  heard,
  refused: showRefusal,
  closed(reason) {
    hasArrived = false;
    goodbye = reason;
    byIdAs("question", HTMLDialogElement).close();
    byId("offline").hidden = reason !== null;
    draw();
  },
});

/**
 * A page is given a resume code only if its browser keeps no cookie. While the page is open, that
 * code brings the same guest back after a dropped connection.
 * @param {string} code
 */
function doWithoutCookies(code) {
  if (resumeCode && stage.view?.kept) {
    request = `/resume ${resumeCode}`;
    return;
  }
  resumeCode = code;
  const notice = `This browser blocks cookies, so it will not remember you. To come back, enter the code ${code} under Sign in.`;
  say(notice);
  addLine(make("p", {}, notice));
}

/** @param {ServerEvent} event */
function heard(event) {
  stage.hear(event);
  hear(event, { isOld: !hasArrived });
  if (event.event === "race_start") {
    closeDialogs();
    say("Go!");
  }
  if (event.event === "question_withdrawn") {
    byIdAs("question", HTMLDialogElement).close();
  }
  if (event.event === "race_end") {
    say("");
  }
  if (event.event === "view") {
    hasArrived = true;
    showPlayer(event);
    runRequest();
  }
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
  socket.askQuickly(direction, (reply) => {
    const state = reply?.type === "state" ? reply : null;
    if (state?.words) {
      byId("speech").textContent = state.words;
    }
    if (state && wasRefused) {
      say("");
    }
    wasRefused = reply?.type === "error";
    stage.moves.answer(state);
    if (state?.moved !== false) {
      showNote(reply);
    }
    draw();
  });
}

/** @returns {boolean} */
function takesMoves() {
  return stage.view?.takes_moves === true && commandsOut === 0;
}

/** @param {string} line */
function run(line) {
  commandsOut += 1;
  socket.ask(line, (reply) => {
    commandsOut -= 1;
    if (!reply) {
      complain("There is no connection to the server just now.");
    } else if (reply.type === "question") {
      ask(reply);
    } else if (reply.type === "state") {
      closeDialogs();
      stage.moves.follow(reply);
      say("");
      showNote(reply);
    } else {
      if (reply.type === "hello") {
        resumeCode = reply.code;
      }
      showReply(reply);
    }
    draw();
  });
}

/** @param {Question} question */
async function ask(question) {
  const answer = await answerTo(question);
  if (answer === null) {
    // A blank line cancels. Whatever dialog asked stays open.
    socket.askQuickly(" ", () => {});
  } else {
    run(answer);
  }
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

/** @param {View} view */
function showPlayer(view) {
  byId("me").textContent = view.name;
  byId("online").textContent = `${view.online} online`;
  byIdAs("my-games", HTMLAnchorElement).href = address(`player/${view.name}?id=${view.id}`).href;
  document.body.dataset.member = view.guest ? "guest" : "registered";

  byIdAs("line", HTMLInputElement).placeholder = `To ${view.talks_to}, or /help`;
}

function draw() {
  const { view } = stage;
  const { state } = stage.moves;
  stage.showScores();
  if (goodbye) {
    showCard(goodbyeCard(goodbye.reason));
  } else if (state && view) {
    showCard(cardParts(view.card, view.actions));
    showRanks(view, state);
    // A card has all the actions. Otherwise the first is in the toolbar, and the others above it.
    const [first, ...others] = view.card ? [] : view.actions;
    replaceIfChanged(byId("first-action"), first ? [actionButton(first)] : []);
    replaceIfChanged(
      byId("other-actions"),
      others.map((action) => actionButton(action, "small")),
    );
  }
}

checkStyles();
setUpDialogs();
remindOfCodes();
onControl(run, () => stage.view?.id ?? "");
onLine(run);
onSwipe(byId("play"), {
  previews: () => takesMoves() && stage.moves.state?.one_cell === true,
  preview: (direction, fraction) => stage.moves.preview(direction, fraction),
  move,
});
onKey((event, direction) => {
  const isOnControl = event.key === "Enter" && closest(event, "button, a");
  const button = isOnControl ? null : document.querySelector(`#play [data-key="${CSS.escape(event.key)}"]`);
  const shortcut = button instanceof HTMLElement ? () => button.click() : SHORTCUTS[event.key];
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
