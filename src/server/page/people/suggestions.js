// "Is this Ada?", one question at a time.

/** @import { Suggestion, View } from "../common/types.js" */
import { call, changed } from "../common/api.js";
import { actions, el, faceOf, link, muted, named, note, portraitOf, sync, toolbar } from "../common/dom.js";
import { keyButton } from "../common/keys.js";
import { act } from "../common/toast.js";
import { count } from "../common/words.js";
import { correct } from "./corrections.js";
import { groupFacts, hideGroups } from "./group-grid.js";

// An answer that comes sooner after a question was meant for the one before, so until then the buttons are dimmed.
const LEAST_LOOK_MS = 300;

/**
 * @param {URLSearchParams} query It may have a `person`.
 * @returns {View}
 */
export function suggestionsView(query) {
  const skipped = new Set();
  const left = muted();
  const body = el("div");
  /** @type {Suggestion | undefined} */
  let asked;
  let timer = 0;
  /** @param {boolean} allowed */
  function allowAnswers(allowed) {
    clearTimeout(timer);
    for (const node of Object.values(answers)) node.ariaDisabled = String(!allowed);
  }
  /**
   * @param {string} text
   * @param {(suggestion: Suggestion) => unknown} answer
   * @param {string} [className]
   * @returns {HTMLButtonElement}
   */
  function answerButton(text, answer, className) {
    const press = () => {
      if (!asked || node.ariaDisabled === "true") return;
      allowAnswers(false);
      answer(asked);
    };
    const node = keyButton(text, text[0].toLowerCase(), press, className);
    return node;
  }
  const answers = {
    y: answerButton(
      "Yes",
      ({ id, person, name }) => act(() => correct(`groups/${id}/confirm`, { person }, () => `That is ${name}.`)),
      "primary",
    ),
    n: answerButton("No", ({ id, person, name }) =>
      act(() => correct(`groups/${id}/reject`, { person }, () => `That is not ${name}.`)),
    ),
    s: answerButton("Skip", ({ id }) => skipped.add(id) && changed()),
    h: answerButton("Hide", ({ id }) => act(() => hideGroups([id], true))),
  };
  /** @param {Suggestion} suggestion */
  function question(suggestion) {
    const { id, person, name, faces } = suggestion;
    return el(
      "section",
      { className: "card question" },
      el("h2", {}, "Is this ", named(name), "?"),
      el("div", { className: "candidates" }, faces.map(faceOf)),
      muted(`${groupFacts(suggestion)}. `, link(suggestion.tracks > 1 ? "See them all" : "See where", `#groups/${id}`)),
      el(
        "div",
        { className: "beside" },
        portraitOf({ id: person }),
        muted("This is ", named(name), ", to compare with."),
      ),
      actions(Object.values(answers)),
    );
  }
  return {
    node: el("div", {}, link("‹ People", "#people"), toolbar(el("h1", {}, "Suggestions"), left), body),
    keys: Object.fromEntries(Object.entries(answers).map(([key, node]) => [key, () => node.click()])),
    async refresh() {
      const { json, total } = await call(
        "GET",
        `suggestions?limit=${skipped.size + 1}&person=${Number(query.get("person")) || ""}`,
      );
      asked = json.find((/** @type {Suggestion} */ { id }) => !skipped.has(id));
      left.textContent = asked ? `${count(Math.max(1, total - skipped.size), "question")} left` : "";
      sync(body, [asked ?? null], (suggestion) =>
        suggestion
          ? question(suggestion)
          : note("That was all", el("p", {}, "Nobody else who has no name looks like somebody who has one.")),
      );
      allowAnswers(false);
      timer = setTimeout(allowAnswers, LEAST_LOOK_MS, true);
    },
  };
}
