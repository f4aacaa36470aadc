// Starts from the names that a photo tool has already put on faces.

import { changed } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { el, fill } from "../common/dom.js";
import { taskRunner } from "../common/progress.js";
import { sentence } from "../common/words.js";

export function askForTagged() {
  const tasks = taskRunner();
  const notes = el("div", { role: "status" });
  const run = async () => {
    const task = await tasks.run("people/tagged");
    if (!task) return undefined;
    fill(
      notes,
      task.notes.map((text) => el("p", {}, sentence(text))),
    );
    changed();
    if (task.notes.length === 1) dialog.close();
    return sentence(task.notes[0]);
  };
  const dialog = ask(
    "Use names from photos",
    [
      el(
        "p",
        {},
        "digiKam, Lightroom and other photo tools can write the faces that you have named into a photo or its XMP sidecar. " +
          "facetally learns everyone who is named like that in your folders, and then finds them in your videos too.",
      ),
      tasks.node,
      notes,
    ],
    { text: "Read the names", run, stays: true },
  );
  dialog.addEventListener("close", tasks.cancel);
}
