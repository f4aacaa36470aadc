// One person: the faces that have their name, and the samples that teach it.

/** @import { Appearances, PersonInFull, Status, View } from "../common/types.js" */
import { get } from "../common/api.js";
import { actions, button, el, fill, link, muted, named, portraitOf, toolbar } from "../common/dom.js";
import { act } from "../common/toast.js";
import { count } from "../common/words.js";
import { askWhoTheyAre, nameFaces, rejectFaces } from "./corrections.js";
import { askToEnroll } from "./enroll.js";
import { faceGrid } from "./face-grid.js";
import { suggestionsLink, whereSeen } from "./people.js";
import { askMerge, askRemove, askRename } from "./person-edits.js";
import { samplesOf } from "./samples.js";

/** @param {PersonInFull} person */
function gridOf(person) {
  const owner = { person: person.id };
  const clear = () => faces.grid.choose([]);
  /** @param {(ids: number[]) => ReturnType<typeof nameFaces>} change */
  const correcting = (change) => (/** @type {number[]} */ ids) =>
    act(async () => {
      const news = await change(ids);
      if (news) clear();
      return news;
    });
  /** @type {ReturnType<typeof faceGrid>} */
  const faces = faceGrid(
    owner,
    [
      { text: "Confirm", key: "y", run: correcting((ids) => nameFaces(owner, ids, person.name)) },
      { text: "Not this person", key: "n", run: correcting((ids) => rejectFaces(person, ids)) },
      { text: "Somebody else", key: "m", run: (ids) => askWhoTheyAre(owner, ids, clear) },
    ],
    person.name,
  );
  return { ...faces, name: person.name };
}

/**
 * @param {Status} status
 * @param {URLSearchParams} query With `samples`, it shows those.
 * @param {number} id
 * @returns {View}
 */
export function personView(status, query, id) {
  const [head, tabs, banner, body] = [el("div"), el("div", { className: "tabs" }), el("div"), el("div")];
  /** @type {ReturnType<typeof gridOf> | undefined} */
  let faces;
  /**
   * @param {string} text
   * @param {string} address
   * @param {boolean} current
   */
  const tab = (text, address, current) => Object.assign(link(text, address), { ariaCurrent: current ? "page" : null });
  return {
    node: el("div", {}, link("‹ People", "#people"), head, tabs, banner, body),
    ifGone: "#people",
    get keys() {
      return faces?.grid.keys ?? {};
    },
    async refresh() {
      /** @type {[PersonInFull, Appearances[]]} */
      const [person, appearances] = await Promise.all([get(`people/${id}`), get("appearances")]);
      const seen = appearances.find((one) => one.person === id);
      const showsSamples = query.has("samples") || !seen;
      fill(
        head,
        toolbar(
          el(
            "div",
            { className: "beside" },
            portraitOf(person),
            el("div", {}, el("h1", {}, named(person.name)), muted(whereSeen(seen) || "Not seen yet")),
          ),
          actions(
            !!seen?.files && link("Find in files", `#find?person=${id}`, "button primary"),
            !!seen?.visits && link("Visits", `#visits?person=${id}&day=all`, "button"),
            button("Add photos", () => askToEnroll(status, person)),
            button("Rename", () => askRename(person)),
            button("Merge", () => askMerge(person)),
            button("Remove", () => askRemove(person), "danger"),
          ),
        ),
      );
      fill(
        tabs,
        seen && tab(count(seen.faces, "face"), `#people/${id}`, !showsSamples),
        tab(`Learnt from ${count(person.samples, "sample")}`, `#people/${id}?samples`, showsSamples),
      );
      if (showsSamples) {
        faces = undefined;
        fill(body, samplesOf(person));
      } else {
        if (faces?.name !== person.name) faces = gridOf(person);
        if (!faces.node.isConnected) fill(body, faces.node);
        await faces.refresh();
      }
      fill(banner, await suggestionsLink(id, person.name));
    },
  };
}
