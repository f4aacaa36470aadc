// Modal dialogs.

/** @import { Child } from "./dom.js" */
/** @import { News } from "./toast.js" */
import { changed } from "./api.js";
import { actions, button, el } from "./dom.js";
import { attempt, errorLine } from "./form.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Action
 * @property {string} text
 * @property {() => Promise<News | undefined>} run It gives what to tell the user. An error keeps the dialog open.
 * @property {string} [className]
 * @property {boolean} [stays] The dialog stays open after it.
 * @property {boolean} [optional] For the first: the dialog only shows something, so there is nothing to cancel.
 * @property {boolean} [unchecked] The fields need not be filled in for it.
 */

/**
 * @param {string} title
 * @param {...Child} body
 */
export function openDialog(title, ...body) {
  const dialog = el("dialog", { ariaLabel: title }, ...body);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A form in a dialog. Enter runs the first action.
 * @param {string} title
 * @param {Child} body
 * @param {...(Action | false)} choices
 */
export function ask(title, body, ...choices) {
  const offered = choices.flatMap((action) => action || []);
  const buttons = offered.map((action, i) =>
    el(
      "button",
      { className: action.className ?? (i ? "" : "primary"), formNoValidate: action.unchecked ?? false },
      action.text,
    ),
  );
  const cancel = button(offered.length && !offered[0].optional ? "Cancel" : "Close", () => dialog.close(), "quiet");
  const form = el("form", {}, el("h2", {}, title), body, errorLine(), actions(buttons, cancel));
  const dialog = openDialog(title, form);
  if (offered[0]?.className === "danger") cancel.focus();
  form.onsubmit = async (event) => {
    event.preventDefault();
    const action = offered[Math.max(0, buttons.indexOf(/** @type {HTMLButtonElement} */ (event.submitter)))];
    if (!action || !(await attempt(form, async () => toast(await action.run()))) || action.stays) return;
    dialog.close();
    changed();
  };
  return dialog;
}

/**
 * Whether the user wants to go on.
 * @param {string} question
 * @param {string} reason
 * @returns {Promise<boolean>}
 */
export const isSure = (question, reason) =>
  new Promise((resolve) => {
    const run = async () => void resolve(true);
    const dialog = ask(question, el("p", {}, reason), { text: "Do it anyway", className: "danger", run });
    dialog.addEventListener("close", () => resolve(false));
  });
