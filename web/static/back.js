// Makes the browser's Back close whatever covers the game.

/** Whether the history is at the entry that was added for something that covers the game. */
let isAtCoverEntry = history.state === "cover";

/**
 * Whatever covers the game sends the event `cover` when it opens. Its history entry stays when it is
 * closed in another way, because removing an entry takes time, and the next sheet may open meanwhile.
 * @param {() => boolean} close Closes it, and says whether Back should do nothing more.
 */
export function onBack(close) {
  addEventListener("cover", () => {
    if (history.state !== "cover") {
      history.pushState("cover", "");
    }
    isAtCoverEntry = true;
  });
  addEventListener("popstate", () => {
    const hasGoneBack = isAtCoverEntry && history.state !== "cover" && location.hash === "";
    isAtCoverEntry = history.state === "cover";
    if (hasGoneBack && !close()) {
      history.back();
    }
  });
}
