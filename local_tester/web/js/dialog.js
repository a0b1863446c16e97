// Questions that must be answered before the page goes on.

import { html } from "#dom";
import { sentence } from "#format";

/**
 * Shows `content`, and tells whether the person agreed. Without `action` it can only be closed.
 * @param {(Node | string)[]} content
 * @param {string} [action] the label of the button that agrees
 * @param {() => Promise<void>} [accept] acts on that. If it fails, the dialog stays and says why.
 * @returns {Promise<boolean>}
 */
export function showDialog(content, action, accept) {
  const buttons = [
    html("button", { value: "no" }, action ? "Cancel" : "Close"),
    action ? html("button", { value: "yes", class: "primary" }, action) : "",
  ];
  const form = html("form", { method: "dialog", class: "stack" }, ...content);
  const problem = html("p", { class: "notice alarm", role: "alert", hidden: "" });
  form.append(html("div", { class: "buttons" }, ...buttons), problem);
  const dialog = html("dialog", { class: "card" }, form);
  form.addEventListener("submit", (event) => {
    if (!accept || event.submitter !== buttons[1]) return;
    event.preventDefault();
    accept().then(
      () => dialog.close("yes"),
      (error) => {
        Object.assign(problem, { textContent: sentence(error), hidden: false });
        problem.scrollIntoView({ block: "nearest" });
      },
    );
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/**
 * @param {string} question
 * @param {string} action
 */
export const confirmed = (question, action) => showDialog([html("p", {}, question)], action);
