// The watch page. Its connection is read-only, and it keeps looking for a game
// while there is none.

import { cardParts, showCard } from "./card.js";
import { byId, make } from "./dom.js";
import "./live.js";
import { checkStyles, showRefusal } from "./loading.js";
import { Socket } from "./socket.js";
import { Stage } from "./stage.js";

const LOOK_AGAIN_MS = 3000;

/** Empty for the best game in play. */
const wanted = byId("play").dataset.watch ?? "";
const stage = new Stage();
let timer = 0;

const socket = new Socket("ws?look", {
  opened() {
    showRefusal(null);
    look();
  },
  refused: showRefusal,
  heard(event) {
    if (event.event === "view" && event.stage !== "watching") {
      stage.view = null;
      lookLater();
      return;
    }
    stage.hear(event);
    draw();
  },
  closed(goodbye) {
    byId("offline").hidden = false;
    if (goodbye?.cause === "idle") {
      socket.open();
    } else if (goodbye) {
      explain(goodbye.reason);
    }
  },
});

checkStyles();

function look() {
  clearTimeout(timer);
  timer = 0;
  socket.ask(`/watch ${wanted}`, (reply) => {
    if (reply?.type === "error") {
      explain(reply.message);
      lookLater();
    } else {
      clearTimeout(timer);
      timer = 0;
    }
  });
}

function lookLater() {
  timer ||= setTimeout(look, LOOK_AGAIN_MS);
}

/** @param {string} reason */
function explain(reason) {
  showCard([make("h2", {}, "Nothing to watch"), make("p", {}, reason)]);
}

function draw() {
  const { state } = stage.moves;
  if (!state || !stage.view) {
    return;
  }
  stage.showScores();
  showCard(cardParts(stage.view.card, []));
  if (wanted === "" && state.over && !stage.view.race) {
    lookLater();
  }
}
