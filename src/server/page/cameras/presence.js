// Who is here, and who was last seen where.

/** @import { Presence, Visit } from "../common/types.js" */
import { get } from "../common/api.js";
import { el, link, named, sync, thumbnail } from "../common/dom.js";
import { dayOf, lasting, timeOf } from "../common/words.js";

const EVERY_MS = 1500;
const MOST_AWAY = 8;

/** @param {string} at */
function ago(at) {
  const seconds = (Date.now() - Date.parse(at)) / 1000;
  if (seconds < 90) return "a moment ago";
  return seconds < 86400 ? `${lasting(seconds)} ago` : dayOf(at);
}

/** @param {string | null} [name] */
export const pictureOf = (name) => (name ? `A picture of ${name}` : "A picture");

/** @param {Visit} visit */
const since = ({ at, liveness }) => `since ${timeOf(at)}${liveness === "live" ? ", in person" : ""}`;

/**
 * @param {Visit} visit
 * @param {string} kind
 * @param {string} when
 * @param {string} [label]
 */
const item = ({ visit, person, name, source }, kind, when, label = name ?? "A stranger") => ({
  visit,
  person,
  label,
  source,
  kind,
  when,
});

/** @param {ReturnType<typeof item>} visitor */
function card({ visit, person, label, source, kind, when }) {
  const text = el(
    "span",
    {},
    el("strong", { className: "cut" }, named(label)),
    el("span", { className: "cut", title: source }, `${kind ? "At" : "Last at"} ${source}`),
    el("span", {}, when),
  );
  const address = kind === "held-up" ? `api/visits/${visit}/scene` : `#visits?person=${person ?? 0}&day=all`;
  return el("li", {}, link([thumbnail(`visits/${visit}/face`), text], address, `card visitor ${kind}`));
}

export function presence() {
  const title = el("h2", {}, "Nobody is here now");
  const list = el("ul", { className: "visitors" });
  let askedAt = 0;
  return {
    node: el("section", { hidden: true }, title, list),
    async refresh() {
      if (Date.now() - askedAt < EVERY_MS) return;
      askedAt = Date.now();
      /** @type {Presence} */
      const { here, pictures, last_seen } = await get("presence");
      const away = last_seen.filter(({ person }) => !here.some((visit) => visit.person === person)).slice(0, MOST_AWAY);
      title.textContent = here.length ? "Here now" : "Nobody is here now";
      sync(
        list,
        [
          ...here.map((visit) => item(visit, visit.state, since(visit))),
          ...pictures.map((visit) => item(visit, "held-up", since(visit), pictureOf(visit.shows))),
          ...away.map((visit) => item(visit, "", ago(visit.last_seen))),
        ],
        card,
      );
    },
  };
}
