// How far the indexing has come, and what it could not read.

/** @import { Indexing } from "../common/types.js" */
import { call, get } from "../common/api.js";
import { button, el, sync } from "../common/dom.js";
import { progressBar } from "../common/progress.js";
import { act } from "../common/toast.js";
import { count, sentence } from "../common/words.js";

/** @param {string} method */
const tell = (method) => () => act(() => call(method, "indexing").then(() => undefined));

export function indexingPanel() {
  const bar = progressBar(tell("DELETE"));
  const stopped = el(
    "div",
    { className: "progress", hidden: true },
    el("span", {}, "Indexing is stopped. The files that were finished are kept."),
    button("Go on", tell("POST")),
  );
  const summary = el("summary");
  const list = el("ul");
  const failures = el(
    "details",
    { className: "failures", hidden: true },
    summary,
    list,
    button("Try them again", tell("POST")),
  );
  return {
    node: el("div", {}, bar.node, stopped, failures),
    async refresh() {
      /** @type {Indexing} */
      const indexing = await get("indexing");
      const { state, progress, files, failed } = indexing;
      const stage =
        progress.stage === "Indexing" ? `Looking for faces in ${count(files, "file")}` : "Looking for new files";
      if (state === "indexing") bar.show({ ...progress, stage });
      else bar.node.hidden = true;
      stopped.hidden = state !== "cancelled";
      failures.hidden = !failed;
      summary.textContent = `${count(failed, "file")} could not be read`;
      sync(list, indexing.failures, (cause) => el("li", {}, sentence(cause)));
      return indexing;
    },
  };
}
