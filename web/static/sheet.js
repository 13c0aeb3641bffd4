// The sheet: a dialog over the game that holds a menu, a reply, or another page of the site.

import { byId, byIdAs, closest, make, replaceIfChanged } from "./dom.js";
import { fetchMain } from "./requests.js";

/** @typedef {{ title: string, parts: Node[] }} SheetContent */

const MOST_EARLIER = 20;

const sheet = byIdAs("sheet", HTMLDialogElement);
/** @type {SheetContent[]} What the Back button leads to, oldest first. */
const earlier = [];
/** @type {SheetContent | null} A half-filled form that the start of a race has closed. */
let setAside = null;
/** Counts what has been asked of the sheet, so that a page that comes late is not shown. */
let sheetRequests = 0;

sheet.addEventListener("close", () => {
  // The event is late, and another sheet may be open by now. No password may stay in a closed one.
  if (!sheet.open) {
    byId("sheet-body").replaceChildren();
  }
});
sheet.addEventListener("cancel", closeSheet);
byId("sheet-close").addEventListener("click", closeSheet);
byId("sheet-back").addEventListener("click", () => fillSheet(earlier.pop() ?? sheetContent()));
sheet.addEventListener("keydown", (event) => {
  const button = sheet.querySelector(`[data-key="${CSS.escape(event.key ?? "")}"]`);
  const isForControl = closest(event, "input, select") || (event.key === "Enter" && closest(event, "button, a"));
  if (button instanceof HTMLElement && !isForControl && !(event.ctrlKey || event.metaKey || event.repeat)) {
    event.preventDefault();
    button.click();
  }
});
closeOnPressOutside(sheet);

/**
 * A press that began inside, as when text is selected, does not count. The listeners are on the
 * dialog, because iOS sends the window no click for an element that has none.
 * @param {HTMLDialogElement} dialog
 */
export function closeOnPressOutside(dialog) {
  let beganOutside = false;
  dialog.addEventListener("pointerdown", (event) => (beganOutside = event.target === dialog));
  dialog.addEventListener("click", (event) => beganOutside && event.target === dialog && dialog.close());
}

/**
 * @param {string} title
 * @param {Node[]} parts
 */
export function showSheet(title, ...parts) {
  sheetRequests += 1;
  if (!sheet.open) {
    earlier.length = 0;
  } else if (title !== sheetContent().title) {
    earlier.push(sheetContent());
    earlier.splice(0, earlier.length - MOST_EARLIER);
  }
  if (setAside?.title === title) {
    parts = setAside.parts;
    setAside = null;
  }
  fillSheet({ title, parts });
  if (!sheet.open) {
    sheet.showModal();
    sheet.dispatchEvent(new Event("cover", { bubbles: true }));
  }
}

export function closeSheet() {
  sheetRequests += 1;
  sheet.close();
}

/** Closes the sheet. What has been typed in it is there when it is next opened. */
export function setSheetAside() {
  if ([...sheet.querySelectorAll("input")].some((input) => input.value !== "")) {
    setAside = sheetContent();
  }
  closeSheet();
}

export function dropSheetSetAside() {
  setAside = null;
}

/**
 * Shows one of the server's pages without leaving the game.
 * @param {URL} url
 */
export async function showPage(url) {
  const number = (sheetRequests += 1);
  const main = await fetchMain(url);
  if (number !== sheetRequests) {
    return;
  }
  // A page with its own board marks the part to show with `data-title`.
  const part = main?.querySelector("[data-title]");
  if (!main) {
    showSheet("No answer", make("p", {}, "The server cannot be reached just now."));
  } else if (part) {
    showSheet(part.getAttribute("data-title") ?? "", part);
  } else {
    const title = main.querySelector("h1");
    title?.remove();
    showSheet(title?.textContent ?? "", ...main.childNodes);
  }
}

/** @returns {SheetContent} */
function sheetContent() {
  return { title: byId("sheet-title").textContent, parts: [...byId("sheet-body").childNodes] };
}

/** @param {SheetContent} content */
function fillSheet({ title, parts }) {
  const isSame = sheet.open && title === sheetContent().title;
  byId("sheet-title").textContent = title;
  byId("sheet-complaint").textContent = "";
  byId("sheet-back").hidden = earlier.length === 0;
  replaceIfChanged(byId("sheet-body"), parts);
  if (!isSame) {
    sheet.scrollTop = 0;
    byId("sheet-title").focus();
  }
}
