// The faces of a person or a group, the least sure first.

/** @import { GridAction } from "../common/grid.js" */
/** @import { Face } from "../common/types.js" */
import { playMoments } from "../archive/moments-dialog.js";
import { call, queryOf } from "../common/api.js";
import { el, faceOf, muted } from "../common/dom.js";
import { pager } from "../common/form.js";
import { Grid } from "../common/grid.js";
import { clock, dayOf, facts, timeOf } from "../common/words.js";

/** @typedef {Face & {id: number, label: string}} ShownFace */

/** @param {Face} face */
const markOf = ({ doubtful, confirmed }) => (doubtful && "Unsure") || (confirmed && "Confirmed");
/** @param {Face} face */
const whenOf = ({ file_id, at, time, seconds }) =>
  file_id === null ? timeOf(at) : seconds > 0 && `${clock(time)} into a clip`;

/**
 * @param {{person?: number, group?: number}} owner
 * @param {GridAction[]} actions
 * @param {string | null} name
 */
export function faceGrid(owner, actions, name) {
  /** @param {number} sighting */
  const play = (sighting) =>
    playMoments(
      grid.items.map((face) => ({
        ...face,
        file: "",
        name,
        start: face.time,
        end: face.time + face.seconds,
        time: face.best,
      })),
      grid.items.findIndex(({ id }) => id === sighting),
    );
  /** @type {Grid<ShownFace>} */
  const grid = new Grid({
    label: "Faces",
    draw: (face) => [
      faceOf(face.id),
      markOf(face) && el("span", { className: `caption ${face.doubtful ? "unsure" : "confirmed"}` }, markOf(face)),
    ],
    open: ({ id }) => play(id),
    actions: [...actions, { text: "Play", key: "p", most: 1, run: ([id]) => play(id) }],
  });
  const more = pager(120);
  const hint = muted(
    "The least sure come first. Choose faces to correct them, with Shift for a range. A double click plays one.",
  );
  return {
    grid,
    node: el("div", {}, hint, grid.list, more.node, grid.bar),
    /** Returns how many there are. */
    async refresh() {
      const { json, total } = await call("GET", `faces?${queryOf({ ...owner, limit: more.limit })}`);
      grid.show(
        json.map((/** @type {Face} */ face) => ({
          ...face,
          id: face.sighting,
          label: facts(`Face from ${dayOf(face.at)}`, whenOf(face), markOf(face)),
        })),
      );
      more.offer(total > more.limit);
      hint.hidden = !total;
      return total;
    },
  };
}
