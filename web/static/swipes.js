// Swipes, by finger or mouse. One swipe is one move.

import { closest } from "./dom.js";

/** @import { Direction } from "./protocol.js" */

/** In pixels. A shorter stroke is a tap. */
const SHORTEST_SWIPE = 20;
/**
 * A preview is complete after this many pixels. Releasing past the fraction
 * `ENOUGH` makes the move.
 */
const WHOLE_PREVIEW = 80;
const ENOUGH = 0.4;

/**
 * @typedef {object} Swiper
 * @property {() => boolean} previews Whether a move waits for the finger to lift.
 * @property {(direction: Direction | null, fraction: number) => void} preview
 * @property {(direction: Direction) => void} move
 */

/**
 * @param {HTMLElement} area
 * @param {Swiper} swiper
 */
export function onSwipe(area, swiper) {
  /** @type {PointerEvent | null} */
  let start = null;
  let hasSwiped = false;

  area.addEventListener("pointerdown", (event) => {
    hasSwiped = false;
    if (event.isPrimary && event.button === 0 && !closest(event, "#talk, [data-scrolls]")) {
      start = event;
    }
  });

  addEventListener("pointermove", (event) => {
    if (start?.pointerId !== event.pointerId) {
      return;
    }
    const { direction, length } = stroke(start, event);
    hasSwiped ||= length >= SHORTEST_SWIPE;
    if (swiper.previews()) {
      swiper.preview(direction, Math.min(1, length / WHOLE_PREVIEW));
    } else if (hasSwiped) {
      start = null;
      swiper.move(direction);
    }
  });

  addEventListener("pointerup", (event) => {
    if (start?.pointerId !== event.pointerId) {
      return;
    }
    const { direction, length } = stroke(start, event);
    start = null;
    if (length >= (swiper.previews() ? ENOUGH * WHOLE_PREVIEW : SHORTEST_SWIPE)) {
      hasSwiped = true;
      swiper.move(direction);
    }
    if (swiper.previews()) {
      swiper.preview(null, 0);
    }
  });

  addEventListener("pointercancel", () => {
    start = null;
    swiper.preview(null, 0);
  });

  // A swipe that begins and ends on a button does not press it.
  area.addEventListener(
    "click",
    (event) => {
      if (hasSwiped && event.detail > 0) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    { capture: true },
  );
}

/**
 * @param {PointerEvent} from
 * @param {PointerEvent} to
 * @returns {{ direction: Direction, length: number }}
 */
function stroke(from, to) {
  const right = to.clientX - from.clientX;
  const down = to.clientY - from.clientY;
  if (Math.abs(right) > Math.abs(down)) {
    return { direction: right > 0 ? "d" : "a", length: Math.abs(right) };
  }
  return { direction: down > 0 ? "s" : "w", length: Math.abs(down) };
}
