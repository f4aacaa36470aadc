// Where somebody appears, by file and date, and a player for each moment.

import { api, askWho, button, count, el, errorLine, lasting, note, pager, sync, thumbnail } from "./ui.js";

const LONGEST_CLIP_S = 20;
const EXPORTS = { csv: "CSV", otio: "Timeline", mp4: "One video" };

const clock = (seconds) => new Date(1000 * seconds).toISOString().slice(11, 19).replace(/^00:0?/, "");
const dayOf = (at) => new Date(at).toLocaleDateString([], { dateStyle: "long" });
const shortName = (path) => path.split("/").pop();
const isPhoto = (moment) => moment.file_id !== null && moment.end === 0;
const faceOf = (moment) => thumbnail(`api/sightings/${moment.sighting}/face`);

/** The file itself if the browser can play that, and otherwise a part that the server converts. */
function player({ file_id, start, end }, error) {
  const video = el("video", { controls: true, autoplay: true, playsInline: true, src: `api/files/${file_id}/content#t=${start},${end}` });
  async function convert() {
    video.onerror = video.onloadedmetadata = null;
    const seconds = Math.min(LONGEST_CLIP_S, Math.ceil(end) - Math.floor(start));
    const reply = await fetch(`api/files/${file_id}/clip?start=${Math.floor(start)}&seconds=${seconds}`);
    if (reply.ok) video.src = `${URL.createObjectURL(await reply.blob())}#t=${start % 1}`;
    else error.textContent = (await reply.json()).error;
  }
  video.onerror = convert;
  video.onloadedmetadata = () => video.videoWidth || convert();
  return video;
}

function play(moment) {
  const error = errorLine();
  const onerror = () => (error.textContent = "The photo is no longer where it was indexed.");
  const shown = moment.file_id === null ? faceOf(moment)
    : isPhoto(moment) ? el("img", { src: `api/files/${moment.file_id}/content`, alt: shortName(moment.file), onerror })
      : player(moment, error);
  const correct = () => {
    dialog.close();
    askWho(`sightings/${moment.sighting}`, moment.name, el("div", { className: "strip" }, faceOf(moment)));
  };
  const close = () => {
    URL.revokeObjectURL(shown.src.split("#")[0]);
    dialog.remove();
  };
  const dialog = el("dialog", { className: "player", "aria-label": shortName(moment.file), onclose: close },
    el("h2", { className: "where", title: moment.file }, shortName(moment.file)), shown, error,
    el("div", { className: "actions" }, button("Close", () => dialog.close(), "primary"), moment.name && button("Wrong person?", correct)));
  document.body.append(dialog);
  dialog.showModal();
}

function fileCard({ file, day, moments }) {
  const tile = (moment) => el("li", {}, el("button", { type: "button", className: "tile", onclick: () => play(moment) }, faceOf(moment),
    el("span", {}, isPhoto(moment) ? "Photo" : `${clock(moment.start)} · ${lasting(moment.end - moment.start)}`)));
  return el("li", { className: "card file" },
    el("h2", { className: "where", title: file }, shortName(file)),
    el("p", { className: "muted" }, day),
    el("ul", { className: "tiles" }, moments.map(tile)));
}

/** The newest file first. */
function byFile(moments) {
  const files = new Map();
  for (const moment of moments) {
    const id = moment.file_id ?? `${moment.file} ${dayOf(moment.at)}`;
    if (!files.has(id)) files.set(id, { id, file: moment.file, at: moment.at, moments: [] });
    files.get(id).moments.push(moment);
  }
  return [...files.values()].sort((a, b) => b.at.localeCompare(a.at));
}

/** `who` is a person's id, or g and a group's id. */
export function momentsView(who) {
  const group = who.startsWith("g");
  const query = `stretches?${group ? "group" : "person"}=${encodeURIComponent(who.replace("g", ""))}`;
  const title = el("bdi", {}, group ? `Group ${who.slice(1)}` : "Moments");
  const total = el("p", { className: "muted" });
  const list = el("ul", { className: "files" });
  const more = pager(30);
  const empty = note("No moments yet", el("p", {}, "This person is in none of the indexed files."));
  const exports = el("div", { className: "actions" },
    Object.entries(EXPORTS).map(([format, text]) => el("a", { className: "button", href: `api/${query}&format=${format}`, download: `moments.${format}` }, text)));
  empty.hidden = exports.hidden = true;
  return {
    node: el("div", {}, el("div", { className: "toolbar" }, el("h1", {}, title), exports), total, empty, list, more),
    everyMs: 30000,
    async refresh() {
      const moments = await api("GET", query);
      const files = byFile(moments);
      const seconds = moments.reduce((sum, { start, end }) => sum + end - start, 0);
      if (!group && moments.length) title.textContent = moments[0].name;
      total.textContent = moments.length ? `${count(moments.length, "moment")} in ${count(files.length, "file")}${seconds ? `, ${lasting(seconds)} in all` : ""}.` : "";
      sync(list, files.slice(0, more.limit).map((file) => ({ ...file, day: dayOf(file.at) })), fileCard);
      exports.hidden = !moments.length;
      empty.hidden = moments.length > 0;
      more.hidden = files.length <= more.limit;
    },
  };
}
