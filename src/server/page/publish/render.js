// Renders a plan, and shows the copy.

import { ask } from "../common/dialog.js";
import { el } from "../common/dom.js";
import { save, taskRunner } from "../common/progress.js";
import { sentence } from "../common/words.js";

/**
 * @param {number} file
 * @param {string} plan
 */
export function askToRender(file, plan) {
  const tasks = taskRunner();
  const run = async () => {
    const data = new FormData();
    data.append("plan", new Blob([plan]), "the plan");
    const task = await tasks.run(`files/${file}/redact`, data);
    if (!task?.file) return undefined;
    const [src, name] = [`api/tasks/${task.id}/result`, task.file];
    const copy = name.endsWith(".jpg")
      ? el("img", { src, alt: "The copy" })
      : el("video", { src, controls: true, playsInline: true });
    const download = async () => save(src, name) ?? `Saved ${name}.`;
    ask(
      "The copy is ready",
      [
        el("div", { className: "scene" }, copy),
        task.notes.map((text) => el("p", { className: "failures" }, sentence(text))),
        el("p", {}, "Look through it before you publish it. Voices, clothes and places can tell who somebody is too."),
      ],
      { text: "Download", run: download, stays: true, optional: true },
    ).classList.add("widest");
    return undefined;
  };
  const dialog = ask("Rendering", tasks.node, { text: "Try again", run, className: "after-failure" });
  dialog.addEventListener("close", tasks.cancel);
  dialog.querySelector("form")?.requestSubmit();
}
