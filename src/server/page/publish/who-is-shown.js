// The list in which people are kept visible or hidden.

/** @import { FileInFull, Person } from "../common/types.js" */
/** @import { Draft } from "./draft.js" */
import { typicalFace } from "../archive/file.js";
import { button, el, faceOf, muted, named, portraitOf } from "../common/dom.js";
import { tickBox } from "../common/form.js";
import { askGroupName } from "../people/group-grid.js";

const MOST_UNNAMED = 6;

/**
 * What to ask the server for. It decides which faces are surely those people's.
 * @param {Draft} draft
 * @param {Person[]} people Those who are in the file.
 */
export function namesFor({ edits }, people) {
  /** @param {boolean} shown */
  const names = (shown) => people.filter(({ id }) => edits.shown.includes(id) === shown).map(({ name }) => name);
  return edits.strangers && names(false).length ? { hide: names(false) } : { keep: names(true) };
}

/**
 * @param {Draft} draft
 * @param {Person[]} people
 * @param {FileInFull} file
 * @param {() => unknown} done
 */
export function whoIsShown(draft, people, file, done) {
  /**
   * @param {Parameters<typeof tickBox>} args
   * @param {(checked: boolean) => unknown} change
   */
  function box(args, change) {
    const [input, label] = tickBox(...args);
    input.onchange = () => {
      change(input.checked);
      done();
    };
    return label;
  }
  const { shown } = draft.edits;
  const boxes = people.map((person) =>
    box([[portraitOf(person), named(person.name)], shown.includes(person.id)], (checked) =>
      draft.showPerson(person, checked),
    ),
  );
  const somebodyHidden = people.some(({ id }) => !shown.includes(id));
  const strangers =
    somebodyHidden &&
    box(["Everyone else", draft.edits.strangers], (checked) =>
      draft.edit((edits) => Object.assign(edits, { strangers: checked })),
    );
  const unnamed = file.lanes
    .flatMap((lane) => (lane.group ? [{ lane, group: lane.group }] : []))
    .slice(0, MOST_UNNAMED)
    .map(({ lane, group }) =>
      Object.assign(
        button(faceOf(typicalFace(lane)), () => askGroupName(group)),
        { ariaLabel: `Name the unnamed person ${group}` },
      ),
    );
  return el(
    "div",
    {},
    boxes,
    strangers,
    unnamed.length > 0 && [
      muted("To keep one of these visible, choose them and give them a name."),
      el("div", { className: "strip small" }, unnamed),
    ],
    !people.length && !unnamed.length && muted("Nobody in this file has a name."),
  );
}
