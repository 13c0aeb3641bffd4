// What opens over the game: a question, a reply to read, or another page of the hall.

import { byId, byIdAs, closest, make } from "./dom.js";
import { fetchMain } from "./pages.js";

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
 * @param {string} question
 * @param {string} yes The label of the button that agrees.
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  const dialog = byIdAs("question", HTMLDialogElement);
  byId("question-text").textContent = question;
  byId("question-yes").textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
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
 * @param {string} me Whose rows are marked.
 */
export async function showPage(url, me) {
  const main = await fetchMain(url);
  if (!main) {
    showSheet("No answer", make("p", {}, "The server cannot be reached just now."));
    return;
  }
  for (const row of main.querySelectorAll("tr")) {
    row.classList.toggle("own", row.dataset.name === me);
  }
  // A page with a board of its own names the part of it that is worth showing.
  const part = main.querySelector("[data-title]");
  if (part) {
    showSheet(part.getAttribute("data-title") ?? "", part);
    return;
  }
  const title = main.querySelector("h1");
  title?.remove();
  showSheet(title?.textContent ?? "", ...main.childNodes);
}

/**
 * Text to pass on, with the ways that this browser has to do so.
 * @param {string} title
 * @param {string} text
 * @param {string} [advice]
 */
export function showToCopy(title, text, advice = "") {
  const block = make("pre", { class: "to-copy" }, text);
  const copy = make("button", { class: "main" }, "Copy");
  copy.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(block);
    // The clipboard is there only under HTTPS. Elsewhere the older way copies what is selected.
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    copy.textContent = isCopied || document.execCommand("copy") ? "Copied" : "Selected";
  });
  const buttons = make("div", { class: "buttons" }, copy);
  if ("share" in navigator) {
    const send = make("button", {}, "Send");
    send.addEventListener("click", () => navigator.share({ text }).catch(() => {}));
    buttons.append(send);
  }
  showSheet(title, make("p", {}, advice), block, buttons);
}
