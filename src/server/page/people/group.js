// The faces of one person who has no name yet.

import { call } from "../common/api.js";
import { actions, button, el, go, link, muted, toolbar } from "../common/dom.js";
import { act } from "../common/toast.js";
import { count } from "../common/words.js";
import { askWhoTheyAre } from "./corrections.js";
import { faceGrid } from "./face-grid.js";
import { askGroupName, hideGroups } from "./group-grid.js";

/**
 * @param {number} group
 * @returns {import("../common/types.js").View}
 */
export function groupView(group) {
  /** @param {number[]} sightings */
  const split = (sightings) =>
    act(async () => {
      const { undo } = await call("POST", `groups/${group}/split`, { sightings });
      return { text: `Moved ${count(sightings.length, "face")} to a person of their own.`, undo };
    });
  /** @type {ReturnType<typeof faceGrid>} */
  const faces = faceGrid(
    { group },
    [
      { text: "Not the same person", key: "n", run: split },
      { text: "Name only these", key: "m", run: (ids) => askWhoTheyAre({ group }, ids, () => faces.grid.choose([])) },
    ],
    null,
  );
  const summary = muted();
  const hide = () => act(() => hideGroups([group], true).finally(() => go("people")));
  return {
    node: el(
      "div",
      {},
      link("‹ People", "#people"),
      toolbar(
        el("div", {}, el("h1", {}, `Unnamed person ${group}`), summary),
        actions(
          button("Add a name", () => askGroupName(group), "primary"),
          link("Find", `#find?group=${group}`, "button"),
          button("Hide", hide),
        ),
      ),
      faces.node,
    ),
    keys: faces.grid.keys,
    ifGone: "#people", // It has been named or merged.
    async refresh() {
      summary.textContent = count(await faces.refresh(), "face");
    },
  };
}
