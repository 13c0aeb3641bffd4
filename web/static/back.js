// Makes the browser's Back close whatever covers the game, and ask before it leaves a race.

import { cancelQuestion, mayLeaveRace } from "./questions.js";
import { closeSheet } from "./sheet.js";
import { closeTalk } from "./talk.js";

/** Whether the history is at the entry that was added to catch Back. */
let isAtExtraEntry = history.state === "extra";

/**
 * Adds an entry to the history. It stays when a sheet is closed in another way, because removing an
 * entry takes time, and the next sheet may open meanwhile.
 */
export function catchBack() {
  if (history.state !== "extra") {
    history.pushState("extra", "");
  }
  isAtExtraEntry = true;
}

/** @param {() => boolean} isRacing */
export function onBack(isRacing) {
  // Whatever covers the game sends this event when it opens.
  addEventListener("cover", catchBack);
  addEventListener("popstate", async () => {
    const hasGoneBack = isAtExtraEntry && history.state !== "extra" && location.hash === "";
    isAtExtraEntry = history.state === "extra";
    if (!hasGoneBack) {
      return;
    }
    if (closeTopLayer()) {
      catchBack();
    } else if (!isRacing()) {
      history.back();
    } else if (await mayLeaveRace()) {
      // The question has added the entry again.
      history.go(-2);
    }
  });
}

/** @returns {boolean} Whether there was one. */
function closeTopLayer() {
  const layers = { "#question[open]": cancelQuestion, "#sheet[open]": closeSheet, ".talking": closeTalk };
  const top = Object.entries(layers).find(([selector]) => document.querySelector(selector));
  top?.[1]();
  return top !== undefined;
}
