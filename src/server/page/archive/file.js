// One file: the player, and a lane for each person.

/** @import { FileInFull, FileLane, Moment, View } from "../common/types.js" */
import { call, get } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { actions, button, el, faceOf, fill, go, link, muted, named, toolbar } from "../common/dom.js";
import { keyButton } from "../common/keys.js";
import { lanes } from "../common/lanes.js";
import { clock, dayOf, facts, lasting, shortName } from "../common/words.js";
import { askToExport } from "./exports.js";
import { playerOf } from "./player.js";

/** @param {number} seconds */
export const ticksOf = (seconds) => [0, 1, 2, 3, 4].map((quarter) => clock((quarter * seconds) / 4, seconds < 20));

/** @param {FileLane} lane */
const nameOf = ({ stretches, group }) => stretches[0].name ?? (group ? `Unnamed ${group}` : "Unclear faces");

/** @param {FileLane} lane */
export const typicalFace = ({ stretches }) =>
  stretches.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a)).sighting;

/** @param {FileLane} lane */
function labelOf(lane) {
  const content = [faceOf(typicalFace(lane)), el("span", { className: "cut" }, named(nameOf(lane)))];
  if (!lane.person && !lane.group) return content;
  return link(content, lane.person ? `#people/${lane.person}` : `#groups/${lane.group}`);
}

/** @param {FileInFull} file */
const askToDelete = (file) =>
  ask(
    `Delete ${shortName(file.file)}?`,
    el("p", {}, "The copy that you added is deleted, with the faces that were found in it."),
    {
      text: "Delete",
      className: "danger",
      async run() {
        await call("DELETE", `files/${file.id}`);
        go("files");
        return "Deleted.";
      },
    },
  );

/**
 * @param {number} id
 * @returns {View}
 */
export function fileView(id) {
  const [head, body, people] = [el("div"), el("div"), el("div")];
  /** @type {ReturnType<typeof playerOf> | undefined} */
  let player;
  /** By their start. @type {Moment[]} */
  let moments = [];
  let at = -1;
  /** @param {number} index */
  const show = (index) => {
    if (!moments[index]) return;
    at = index;
    player?.show(moments[index]);
  };
  const keys = { p: () => show(at - 1), n: () => show(at + 1) };
  const steps = actions(keyButton("Previous face", "p", keys.p), keyButton("Next face", "n", keys.n));
  return {
    node: el("div", {}, link("‹ Files", "#files"), head, body),
    get keys() {
      return { ...player?.stage.keys, ...keys };
    },
    close: () => player?.stage.close(),
    async refresh() {
      /** @type {FileInFull} */
      const file = await get(`files/${id}`);
      fill(
        head,
        toolbar(
          el(
            "div",
            {},
            el("h1", { title: file.file }, shortName(file.file)),
            muted(facts(dayOf(file.at), file.fps > 0 && lasting(file.seconds), `${file.width} × ${file.height}`)),
          ),
          actions(
            link("Cover faces", `#publish/${id}`, "button primary"),
            button("Export", () => askToExport({ in: file.file })),
            file.uploaded && button("Delete", () => askToDelete(file), "danger"),
          ),
        ),
      );
      if (!player) {
        player = playerOf(file);
        player.stage.node.append(people, steps);
        fill(body, player.stage.node);
      }
      moments = file.lanes.flatMap(({ stretches }) => stretches).sort((a, b) => a.start - b.start);
      steps.hidden = !moments.length;
      const rows = file.lanes.map((lane) => ({
        label: labelOf(lane),
        marks: lane.stretches.map((moment) => ({
          start: moment.start,
          end: moment.end || 1,
          title: `${nameOf(lane)} at ${clock(moment.start)}`,
          kind: lane.person ? "known" : "unknown",
          pick: () => show(moments.indexOf(moment)),
        })),
      }));
      fill(
        people,
        rows.length
          ? lanes(rows, file.seconds || 1, file.fps ? ticksOf(file.seconds) : [])
          : muted("No face was found in this file."),
      );
    },
  };
}
