// Buttons, forms and links that stand for commands. The server's HTML says which.

import { closest } from "./dom.js";
import { mayLeaveRace } from "./questions.js";
import { showPage } from "./sheet.js";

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
  [/^#contest=(play|join),([\w-]+),?([\w-]*)$/, "/contest $1 $2 $3"],
  [/^#puzzle=([\w-]*)$/, "/puzzle $1"],
  [/^#share=(\d+)$/, "/share $1"],
  [/^#retry=(\d+),(\d+)$/, "/retry $1 $2"],
];

/**
 * Returns the command in the page's URL and removes it from there, since it may
 * be a secret.
 * @returns {string | null}
 */
export function takeCommandInAddress() {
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
 * @param {() => boolean} isRacing
 */
export function onControl(run, isRacing) {
  addEventListener("click", (event) => {
    const control = closest(event, "a[href], button[data-command]");
    const isLink = control instanceof HTMLAnchorElement;
    if (!control || (isLink && (event.ctrlKey || event.metaKey))) {
      return;
    }
    if (control.dataset.command) {
      run(control.dataset.command);
    } else if (isLink && control.hasAttribute("data-sheet")) {
      showPage(new URL(control.href));
    } else if (isLink && isRacing()) {
      mayLeaveRace().then((mayLeave) => mayLeave && location.assign(control.href));
    } else {
      return;
    }
    event.preventDefault();
  });

  addEventListener("submit", (event) => {
    const form = event.target;
    if (form instanceof HTMLFormElement && form.dataset.command) {
      event.preventDefault();
      submitForm(form, run);
    }
  });

  // This event does not bubble.
  addEventListener("toggle", (event) => closest(event, "details.form[open]")?.querySelector("input")?.focus(), true);
}

/**
 * Runs the form's command, with each field that is filled in after its `data-word`.
 * @param {HTMLFormElement} form
 * @param {(line: string) => void} run
 */
function submitForm(form, run) {
  const words = [form.dataset.command];
  const fields = [...form.elements].filter((it) => it instanceof HTMLInputElement || it instanceof HTMLSelectElement);
  for (const [index, field] of fields.entries()) {
    const differs = field.hasAttribute("data-repeats") && field.value !== fields[index - 1].value;
    if (differs || (field.hasAttribute("data-one-word") && /\S\s+\S/.test(field.value))) {
      const complaint = differs ? "The two passwords differ." : "That cannot contain spaces.";
      form.querySelector(".complaint")?.replaceChildren(complaint);
      field.focus();
      return;
    }
    if (field.hasAttribute("data-word") && field.value.trim() !== "") {
      words.push(field.dataset.word, field.value.trim());
    }
  }
  run(words.filter(Boolean).join(" "));
}
