// The archive's people: those with a name, and the groups that wait for one.

import { api, ask, askWho, button, count, el, lasting, note, pager, sync, thumbnail, toast } from "./ui.js";

const faceOf = (sighting) => thumbnail(`api/sightings/${sighting}/face`);
const facts = ({ seconds, files, tracks }) =>
  [seconds > 0 && lasting(seconds), files ? count(files, "file") : "at a camera", count(tracks, "time")].filter(Boolean).join(" · ");

/** A few faces from all over a group, so that a stranger among them shows. */
function facesOf(id, wanted, className) {
  const box = el("div", { className });
  api("GET", `groups/${id}?limit=40`).then(({ sightings }) => {
    const step = Math.max(1, Math.floor(sightings.length / wanted));
    box.append(...sightings.filter((_, i) => i % step === 0).slice(0, wanted).map((track) => faceOf(track.sighting)));
  }, () => {});
  return box;
}

const askName = (id) => askWho(`groups/${id}`, null, facesOf(id, 8, "strip"));

function askMerge(groups, done) {
  const [into, ...others] = groups;
  ask(`Are these ${groups.length} groups one person?`, groups.map((id) => facesOf(id, 4, "strip")), {
    text: "Merge",
    run: async () => {
      while (others.length) await api("POST", `groups/${others[0]}/merge`, { into }).then(() => others.shift());
      done();
      return "Merged.";
    },
  });
}

/** Tick boxes that remember what is ticked, and a bar with one action on that. */
function selection(least, label, act) {
  const chosen = new Set();
  const go = button("", () => act([...chosen], clear), "primary");
  const bar = el("div", { className: "selection", hidden: true }, go, button("Clear", () => clear()));
  const update = () => {
    bar.hidden = !chosen.size;
    go.disabled = chosen.size < least;
    go.textContent = go.disabled ? "Choose another" : label(chosen.size);
  };
  function clear() {
    chosen.clear();
    for (const box of document.querySelectorAll(".tick")) box.checked = false;
    update();
  }
  const tick = (id, name) => el("input", {
    type: "checkbox", className: "tick", "aria-label": name, checked: chosen.has(id),
    onchange: (event) => update(event.target.checked ? chosen.add(id) : chosen.delete(id)),
  });
  return { bar, tick };
}

async function indexNow(event) {
  Object.assign(event.target, { disabled: true, textContent: "Indexing…" });
  const said = ({ indexed, errors }) => [`Indexed ${count(indexed, "new file")}.`, ...errors.slice(0, 3)].join(" ");
  toast(await api("POST", "files").then(said, (failure) => failure.message));
  dispatchEvent(new Event("hashchange"));
}

export function groupsView(status) {
  const { bar, tick } = selection(2, (n) => `Merge ${n} groups`, askMerge);
  const card = (group) => el("li", { className: "card group" },
    el("a", { href: `#groups/${group.id}`, "aria-label": `All faces of group ${group.id}` }, facesOf(group.id, 3, "faces")),
    tick(group.id, `Choose group ${group.id}`),
    el("p", { className: "muted" }, facts(group)),
    el("div", { className: "actions" }, button("Name", () => askName(group.id), "primary"),
      el("a", { className: "button", href: `#moments/g${group.id}` }, "Moments")));
  const person = ({ id, name }) => el("li", {}, el("a", { className: "card named", href: `#moments/${id}` },
    thumbnail(`api/people/${id}/face`), el("bdi", {}, name)));
  const people = el("ul", { className: "names" });
  const list = el("ul", { className: "groups" });
  const title = el("h2", { className: "section", hidden: true }, "Without a name, the most seen first");
  const more = pager(24);
  const empty = status.indexed
    ? note("Nobody is waiting for a name", el("p", {}, "Every face that could be read has one."))
    : note("Nothing is indexed yet", el("p", {}, "Run ", el("code", {}, "facetally index FOLDER"), " on your clips and photos, and their people appear here."));
  empty.hidden = true;
  const report = el("a", { className: "button", href: "api/report.csv", hidden: true }, "Report as CSV");
  return {
    node: el("div", {},
      el("div", { className: "toolbar" }, el("h1", {}, "Archive"), status.may_index && button("Index new files", indexNow), report),
      people, title, empty, list, more, bar),
    everyMs: 10000,
    async refresh() {
      const [everyone, groups] = await Promise.all([api("GET", "people"), api("GET", `groups?limit=${more.limit}`)]);
      sync(people, everyone.sort((a, b) => a.name.localeCompare(b.name)), person);
      sync(list, groups, card);
      report.hidden = !everyone.length || !status.indexed;
      title.hidden = !groups.length;
      empty.hidden = groups.length > 0;
      more.hidden = groups.length < more.limit;
    },
  };
}

export function groupView(id) {
  const { bar, tick } = selection(1, (n) => `Split off ${count(n, "face")}`, async (sightings, done) => {
    const moved = () => "They are now a group of their own.";
    toast(await api("POST", `groups/${id}/split`, { sightings }).then(moved, (failure) => failure.message));
    done();
    dispatchEvent(new Event("changed"));
  });
  const tile = ({ sighting }) => el("li", {}, el("label", { className: "tile" }, faceOf(sighting), tick(sighting, `Choose face ${sighting}`)));
  const list = el("ul", { className: "tiles" });
  const more = pager(120);
  return {
    node: el("div", {},
      el("div", { className: "toolbar" }, el("h1", {}, `Group ${id}`),
        el("div", { className: "actions" }, button("Name", () => askName(id), "primary"),
          el("a", { className: "button", href: `#moments/g${id}` }, "Moments"))),
      el("p", { className: "muted" }, "Choose any faces that are somebody else, and split them off before you give a name."),
      list, more, bar),
    everyMs: 10000,
    async refresh() {
      const group = await api("GET", `groups/${id}?limit=${more.limit}`).catch((failure) => {
        if (failure.status !== 404) throw failure;
        location.hash = "groups"; // It has been named or merged.
      });
      if (!group) return;
      sync(list, group.sightings, tile);
      more.hidden = group.tracks <= more.limit;
    },
  };
}
