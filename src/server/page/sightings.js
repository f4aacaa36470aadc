// Who was seen, and why they were or were not named.

import { api, ask, askWho, button, count, el, field, lasting, note, pager, rejection, sync, thumbnail } from "./ui.js";

const PAGE = 50;

const when = (sighting) =>
  new Date(sighting.at).toLocaleString([], { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" });
const faceOf = (sighting) => thumbnail(`api/sightings/${sighting.id}/face`, `The face at ${when(sighting)}`);
const named = (name) => el("bdi", {}, name);

// The distance as a dot, on a scale whose green part ends at the threshold.
function gauge({ distance, threshold }) {
  const scale = el("div", { className: "gauge", "aria-hidden": "true" }, el("i"));
  scale.style.setProperty("--at", `${Math.min(100, (50 * distance) / threshold)}%`);
  return scale;
}

function evidence(sighting) {
  const { nearest, distance, threshold, votes, samples, runner_up } = sighting;
  if (sighting.corrected) return [el("p", { className: "muted" }, sighting.name ? "Named by you." : "Corrected by you.")];
  if (nearest === null) return [el("p", { className: "muted" }, "There was nobody to compare this face with.")];
  const verdict = sighting.name ? [] : ["Nearest: ", named(nearest), ". "];
  const second = runner_up === null ? [] : [" Runner-up: ", named(runner_up), `, ${sighting.runner_up_distance.toFixed(2)}.`];
  return [
    gauge(sighting),
    el("p", { className: "muted" }, verdict, `Distance ${distance.toFixed(2)} against a threshold of ${threshold.toFixed(2)}. `,
sighting.name ? `${votes} of ${count(samples, "vote")} agreed.` : "That is not enough for a name.", second),
  ];
}

const visitsOf = (sighting) => (sighting.group ? api("GET", `sightings?group=${sighting.group}&limit=100000`) : [sighting]);

async function askName(sighting) {
  const strip = el("div", { className: "strip" }, faceOf(sighting));
  askWho(`sightings/${sighting.id}`, sighting.name, strip);
  if (sighting.visits > 1) strip.replaceChildren(...(await visitsOf(sighting)).slice(0, 10).map(faceOf));
}

function askReject(sighting) {
  ask(`Is this not ${sighting.name}?`,
    [el("div", { className: "strip" }, faceOf(sighting)),
      el("p", {}, "This face will not get that name again. Anything enrolled from this sighting is taken back.")],
    { ...rejection(`sightings/${sighting.id}`, sighting.name), className: "danger" });
}

function askDelete(sighting, whole) {
  const what = whole && sighting.visits > 1 ? `these ${sighting.visits} visits` : "this sighting";
  ask(`Delete ${what}?`, el("div", { className: "strip" }, faceOf(sighting)), {
    text: "Delete",
    className: "danger",
    run: async () => {
      for (const visit of whole ? await visitsOf(sighting) : [sighting]) await api("DELETE", `sightings/${visit.id}`);
      return "Deleted.";
    },
  });
}

function card(sighting, grouped) {
  const title = sighting.name === null ? "Unknown" : el("a", { href: `#people/${sighting.person}` }, named(sighting.name));
  const visits = grouped && sighting.visits > 1 &&
    el("a", { className: "badge", href: `#sightings/g${sighting.group}` }, `${sighting.visits} visits`);
  const actions = sighting.name === null
    ? [button(sighting.visits > 1 ? "Name all" : "Name", () => askName(sighting), "primary")]
    : [button("Not this person", () => askReject(sighting)), button("Somebody else", () => askName(sighting))];
  return el("li", { className: "card sighting" }, faceOf(sighting),
    el("div", {},
      el("div", { className: "bar" }, el("h2", {}, title), visits),
      el("p", {}, el("time", { dateTime: sighting.at }, when(sighting))),
      el("p", { className: "where muted", title: sighting.source }, `${lasting(sighting.seconds)} in ${sighting.source}`)),
    el("div", { className: "wide" }, evidence(sighting)),
    el("div", { className: "wide actions" }, actions, button("Delete", () => askDelete(sighting, grouped), "quiet")));
}

/** `only` is a person's id, 0 for the unknown, or g and a group's id. */
export function sightingsView(status, only = "") {
  const group = only.startsWith("g");
  const filter = only ? `${group ? "group" : "person"}=${encodeURIComponent(only.replace("g", ""))}` : "";
  const select = el("select", { onchange: () => (location.hash = `sightings/${select.value}`) });
  const list = el("ul", { className: "sightings" });
  const more = pager(PAGE);
  const empty = status.sighting_days
    ? note("No sightings here yet", el("p", {}, `Faces that pass a source while this server runs are kept for ${count(status.sighting_days, "day")}.`))
    : note("Sightings are turned off", el("p", {}, "Set ", el("code", {}, "sightings.days"), " in the config file to keep them."));
  more.hidden = empty.hidden = true;
  return {
    node: el("div", {},
      el("div", { className: "toolbar" }, el("h1", {}, "Sightings"), field("Show", select),
        el("a", { className: "button", href: `api/sightings.csv?${filter}` }, "Export CSV")),
      empty, list, more),
    everyMs: 2000,
    async refresh() {
      const [people, sightings] = await Promise.all([
        api("GET", "people"),
        api("GET", `sightings?grouped=${+!group}&limit=${more.limit}&${filter}`),
      ]);
      const choices = [{ id: "", name: "Everyone" }, { id: 0, name: "Unknown faces" },
        ...(group ? [{ id: only, name: "One unknown person" }] : []),
        ...people.sort((a, b) => a.name.localeCompare(b.name))];
      sync(select, choices, ({ id, name }) => el("option", { value: id, selected: `${id}` === only }, name));
      sync(list, sightings, (sighting) => card(sighting, !group));
      empty.hidden = sightings.length > 0;
      more.hidden = sightings.length < more.limit;
    },
  };
}
