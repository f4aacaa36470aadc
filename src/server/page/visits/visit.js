// One visit: its scene, the vote behind its name, and what can be done about it.

/** @import { Sighting } from "../common/types.js" */
import { call, get } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { el, faceOf, link, muted, named, strip } from "../common/dom.js";
import { count, dayOf, lasting, timeOf } from "../common/words.js";
import { askWho, rejectFaces } from "../people/corrections.js";

/** @param {Sighting} visit */
export const whoOf = (visit) => visit.name ?? "A stranger";
/** @param {Sighting} visit */
export const lengthOf = (visit) => lasting((Date.parse(visit.until) - Date.parse(visit.since)) / 1000);

/** @param {Sighting} visit */
function inWords({ name, nearest, distance, threshold }) {
  if (name !== null) return distance < 0.75 * threshold ? "A clear match." : "A fair match.";
  return distance < 1.2 * threshold
    ? ["A little like ", named(nearest ?? ""), ", but not enough for a name."]
    : "Like nobody who has a name.";
}

/** @param {Sighting} visit */
function evidence(visit) {
  const { name, nearest, distance, threshold, votes, samples, runner_up } = visit;
  if (visit.corrected) return muted(name ? "Named by you." : "Corrected by you.");
  if (nearest === null) return muted("There was nobody to compare this face with.");
  return el(
    "details",
    { className: "muted" },
    el("summary", {}, inWords(visit)),
    el(
      "p",
      {},
      !name && ["Nearest: ", named(nearest), ". "],
      `Distance ${distance.toFixed(2)} against a threshold of ${threshold.toFixed(2)}. `,
      name && `${votes} of ${count(samples, "vote")} agreed.`,
      runner_up !== null && [" Runner-up: ", named(runner_up), `, ${visit.runner_up_distance.toFixed(2)}.`],
    ),
  );
}

/** A stranger is named with all their visits, so it shows those. @param {Sighting} visit */
async function askName(visit) {
  /** @type {Sighting[]} */
  const all = visit.group ? await get(`sightings?group=${visit.group}&limit=8`) : [visit];
  askWho(`sightings/${visit.id}`, visit.name, strip(all.map(({ id }) => id)));
  return undefined;
}

/** @param {Sighting} visit */
const askDelete = async (visit) =>
  void ask("Delete this visit?", strip([visit.id]), {
    text: "Delete",
    className: "danger",
    async run() {
      for (const part of visit.parts) await call("DELETE", `sightings/${part}`);
      return "Deleted.";
    },
  });

/** @param {Sighting} visit */
export function askAboutVisit(visit) {
  const { name, person } = visit;
  const src = `api/visits/${visit.visit}/scene`;
  const scene = visit.visit
    ? el(
        "a",
        { className: "scene", href: src, target: "_blank" },
        el("img", { src, alt: "The scene", onerror: () => scene.remove() }),
      )
    : muted("Nobody was told of this visit, since the face was brief or never moved.");
  const elsewhere =
    name === null
      ? (visit.visits ?? 0) > visit.parts.length && link("Their other visits", `#visits?group=${visit.group}&day=all`)
      : link("All their faces", `#people/${person}`);
  const about = el(
    "div",
    {},
    el("p", {}, `${dayOf(visit.since)}, ${timeOf(visit.since)}, for ${lengthOf(visit)} at ${visit.source}`),
    evidence(visit),
    elsewhere,
  );
  ask(
    whoOf(visit),
    [el("div", { className: "beside" }, faceOf(visit.id), about), scene],
    {
      text: name === null ? "Add a name" : "Somebody else",
      className: name === null ? "primary" : "",
      run: () => askName(visit),
      optional: true,
    },
    name !== null &&
      person !== null && { text: "Not this person", run: () => rejectFaces({ id: person, name }, [visit.id]) },
    { text: "Delete", run: () => askDelete(visit) },
  ).classList.add("wide");
}
