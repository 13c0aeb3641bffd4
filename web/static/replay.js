// A finished game's page: stepping through it and its review. The server has worked out every position.

import { Board } from "./board.js";
import { copyButtons } from "./documents.js";
import { address, byId, byIdAs, closest, grouped, make, replaceIfChanged } from "./dom.js";
import { onKey } from "./keys.js";
import { fetchMain, request } from "./requests.js";
import { showNext } from "./scores.js";

/** @import { Direction, ReplayPosition } from "./protocol.js" */

/** How many positions come in one answer, and how many answers are kept. */
const PER_BATCH = 64;
const MOST_BATCHES = 32;
const POSITIONS_RETRY_MS = 2000;

const { id = "", game = "", at = "0" } = byId("replay").dataset;
const slider = byIdAs("slider", HTMLInputElement);
const length = Number(slider.max);
const board = new Board(byId("board"));
/** @type {Map<number, Promise<ReplayPosition[] | null>>} */
const batches = new Map();
/**
 * The number of moves before the requested position, and before the one that is
 * shown.
 */
let wanted = Number(at);
let shown = -1;
/** @type {ReplayPosition | null} */
let position = null;
let isRunning = false;
/** Whether the reader has chosen a move, so that the board must stay where it is. */
let hasChosen = location.hash !== "" || location.search.includes("move=");
let timer = 0;

/**
 * @param {number} made
 * @returns {Promise<ReplayPosition | undefined>}
 */
async function positionAfter(made) {
  const first = made - (made % PER_BATCH);
  if (!batches.has(first)) {
    if (batches.size >= MOST_BATCHES) {
      batches.clear();
    }

    const url = address(`game/${id}/positions?from=${first}&review`);
    const answer = request(url).then((it) => (it.ok ? it.json() : null));
    batches.set(
      first,
      answer.catch(() => null),
    );
  }
  const batch = await batches.get(first);
  if (!batch) {
    batches.delete(first);
  }
  return batch?.[made - first];
}

/** @param {number} made */
async function goTo(made) {
  const target = Math.max(0, Math.min(length, made));
  wanted = target;
  slider.value = String(target);
  const found = await positionAfter(target);
  if (wanted !== target) {
    return;
  }
  if (!found) {
    byId("verdict").textContent = "The server does not answer. Trying again…";
    clearTimeout(timer);
    timer = setTimeout(() => goTo(wanted), POSITIONS_RETRY_MS);
    return;
  }
  const isNext = target === shown + 1;
  if (position && isNext) {
    board.slide(position.motions);
  }
  board.show(game, found.board, { atOnce: !position || !isNext });
  position = found;
  shown = target;
  describe(found);
  runOn();
  if (!isRunning && hasChosen) {
    showAddress();
  }
}

/** @param {ReplayPosition} found */
function describe(found) {
  const move = Math.min(length, shown + 1);
  byId("score").textContent = grouped(found.score);
  byId("verdict").textContent = found.verdict;
  byId("shared").replaceChildren();
  byId("place").textContent = found.played ? `Move ${grouped(move)} of ${grouped(length)}` : "The end";
  byIdAs("retry", HTMLAnchorElement).href = address(`#retry=${id},${move}`).href;
  showNext(game, found.next);
  for (const row of byId("risks").querySelectorAll("tr")) {
    const direction = /** @type {Direction} */ (row.dataset.direction);
    const risk = found.risks?.[direction];
    row.classList.toggle("own", direction === found.played);
    row.cells[2].textContent = risk?.words ?? (found.risks ? "no move" : "");
    row.querySelector("meter")?.setAttribute("value", String(100 * (risk?.chance ?? 0)));
  }
  showCursor();
}

function runOn() {
  clearTimeout(timer);
  if (isRunning && shown < length) {
    // Prefetch, so that the next batch is there when it is needed.
    positionAfter(Math.min(length, shown + PER_BATCH / 2));
    timer = setTimeout(() => goTo(shown + 1), 1000 / Number(byIdAs("speed", HTMLSelectElement).value));
  } else {
    setRunning(false);
  }
}

