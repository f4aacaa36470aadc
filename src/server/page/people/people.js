// Everyone: those with a name, and the groups of faces that wait for one.

/** @import { Appearances, Person, Status, View } from "../common/types.js" */
import { indexingPanel } from "../archive/indexing.js";
import { call, get } from "../common/api.js";
import { actions, button, el, fill, link, muted, named, note, portraitOf, sync, toolbar } from "../common/dom.js";
import { pager } from "../common/form.js";
import { count, facts, matching } from "../common/words.js";
import { cameraWays, folderWay } from "../start.js";
import { askToEnroll } from "./enroll.js";
import { groupGrid } from "./group-grid.js";
import { askForTagged } from "./tagged.js";

const SUGGEST_EVERY_MS = 20000;

/** @param {Appearances} [seen] */
export const whereSeen = (seen) =>
  facts(!!seen?.files && count(seen.files, "file"), !!seen?.visits && count(seen.visits, "visit"));

/** @param {Person & {where: string}} person */
const personCard = (person) =>
  el(
    "li",
    {},
    link(
      [
        portraitOf(person),
        el("strong", {}, named(person.name)),
        el("span", { className: "muted" }, person.where || "Not seen yet"),
      ],
      `#people/${person.id}`,
      "person",
    ),
  );

/**
 * A link to the suggestions, if there are any.
 * @param {number | ""} person
 * @param {string} whom
 */
export async function suggestionsLink(person, whom) {
  const { total } = await call("GET", `suggestions?limit=0&person=${person}`);
  return (
    total > 0 &&
    link(
      [`${count(total, "unnamed person", "unnamed people")} may be ${whom}.`, el("strong", {}, "Check them ›")],
      `#suggestions?person=${person}`,
      "banner",
    )
  );
}

/**
 * @param {Status} status
 * @param {URLSearchParams} query With `hidden`, it shows only the groups that are.
 * @returns {View}
 */
export function peopleView(status, query) {
  const hidden = query.has("hidden");
  const groups = groupGrid(hidden);
  const indexing = indexingPanel();
  if (hidden) {
    return {
      node: el(
        "div",
        {},
        link("‹ People", "#people"),
        toolbar(el("h1", {}, "Hidden people")),
        muted("They stay out of the list and the suggestions, and so do new faces of theirs. Nothing is erased."),
        groups.node,
      ),
      keys: groups.keys,
      refresh: async () => void (await groups.refresh()),
    };
  }
  /** @type {(Person & {where: string})[]} */
  let people = [];
  let suggested = { at: 0, state: "" };
  const list = el("ul", { className: "grid people" });
  const more = pager(48);
  const banner = el("div");
  const empty = el("div");
  const search = el("input", {
    type: "search",
    placeholder: "Search by name",
    ariaLabel: "Search by name",
    oninput: () => draw(),
  });
  const unnamed = el(
    "section",
    { hidden: true },
    toolbar(el("h2", {}, "Without a name"), link("Hidden people", "#people?hidden")),
    groups.node,
  );
  const tagged = button("Use names from photos", askForTagged);
  tagged.hidden = !status.may_index;
  const nobody = muted();
  function draw() {
    const found = matching(people, search.value);
    sync(list, found.slice(0, more.limit), personCard);
    more.offer(found.length > more.limit);
    nobody.textContent = search.value && !found.length ? "Nobody has such a name." : "";
  }
  const ways = [...cameraWays(), folderWay(status)];
  return {
    node: el(
      "div",
      {},
      toolbar(
        el("h1", {}, "People"),
        search,
        actions(
          tagged,
          button("Add a person", () => askToEnroll(status), "primary"),
        ),
      ),
      indexing.node,
      banner,
      empty,
      list,
      nobody,
      more.node,
      unnamed,
    ),
    everyMs: 2500,
    keys: { ...groups.keys, "/": () => search.focus() },
    async refresh() {
      const busy = (await indexing.refresh()).state === "indexing";
      /** @type {[Person[], Appearances[], number]} */
      const [all, appearances, waiting] = await Promise.all([get("people"), get("appearances"), groups.refresh()]);
      const seen = new Map(appearances.map((one) => [one.person, one]));
      /** @param {Person} person */
      const faces = ({ id }) => seen.get(id)?.faces ?? 0;
      people = all
        .sort((a, b) => faces(b) - faces(a) || a.name.localeCompare(b.name))
        .map((person) => ({ ...person, where: whereSeen(seen.get(person.id)) }));
      draw();
      search.hidden = !people.length;
      unnamed.hidden = !waiting && !(status.indexed || status.sources);
      const bare = !people.length && !waiting && !busy;
      sync(empty, bare ? [0] : [], () =>
        note(
          "Nobody is here yet",
          el(
            "p",
            {},
            "Add a person from a short clip or a few photos. Or let facetally find the faces first, and name them afterwards.",
          ),
          el("div", { className: "ways" }, ways),
        ),
      );
      const state = JSON.stringify([all, groups.ids()]);
      if (state === suggested.state && Date.now() - suggested.at < SUGGEST_EVERY_MS) return;
      suggested = { at: Date.now(), state };
      fill(banner, await suggestionsLink("", "somebody you have named"));
    },
  };
}
