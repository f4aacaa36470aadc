// Draws a source's ignored zones on its picture, lets more be dragged out, and shows the config.

import { button, el } from "./ui.js";

const SVG = "http://www.w3.org/2000/svg";
const rounded = (value) => Math.round(1000 * value) / 1000;
const corners = ([x, y], [right, bottom]) => [[x, y], [right, y], [right, bottom], [x, bottom]];

/** A rectangle as x, y, width and height, and any other zone as its corners. */
function asConfig(zone) {
  if (JSON.stringify(zone) !== JSON.stringify(corners(zone[0], zone[2]))) return zone;
  const [[x, y], , [right, bottom]] = zone;
  return [Math.min(x, right), Math.min(y, bottom), Math.abs(right - x), Math.abs(bottom - y)].map(rounded);
}

export class ZoneEditor {
  constructor({ source, named, ignore }, screen) {
    this.name = named ? source : "door";
    this.named = named;
    this.saved = ignore;
    this.zones = [...ignore];
    this.layer = screen.appendChild(document.createElementNS(SVG, "svg"));
    for (const [key, value] of Object.entries({ class: "zones", viewBox: "0 0 1 1", preserveAspectRatio: "none" })) {
      this.layer.setAttribute(key, value);
    }
    this.layer.onpointerdown = (event) => this.drag(event);
    this.lines = el("pre", { tabIndex: 0 });
    this.node = el("details", { className: "zoning", ontoggle: () => this.layer.classList.toggle("editing", this.node.open) },
      el("summary", {}, "Ignore a part of the picture"),
      el("p", {}, "Drag over a television, a mirror or the street. Then put these lines in the config file, and restart facetally."),
      this.lines,
      el("div", { className: "actions" }, button("Take back the last", () => this.show(this.zones.slice(0, -1))),
        button("As it is now", () => this.show(this.saved), "quiet")));
    this.show(this.saved);
  }

  drag(start) {
    const before = this.zones;
    const area = this.layer.getBoundingClientRect();
    const at = ({ clientX, clientY }) =>
      [(clientX - area.x) / area.width, (clientY - area.y) / area.height].map((value) => rounded(Math.min(1, Math.max(0, value))));
    this.layer.setPointerCapture(start.pointerId);
    this.layer.onpointermove = (event) => {
      const zone = corners(at(start), at(event));
      this.show(Math.min(...asConfig(zone).slice(2)) < 0.01 ? before : [...before, zone]);
    };
    this.layer.onlostpointercapture = () => (this.layer.onpointermove = null);
  }

  show(zones) {
    this.zones = zones;
    this.layer.replaceChildren(...zones.map((zone) => {
      const shape = document.createElementNS(SVG, "polygon");
      shape.setAttribute("points", zone.join(" "));
      return shape;
    }));
    const list = zones.map((zone) => `\n      - ${JSON.stringify(asConfig(zone)).replaceAll(",", ", ")}`).join("");
    const name = /^[a-z][\w-]*$/i.test(this.name) ? this.name : JSON.stringify(this.name);
    this.lines.textContent = `sources:\n  ${name}:\n${this.named ? "" : "    url: ...\n"}    ignore:${list || " []"}`;
  }
}
