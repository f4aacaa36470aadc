// Who came when, a card for each visit, with the vote behind its name on request.

import { api, ask, askWho, button, count, el, field, lasting, note, pager, rejection, sync, thumbnail } from "./ui.js";

const when = (sighting) =>
  new Date(sighting.since).toLocaleString([], { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" });
const faceOf = (sighting) => thumbnail(`api/sightings/${sighting.id}/face`, `The face at ${when(sighting)}`);
const named = (name) => el("bdi", {}, name);

// The distance as a dot, on a scale whose green part ends at the threshold.
function gauge({ distance, threshold }) {
  const scale = el("div", { className: "gauge", "aria-hidden": "true" }, el("i"));
  scale.style.setProperty("--at", `${Math.min(100, (50 * distance) / threshold)}%`);
  return scale;
}

function inWords({ name, nearest, distance, threshold }) {
  if (name !== null) return distance < 0.75 * threshold ? "A clear match." : "A fair match.";
  return distance < 1.2 * threshold ? ["A little like ", named(nearest), ", but not enough for a name."] : "Like nobody who is enrolled.";
}

function evidence(sighting) {
  const { nearest, distance, threshold, votes, samples, runner_up } = sighting;
  if (sighting.corrected) return el("p", { className: "muted" }, sighting.name ? "Named by you." : "Corrected by you.");
  if (nearest === null) return el("p", { className: "muted" }, "There was nobody to compare this face with.");
  const verdict = sighting.name ? [] : ["Nearest: ", named(nearest), ". "];
  const second = runner_up === null ? [] : [" Runner-up: ", named(runner_up), `, ${sighting.runner_up_distance.toFixed(2)}.`];
  return el("details", { className: "muted" }, el("summary", {}, inWords(sighting)), gauge(sighting),
    el("p", {}, verdict, `Distance ${distance.toFixed(2)} against a threshold of ${threshold.toFixed(2)}. `,
      sighting.name ? `${votes} of ${count(samples, "vote")} agreed.` : "", second));
}

async function askName(sighting) {
  const strip = el("div", { className: "strip" }, faceOf(sighting));
  askWho(`sightings/${sighting.id}`, sighting.name, strip);
  if (sighting.visits > 1) strip.replaceChildren(...(await api("GET", `sightings?group=${sighting.group}&limit=10`)).map(faceOf));
}

function askReject(sighting) {
  ask(`Is this not ${sighting.name}?`,
    [el("div", { className: "strip" }, faceOf(sighting)),
      el("p", {}, "This face will not get that name again. Anything enrolled from this sighting is taken back.")],
    { ...rejection(`sightings/${sighting.id}`, sighting.name), className: "danger" });
}

function askDelete(sighting) {
  ask("Delete this visit?", el("div", { className: "strip" }, faceOf(sighting)), {
    text: "Delete",
    className: "danger",
    run: async () => {
      for (const part of sighting.parts) await api("DELETE", `sightings/${part}`);
      return "Deleted.";
    },
  });
}

function sceneOf({ visit }) {
  const src = `api/visits/${visit}/scene`;
  const link = el("a", { className: "wide scene", href: src, target: "_blank" },
    el("img", { src, alt: "The scene", loading: "lazy", onerror: () => link.replaceWith(el("span", { className: "wide" })) }));
  return link;
}

function card(sighting, inGroup) {
  const title = sighting.name === null ? "Unknown" : el("a", { href: `#people/${sighting.person}` }, named(sighting.name));
  const again = !inGroup && sighting.visits > sighting.parts.length &&
    el("a", { className: "badge", href: `#sightings/g${sighting.group}` }, "seen at other times");
  const actions = sighting.name === null
    ? [button(again ? "Name all" : "Name", () => askName(sighting), "primary")]
    : [button("Not this person", () => askReject(sighting)), button("Somebody else", () => askName(sighting))];
  const seconds = (new Date(sighting.until) - new Date(sighting.since)) / 1000;
  return el("li", { className: "card sighting" }, faceOf(sighting),
    el("div", {},
      el("div", { className: "bar" }, el("h2", {}, title), again),
      el("p", {}, el("time", { dateTime: sighting.since }, when(sighting))),
      el("p", { className: "where muted", title: sighting.source }, `${lasting(seconds)} at ${sighting.source}`)),
    sighting.visit ? sceneOf(sighting) : el("p", { className: "wide muted" }, "No visit was announced: the face was brief, or never moved."),
    el("div", { className: "wide" }, evidence(sighting)),
    el("div", { className: "wide actions" }, actions, button("Delete", () => askDelete(sighting), "quiet")));
}

/** `only` is a person's id, 0 for the unknown, or g and a group's id. */
export function sightingsView(status, only = "") {
  const group = only.startsWith("g");
  const changed = () => dispatchEvent(new Event("changed"));
  const who = el("select", { onchange: () => (location.hash = `sightings/${who.value}`) });
  const where = el("select", { onchange: changed });
  const day = el("input", { type: "date", onchange: changed });
  const csv = el("a", { className: "button" }, "Export CSV");
  const list = el("ul", { className: "sightings" });
  const more = pager(50);
  const empty = status.sighting_days
    ? note("No visits here", el("p", {}, `Faces that pass a source while this server runs are kept for ${count(status.sighting_days, "day")}.`))
    : note("Sightings are turned off", el("p", {}, "Set ", el("code", {}, "sightings.days"), " in the config file to keep them."));
  empty.hidden = true;
  return {
    node: el("div", {},
      el("div", { className: "toolbar filters" }, el("h1", {}, "Visits"), field("Who", who), field("Where", where), field("Day", day), csv),
      empty, list, more),
    everyMs: 2000,
    async refresh() {
      const filter = new URLSearchParams({ [group ? "group" : "person"]: only.replace("g", ""), source: where.value, day: day.value });
      csv.href = `api/sightings.csv?${filter}`;
      const [people, { sources }, sightings] = await Promise.all([
        api("GET", "people"),
        api("GET", "presence"),
        api("GET", `sightings?folded=1&limit=${more.limit}&${filter}`),
      ]);
      const choices = [{ id: "", name: "Everyone" }, { id: 0, name: "Unknown faces" },
        ...(group ? [{ id: only, name: "One unknown person" }] : []),
        ...people.sort((a, b) => a.name.localeCompare(b.name))];
      sync(who, choices, ({ id, name }) => el("option", { value: id, selected: `${id}` === only }, name));
      sync(where, ["", ...sources], (source) => el("option", { value: source }, source || "All"));
      sync(list, sightings, (sighting) => card(sighting, group));
      empty.hidden = sightings.length > 0;
      more.hidden = sightings.length < more.limit;
    },
  };
}
