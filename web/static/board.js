// Draws a board and animates its tiles. The server supplies the motions, so
// this knows no rules.

import { make, prefersReducedMotion } from "./dom.js";

/** @import { Direction, Motion } from "./protocol.js" */

const SLIDE_MS = 100;
const POP_MS = 140;
/** @type {Record<Direction, string>} */
const NUDGES = { w: "0 -1%", a: "-1% 0", s: "0 1%", d: "1% 0" };

/**
 * @param {number} value Negative for a black tile.
 * @returns {HTMLElement}
 */
export function makeTile(value) {
  const number = String(Math.abs(value));
  const attributes = { class: "tile", "data-value": String(value), "data-digits": String(number.length) };
  const tile = make("span", attributes, number);
  if (value < 0) {
    tile.prepend(make("span", { class: "spoken" }, "black "));
  }
  return tile;
}

export class Board {
  #element;
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {(HTMLElement | null)[]} What each cell holds once all motion has ended. */
  #tiles = [];
  /** @type {Set<Animation>} */
  #running = new Set();
  /**
   * @type {HTMLElement[]} Tiles that have merged, and stay visible until their
   * slide ends.
   */
  #spent = [];
  #slideEndsAt = 0;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /**
   * Shows these values on the board. New tiles are animated in.
   * @param {string} game
   * @param {number[]} values
   * @param {{ atOnce?: boolean }} [options]
   */
  show(game, values, { atOnce = false } = {}) {
    if (this.#element.dataset.game !== game || this.#cells.length !== values.length) {
      this.#build(game, Math.sqrt(values.length));
    }
    const changed = [...values.keys()].filter((cell) => values[cell] !== this.#valueAt(cell));
    if (changed.some((cell) => this.#tiles[cell])) {
      this.#finish();
    }
    for (const cell of changed) {
      this.#tiles[cell]?.remove();
      this.#tiles[cell] = null;
      if (values[cell] !== 0) {
        const tile = this.#put(cell, values[cell]);
        if (!atOnce) {
          this.#animateAfterSlide(tile, { scale: [0, 1], opacity: [0, 1] });
        }
      }
    }
    this.#markTop();
  }

  /**
   * Starts a move at once. Any running animation is finished first.
   * @param {Motion[]} motions
   */
  slide(motions) {
    this.#finish();
    this.#slideEndsAt = performance.now() + SLIDE_MS;
    const travellers = motions.map((motion) => this.#tiles[motion.from]);
    const starts = travellers.map((tile) => tile?.getBoundingClientRect());
    const ends = motions.map((motion) => this.#cells[motion.to].getBoundingClientRect());
    for (const motion of motions) {
      this.#tiles[motion.from] = null;
    }
    for (const [index, { to, merged }] of motions.entries()) {
      const tile = travellers[index];
      const start = starts[index];
      if (!tile || !start) {
        continue;
      }
      const offset = `${start.x - ends[index].x}px ${start.y - ends[index].y}px`;
      tile.style.translate = "";
      this.#cells[to].append(tile);
      this.#animate(tile, { translate: [offset, "0 0"] }, { duration: SLIDE_MS });
      if (merged === null) {
        this.#tiles[to] = tile;
      } else {
        this.#merge(tile, to, merged);
      }
    }
    this.#markTop();
  }

  /**
   * Holds the tiles part of the way, for a swipe that is not finished.
   * @param {Motion[]} motions
   * @param {number} fraction From 0 to 1.
   */
  preview(motions, fraction) {
    this.#finish();
    for (const tile of this.#tiles) {
      tile?.style.removeProperty("translate");
    }
    for (const { from, to } of motions) {
      const start = this.#cells[from].getBoundingClientRect();
      const end = this.#cells[to].getBoundingClientRect();
      const offset = `${(end.x - start.x) * fraction}px ${(end.y - start.y) * fraction}px`;
      this.#tiles[from]?.style.setProperty("translate", offset);
    }
  }

  /**
   * Acknowledges a key when it is not known whether any tile moves.
   * @param {Direction} direction
   */
  nudge(direction) {
    this.#animate(this.#element, { translate: ["0 0", NUDGES[direction], "0 0"] }, { duration: POP_MS });
  }

  /**
   * @param {string} game
   * @param {number} size
   */
  #build(game, size) {
    this.#finish();
    this.#element.dataset.game = game;
    this.#element.dataset.size = String(size);
    this.#cells = Array.from({ length: size * size }, () => make("div", { class: "cell", role: "gridcell" }));
    this.#tiles = this.#cells.map(() => null);
    const rows = Array.from({ length: size }, (_, row) =>
      make("div", { class: "row", role: "row" }, ...this.#cells.slice(row * size, (row + 1) * size)),
    );
    this.#element.replaceChildren(...rows);
  }

  /**
   * @param {HTMLElement} traveller
   * @param {number} cell
   * @param {number} value
   */
  #merge(traveller, cell, value) {
    const pair = [traveller, this.#tiles[cell]].filter((tile) => tile !== null);
    for (const tile of pair) {
      tile.ariaHidden = "true";
      tile.className = "spent";
    }
    this.#spent.push(...pair);
    const made = this.#put(cell, value);
    this.#animateAfterSlide(made, { scale: [0.7, 1.16, 1], opacity: [0, 1, 1] });
    if (prefersReducedMotion.matches) {
      this.#finish();
    }
  }

  /**
   * @param {number} cell
   * @param {number} value
   * @returns {HTMLElement}
   */
  #put(cell, value) {
    const tile = makeTile(value);
    this.#cells[cell].append(tile);
    this.#tiles[cell] = tile;
    return tile;
  }

  /**
   * @param {number} cell
   * @returns {number}
   */
  #valueAt(cell) {
    return Number(this.#tiles[cell]?.dataset.value ?? 0);
  }

  #markTop() {
    const top = Math.max(...this.#tiles.map((_, cell) => this.#valueAt(cell)));
    for (const [cell, tile] of this.#tiles.entries()) {
      tile?.classList.toggle("top", this.#valueAt(cell) === top);
    }
  }

  /**
   * @param {HTMLElement} tile
   * @param {PropertyIndexedKeyframes} frames
   */
  #animateAfterSlide(tile, frames) {
    const delay = Math.max(0, this.#slideEndsAt - performance.now());
    this.#animate(tile, frames, { duration: POP_MS, delay, fill: "backwards" });
  }

  /**
   * @param {HTMLElement} element
   * @param {PropertyIndexedKeyframes} frames
   * @param {KeyframeAnimationOptions} timing
   */
  #animate(element, frames, timing) {
    if (prefersReducedMotion.matches) {
      return;
    }
    const animation = element.animate(frames, { easing: "ease-out", ...timing });
    this.#running.add(animation);
    animation.onfinish = () => {
      this.#running.delete(animation);
      if (this.#running.size === 0) {
        this.#finish();
      }
    };
  }

  #finish() {
    for (const animation of this.#running) {
      animation.cancel();
    }
    this.#running.clear();
    for (const tile of this.#spent.splice(0)) {
      tile.remove();
    }
    this.#slideEndsAt = 0;
  }
}
