// Numbers, times and names as the user reads them.

/**
 * @param {number} n
 * @param {string} noun
 * @param {string} [plural]
 */
export const count = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;

/** @param {number} seconds */
export function lasting(seconds) {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/**
 * A time in a clip, as 1:07 or 1:07.4.
 * @param {number} seconds
 */
export const clock = (seconds, tenths = false) =>
  new Date(1000 * seconds)
    .toISOString()
    .slice(11, tenths ? 21 : 19)
    .replace(/^00:0?|^0/, "");

/** @param {string | Date} at */
export const dayOf = (at) => new Date(at).toLocaleDateString([], { dateStyle: "medium" });
/** @param {string | Date} at */
export const timeOf = (at) => new Date(at).toLocaleTimeString([], { timeStyle: "short" });

/** @param {string} path */
export const shortName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {(string | false | 0 | null)[]} parts */
export const facts = (...parts) => parts.filter(Boolean).join(" · ");

/** The server's messages start in lower case, sometimes with a file's name. @param {string} text */
export const sentence = (text) =>
  text.replace(/^(?!facetally)[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/([^.?])$/, "$1.");

/** Without case and accents. @param {string} text */
const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * Those whose name holds the text.
 * @template {{name: string}} Named
 * @param {Named[]} people
 * @param {string} text
 */
export const matching = (people, text) => people.filter(({ name }) => searchable(name).includes(searchable(text)));
