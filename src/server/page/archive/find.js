// Searches the files for people, a photo's face, a file or a range of dates.

/** @import { IndexedFile, Moment, Person, Status, View } from "../common/types.js" */
import { call, changed, get, hasStatus, queryOf } from "../common/api.js";
import { button, el, faceOf, fill, link, muted, named, note, portraitOf, sync, toolbar } from "../common/dom.js";
import { choice, errorLine, field, pager, showError, textBox } from "../common/form.js";
import { clock, count, dayOf, lasting, matching, shortName } from "../common/words.js";
import { personChip } from "../people/name-picker.js";
import { folderWay } from "../start.js";
import { askToExport, formWith } from "./exports.js";
import { playMoments } from "./moments-dialog.js";

const MOST_OFFERED = 10;

/** Runs of moments that are of one file, or of one camera's day. @param {Moment[]} moments */
function byFile(moments) {
  /** @type {{first: number, moments: Moment[]}[]} */
  const files = [];
  /** @param {Moment} moment */
  const placeOf = (moment) => moment.file_id ?? `${moment.file} ${dayOf(moment.at)}`;
  for (const [i, moment] of moments.entries()) {
    if (i === 0 || placeOf(moment) !== placeOf(moments[i - 1])) files.push({ first: i, moments: [] });
    files[files.length - 1].moments.push(moment);
  }
  return files;
}

/**
 * @param {Moment[]} moments
 * @param {(index: number) => void} play
 * @param {boolean} withNames
 */
function fileCard(moments, play, withNames) {
  const [{ file, file_id, at }] = moments;
  const tiles = moments.map((moment, i) => {
    const when = moment.end === 0 ? "Photo" : `${clock(moment.start)} · ${lasting(moment.end - moment.start)}`;
    const who = withNames && el("strong", { className: "cut" }, named(moment.name ?? "No name"));
    return button([faceOf(moment.sighting), who, el("span", { className: "cut" }, when)], () => play(i), "moment");
  });
  const name = file_id === null ? file : link(shortName(file), `#files/${file_id}`);
  return el(
    "li",
    {},
    el("h3", { className: "cut", title: file }, name),
    muted(dayOf(at)),
    el("div", { className: "moments" }, tiles),
  );
}

/** A field that offers the files whose name holds what is typed. @param {string} value */
function fileBox(value) {
  const offers = el("datalist", { id: "file-offers" });
  const input = textBox("in", value, { placeholder: "Any, or a folder", type: "search" });
  input.setAttribute("list", offers.id);
  /** @returns {Promise<IndexedFile[]>} */
  const alike = () => get(`files?${queryOf({ name: input.value.trim(), limit: MOST_OFFERED })}`).catch(() => []);
  input.oninput = input.onfocus = async () =>
    fill(
      offers,
      (await alike()).map(({ file }) => el("option", { value: file })),
    );
  /** The whole path, for a part that only one file has. */
  const complete = async () => {
    const files = input.value.includes("/") || !input.value.trim() ? [] : await alike();
    if (files.length === 1) input.value = files[0].file;
  };
  return { input, offers, complete };
}

/**
 * The query is that of /api/stretches.
 * @param {Status} status
 * @param {URLSearchParams} query
 * @returns {View}
 */
