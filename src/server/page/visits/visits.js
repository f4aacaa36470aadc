// Who came when: a day as one lane for each camera, and a list.

/** @import { Person, Presence, Sighting, Status, View } from "../common/types.js" */
import { changed, get, queryOf } from "../common/api.js";
import { actions, button, el, faceOf, fill, link, named, note, sync, toolbar } from "../common/dom.js";
import { pager } from "../common/form.js";
import { lanes } from "../common/lanes.js";
import { count, dayOf, facts, timeOf } from "../common/words.js";
import { askAboutVisit, lengthOf, whoOf } from "./visit.js";

/** As a date input has it. @param {Date} date */
const isoDay = (date) =>
  [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((n) => String(n).padStart(2, "0")).join("-");

/**
 * The midnight at which that day begins, or one some days later.
 * @param {string} day
 */
function midnight(day, later = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return date;
}

/**
 * @param {string} day
 * @param {string[]} cameras
 * @param {Sighting[]} visits
 */
function dayLanes(day, cameras, visits) {
  const [start, end] = [midnight(day).getTime(), midnight(day, 1).getTime()];
  /** @param {Sighting} visit */
  const mark = (visit) => ({
    start: Math.max(0, Date.parse(visit.since) - start),
    end: Date.parse(visit.until) - start,
    title: `${whoOf(visit)} at ${timeOf(visit.since)}`,
    kind: visit.name === null ? "unknown" : "known",
    pick: () => askAboutVisit(visit),
  });
  const rows = cameras.map((camera) => ({
    label: el("span", { className: "cut", title: camera }, camera),
    marks: visits.filter(({ source }) => source === camera).map(mark),
  }));
  const hours = [0, 1, 2, 3, 4].map((quarter) =>
    new Date(start + (quarter * (end - start)) / 4).toLocaleTimeString([], { hour: "numeric" }),
  );
  return lanes(rows, end - start, hours);
}

/**
 * @param {Sighting} visit
 * @param {boolean} withDay
 */
const row = (visit, withDay) =>
  el(
    "li",
    {},
    button(
      [
        faceOf(visit.id),
        el(
          "span",
          {},
          el("strong", { className: "cut" }, named(whoOf(visit))),
          el("span", { className: "muted cut" }, facts(visit.source, lengthOf(visit))),
        ),
        el(
          "time",
          { dateTime: visit.since },
          withDay && el("span", { className: "muted" }, dayOf(visit.since)),
          timeOf(visit.since),
        ),
      ],
      () => askAboutVisit(visit),
      `visit ${visit.name === null ? "unknown" : "known"}`,
    ),
  );

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options
 * @param {string} value
 */
function offer(select, options, value) {
  sync(select, options, ([own, text]) => el("option", { value: own }, text));
  if (select.value !== value) select.value = value;
}

/**
 * The query has `person`, which is 0 for strangers, `group`, `source` and `day`, which may be "all".
 * @param {Status} status
 * @param {URLSearchParams} query
 * @returns {View}
 */
export function visitsView(status, query) {
  const filter = { person: "", group: "", source: "", day: "", ...Object.fromEntries(query) };
  /** @param {Partial<typeof filter>} change */
  function set(change) {
    Object.assign(filter, change);
    history.replaceState(null, "", `#visits?${queryOf(filter)}`);
    changed();
  }
  const day = el("input", { type: "date", ariaLabel: "Day", onchange: () => set({ day: day.value || "all" }) });
  const who = el("select", {
    ariaLabel: "Who",
    onchange: () => who.value !== "group" && set({ person: who.value, group: "" }),
  });
  const where = el("select", { ariaLabel: "Camera", onchange: () => set({ source: where.value }) });
  /** @param {number} days */
  const step = (days) => set({ day: day.value ? isoDay(midnight(day.value, days)) : isoDay(new Date()) });
  const earlier = Object.assign(
    button("‹", () => step(-1), "square"),
    { ariaLabel: "The day before" },
  );
  const later = Object.assign(
    button("›", () => step(1), "square"),
    { ariaLabel: "The day after" },
  );
  const allDays = button("All days", () => set({ day: "all" }));
  const csv = link("CSV", "", "button");
  const glance = el("div", { className: "card", hidden: true });
  const summary = el("h2", { className: "section" }, "Visits");
  const list = el("ul", { className: "visits" });
  const empty = el("div");
  const more = pager(500);
  return {
    node: el(
      "div",
      {},
      toolbar(
        el("h1", {}, "Visits"),
        actions(earlier, day, later, allDays),
        el("div", { className: "actions filters" }, who, where, csv),
      ),
      glance,
      summary,
      empty,
      list,
      more.node,
    ),
    everyMs: 2000,
    keys: { ArrowLeft: () => step(-1), ArrowRight: () => step(1) },
    async refresh() {
      const { person, group, source } = filter;
      /** The latest day with a visit, until the user chooses one. @type {Sighting[]} */
      const [latest] = filter.day ? [] : await get(`sightings?limit=1&${queryOf({ person, group, source })}`);
      const shown = filter.day || isoDay(latest ? new Date(latest.since) : new Date());
      const oneDay = !Number.isNaN(midnight(shown).getTime());
      const span = oneDay && { since: midnight(shown).toISOString(), until: midnight(shown, 1).toISOString() };
      const wanted = queryOf({ person, group, source, ...span });
      /** @type {[Person[], Presence, Sighting[]]} */
      const [people, { sources }, visits] = await Promise.all([
        get("people"),
        get("presence"),
        get(`sightings?folded=1&limit=${more.limit}&${wanted}`),
      ]);
      if (document.activeElement !== day) day.value = oneDay ? shown : "";
      allDays.hidden = !oneDay;
      csv.href = `api/sightings.csv?${wanted}`;
      const names = people.sort((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) => [String(id), name]);
      offer(
        who,
        [["", "Everyone"], ["0", "Strangers"], ...(group ? [["group", "One stranger"]] : []), ...names],
        group ? "group" : person,
      );
      offer(where, [["", "All cameras"], ...sources.map((name) => [name, name])], source);
      glance.hidden = !oneDay || !sources.length;
      if (oneDay)
        sync(glance, [{ shown, cameras: source ? [source] : sources, visits }], (all) =>
          dayLanes(shown, all.cameras, visits),
        );
      const strangers = visits.filter(({ name }) => name === null).length;
      summary.textContent = visits.length
        ? `${visits.length < more.limit ? "" : "The last "}${count(visits.length, "visit")}${strangers ? `, ${strangers} by strangers` : ""}`
        : "No visits";
      sync(
        list,
        visits.map((visit) => ({ visit, oneDay })),
        ({ visit }) => row(visit, !oneDay),
      );
      more.offer(visits.length === more.limit);
      fill(
        empty,
        !sources.length &&
          (status.sighting_days
            ? note(
                "Nobody has come by yet",
                el(
                  "p",
                  {},
                  `Whoever passes a camera is listed here for ${count(status.sighting_days, "day")}. `,
                  !status.sources && link("Add a camera.", "#live"),
                ),
              )
            : note(
                "Visits are not kept",
                el("p", {}, "The config file has set ", el("code", {}, "sightings.days"), " to 0."),
              )),
      );
    },
  };
}
