// Lets the user drag out a box over a picture.

import { el, place } from "./dom.js";

const LEAST_SIDE = 0.01;

/**
 * @param {HTMLElement} layer
 * @param {(box: number[]) => unknown} done It gets the box in fractions of the layer.
 */
export function onDraggedBox(layer, done) {
  layer.onpointerdown = (start) => {
    if (start.button !== 0) return;
    const area = layer.getBoundingClientRect();
    /** @param {PointerEvent} event */
    const at = ({ clientX, clientY }) =>
      [(clientX - area.x) / area.width, (clientY - area.y) / area.height].map((value) =>
        Math.min(1, Math.max(0, value)),
      );
    const outline = el("div", { className: "dragged" });
    /** @type {number[] | null} */
    let box = null;
    layer.onpointermove = (event) => {
      const [[x, y], [toX, toY]] = [at(start), at(event)];
      const size = [Math.abs(toX - x), Math.abs(toY - y)];
      box = event.buttons && Math.min(...size) >= LEAST_SIDE ? [Math.min(x, toX), Math.min(y, toY), ...size] : null;
      if (!box) return outline.remove();
      layer.setPointerCapture(start.pointerId); // Not before, or a click would not reach what is under it.
      layer.append(place(outline, box));
    };
    layer.onpointerup = layer.onpointercancel = (event) => {
      layer.onpointermove = layer.onpointerup = layer.onpointercancel = null;
      outline.remove();
      if (box && event.type === "pointerup") done(box);
    };
  };
}
