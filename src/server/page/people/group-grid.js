// The people without a name, who can be named, merged or hidden.

/** @import { Group } from "../common/types.js" */
import { call, get } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { button, el, faceOf, go, link, muted, strip } from "../common/dom.js";
import { pager } from "../common/form.js";
import { Grid } from "../common/grid.js";
import { act } from "../common/toast.js";
import { count, facts, lasting } from "../common/words.js";
import { askWho, correct } from "./corrections.js";

/** @param {Group} group */
export const groupFacts = ({ seconds, tracks }) => facts(count(tracks, "face"), seconds >= 1 && lasting(seconds));

/**
 * It shows the faces that are least like the rest too, so that a stranger among them is noticed.
 * @param {number} group
 */
export const askGroupName = (group) =>
  act(async () => {
    /** @type {[{sighting: number}[], {sightings: {sighting: number}[]}]} */
    const [odd, { sightings }] = await Promise.all([
      get(`faces?group=${group}&limit=3`),
      get(`groups/${group}?limit=5`),
    ]);
    askWho(`groups/${group}`, null, strip([...new Set([...sightings, ...odd].map(({ sighting }) => sighting))]));
    return undefined;
  });

/**
 * @param {number[]} groups
 * @param {boolean} hidden
 */
export async function hideGroups(groups, hidden) {
  const { undo } = await call("POST", `groups/${hidden ? "hide" : "show"}`, { groups });
  return {
    text: `${count(groups.length, "person is", "people are")} ${hidden ? "hidden" : "back in the list"}.`,
    undo,
  };
}

/** @param {Group[]} chosen The most seen first. */
function askMerge(chosen) {
  const [into, ...groups] = chosen.map(({ id }) => id);
  ask(
    "Are these all one person?",
    chosen.map(({ faces }) => strip(faces)),
    {
      text: "Merge",
      run: () => correct("groups/merge", { groups, into }, () => "They are now one person."),
    },
  );
}

/** @param {boolean} hidden Whether to show those that are. */
export function groupGrid(hidden) {
  /** @type {Grid<Group & {label: string}>} */
  const grid = new Grid({
    label: "People without a name",
    // The keyboard reaches these through Enter and the bar.
    draw: (group) => [
      faceOf(group.faces[0]),
      [
        Object.assign(
          button("Add a name", () => askGroupName(group.id), "link"),
          { tabIndex: -1 },
        ),
        Object.assign(link(groupFacts(group), `#groups/${group.id}`, "muted"), { tabIndex: -1 }),
      ],
    ],
    open: ({ id }) => go(`groups/${id}`),
    actions: [
      { text: "Add a name", key: "n", most: 1, run: ([id]) => askGroupName(id) },
      { text: "See all faces", key: "o", most: 1, run: ([id]) => go(`groups/${id}`) },
      { text: "Merge", key: "m", least: 2, run: (ids) => askMerge(grid.items.filter(({ id }) => ids.includes(id))) },
      { text: hidden ? "Show again" : "Hide", key: "h", run: (ids) => act(() => hideGroups(ids, !hidden)) },
    ],
  });
  grid.list.classList.add("people");
  const more = pager(48);
  const hint = muted();
  return {
    node: el("div", {}, hint, grid.list, more.node, grid.bar),
    keys: grid.keys,
    ids: () => grid.items.map(({ id }) => id),
    /** Returns how many it shows. */
    async refresh() {
      /** @type {Group[]} */
      const groups = await get(`groups?hidden=${Number(hidden)}&faces=4&limit=${more.limit + 1}`);
      grid.show(
        groups
          .slice(0, more.limit)
          .map((group) => ({ ...group, label: `Unnamed person ${group.id}, ${groupFacts(group)}` })),
      );
      more.offer(groups.length > more.limit);
      hint.textContent = groups.length
        ? `The most seen come first. Choose faces to merge or ${hidden ? "show" : "hide"} them.`
        : "There is nobody here.";
      return groups.length;
    },
  };
}
