// Shows a plan's tracks: on the picture, and as lanes under it.

/** @import { Stage } from "../archive/stage.js" */
/** @import { PlanDoubt } from "../common/types.js" */
/** @import { DraftTrack } from "./draft.js" */
import { ticksOf } from "../archive/file.js";
import { boxAt } from "../archive/stage.js";
import { el, named, place } from "../common/dom.js";
import { lanes } from "../common/lanes.js";
import { clock, sentence } from "../common/words.js";

/** @param {DraftTrack} track */
export function nameOfTrack({ drawn, name, doubtful }) {
  if (drawn !== undefined) return "Drawn by you";
  return name ?? (doubtful ? "Probably no face" : "Other faces");
}

/**
 * The time from which a track is in the frame that is shown. Its keys are the starts of frames.
 * @param {Stage} stage
 * @param {DraftTrack} track
 */
export const boxNow = (stage, track) => boxAt(track.boxes, stage.time, stage.frameS * 0.99);

/**
 * @param {Stage} stage
 * @param {(track: DraftTrack) => void} pick
 */
export function coverLayer(stage, pick) {
  /** @type {Map<number, HTMLButtonElement>} */
  const nodes = new Map();
  /**
   * @param {DraftTrack[]} tracks
   * @param {string} style
   * @param {number} chosen
   */
  return (tracks, style, chosen) => {
    const gone = new Map(nodes);
    for (const track of tracks) {
      const box = boxNow(stage, track);
      if (!box) continue;
      gone.delete(track.id);
      const node = nodes.get(track.id) ?? stage.layer.appendChild(el("button", { type: "button" }));
      nodes.set(track.id, node);
      place(node, box, stage.file);
      node.onclick = () => pick(track);
      node.className = `cover ${track.covered ? style : "clear"} ${track.doubtful ? "doubtful" : ""}`;
      node.ariaPressed = String(track.id === chosen);
      node.ariaLabel = node.title = `${nameOfTrack(track)}, ${track.covered ? "covered" : "visible"}`;
    }
    for (const [id, node] of gone) nodes.delete(id) && node.remove();
  };
}

/**
 * @param {DraftTrack[]} tracks
 * @param {PlanDoubt[]} doubts
 * @param {number} seconds
 * @param {{track: (track: DraftTrack) => void, doubt: (index: number) => void}} pick
 */
export function coverLanes(tracks, doubts, seconds, pick) {
  const rows = [...Map.groupBy(tracks, nameOfTrack)]
    .sort(([, [a]], [, [b]]) => Number(b.name !== null) - Number(a.name !== null))
    .map(([name, own]) => ({
      label: el("span", { className: "cut" }, named(name)),
      marks: own.map((track) => ({
        start: track.boxes[0].time,
        end: track.boxes[track.boxes.length - 1].time,
        title: `${name}, ${track.covered ? "covered" : "visible"} from ${clock(track.boxes[0].time)}`,
        kind: track.covered ? "covered" : "known",
        pick: () => pick.track(track),
      })),
    }));
  const marks = doubts.map(({ start, end, reason }, i) => ({
    start,
    end,
    title: sentence(reason),
    kind: "unknown",
    pick: () => pick.doubt(i),
  }));
  return lanes([...(marks.length ? [{ label: "To check", marks }] : []), ...rows], seconds, ticksOf(seconds));
}
