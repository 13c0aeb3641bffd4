// Buttons, forms and links that stand for commands. The server's HTML says which.

import { showPage } from "./dialogs.js";
import { closest } from "./dom.js";

/**
 * The commands that a link can request after its `#`. None of them makes a move
 * or gives up a game.
 * @type {[RegExp, string][]}
 */
const FRAGMENTS = [
  [/^#link=([\w-]+)$/, "/resume $1"],
  [/^#daily=?(\w*)$/, "/daily $1"],
  [/^#join=([\w-]+)$/, "/join $1"],
  [/^#race=(\d+)$/, "/race $1"],
  [/^#retry=(\d+),(\d+)$/, "/retry $1 $2"],
];

/**
 * Returns the command in the page's URL and removes it from there, since it may
 * be a secret.
 * @returns {string | null}
 */
export function takeRequest() {
  const { hash } = location;
  const found = FRAGMENTS.find(([pattern]) => pattern.test(hash));
  if (!found) {
    return null;
  }
  history.replaceState(null, "", location.pathname);
  return hash.replace(...found);
}

/**
 * @param {(line: string) => void} run
 * @param {() => string} myId
 */
export function onControl(run, myId) {
  addEventListener("click", (event) => {
    const command = closest(event, "button[data-command]")?.dataset.command;

    const link = closest(event, "a[data-sheet]");
    if (command) {
      run(command);
    } else if (link instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      showPage(new URL(link.href), myId());
    }
  });

  addEventListener("submit", (event) => {
    const form = event.target;
    if (form instanceof HTMLFormElement && form.dataset.command) {
      event.preventDefault();
      run(lineOf(form));
    }
  });

  for (const dialog of document.querySelectorAll("dialog:not(#question)")) {
    // Clear the forms, so that no password stays in one.
    dialog.addEventListener("close", () => dialog.querySelectorAll("form").forEach((form) => form.reset()));
  }
}

/**
 * The form's command, and then each field that is filled in, after its `data-word` if it has one.
 * @param {HTMLFormElement} form
 * @returns {string}
 */
function lineOf(form) {
  const words = [form.dataset.command];
  for (const field of form.elements) {
    if ((field instanceof HTMLInputElement || field instanceof HTMLSelectElement) && field.value.trim() !== "") {
      words.push(field.dataset.word, field.value.trim());
    }
  }
  return words.filter(Boolean).join(" ");
}
