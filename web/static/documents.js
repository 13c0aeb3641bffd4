// The documents and actions that the server sends. A new reply or activity needs no code here.

import { address, make } from "./dom.js";

/** @import { Action } from "./protocol.js" */

/**
 * The nodes of a document's HTML. The server has escaped all text in it.
 * @param {string} html
 * @returns {Node[]}
 */
export function parseDocument(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const link of body.querySelectorAll("a")) {
    link.href = address(link.getAttribute("href") ?? "").href;
  }
  // The server leaves a sentence empty if it was only about typing commands.
  body.querySelectorAll("p:empty:not(.complaint), li:empty").forEach((it) => it.remove());
  for (const block of body.querySelectorAll("pre")) {
    block.append(address(block.dataset.path ?? "").href);
    block.after(copyButtons(block));
  }
  return [...body.childNodes];
}

/**
 * @param {Action} action
 * @param {string} [className]
 * @returns {HTMLElement}
 */
export function actionButton({ label, command, key, path }, className = "") {
  const attributes = { class: `button ${className}`, "data-key": key ?? "" };
  return path
    ? make("a", { ...attributes, href: address(path).href }, label)
    : make("button", { ...attributes, type: "button", "data-command": command }, label);
}

/**
 * Buttons that copy a block's text, and share it if the browser can.
 * @param {HTMLElement} block
 * @returns {HTMLElement}
 */
export function copyButtons(block) {
  const text = block.textContent;
  const copy = make("button", { class: "main" }, "Copy");
  copy.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(block);
    // The clipboard API needs HTTPS. Elsewhere `execCommand` copies the
    // selection.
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
  return buttons;
}
