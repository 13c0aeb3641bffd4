// A board with its scores and race, as the game's page and the watching page both show it.

import { Board } from "./board.js";
import { byId } from "./dom.js";
import { Moves } from "./moves.js";
import { RacePanel } from "./race.js";
import { showScores } from "./scores.js";

/** @import { ServerEvent, View } from "./protocol.js" */

export class Stage {
  moves = new Moves(new Board(byId("board")));
  /** @type {View | null} */
  view = null;
  #race = new RacePanel();

  /** @param {ServerEvent} event */
  hear(event) {
    if ("state" in event && event.state) {
      this.moves.follow(event.state);
    }
    if (event.event === "view") {
      this.view = event;
      // Until a race starts, the state is still that of the player's own game.
      document.body.classList.toggle("gathering", ["lobby", "countdown"].includes(event.race?.status ?? ""));
      this.#race.show(event, this.moves.state?.game ?? "");
    }
  }

  showScores() {
    if (this.moves.state) {
      showScores(this.moves.state, this.view);
    }
  }
}
