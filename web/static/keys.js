// Keyboard input: which keys the page handles, and which of them move.

import { closest } from "./dom.js";

/** @import { Direction } from "./protocol.js" */

/**
 * By the key's position, so that the same four move on every layout.
 * @type {Record<string, Direction | undefined>}
 */
const DIRECTIONS = {
  KeyW: "w",
  KeyA: "a",
  KeyS: "s",
  KeyD: "d",
  ArrowUp: "w",
  ArrowLeft: "a",
  ArrowDown: "s",
  ArrowRight: "d",
  KeyK: "w",
  KeyH: "a",
  KeyJ: "s",
  KeyL: "d",
};

/**
 * Listens for keys, except those with a modifier and those typed in a field or
 * a dialog.
 * @param {(event: KeyboardEvent, direction: Direction | undefined) => boolean} take Says whether it used the key.
 */
export function onKey(take) {
  addEventListener("keydown", (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (hasModifier || closest(event, "input, select, textarea") || document.querySelector("dialog[open]")) {
      return;
    }
    if (take(event, DIRECTIONS[event.code])) {
      event.preventDefault();
    }
  });
}