/** @param {boolean} runs */
function setRunning(runs) {
  isRunning = runs;
  byId("run").textContent = runs ? "Pause" : "Play";
}

function toggleRunning() {
  hasChosen = true;
  setRunning(!isRunning);
  goTo(isRunning && wanted === length ? 0 : wanted);
}

/**
 * Pauses at a position.
 * @param {number} made
 */
function visit(made) {
  hasChosen = true;
  setRunning(false);
  goTo(made);
}

/** @returns {string} The address of the position that is shown. */
function shownAddress() {
  return address(`game/${id}#${shown + 1}`).href;
}

function showAddress() {
  try {
    history.replaceState(null, "", shownAddress());
  } catch {
    // Safari allows only so many of these a second.
  }
}

function shareMove() {
  setRunning(false);
  clearTimeout(timer);
  const block = make("pre", { class: "to-copy" }, shownAddress());
  byId("shared").replaceChildren(block, copyButtons(block));
  byId("shared").scrollIntoView({ block: "nearest" });
}

/** @param {1 | -1} step */
function visitMistake(step) {
  const links = [...document.querySelectorAll(".mistakes [data-move]")];
  const moves = links.map((link) => Number(link.getAttribute("data-move")));
  const ordered = moves.sort((a, b) => step * (a - b));
  const move = ordered.find((other) => step * (other - wanted - 1) > 0) ?? ordered.at(0);
  visit(move === undefined ? wanted + step * Math.ceil(length / 10) : move - 1);
}

/** Fetches the page again until its review is finished. Each request has the server work on it. */
async function followReview() {
  while (document.getElementById("unfinished")) {
    const main = await fetchMain(address(`game/${id}`));
    const parts = [...(main?.querySelectorAll("[data-of-review]") ?? [])];
    for (const part of parts) {
      replaceIfChanged(byId(part.id), [...part.childNodes]);
    }
    showProgress();
    if (parts.length === 0) {
      await new Promise((resume) => setTimeout(resume, POSITIONS_RETRY_MS));
    } else if (!document.getElementById("unfinished")) {
      batches.clear();
      goTo(hasChosen ? wanted : Number(main?.querySelector("#replay")?.getAttribute("data-at")));
    }
  }
}

/** With this script the review finishes by itself, so its button has nothing to do. */
function showProgress() {
  document.querySelector("#unfinished button")?.replaceWith(make("span", { class: "soft" }, "Reviewing…"));
  showCursor();
}

function showCursor() {
  for (const end of ["x1", "x2"]) {
    document.getElementById("cursor")?.setAttribute(end, String(Math.min(length, wanted + 1)));
  }
}

function followAddress() {
  const move = /^#(\d+)$/.exec(location.hash)?.[1];
  goTo(move ? Number(move) - 1 : wanted);
}

/** @type {Record<string, (() => void) | undefined>} */
const STEPS = {
  start: () => visit(0),
  a: () => visit(wanted - 1),
  d: () => visit(wanted + 1),
  end: () => visit(length),
  w: () => visitMistake(-1),
  s: () => visitMistake(1),
};

addEventListener("click", (event) => {
  const step = closest(event, "[data-step]")?.dataset.step;
  const move = closest(event, "[data-move]")?.dataset.move;
  if (step) {
    STEPS[step]?.();
  } else if (move) {
    visit(Number(move) - 1);
    byId("replay").scrollIntoView();
  } else {
    return;
  }
  event.preventDefault();
});
onKey((event, direction) => {
  const scrolls = event.code === "ArrowUp" || event.code === "ArrowDown";
  const runs = event.key === " " && !closest(event, "button, a");
  const action = runs ? toggleRunning : STEPS[scrolls ? "" : (direction ?? "")];
  action?.();
  return action !== undefined;
});
slider.addEventListener("input", () => visit(slider.valueAsNumber));
byId("run").addEventListener("click", toggleRunning);
byId("share").addEventListener("click", shareMove);
addEventListener("hashchange", followAddress);
for (const control of document.querySelectorAll("[data-needs-script]")) {
  control.removeAttribute("hidden");
}
followAddress();
showProgress();
followReview();
