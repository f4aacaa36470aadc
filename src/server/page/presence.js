// Who is here, and who was last seen where.

import { api, el, lasting, sync, thumbnail } from "./ui.js";

const EVERY_MS = 1500;
const MOST_AWAY = 12;

const timeOf = (at) => new Date(at).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });

function ago(at) {
  const seconds = (Date.now() - new Date(at)) / 1000;
  if (seconds < 90) return "a moment ago";
  return seconds < 86400 ? `${lasting(seconds)} ago` : new Date(at).toLocaleDateString([], { day: "numeric", month: "long" });
}

export const pictureOf = (name) => (name === null ? "A picture" : `A picture of ${name}`);

const card = ({ id, person, label, source, kind, when }) =>
  el("li", {}, el("a", { className: `card visitor ${kind}`, href: kind === "held-up" ? `api/visits/${id}/scene` : `#sightings/${person ?? 0}` },
    thumbnail(`api/visits/${id}/face`),
    el("span", {}, el("strong", {}, el("bdi", {}, label)),
      el("span", { className: "where", title: source }, `${kind ? "At" : "Last at"} ${source}`), el("span", {}, when))));

const item = ({ visit, person, name, source }, kind, when, label = name ?? "A stranger") => ({ id: visit, person, label, source, kind, when });

const since = ({ at, liveness }) => `since ${timeOf(at)}${liveness === "live" ? ", in person" : ""}`;

export function presence() {
  const title = el("h2", { className: "section" });
  const list = el("ul", { className: "visitors" });
  let askedAt = 0;
  return {
    node: el("section", {}, title, list),
    async refresh() {
      if (Date.now() - askedAt < EVERY_MS) return;
      askedAt = Date.now();
      const { here, pictures, last_seen } = await api("GET", "presence");
      const away = last_seen.filter(({ person }) => !here.some((visit) => visit.person === person)).slice(0, MOST_AWAY);
      title.textContent = here.length ? "Here now" : "Nobody is here now";
      sync(list, [
        ...here.map((visit) => item(visit, visit.state, since(visit))),
        ...pictures.map((visit) => item(visit, "held-up", since(visit), pictureOf(visit.shows))),
        ...away.map((visit) => item(visit, "", ago(visit.last_seen))),
      ], card);
    },
  };
}
