// The user's edits to one file's redaction plan. They are kept apart from the plan that the server
// makes, so that they last when it makes another, for other people to show.

/** @import { KeyBox, Plan, PlanTrack } from "../common/types.js" */
import { recall, remember } from "../common/memory.js";

/**
 * @typedef {object} Edits
 * @property {string} gallery Whose ids those in `shown` are.
 * @property {number[]} shown The people who stay visible, by id.
 * @property {boolean} strangers Whether strangers do too.
 * @property {string} style
 * @property {string[]} uncovered The server's tracks, by their mark.
 * @property {KeyBox[][]} covered The same, whole, since they must stay covered even if a later plan lacks them.
 * @property {KeyBox[][]} drawn
 *
 * @typedef {PlanTrack & {drawn?: number}} DraftTrack With its place among the drawn ones.
 */

/** Tells a track from any other. @param {KeyBox[]} boxes */
const markOf = (boxes) => JSON.stringify([boxes[0], boxes[boxes.length - 1]]);

export class Draft {
  /** @type {Edits} */
  edits = { gallery: "", shown: [], strangers: false, style: "blur", uncovered: [], covered: [], drawn: [] };
  /** Whether this browser has kept the latest edit. */
  kept = true;
  /** @type {Edits[]} */
  #history = [];

  /**
   * @param {Plan} plan
   * @param {string} gallery
   */
  constructor(plan, gallery) {
    this.plan = plan;
    this.key = `plan ${plan.file.fingerprint}`;
    Object.assign(this.edits, recall(this.key));
    if (this.edits.gallery !== gallery) Object.assign(this.edits, { gallery, shown: [], strangers: false });
  }

  /** @param {(edits: Edits) => unknown} change */
  edit(change) {
    this.#history.push(structuredClone(this.edits));
    change(this.edits);
    this.kept = remember(this.key, this.edits);
  }

  undo() {
    this.edits = this.#history.pop() ?? this.edits;
    this.kept = remember(this.key, this.edits);
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** @returns {DraftTrack[]} */
  tracks() {
    const { uncovered, covered, drawn } = this.edits;
    const unmatched = new Map(covered.map((boxes) => [markOf(boxes), boxes]));
    const own = this.plan.tracks.map((track) => {
      const mark = markOf(track.boxes);
      return { ...track, covered: unmatched.delete(mark) || (track.covered && !uncovered.includes(mark)) };
    });
    const last = own.reduce((most, { id }) => Math.max(most, id), 0);
    const added = [
      ...drawn.map((boxes, i) => ({ boxes, drawn: i })),
      ...[...unmatched.values()].map((boxes) => ({ boxes })),
    ];
    return [...own, ...added.map((track, i) => ({ id: last + 1 + i, name: null, covered: true, ...track }))];
  }

  /** Covers a track that is not, and the other way round. @param {DraftTrack} track */
  flip({ boxes, covered, drawn }) {
    const mark = markOf(boxes);
    this.edit((edits) => {
      if (drawn !== undefined) return edits.drawn.splice(drawn, 1);
      edits.uncovered = edits.uncovered.filter((other) => other !== mark);
      edits.covered = edits.covered.filter((other) => markOf(other) !== mark);
      if (!covered) return edits.covered.push(boxes);
      return (
        this.plan.tracks.some((track) => track.covered && markOf(track.boxes) === mark) && edits.uncovered.push(mark)
      );
    });
  }

  /**
   * Hiding somebody also covers the faces of theirs that were shown one by one.
   * @param {{id: number, name: string}} person
   * @param {boolean} visible
   */
  showPerson({ id, name }, visible) {
    const theirs = this.plan.tracks.filter((track) => track.name === name).map(({ boxes }) => markOf(boxes));
    this.edit((edits) => {
      edits.shown = visible ? [...edits.shown, id] : edits.shown.filter((other) => other !== id);
      if (!visible) edits.uncovered = edits.uncovered.filter((mark) => !theirs.includes(mark));
    });
  }

  /**
   * Makes a drawn cover start or end at that time. Beyond where it was followed, it stays in place.
   * @param {number} drawn
   * @param {"start" | "end"} edge
   * @param {KeyBox} key
   */
  trim(drawn, edge, key) {
    this.edit((edits) => {
      const kept = edits.drawn[drawn].filter(({ time }) => (edge === "start" ? time > key.time : time < key.time));
      const rest = kept.length ? kept : [key];
      edits.drawn[drawn] = edge === "start" ? [key, ...rest] : [...rest, key];
    });
  }

  /** As `redact --plan` takes it. */
  text() {
    const tracks = this.tracks().map(({ drawn, ...track }) => track);
    return JSON.stringify({ ...this.plan, style: this.edits.style, tracks });
  }
}
