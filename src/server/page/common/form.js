// Fields, and the messages beside them.

/** @import { Child } from "./dom.js" */
import { ApiError, changed, wordsOf } from "./api.js";
import { button, el } from "./dom.js";

let fields = 0;

/** For what concerns no one field. */
export const errorLine = () => el("p", { className: "error of-form", role: "alert" });

/**
 * A control with its label, and a place for its message.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  control.id = `field-${++fields}`;
  control.setAttribute("aria-describedby", `${control.id}-error ${control.id}-hint`);
  return el(
    "div",
    { className: "field" },
    el("label", { htmlFor: control.id }, label),
    control,
    el("p", { className: "error", role: "alert", id: `${control.id}-error` }),
    el("p", { className: "muted", id: `${control.id}-hint` }, hint),
  );
}

/**
 * @param {string} name
 * @param {unknown} [value]
 * @param {Partial<HTMLInputElement>} [props]
 */
export const textBox = (name, value, props = {}) =>
  el("input", {
    name,
    value: String(value ?? ""),
    autocomplete: "off",
    spellcheck: false,
    autocapitalize: "off",
    ...props,
  });

/**
 * @param {string} name
 * @param {Record<string, string> | string[][]} options The text of each value.
 * @param {unknown} [chosen]
 */
export const choice = (name, options, chosen = "") =>
  el(
    "select",
    { name },
    (Array.isArray(options) ? options : Object.entries(options)).map(([value, text]) =>
      el("option", { value, selected: value === String(chosen) }, text),
    ),
  );

/**
 * A tick box and its label.
 * @param {Child} label
 * @param {boolean} checked
 * @returns {[HTMLInputElement, HTMLLabelElement]}
 */
export function tickBox(label, checked) {
  const input = el("input", { type: "checkbox", checked });
  return [input, el("label", { className: "inline" }, input, el("span", {}, label))];
}

/**
 * Shows an error beside its field, or else in the form's errorLine. With none, it clears them all.
 * @param {HTMLElement} form
 * @param {unknown} [error]
 */
export function showError(form, error) {
  for (const line of form.querySelectorAll(".error")) line.replaceChildren();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  if (error === undefined) return;
  const key = error instanceof ApiError ? error.field : "";
  const control = [...form.querySelectorAll(".field [name]")].find(
    (one) => one.getAttribute("name") === key.split(".")[0],
  );
  if (!(control instanceof HTMLElement && error instanceof ApiError)) {
    const line = form.querySelector(".of-form");
    line?.replaceChildren(wordsOf(error));
    return line?.scrollIntoView({ block: "nearest" });
  }
  const message = error.message.startsWith(`${key} must`) ? error.message.replace(key, "this") : error.message;
  control.closest(".field")?.querySelector(".error")?.replaceChildren(wordsOf(message));
  control.closest("details")?.setAttribute("open", "");
  control.ariaInvalid = "true";
  control.focus();
}

/**
 * Runs `work` unless the form is busy, and shows its error. Returns whether it worked.
 * @param {HTMLElement} form
 * @param {() => Promise<unknown>} work
 */
export async function attempt(form, work) {
  if (form.ariaBusy) return false;
  showError(form);
  form.ariaBusy = "true";
  try {
    await work();
    return true;
  } catch (error) {
    showError(form, error);
    return false;
  } finally {
    form.ariaBusy = null;
  }
}

/**
 * A "Show more" button, which raises its `limit` by a page.
 * @param {number} page
 */
export function pager(page) {
  const more = {
    limit: page,
    node: button(
      "Show more",
      () => {
        more.limit += page;
        changed();
      },
      "more",
    ),
    /** @param {boolean} hasMore */
    offer(hasMore) {
      more.node.hidden = !hasMore;
    },
  };
  more.offer(false);
  return more;
}
