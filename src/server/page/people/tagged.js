// Starts from the names that a photo tool has already put on faces.

import { changed } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { taskRunner } from "../common/progress.js";
import { sentence } from "../common/words.js";

export function askForTagged() {
  const tasks = taskRunner();
  const run = async () => {
    const task = await tasks.run("people/tagged");
    if (!task) return undefined;
    dialog.close();
    changed();
    ask(
      "The names have been read",
      task.notes.map((text) => el("p", {}, sentence(text))),
    );
    return undefined;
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
    ],
    { text: "Read the names", run, stays: true },
  );
  dialog.addEventListener("close", tasks.cancel);
}
