// Plays one moment after another.

/** @import { FileInFull, Moment } from "../common/types.js" */
import { get, wordsOf } from "../common/api.js";
import { openDialog } from "../common/dialog.js";
import { actions, button, el, faceOf, fill, link, muted, strip } from "../common/dom.js";
import { keyButton, runShortcut } from "../common/keys.js";
import { dayOf, facts, shortName, timeOf } from "../common/words.js";
import { askWho } from "../people/corrections.js";
import { playerOf } from "./player.js";

/**
 * @param {Moment[]} moments
 * @param {number} first
 * @param {boolean} [correctable] Whether each shows one person, who may be the wrong one.
 */
export function playMoments(moments, first, correctable = false) {
  let at = first;
  /** @type {ReturnType<typeof playerOf> | undefined} */
  let player;
  const title = el("h2", { className: "cut" }, "Moment");
  const about = muted();
  const body = el("div");
  const toFile = link("Open the file", "", "button");
  /** @param {number} by */
  const step = (by) => () => moments[at + by] && show(at + by);
  const keys = { p: step(-1), n: step(1) };
  const [previous, next] = [keyButton("Previous", "p", keys.p), keyButton("Next", "n", keys.n, "primary")];
  const wrong = button("Wrong person?", () => {
    dialog.close();
    askWho(`sightings/${moments[at].sighting}`, moments[at].name, strip([moments[at].sighting]));
  });

  /** @param {number} index */
  async function show(index) {
    at = index;
    const moment = moments[index];
    previous.ariaDisabled = String(index === 0);
    next.ariaDisabled = String(index === moments.length - 1);
    wrong.hidden = !correctable || !moment.name;
    toFile.hidden = moment.file_id === null;
    toFile.href = `#files/${moment.file_id}`;
    about.textContent = facts(
      `${index + 1} of ${moments.length}`,
      moment.name,
      dayOf(moment.at),
      moment.file_id === null && timeOf(moment.at),
    );
    try {
      if (player?.stage.file.id !== moment.file_id) {
        player?.stage.close();
        player = undefined;
        /** @type {FileInFull | null} */
        const file = moment.file_id === null ? null : await get(`files/${moment.file_id}`);
        if (at !== index || !dialog.open) return;
        player = file ? playerOf(file) : undefined;
        title.textContent = file ? shortName(file.file) : moment.file || "At a camera";
        fill(body, player?.stage.node ?? el("div", { className: "candidates" }, faceOf(moment.sighting)));
      }
      player?.show(moment);
    } catch (error) {
      fill(body, el("p", { className: "error" }, wordsOf(error)));
    }
  }

  const dialog = openDialog(
    "Player",
    title,
    about,
    body,
    actions(
      previous,
      next,
      toFile,
      wrong,
      button("Close", () => dialog.close(), "quiet"),
    ),
  );
  dialog.classList.add("widest");
  dialog.tabIndex = -1;
  dialog.focus();
  dialog.onkeydown = (event) => runShortcut(event, { ...player?.stage.keys, ...keys });
  dialog.addEventListener("close", () => player?.stage.close());
  show(first);
}
