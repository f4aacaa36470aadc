// Adds files from this device to the archive.

import { call, wordsOf, wrongField } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { el, fill, go, muted } from "../common/dom.js";
import { field } from "../common/form.js";
import { progressBar } from "../common/progress.js";
import { count, shortName } from "../common/words.js";

const MOST_FAILURES_SHOWN = 5;

/** @param {File} file */
const pathOf = (file) => file.webkitRelativePath || file.name;
/** @param {string} path */
const stemOf = (path) => path.replace(/\.[^./]*$/, "");
/** @param {File} file */
const isSidecar = (file) => /\.xmp$/i.test(file.name);

/** @param {import("../common/types.js").Status} status */
export function askForFiles(status) {
  const files = el("input", { type: "file", name: "file", multiple: true });
  const folder = el("input", { type: "file", name: "folder", webkitdirectory: true });
  const failures = el("ul", { className: "failures" });
  const bar = progressBar(() => dialog.close());

  /**
   * Returns the path under which it was kept, which differs if that one was taken.
   * @param {File} file
   * @param {string} path
   */
  async function send(file, path) {
    if (file.size > status.max_upload_mb * 1e6)
      throw new Error(`${file.name} is over the limit of ${status.max_upload_mb} MB`);
    const data = new FormData();
    data.append("path", path);
    data.append("modified", String(Math.floor(file.lastModified / 1000)));
    data.append("file", file);
    const { json } = await call("POST", "uploads", data);
    return path.replace(/[^/]*$/, () => shortName(json.file));
  }

  async function sendAll() {
    const all = [...(files.files ?? []), ...(folder.files ?? [])].filter((file) => !/(^|\/)\./.test(pathOf(file)));
    const sidecars = new Map(all.filter(isSidecar).map((file) => [stemOf(pathOf(file)), file]));
    const chosen = all.filter((file) => !isSidecar(file));
    /** Its sidecar follows its name, so that it never describes another photo. @param {File} file */
    async function sendWithSidecar(file) {
      const kept = await send(file, pathOf(file));
      const sidecar = sidecars.get(pathOf(file)) ?? sidecars.get(stemOf(pathOf(file)));
      if (sidecar) await send(sidecar, `${kept}.xmp`);
    }
    if (!chosen.length) throw wrongField("file", "choose some videos or photos, or a folder");
    /** @type {string[]} */
    const causes = [];
    for (const [i, file] of chosen.entries()) {
      if (!dialog.open) return `Stopped after ${count(i - causes.length, "file")}.`;
      bar.show({ stage: `Copying ${file.name}`, share: i / chosen.length, seconds_left: null });
      await sendWithSidecar(file).catch((error) => causes.push(wordsOf(error)));
    }
    bar.node.hidden = true;
    const added = `Added ${count(chosen.length - causes.length, "file")}`;
    fill(
      failures,
      causes.slice(0, MOST_FAILURES_SHOWN).map((cause) => el("li", {}, cause)),
    );
    if (causes.length) throw new Error(`${added}, but not ${count(causes.length, "other")}`);
    go("files");
    return `${added}.`;
  }

  const dialog = ask(
    "Add videos and photos",
    [
      field("Files", files),
      field("Or a whole folder", folder),
      muted(
        "They are copied to the machine that runs facetally. To search a large folder where it lies, start it as ",
        el("code", {}, "facetally serve FOLDER"),
        ".",
      ),
      bar.node,
      failures,
    ],
    { text: "Add", run: sendAll },
  );
}