export function findView(status, query) {
  let chosen = (query.get("person") ?? "").split(",").map(Number).filter(Boolean);
  let group = query.get("group") ?? "";
  /** @type {Person[]} */
  let people = [];
  /** @type {Moment[]} */
  let moments = [];
  const name = textBox("who", "", { type: "search", placeholder: "A name", dir: "auto" });
  const any = choice("any", { "": "All of them together", 1: "Any of them" }, query.get("any") ?? "");
  const photo = el("input", { type: "file", name: "photo", accept: "image/*,.heic" });
  const [since, until] = ["since", "until"].map((key) => textBox(key, query.get(key), { type: "date" }));
  const within = fileBox(query.get("in") ?? "");
  const [picked, offers] = [el("div", { className: "chips" }), el("div", { className: "chips offers" })];
  const anyField = field("Where they are", any);
  const form = el(
    "form",
    { className: "card" },
    el(
      "div",
      { className: "criteria" },
      field("Who", name),
      anyField,
      field("Or like a photo", photo),
      field("File or camera", within.input),
      field("From", since),
      field("To", until),
    ),
    within.offers,
    picked,
    offers,
    errorLine(),
  );
  const summary = el("h2", { ariaLive: "polite" }, "Choose whom to find");
  const exports = button("Export", () => askToExport(search(), photo.files?.[0]), "primary");
  const list = el("ul", { className: "found" });
  const more = pager(200);
  const search = () => ({
    person: chosen.join(),
    any: chosen.length > 1 && any.value ? 1 : "",
    group,
    in: within.input.value.trim(),
    since: since.value,
    until: until.value,
  });

  /**
   * @param {number[]} ids
   * @param {boolean} [keepPhoto]
   */
  function choose(ids, keepPhoto = false) {
    [chosen, group, name.value] = [ids, "", ""];
    if (!keepPhoto) photo.value = "";
    changed();
  }
  const offered = () =>
    matching(people, name.value)
      .filter(({ id }) => !chosen.includes(id))
      .slice(0, MOST_OFFERED);
  function drawPeople() {
    /**
     * @param {string} text
     * @param {Person | null} person
     */
    const chip = (text, person) =>
      Object.assign(
        button(
          [person && portraitOf(person), named(text), " ×"],
          () => choose(chosen.filter((id) => id !== person?.id)),
          `chip known ${person ? "with-face" : ""}`,
        ),
        { ariaLabel: `Leave out ${text}` },
      );
    fill(
      picked,
      people.filter(({ id }) => chosen.includes(id)).map((person) => chip(person.name, person)),
      group && chip(`Unnamed person ${group}`, null),
      photo.files?.[0] && chip(photo.files[0].name, null),
    );
    sync(offers, offered(), (person) => personChip(person, () => choose([...chosen, person.id])));
    anyField.hidden = chosen.length < 2;
  }
  name.oninput = drawPeople;
  name.onkeydown = ({ key }) => {
    if (key === "Enter" && name.value && offered().length) choose([...chosen, offered()[0].id]);
  };
  photo.onchange = () => choose([], true);
  any.onchange = since.onchange = until.onchange = changed;
  within.input.onchange = () => within.complete().then(changed);
  form.onsubmit = (event) => event.preventDefault();

  const bare =
    !status.indexed &&
    !status.sources &&
    note("There is nothing to search yet", el("div", { className: "ways" }, folderWay(status)));
  let turn = 0;
  exports.hidden = anyField.hidden = true;
  return {
    node: el("div", {}, toolbar(el("h1", {}, "Find")), bare, form, toolbar(summary, exports), list, more.node),
    keys: { "/": () => name.focus() },
    async refresh() {
      const mine = ++turn;
      people = await get("people");
      people.sort((a, b) => a.name.localeCompare(b.name));
      chosen = chosen.filter((id) => people.some((person) => person.id === id));
      drawPeople();
      const [wanted, like] = [queryOf(search()), photo.files?.[0]];
      if (form.isConnected) history.replaceState(null, "", `#find${wanted && "?"}${wanted}`);
      summary.textContent = wanted || like ? "Searching…" : "Choose whom to find";
      const path = `stretches?order=newest&limit=${more.limit}&${wanted}`;
      showError(form);
      const { json, total } = await (like
        ? call("POST", path, formWith(like))
        : wanted
          ? call("GET", path)
          : Promise.resolve({ json: [], total: 0 })
      ).catch((error) => {
        if (hasStatus(error, 404) && within.input.value && !group) error.field = "in";
        if (hasStatus(error, 422) && like) error.field = "photo";
        if (mine === turn) showError(form, error);
        return { json: [], total: 0 };
      });
      if (mine !== turn) return;
      moments = json;
      if (wanted || like) summary.textContent = total ? count(total, "moment") : "Nothing was found";
      exports.hidden = !total;
      const together = chosen.length > 1 && !any.value;
      const withNames = !together && !group && chosen.length !== 1;
      sync(
        list,
        byFile(moments).map((file) => ({ ...file, withNames, together })),
        (file) => fileCard(file.moments, (i) => playMoments(moments, file.first + i, !together), withNames),
      );
      more.offer(total > more.limit);
    },
  };
}
