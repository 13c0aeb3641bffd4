// A board with its scores and its panel, as the game's page and the watching page both show it.

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { Moves } from "./moves.js";
import { showPanel } from "./panel.js";
import { showRace } from "./race.js";
import { showScores } from "./scores.js";

/** @import { ServerEvent, View } from "./protocol.js" */

export class Stage {
  moves = new Moves(new Board(byId("board")));
  /** @type {View | null} */
  view = null;

  /** @param {ServerEvent} event */
  hear(event) {
    if ("state" in event && event.state) {
      this.moves.follow(event.state);
    }
    if (event.event === "view") {
      this.view = event;
      showRace(event.race, this.moves.state?.game ?? "");
    }
  }

  draw() {
    document.body.classList.toggle("vacant", !this.view);
    if (this.moves.state && this.view) {
      document.body.classList.toggle("studying", this.moves.state.mode === "puzzle");
      showScores(this.moves.state, this.view);
      showPanel(this.view, this.moves.state);
    }
  }

  /** Stops showing a game that is no longer there. */
  clear() {
    this.view = null;
    showRace(null, "");
    this.draw();
  }
}
