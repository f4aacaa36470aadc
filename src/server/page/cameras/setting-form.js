// What the forms for a camera, a webhook and the broker share: trying, saving and removing.

/** @import { Child } from "../common/dom.js" */
/** @import { Keys, Setting } from "../common/types.js" */
import { call, wrongField } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { field, textBox } from "../common/form.js";

/**
 * @typedef {object} SettingForm
 * @property {"sources" | "webhooks" | "mqtt"} section
 * @property {string} title
 * @property {Setting | null} [saved] If it is being edited.
 * @property {string} [name] To start with.
 * @property {string} [nameHint]
 * @property {Child[]} body
 * @property {() => Keys} keys As they are filled in. Those that the form lacks stay as they were.
 * @property {string} tryText
 * @property {(trial: Promise<any>) => Promise<string>} onTrial It says how that went.
 * @property {() => void} [onSaved]
 */

/**
 * @param {string} section
 * @param {string | null} name
 */
const pathOf = (section, name) =>
  `settings/${section}${section === "mqtt" ? "" : `/${encodeURIComponent(name ?? "")}`}`;

/** @param {SettingForm} form */
export function askForSetting(form) {
  const { section, saved } = form;
  const name = textBox("name", saved?.name ?? form.name, { required: true, dir: "auto" });
  const asksName = section !== "mqtt" && !saved;
  const outcome = el("p", { className: "outcome", role: "status" });
  const keys = () => ({ ...saved?.keys, ...form.keys() });
  const path = () => {
    if (asksName && /[/\\]|^\s*\.*\s*$/.test(name.value)) throw wrongField("name", "give it a name, without slashes");
    return pathOf(section, name.value);
  };
  const save = async () => {
    await call("PUT", path(), keys(), asksName ? { "If-None-Match": "*" } : {});
    form.onSaved?.();
    return "Saved.";
  };
  const test = async () => {
    outcome.textContent = "Trying…";
    try {
      outcome.textContent = await form.onTrial(call("POST", `${path()}/try`, keys()).then(({ json }) => json));
    } catch (error) {
      outcome.replaceChildren();
      throw error;
    }
    return undefined;
  };
  const dialog = ask(
    form.title,
    [asksName && field("Name", name, form.nameHint), el("div", {}, ...form.body), outcome],
    { text: "Save", run: save },
    { text: form.tryText, run: test, stays: true },
  );
  const [, tryButton] = dialog.querySelectorAll("form > .actions button");
  return { dialog, tryNow: () => /** @type {HTMLElement} */ (tryButton).click() };
}

/**
 * @param {string} section
 * @param {Setting} setting
 * @param {string} consequence
 */
export const askToRemove = (section, { name }, consequence) =>
  ask(`Remove ${name ?? "the broker"}?`, el("p", {}, consequence), {
    text: "Remove",
    className: "danger",
    run: () => call("DELETE", pathOf(section, name)).then(() => "Removed."),
  });
