// The parts of a camera's picture that are ignored.

import { ask } from "../common/dialog.js";
import { button, el, fill, muted } from "../common/dom.js";
import { onDraggedBox } from "../common/drag.js";

/** In fractions: left, top, width and height, or a polygon's corners. @typedef {number[] | number[][]} Zone */

const SVG = "http://www.w3.org/2000/svg";
const SIDES = ["Left", "Top", "Width", "Height"];

/** @param {number} value */
const rounded = (value) => Math.round(1000 * value) / 1000;
/** @type {(zone: Zone) => zone is number[]} */
const isBox = (zone) => typeof zone[0] === "number";

/** @param {Zone} zone */
function cornersOf(zone) {
  if (!isBox(zone)) return zone;
  const [x, y, width, height] = zone;
  return [
    [x, y],
    [x + width, y],
    [x + width, y + height],
    [x, y + height],
  ];
}

/** @param {Zone[]} zones */
export function zoneShapes(zones) {
  const shapes = document.createElementNS(SVG, "svg");
  for (const [key, value] of Object.entries({
    viewBox: "0 0 1 1",
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  })) {
    shapes.setAttribute(key, value);
  }
  for (const zone of zones) {
    shapes.appendChild(document.createElementNS(SVG, "polygon")).setAttribute("points", cornersOf(zone).join(" "));
  }
  return el("div", { className: "zones" }, shapes);
}

/**
 * A picture on which zones are dragged out, and a row of numbers for each.
 * @param {Zone[] | number[]} given As the key `ignore` takes them.
 * @param {() => void} [onChange]
 */
export function zoneEditor(given, onChange) {
  const zones = /** @type {Zone[]} */ (structuredClone(isBox(/** @type {Zone} */ (given)) ? [given] : given));
  const picture = el("img", { alt: "What the camera sees", draggable: false });
  const shapes = el("div", { className: "layer" });
  const layer = el("div", { className: "layer drawable drawing" });
  const screen = el("div", { className: "screen" }, picture, shapes, layer);
  const rows = el("ul", { className: "zone-rows" });
  const drawShapes = () => {
    fill(shapes, zoneShapes(zones));
    onChange?.();
  };
  /**
   * @param {Zone} zone
   * @param {number} i
   */
  const row = (zone, i) => {
    const numbers =
      isBox(zone) &&
      SIDES.map((side, at) => {
        const input = el("input", {
          type: "number",
          min: at < 2 ? "0" : "0.1",
          max: "100",
          step: "any",
          required: true,
          value: String(rounded(100 * zone[at])),
        });
        input.oninput = () => {
          zone[at] = rounded(input.valueAsNumber / 100 || 0);
          drawShapes();
        };
        return el("label", {}, `${side} %`, input);
      });
    const remove = button("Remove", () => edit(() => zones.splice(i, 1)), "quiet");
    return el(
      "li",
      {},
      numbers || `A shape with ${zone.length} corners`,
      Object.assign(remove, { ariaLabel: `Remove zone ${i + 1}` }),
    );
  };
  /** @param {() => unknown} change */
  function edit(change) {
    change();
    fill(rows, zones.map(row));
    drawShapes();
  }
  onDraggedBox(layer, (box) => edit(() => zones.push(box.map(rounded))));
  const node = el(
    "div",
    { hidden: true },
    screen,
    muted(
      "Drag over whatever it should ignore, such as a television, a mirror or the street. ",
      button("Add a zone by numbers", () => edit(() => zones.push([0, 0, 0.25, 0.25])), "link"),
    ),
    rows,
  );
  return {
    node,
    zones,
    /**
     * @param {string} src
     * @param {{width: number, height: number}} size
     */
    show(src, { width, height }) {
      picture.src = src;
      screen.style.setProperty("--shape", String(width / height || 16 / 9));
      node.hidden = false;
      edit(() => {});
    },
  };
}

/**
 * For a source that the page cannot change.
 * @param {import("../common/types.js").Source} source
 */
export function askForConfigZones(source) {
  const line = el("pre", { tabIndex: 0 });
  const editor = zoneEditor(source.ignore, () => {
    line.textContent = `ignore: ${JSON.stringify(editor.zones).replaceAll(",", ", ")}`;
  });
  editor.show(`api/sources/${source.index}/frame?at=${Date.now()}`, source);
  ask(`${source.source} is locked`, [
    el(
      "p",
      {},
      "It comes from the config file or the command line, so nothing is saved here. To ignore these zones, put " +
        "the line below into the config file, right under the camera's ",
      el("code", {}, "url:"),
      " line and indented like it, in place of any other ",
      el("code", {}, "ignore:"),
      ". Then start facetally again.",
    ),
    editor.node,
    line,
  ]).classList.add("wide");
}
