// A field for a name, which offers the people who have one.

/** @import { Person } from "../common/types.js" */
import { get } from "../common/api.js";
import { button, el, named, portraitOf, sync } from "../common/dom.js";
import { field, textBox } from "../common/form.js";
import { matching } from "../common/words.js";

const MOST_OFFERED = 6;

/**
 * A person as a small button.
 * @param {Person} person
 * @param {() => unknown} pick
 */
export const personChip = (person, pick) => button([portraitOf(person), named(person.name)], pick, "chip with-face");

/** @param {string} label */
export function namePicker(label) {
  const input = textBox("name", "", { required: true, dir: "auto", autofocus: true, autocapitalize: "words" });
  const offers = el("div", { className: "chips offers" });
  /** @type {Person[]} */
  let people = [];
  const draw = () =>
    sync(offers, matching(people, input.value).slice(0, MOST_OFFERED), (person) =>
      personChip(person, () => {
        input.value = person.name;
        input.focus();
        draw();
      }),
    );
  input.oninput = draw;
  get("people").then(
    (all) => {
      people = all;
      draw();
    },
    () => {},
  );
  return { input, node: el("div", {}, field(label, input), offers) };
}
