// The one place that decides who gets a key: a field, a dialog or the board.
// A ranked move cannot be taken back, so the board gets only what nothing else could want.

import { closest } from "./dom.js";

/** @import { Direction } from "./protocol.js" */

/** Keys that come closer together than this are taken for one word. */
const PAUSE_MS = 500;
/** These letters are shortcuts, so they never move, wherever a keyboard has them. */
const SHORTCUT_LETTERS = "cmntuv?/";
/**
 * By the key's position, so that the same four move on every layout.
 * @type {Record<string, Direction | undefined>}
 */
const BY_POSITION = { KeyW: "w", KeyA: "a", KeyS: "s", KeyD: "d" };
/** @type {Record<string, Direction | undefined>} */
const BY_NAME = { ArrowUp: "w", ArrowLeft: "a", ArrowDown: "s", ArrowRight: "d", k: "w", h: "a", j: "s", l: "d" };

let lastKeyAt = -Infinity;
/**
 * A field that lost the keys in the middle of a word. It gets the letters until the next pause.
 * @type {HTMLInputElement | null}
 */
let interrupted = null;

/**
 * @param {(event: KeyboardEvent, direction: Direction | undefined, hasPaused: boolean) => boolean} take
 * Gets the board's keys, and says whether it used one.
 */
export function onKey(take) {
  addEventListener("keydown", (event) => {
    // A browser that fills in a form sends this event with no key.
    if (!event.key) {
      return;
    }
    const hasPaused = performance.now() - lastKeyAt >= PAUSE_MS;
    lastKeyAt = performance.now();
    if (hasPaused || event.key.startsWith("Arrow")) {
      interrupted = null;
    }
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (hasModifier || closest(event, "input, select, textarea") || document.querySelector("dialog[open]")) {
      return;
    }
    const isLetter = event.key.length === 1;
    const talk = closest(event, "#talk");
    if (interrupted) {
      interrupted.value += isLetter ? event.key : "";
      event.preventDefault();
    } else if (talk && isLetter && event.key !== " ") {
      talk.querySelector("input")?.focus();
    } else if (!(event.key.startsWith("Arrow") && closest(event, "[data-scrolls]"))) {
      if (take(event, directionOf(event), hasPaused)) {
        event.preventDefault();
      }
    }
  });
}

/** Takes the keys from whatever has them, as at the start of a race. */
export function giveKeysToBoard() {
  const owner = document.activeElement;
  interrupted = owner instanceof HTMLInputElement && owner.value !== "" ? owner : null;
  if (owner instanceof HTMLElement) {
    owner.blur();
  }
}

/**
 * @param {KeyboardEvent} event
 * @returns {Direction | undefined}
 */
function directionOf({ key, code }) {
  const letter = key.length === 1 ? key.toLowerCase() : key;
  const isShortcut = key.length === 1 && SHORTCUT_LETTERS.includes(letter);
  return isShortcut ? undefined : (BY_POSITION[code] ?? BY_NAME[letter]);
}
