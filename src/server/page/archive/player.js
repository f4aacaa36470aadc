// Plays a file's moments, with the range marked and a box round the face.

/** @import { FileInFull, KeyBox, Moment } from "../common/types.js" */
import { get, queryOf } from "../common/api.js";
import { el, named, place } from "../common/dom.js";
import { boxAt, Stage } from "./stage.js";

/** @param {FileInFull} file */
export function playerOf(file) {
  const stage = new Stage(file);
  const label = el("span");
  const outline = stage.layer.appendChild(el("div", { className: "outline", hidden: true }, label));
  /** @type {KeyBox[]} */
  let keys = [];
  stage.onTime = () => {
    const box = keys.length > 0 && boxAt(keys, stage.time, stage.frameS);
    outline.hidden = !box;
    if (box) place(outline, box, file);
  };
  return {
    stage,
    /** @param {Moment} moment */
    show({ start, end, time, box, name }) {
      const own = box ? [{ time, box }] : [];
      keys = own;
      label.replaceChildren(name ? named(name) : "");
      stage.onTime();
      if (stage.isPhoto) return;
      stage.mark(start, end);
      stage.seek(start);
      stage.stopAt = Math.max(start, end - 2 * stage.frameS); // A later frame may be of the next shot.
      stage.play();
      if (!box) return;
      // It plays without the box if the face cannot be followed.
      get(`files/${file.id}/trail?${queryOf({ time, start, end, box: box.map((side) => Math.max(0, side)) })}`).then(
        (trail) => {
          if (keys === own) keys = trail;
          stage.onTime();
        },
        () => {},
      );
    },
  };
}
