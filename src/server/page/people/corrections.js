// What the user says about faces. Each correction can be undone, and is followed by the faces like it.

/** @import { News } from "../common/toast.js" */
/** @import { Enrolled, Face } from "../common/types.js" */
import { call, get, hasStatus, queryOf, wordsOf } from "../common/api.js";
import { ask, isSure } from "../common/dialog.js";
import { faceOf, muted, strip } from "../common/dom.js";
import { Grid } from "../common/grid.js";
import { count, sentence } from "../common/words.js";
import { namePicker } from "./name-picker.js";

/** @typedef {{id: number, name: string}} Who */

const MOST_OFFERED = 120;

/**
 * Sends a correction. If it looks like a mistake, the user hears why, and has to say it again.
 * @param {string} path
 * @param {object} body
 * @param {(json: any) => string} describe
 * @returns {Promise<Exclude<News, string> | undefined>} Nothing if they thought better of it.
 */
export async function correct(path, body, describe) {
  const reply = await call("POST", path, { ...body, ask: true }).catch(async (error) => {
    if (!hasStatus(error, 428)) throw error;
    return (await isSure("Are you sure?", wordsOf(error))) ? call("POST", path, body) : undefined;
  });
  return reply && { text: describe(reply.json), undo: reply.undo };
}

/** @param {string} text */
export const withWarnings = (text) => (/** @type {Enrolled} */ person) =>
  [text.replace("{}", () => person.name), ...person.warnings.map(sentence)].join(" ");

/** @param {number[]} sightings */
const these = (sightings) => (sightings.length === 1 ? "This face is" : `These ${sightings.length} faces are`);

/**
 * Adds the offer to do the same to other faces.
 * @param {Awaited<ReturnType<typeof correct>>} news
 * @param {{person?: number, group?: number}} owner Among whose faces to look.
 * @param {number[]} like
 * @param {string} verb
 * @param {(sightings: number[]) => Promise<News | undefined>} again
 */
async function withAlike(news, owner, like, verb, again) {
  /** Their owner may be gone by now. @type {Face[]} */
  const faces = news
    ? await get(`faces?${queryOf({ ...owner, like: like.slice(0, 20), limit: MOST_OFFERED })}`).catch(() => [])
    : [];
  if (!news || !faces.length) return news;
  const run = () => {
    const grid = new Grid({ label: "Faces like those", draw: ({ id }) => [faceOf(id), null] });
    grid.show(faces.map(({ sighting }, i) => ({ id: sighting, label: `Face ${i + 1}` })));
    const chooseAll = async () => void grid.keys["Ctrl+a"]();
    ask(
      "Do the same to these?",
      [muted("They look like the faces that you just corrected. Choose those that are the same person."), grid.list],
      { text: verb, run: () => again([...grid.chosen]) },
      { text: "Choose all", run: chooseAll, stays: true },
    ).classList.add("wide");
  };
  return { ...news, next: { text: `See ${count(faces.length, "more face")} like it`, run } };
}

/**
 * Gives just those faces the name, which confirms it for those that have it.
 * @param {{person?: number, group?: number}} owner
 * @param {number[]} sightings
 * @param {string} name
 * @returns {Promise<News | undefined>}
 */
export async function nameFaces(owner, sightings, name) {
  const news = await correct("sightings/name", { sightings, name }, withWarnings(`${these(sightings)} {}.`));
  return withAlike(news, owner, sightings, `They are ${name}`, (more) => nameFaces(owner, more, name));
}

/**
 * @param {Who} person
 * @param {number[]} sightings
 * @returns {Promise<News | undefined>}
 */
export async function rejectFaces(person, sightings) {
  const news = await correct("sightings/reject", { sightings }, () => `${these(sightings)} not ${person.name}.`);
  return withAlike(news, { person: person.id }, sightings, `They are not ${person.name}`, (more) =>
    rejectFaces(person, more),
  );
}

/**
 * @param {{person?: number, group?: number}} owner
 * @param {number[]} sightings
 * @param {() => void} done
 */
export function askWhoTheyAre(owner, sightings, done) {
  const picker = namePicker("Name");
  const run = async () => {
    const news = await nameFaces(owner, sightings, picker.input.value);
    if (news) done();
    return news;
  };
  ask("Who is this?", [strip(sightings.slice(0, 8)), picker.node], { text: "Save name", run });
}

/**
 * Asks who a live track, a sighting or a group is.
 * @param {string} path Its own, in the API.
 * @param {string | null | undefined} name What it is called now.
 * @param {HTMLElement} pictures
 */
export function askWho(path, name, pictures) {
  const picker = namePicker(name ? "If not, who is it?" : "Name");
  /** @param {string} as */
  const save = (as) => correct(`${path}/name`, { name: as }, withWarnings("This is {}."));
  const reject = () => correct(`${path}/reject`, {}, () => `This face is not ${name}.`);
  ask(
    name ? `Is this ${name}?` : "Who is this?",
    [pictures, picker.node],
    { text: "Save name", run: () => save(picker.input.value) },
    !!name && { text: "Yes", run: () => save(name), unchecked: true },
    !!name && { text: "Not this person", run: reject, unchecked: true },
  );
}
