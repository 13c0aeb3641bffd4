// The dialog that asks a question.

import { byId, byIdAs } from "./dom.js";
import { closeOnPressOutside } from "./sheet.js";

/** @import { Question } from "./protocol.js" */

const questionDialog = byIdAs("question", HTMLDialogElement);
closeOnPressOutside(questionDialog);

/**
 * @param {Omit<Question, "type">} question
 * @returns {Promise<string | null>} The line that answers it, or null if the player cancels.
 */
export function answerTo({ kind, text, label, complaint }) {
  const input = byIdAs("question-input", HTMLInputElement);
  const isTyped = kind !== "confirm";
  byId("question-text").textContent = `${complaint ?? ""} ${text}`.trim();
  byId("question-yes").textContent = isTyped ? "OK" : label;
  input.hidden = !isTyped;
  input.type = kind === "password" ? "password" : "text";
  questionDialog.returnValue = "";
  questionDialog.showModal();
  questionDialog.dispatchEvent(new Event("cover", { bubbles: true }));
  // Focus Cancel, so that Enter does not confirm something irreversible.
  byId(isTyped ? "question-input" : "question-no").focus();
  return new Promise((resolve) => {
    const answer = () => {
      const typed = isTyped ? input.value : "y";
      input.value = "";
      resolve(questionDialog.returnValue === "yes" && typed ? typed : null);
    };
    questionDialog.addEventListener("close", answer, { once: true });
  });
}

export function cancelQuestion() {
  questionDialog.close();
}

/** @returns {Promise<boolean>} */
export async function mayLeaveRace() {
  const text = "Leave this page? The race goes on without you.";
  return (await answerTo({ kind: "confirm", text, label: "Leave", complaint: null })) !== null;
}
