// Rows of marks along one axis of time.

/** @import { Child } from "./dom.js" */
import { el } from "./dom.js";

/**
 * @typedef {{start: number, end: number, title: string, kind: string, pick: () => unknown}} Mark
 * @typedef {{label: Child, marks: Mark[]}} Lane
 */

/**
 * The marks are for the pointer. Each view also has a list or keys that lead to the same.
 * @param {Lane[]} rows
 * @param {number} length In the units of the marks.
 * @param {string[]} ticks Spread evenly from its start to its end.
 */
export function lanes(rows, length, ticks) {
  /** @param {Mark} mark */
  const draw = ({ start, end, title, kind, pick }) => {
    const node = el("button", {
      type: "button",
      className: `mark ${kind}`,
      title,
      ariaLabel: title,
      tabIndex: -1,
      onclick: pick,
    });
    node.style.left = `min(${(100 * start) / length}%, 100% - 0.4rem)`;
    node.style.width = `${(100 * (Math.min(end, length) - start)) / length}%`;
    return node;
  };
  return el(
    "div",
    { className: "lanes" },
    rows.map(({ label, marks }) => [
      el("div", { className: "lane-label" }, label),
      el("div", { className: "lane" }, marks.map(draw)),
    ]),
    el(
      "div",
      { className: "ticks", ariaHidden: "true" },
      ticks.map((tick) => el("span", {}, tick)),
    ),
  );
}
