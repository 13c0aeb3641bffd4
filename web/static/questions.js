// What to ask before a command. The server asks a page nothing.

/** @import { State, View } from "./protocol.js" */

/**
 * @param {string} line
 * @param {State | null} state
 * @param {View | null} view
 * @returns {{ text: string, yes: string } | null}
 */
export function questionBefore(line, state, view) {
  if (!state || !view) {
    return null;
  }
  const command = line.split(/\s/)[0].toLowerCase();
  const isInPlay = state.moves > 0 && !state.over;
  if (command === "/new" && isInPlay && state.mode === "solo" && view.stage === "own") {
    return { text: "Give up this game and start again?", yes: "Start again" };
  }
  if (command === "/practice" && isInPlay && state.mode === "solo" && view.stage === "own") {
    return { text: "Make this game practice? It stops counting for the tables.", yes: "Practise" };
  }
  if (command === "/leave" && view.stage === "race" && view.race?.status === "running") {
    return { text: "Give up the race?", yes: "Give up" };
  }
  if (!["/login", "/resume", "/logout"].includes(command) || !view.kept) {
    return null;
  }
  if (view.guest) {
    const what = command === "/resume" ? "Play as whoever this code or link is for?" : `Leave ${view.name}?`;
    const text = `${what} The games of ${view.name} are kept, and if this browser is the only way to them, you get a code.`;
    return { text, yes: "Go on" };
  }
  return command === "/resume" ? { text: `Sign out of ${view.name}, and use this code?`, yes: "Go on" } : null;
}
