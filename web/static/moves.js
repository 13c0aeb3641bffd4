// Keeping a board in step with the server, and one move ahead of it.

/** @import { Board } from "./board.js" */
/** @import { Direction, State } from "./protocol.js" */

/** Limits the memory used by a key that is held down on a dead connection. */
const MOST_UNANSWERED = 1000;

/**
 * The oldest unanswered move is shown at once, by the `slides` of the last state. Its new tile, and
 * every later move, waits for the server.
 */
export class Moves {
  #board;
  /** @type {State | null} */
  #state = null;
  /** @type {Direction[]} */
  #unanswered = [];

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** The latest state from the server. */
  get state() {
    return this.#state;
  }

  /**
   * Shows a move that the player makes.
   * @param {Direction} direction
   * @returns {boolean} Whether to send it.
   */
  begin(direction) {
    if (!this.#state || this.#unanswered.length >= MOST_UNANSWERED) {
      return false;
    }
    const isFirst = this.#unanswered.length === 0;
    const motions = isFirst ? this.#state.slides[direction] : undefined;
    if (motions) {
      this.#board.slide(motions);
    } else {
      this.#board.nudge(direction);
    }
    if (isFirst && !motions) {
      return false;
    }
    this.#unanswered.push(direction);
    return true;
  }

  /**
   * Takes the answer to the oldest move.
   * @param {State | null} state Null if it was refused, or the connection has
   * dropped.
   */
  answer(state) {
    this.#unanswered.shift();
    this.#state = state ?? this.#state;
    this.#draw();
  }

  /**
   * Takes a state that answers none of the player's moves, such as one of a game that they watch.
   * @param {State} state
   */
  follow(state) {
    const old = this.#state;
    this.#state = state;
    if (old?.id === state.id && String(old.board) === String(state.board)) {
      return;
    }
    const isNext = old?.id === state.id && old.moves + 1 === state.moves;
    const motions = isNext && state.last && this.#unanswered.length === 0 && old.slides[state.last];
    if (motions) {
      this.#board.slide(motions);
    }
    this.#draw();
  }

  /**
   * Shows a move part of the way. With no direction, the tiles go back.
   * @param {Direction | null} direction
   * @param {number} fraction
   */
  preview(direction, fraction) {
    if (this.#unanswered.length === 0) {
      this.#board.preview((direction && this.#state?.slides[direction]) ?? [], fraction);
    }
  }

  #draw() {
    if (!this.#state) {
      return;
    }
    this.#board.show(this.#state.game, this.#state.board);
    const motions = this.#state.slides[this.#unanswered[0]];
    if (motions) {
      this.#board.slide(motions);
    }
  }
}
