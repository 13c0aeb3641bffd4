// The one place that decides who gets a key: a field, a dialog or the board.
// A ranked move cannot be taken back, so the board gets only what nothing else could want.

import { closest } from "./dom.js";

/** @import { Direction } from "./protocol.js" */

/** Keys that come closer together than this are taken for one word. */
const PAUSE_MS = 500;
/** After more of W, A, S and D in a row than this, the player is playing and not writing. */
const MOST_MOVE_LETTERS_IN_A_WORD = 4;
/** These letters are shortcuts, so they never move, wherever a keyboard has them. */
const SHORTCUT_LETTERS = "cmntuv?/";
/**
 * By the key's position, so that the same four move on every layout.
 * @type {Record<string, Direction | undefined>}
 */
const BY_POSITION = { KeyW: "w", KeyA: "a", KeyS: "s", KeyD: "d" };
/** @type {Record<string, Direction | undefined>} */
const BY_NAME = { ArrowUp: "w", ArrowLeft: "a", ArrowDown: "s", ArrowRight: "d", k: "w", h: "a", j: "s", l: "d" };

let lastLetterAt = -Infinity;
/**
 * Words that are being typed though no field has the keys. They go to the field that has lost them, if there is one.
 * @type {{ field: HTMLInputElement | null, moveLetters: number } | null}
 */
let strayWords = null;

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
    const isLetter = event.key.length === 1;
    const isArrow = event.key.startsWith("Arrow");
    const hasPaused = performance.now() - lastLetterAt >= PAUSE_MS;
    lastLetterAt = isLetter ? performance.now() : lastLetterAt;
    if (hasPaused || isArrow) {
      strayWords = null;
    }
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (hasModifier || closest(event, "input, select, textarea") || document.querySelector("dialog[open]")) {
      return;
    }
    const talk = closest(event, "#talk");
    if (isLetter && takeAsWords(event)) {
      event.preventDefault();
    } else if (talk && isLetter && event.key !== " ") {
      talk.querySelector("input")?.focus();
    } else if (!(isArrow && closest(event, "[data-scrolls]")) && take(event, directionOf(event), hasPaused)) {
      event.preventDefault();
    }
  });
}

/** Takes the keys from whatever has them, as at the start of a race. */
export function giveKeysToBoard() {
  const owner = document.activeElement;
  if (owner instanceof HTMLInputElement && owner.value !== "") {
    strayWords = { field: owner, moveLetters: 0 };
  }
  if (owner instanceof HTMLElement) {
    owner.blur();
  }
}

/** Keeps the letters that follow from the board, until a pause, an arrow or a run of moves. */
export function expectWords() {
  strayWords = { field: null, moveLetters: 0 };
}

/**
 * @param {KeyboardEvent} event A letter.
 * @returns {boolean}
 */
function takeAsWords({ key, code }) {
  if (!strayWords) {
    return false;
  }
  const { field } = strayWords;
  strayWords.moveLetters = BY_POSITION[code] ? strayWords.moveLetters + 1 : 0;
  const isPlaying = strayWords.moveLetters > MOST_MOVE_LETTERS_IN_A_WORD;
  if (field) {
    field.value = isPlaying ? field.value.slice(0, -MOST_MOVE_LETTERS_IN_A_WORD) : field.value + key;
  }
  strayWords = isPlaying ? null : strayWords;
  return !isPlaying;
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
