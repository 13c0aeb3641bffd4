// Dialogs over the game: a question, a reply to read, or another page of the
// site.

import { byId, byIdAs, closest, make } from "./dom.js";
import { fetchMain } from "./pages.js";

/** @import { Question } from "./protocol.js" */

/** Lets buttons open and close dialogs. A tap beside one closes it too. */
export function setUpDialogs() {
  addEventListener("click", (event) => {
    const opener = closest(event, "[data-opens]");
    if (opener || closest(event, "[data-closes]") || event.target instanceof HTMLDialogElement) {
      closeDialogs();
    }
    if (opener?.dataset.opens) {
      openDialog(opener.dataset.opens);
    }
  });
}

/** @param {string} id */
export function openDialog(id) {
  byIdAs(id, HTMLDialogElement).showModal();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
    for (const complaint of dialog.querySelectorAll(".complaint")) {
      complaint.textContent = "";
    }
  }
}

/**
 * Asks one of the server's questions.
 * @param {Question} question
 * @returns {Promise<string | null>} The line that answers it, or null if the player cancels.
 */
export function answerTo({ kind, text, label, complaint }) {
  const dialog = byIdAs("question", HTMLDialogElement);
  const input = byIdAs("question-input", HTMLInputElement);
  const isTyped = kind !== "confirm";
  byId("question-text").textContent = `${complaint ?? ""} ${text}`.trim();
  byId("question-yes").textContent = isTyped ? "OK" : label;
  input.hidden = !isTyped;
  input.type = kind === "password" ? "password" : "text";
  dialog.returnValue = "";
  dialog.showModal();
  // Focus Cancel, so that Enter does not confirm something irreversible.
  byId(isTyped ? "question-input" : "question-no").focus();
  return new Promise((resolve) => {
    const answer = () => {
      const typed = isTyped ? input.value : "y";
      input.value = "";
      resolve(dialog.returnValue === "yes" && typed ? typed : null);
    };
    dialog.addEventListener("close", answer, { once: true });
  });
}

/**
 * @param {string} title
 * @param {Node[]} parts
 */
export function showSheet(title, ...parts) {
  closeDialogs();
  byId("sheet-title").textContent = title;
  byId("sheet-body").replaceChildren(...parts);
  openDialog("sheet");
}

/**
 * Shows one of the server's pages without leaving the game.
 * @param {URL} url
 * @param {string} me The id of the player whose rows are marked.
 */
export async function showPage(url, me) {
  const main = await fetchMain(url);
  if (!main) {
    showSheet("No answer", make("p", {}, "The server cannot be reached just now."));
    return;
  }
  for (const row of main.querySelectorAll("tr")) {
    row.classList.toggle("own", row.dataset.player === me);
  }
  // A page with its own board marks the part to show with `data-title`.
  const part = main.querySelector("[data-title]");
  if (part) {
    showSheet(part.getAttribute("data-title") ?? "", part);
    return;
  }
  const title = main.querySelector("h1");
  title?.remove();
  showSheet(title?.textContent ?? "", ...main.childNodes);
}
