// Renaming, merging and removing a person.

/** @import { Person } from "../common/types.js" */
import { call, get, request, wrongField } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { el, go } from "../common/dom.js";
import { field, textBox } from "../common/form.js";
import { count } from "../common/words.js";
import { correct } from "./corrections.js";
import { namePicker } from "./name-picker.js";

/** @param {Person} person */
export function askRename(person) {
  const input = textBox("name", person.name, { required: true, dir: "auto" });
  ask("Rename", field("New name", input), {
    text: "Rename",
    run: async () => `Renamed to ${(await call("PATCH", `people/${person.id}`, { name: input.value })).json.name}.`,
  });
  input.select();
}

/** @param {Person} person */
export function askMerge(person) {
  const picker = namePicker("Into");
  const warning = el(
    "p",
    {},
    "Their faces and samples go to the other person, and this name is dropped. It cannot be undone.",
  );
  ask(`Merge ${person.name}`, [warning, picker.node], {
    text: "Merge",
    async run() {
      /** @type {Person[]} */
      const people = await get("people");
      const into = people.find(
        ({ id, name }) => id !== person.id && name.toLowerCase() === picker.input.value.trim().toLowerCase(),
      );
      if (!into) throw wrongField("name", "choose somebody else who has a name");
      const news = await correct(`people/${person.id}/merge`, { into: into.id }, () => `Merged into ${into.name}.`);
      if (news) go(`people/${into.id}`);
      return news?.text;
    },
  });
}

/** @param {Person} person */
export function askRemove(person) {
  const warning =
    "Their samples, their visits and their faces in the index are erased for good. Your own files stay as they are.";
  ask(`Remove ${person.name}?`, el("p", {}, warning), {
    text: "Remove",
    className: "danger",
    async run() {
      const reply = await request("DELETE", `people/${person.id}`);
      const gone = JSON.parse(reply.headers.get("Facetally-Removed") ?? "");
      go("people");
      return `Removed ${person.name}, with ${count(gone.samples, "sample")} and ${count(gone.sightings + gone.tracks, "face")}.`;
    },
  });
}
