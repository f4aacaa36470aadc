// Everyone in the gallery, and one person's samples.

import { enrollForm } from "./enroll.js";
import { api, ask, button, count, el, field, note, sync, thumbnail } from "./ui.js";

const MAX_SHOWN = 200;

const byName = (people) => people.sort((a, b) => a.name.localeCompare(b.name));
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const personCard = (person) =>
  el("li", {}, el("a", { className: "card person", href: `#people/${person.id}` },
    thumbnail(`api/people/${person.id}/face?of=${person.samples}`),
    el("strong", { dir: "auto" }, person.name.split(/(?<=_)/).flatMap((part) => [part, el("wbr")])),
    el("span", { className: "muted" }, count(person.samples, "sample"))));

export function peopleView(status) {
  let people = [];
  const list = el("ul", { className: "people" });
  const rest = el("p", { className: "muted" });
  const search = el("input", { type: "search", placeholder: "Search", "aria-label": "Search by name", hidden: true });
  const firstStep = note("Nobody is enrolled yet",
    el("p", {}, "Type a name, and give a short clip or a few photos of that person. A slow turn of the head, in the light where they will be seen, works best."),
    status.sources > 0 && el("p", {}, "Or let them walk past, and ", el("a", { href: "#sightings" }, "name them afterwards"), "."));
  firstStep.hidden = true;
  const draw = () => {
    const found = people.filter((person) => searchable(person.name).includes(searchable(search.value)));
    sync(list, found.slice(0, MAX_SHOWN), personCard);
    rest.textContent = found.length > MAX_SHOWN ? `Search to see the other ${found.length - MAX_SHOWN}.`
      : people.length && !found.length ? "Nobody has such a name." : "";
  };
  search.oninput = draw;
  const form = enrollForm(status);
  const toForm = button("Enroll someone", () => {
    form.elements.name.focus();
    form.scrollIntoView();
  }, "primary to-form");
  return {
    node: el("div", {}, el("div", { className: "toolbar" }, el("h1", {}, "People"), search, toForm),
      el("div", { className: "split" }, el("div", {}, firstStep, list, rest), form)),
    everyMs: 3000,
    async refresh() {
      people = byName(await api("GET", "people"));
      firstStep.hidden = people.length > 0;
      toForm.hidden = !people.length;
      search.hidden = people.length < 10 && !search.value;
      draw();
    },
  };
}

function askRename(person) {
  const input = el("input", { name: "name", required: true, autocomplete: "off", dir: "auto", value: person.name });
  ask("Rename", field("New name", input), {
    text: "Rename",
    run: async () => `Renamed to ${(await api("PATCH", `people/${person.id}`, { name: input.value })).name}.`,
  });
  input.select();
}

function askMerge(person, everyone) {
  const others = everyone.filter((other) => other.id !== person.id);
  const select = el("select", { required: true }, el("option", { value: "" }, "Choose…"),
    others.map((other) => el("option", { value: other.id }, other.name)));
  ask(`Merge ${person.name}`, [el("p", {}, "Their samples and sightings go to the other person, and this name is dropped."), field("Into", select)], {
    text: "Merge",
    run: async () => {
      const into = await api("POST", `people/${person.id}/merge`, { into: Number(select.value) });
      location.hash = `people/${into.id}`;
      return `Merged into ${into.name}.`;
    },
  });
}

function askRemove(person) {
  ask(`Remove ${person.name}?`, el("p", {}, `Their ${count(person.samples, "sample")} and their sightings are erased for good.`), {
    text: "Remove",
    className: "danger",
    run: async () => {
      const gone = await api("DELETE", `people/${person.id}`);
      location.hash = "people";
      return `Removed ${person.name}, with ${count(gone.samples, "sample")}, ${count(gone.sightings, "sighting")} and ${count(gone.tracks, "indexed track")}.`;
    },
  });
}

// A picture at `path`, which a DELETE there removes.
function deletable(path, { question, detail, verb }, ...marks) {
  const askDelete = () =>
    ask(question, [el("div", { className: "strip" }, thumbnail(`api/${path}`)), el("p", { className: "muted" }, detail)], {
      text: verb,
      className: "danger",
      run: () => api("DELETE", path).then(() => "Done."),
    });
  return el("li", { className: "card sample", title: detail }, thumbnail(`api/${path}`, detail),
    el("div", { className: "marks" }, marks), button(verb, askDelete, "quiet"));
}

function sampleCard(person, face) {
  const mark = (text, kind) => el("span", { className: `badge ${kind}` }, text);
  const detail = `From ${face.source}, enrolled ${new Date(face.enrolled_at).toLocaleDateString()}`;
  return deletable(`people/${person}/samples/${face.id}`, { question: "Delete this sample?", detail, verb: "Delete" },
    face.suspicious && mark(face.resembles ? `Like ${face.resembles}` : "Unlike the rest", "failed"),
    face.weak && mark("Weak", "connecting"));
}

export function personView(status, id) {
  let person;
  let everyone = [];
  const title = el("h1", { dir: "auto" });
  const summary = el("p", { className: "muted" });
  const samples = el("ul", { className: "samples" });
  const rejections = el("ul", { className: "samples" });
  const rejected = el("section", { hidden: true }, el("h2", {}, "Not this person"),
    el("p", { className: "muted" }, "You said that these faces are somebody else, so they never get this name."), rejections);
  const merge = button("Merge", () => askMerge(person, everyone));
  const actions = el("div", { className: "actions", hidden: true },
    el("a", { className: "button", href: `#sightings/${id}` }, "Sightings"),
    button("Rename", () => askRename(person)), merge, button("Remove", () => askRemove(person), "danger"));
  return {
    node: el("div", {}, el("a", { href: "#people" }, "← All people"),
      el("div", { className: "toolbar" }, title, actions), summary,
      el("div", { className: "split" }, el("div", {}, samples, rejected), enrollForm(status, () => person.name))),
    everyMs: 5000,
    async refresh() {
      [person, everyone] = await Promise.all([api("GET", `people/${id}`), api("GET", "people").then(byName)]);
      const concern = (face) => 2 * face.suspicious + face.weak;
      const marked = person.faces.filter(concern).length;
      title.textContent = person.name;
      summary.textContent = count(person.samples, "sample") + (marked ? `, of which ${marked} may do more harm than good.` : ".");
      actions.hidden = false;
      merge.hidden = everyone.length < 2;
      sync(samples, person.faces.sort((a, b) => concern(b) - concern(a)), (face) => sampleCard(id, face));
      rejected.hidden = !person.rejections.length;
      sync(rejections, person.rejections, (face) =>
        deletable(`people/${id}/rejections/${face.id}`, { question: "Let this face get the name again?", detail: "A face that you rejected", verb: "Undo" }));
    },
  };
}
