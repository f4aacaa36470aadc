// The folders that are searched, and the files in the index.

/** @import { IndexedFile, Indexing, Status, View } from "../common/types.js" */
import { call, changed, queryOf } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { actions, button, el, link, muted, note, sync, thumbnail, toolbar } from "../common/dom.js";
import { pager } from "../common/form.js";
import { act } from "../common/toast.js";
import { clock, count, dayOf, facts, shortName } from "../common/words.js";
import { indexingPanel } from "./indexing.js";
import { askForFiles } from "./uploads.js";

/** @param {IndexedFile} file */
function fileCard({ id, file, at, seconds }) {
  const picture = thumbnail(`files/${id}/frame?size=400&time=${Math.min(seconds / 3, 10).toFixed(1)}`);
  picture.onerror = () => picture.replaceWith(el("span", { className: "thumbnail muted" }, "Not available"));
  return el(
    "li",
    { title: file },
    link(
      [
        picture,
        el("strong", { className: "cut" }, shortName(file)),
        el("span", { className: "muted" }, facts(dayOf(at), seconds ? clock(seconds) : "Photo")),
      ],
      `#files/${id}`,
      "file",
    ),
  );
}

const askToDeleteUploads = () =>
  ask(
    "Delete all added files?",
    el("p", {}, "The copies that you added on this page are deleted, with the faces that were found in them."),
    {
      text: "Delete",
      className: "danger",
      run: () => call("DELETE", "uploads").then(() => "Deleted."),
    },
  );

/** @param {Indexing["folders"][number]} folder */
const folderRow = ({ path, watched, uploads }) =>
  el(
    "li",
    { className: "setting" },
    el(
      "div",
      {},
      el("strong", {}, uploads ? "Added files" : shortName(path)),
      muted(facts(path, watched ? "new files are taken in as they appear" : "read when you ask")),
    ),
    uploads && button("Delete all", askToDeleteUploads),
  );

/**
 * @param {Status} status
 * @returns {View}
 */
export function filesView(status) {
  const indexing = indexingPanel();
  const more = pager(36);
  const search = el("input", {
    type: "search",
    placeholder: "Search by name",
    ariaLabel: "Search by file name",
    oninput: changed,
  });
  const list = el("ul", { className: "grid files" });
  const folders = el("ul");
  const summary = el("h2", { className: "section" }, "Files");
  const look = button("Look for new files", () => act(() => call("POST", "indexing").then(() => undefined)));
  const report = link("Report as CSV", "api/report.csv", "button");
  const about = el("details", { className: "card", hidden: true }, el("summary", {}, "Folders"), folders);
  const empty = note(
    "There are no files yet",
    el(
      "p",
      {},
      "Add videos or photos, and facetally finds the people in them. To search a large folder where it lies, without a copy, start it as ",
      el("code", {}, "facetally serve FOLDER"),
      ".",
    ),
  );
  empty.hidden = look.hidden = report.hidden = summary.hidden = true;
  return {
    node: el(
      "div",
      {},
      toolbar(
        el("h1", {}, "Files"),
        search,
        actions(
          look,
          report,
          button("Add files", () => askForFiles(status), "primary"),
        ),
      ),
      indexing.node,
      about,
      empty,
      summary,
      list,
      more.node,
    ),
    everyMs: 1500,
    keys: { "/": () => search.focus() },
    async refresh() {
      const [state, { json, total }] = await Promise.all([
        indexing.refresh(),
        call("GET", `files?${queryOf({ order: "newest", name: search.value.trim(), limit: more.limit })}`),
      ]);
      sync(folders, state.folders, folderRow);
      about.hidden = look.hidden = !state.folders.length;
      report.hidden = !total || !status.people;
      search.hidden = summary.hidden = !total && !search.value;
      empty.hidden = !search.hidden || state.state === "indexing";
      summary.textContent = count(total, "file");
      sync(list, json, fileCard);
      more.offer(total > more.limit);
    },
  };
}
