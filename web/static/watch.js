// The watch page. Its connection is read-only, and it keeps looking for a game
// while there is none.

import { hideCard, showCard, showNotice } from "./card.js";
import { byId } from "./dom.js";
import "./live.js";
import { finishLoading, showRefusal } from "./loading.js";
import { Socket } from "./socket.js";
import { Stage } from "./stage.js";

const LOOK_AGAIN_MS = 3000;

/** Empty for the best game in play. */
const wanted = byId("play").dataset.watch ?? "";
const stage = new Stage();
let lookTimer = 0;

const socket = new Socket("ws?look", {
  opened() {
    showRefusal(null);
    look();
  },
  refused: showRefusal,
  heard(event) {
    if (event.event !== "view" || event.stage === "watching") {
      stage.hear(event);
      draw();
    } else if (stage.view) {
      explain("That game has closed.");
      look();
    }
  },
  closed(goodbye) {
    byId("offline").hidden = false;
    stage.clear();
    if (goodbye?.cause === "idle") {
      socket.open();
    } else if (goodbye) {
      explain(goodbye.reason);
    }
  },
});

finishLoading();

function look() {
  clearTimeout(lookTimer);
  lookTimer = 0;
  socket.ask(`/watch ${wanted}`, (reply) => {
    if (reply?.type === "error") {
      explain(reply.words);
      lookLater();
    }
  });
}

function lookLater() {
  lookTimer ||= setTimeout(look, LOOK_AGAIN_MS);
}

/** @param {string} reason */
function explain(reason) {
  stage.clear();
  showNotice("Nothing to watch", reason);
}

function draw() {
  const { view, moves } = stage;
  if (!moves.state || !view) {
    return;
  }
  stage.draw();
  if (view.card) {
    showCard(view.card, []);
  } else {
    hideCard();
  }
  if (wanted === "" && moves.state.over && !view.race) {
    lookLater();
  }
}
