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

const card = ({ id, person, name, source, here, when }) =>
  el("li", {}, el("a", { className: `card visitor ${here ? (name === null ? "unknown" : "known") : ""}`, href: `#sightings/${person ?? 0}` },
    thumbnail(`api/visits/${id}/face`),
    el("span", {}, el("strong", {}, el("bdi", {}, name ?? "A stranger")),
      el("span", { className: "where", title: source }, `${here ? "At" : "Last at"} ${source}`), el("span", {}, when))));

export function presence() {
  const title = el("h2", { className: "section" });
  const list = el("ul", { className: "visitors" });
  let askedAt = 0;
  return {
    node: el("section", {}, title, list),
    async refresh() {
      if (Date.now() - askedAt < EVERY_MS) return;
      askedAt = Date.now();
      const { here, last_seen } = await api("GET", "presence");
      const away = last_seen.filter(({ person }) => !here.some((visit) => visit.person === person)).slice(0, MOST_AWAY);
      const item = ({ visit, person, name, source }, isHere, when) => ({ id: visit, person, name, source, here: isHere, when });
      title.textContent = here.length ? "Here now" : "Nobody is here now";
      sync(list, [...here.map((visit) => item(visit, true, `since ${timeOf(visit.at)}`)), ...away.map((visit) => item(visit, false, ago(visit.last_seen)))], card);
    },
  };
}
