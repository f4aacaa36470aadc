// Saves what a search found, for another program.

import { call, hasStatus, queryOf, request } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { choice, field, textBox } from "../common/form.js";
import { save, taskRunner } from "../common/progress.js";
import { count, sentence } from "../common/words.js";

const FORMATS = {
  mp4: "One video of all the moments (MP4)",
  otio: "A timeline for Resolve or Premiere (OTIO)",
  edl: "An edit decision list (EDL)",
  csv: "A spreadsheet (CSV)",
  json: "Data for a program (JSON Lines)",
  srt: "Names as subtitles (SRT)",
  vtt: "Names as subtitles for the web (VTT)",
  xmp: "Names for a photo tool (XMP)",
};
const FOR_EACH_FILE = ["srt", "vtt", "xmp"];

/** The form of a search. @param {File} [like] */
export function formWith(like) {
  const data = new FormData();
  data.append(like ? "file" : "nothing", like ?? "");
  return data;
}

/**
 * @param {Record<string, unknown>} search As /api/stretches takes it.
 * @param {File} [like]
 */
export function askToExport(search, like) {
  const format = choice("format", FORMATS, "mp4");
  const order = choice("order", { oldest: "By date", "": "By file name" }, "oldest");
  const handles = textBox("handles", 0, { type: "number", min: "0", max: "600", step: "any" });
  const tasks = taskRunner();
  const forEachFile = () => FOR_EACH_FILE.includes(format.value);
  const query = () =>
    queryOf({ ...search, format: format.value, ...(!forEachFile() && { handles: handles.value, order: order.value }) });

  async function download() {
    if (format.value === "mp4") {
      const task = await tasks.run(`reels?${query()}`, formWith(like));
      if (!task?.file) return "Cancelled.";
      save(`api/tasks/${task.id}/result`, task.file);
      const text = [`Saved ${task.file}.`, ...task.notes.slice(0, 3).map(sentence)].join(" ");
      return task.notes.length ? { text, undo: null } : text;
    }
    const reply = await request(like ? "POST" : "GET", `stretches?${query()}`, like && formWith(like)).catch(
      (error) => {
        throw hasStatus(error, 400) && forEachFile()
          ? new Error("this kind describes one file. Search in one, or save them beside the files")
          : error;
      },
    );
    const name = decodeURIComponent(reply.headers.get("Content-Disposition")?.split("UTF-8''")[1] ?? "");
    save(await reply.blob(), name);
    return `Saved ${name}.`;
  }

  const saveBeside = async () =>
    `Wrote ${count((await call("POST", `sidecars?${query()}`, formWith(like))).json.written.length, "file")}.`;
  const options = [
    field("Seconds to add before and after each moment", handles, "Editors call these handles."),
    field("Order", order),
  ];
  const dialog = ask(
    "Export",
    [field("As", format), options, tasks.node],
    { text: "Download", run: download },
    { text: "Save beside the files", run: saveBeside },
  );
  const [, beside] = dialog.querySelectorAll("form > .actions button");
  const offer = () => {
    beside.toggleAttribute("hidden", !forEachFile());
    for (const option of options) option.hidden = forEachFile();
  };
  format.onchange = offer;
  offer();
  dialog.addEventListener("close", tasks.cancel);
}
