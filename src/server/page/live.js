// Every source with its overlay, and a button on each face.

import { pictureOf, presence } from "./presence.js";
import { api, askWho, button, el, note, sync, thumbnail } from "./ui.js";
import { ZoneEditor } from "./zones.js";

// A browser opens six connections to one server. With more sources, pictures are asked for singly.
const MAX_STREAMS = 3;
const STATES = { connecting: "Connecting", running: "Live", reconnecting: "No signal", ended: "Ended", failed: "Failed" };

function labelOf({ name, state, liveness, shows }) {
  if (liveness === "picture") return pictureOf(shows);
  return name ?? (state === "pending" ? "Not decided" : "Unknown");
}

class SourceCard {
  constructor({ index, source, named, ignore }) {
    this.path = `sources/${index}`;
    this.faces = new Map();
    this.spots = new Map();
    this.picture = el("img", { alt: `Picture from ${source}`, onerror: () => this.stop() });
    this.screen = el("div", { className: "screen" }, this.picture);
    this.state = el("span");
    this.rate = el("span", { className: "muted rate" });
    this.trouble = el("p", { className: "error" });
    this.chips = el("div", { className: "chips" });
    this.node = el("section", { className: "card source" },
      el("div", { className: "bar" }, el("h2", { title: source }, source), this.rate, this.state),
      this.screen, this.trouble, this.chips, new ZoneEditor({ source, named, ignore }, this.screen).node);
  }

  stop() {
    this.picture.removeAttribute("src");
  }

  update(source, streaming) {
    if (!streaming && this.picture.complete) this.picture.src = `api/${this.path}/frame?at=${Date.now()}`;
    if (streaming && !this.picture.src) this.picture.src = `api/${this.path}/stream`;
    this.screen.style.setProperty("--shape", source.width ? source.width / source.height : 16 / 9);
    this.state.className = `badge ${source.state}`;
    this.state.textContent = STATES[source.state];
    const dropped = source.dropped / (source.frames + source.dropped);
    this.rate.textContent = source.state !== "running" ? ""
      : source.standby ? "Nothing moves"
      : `${source.fps.toFixed(0)} fps` + (dropped >= 0.01 ? `, ${Math.round(100 * dropped)}% dropped` : "");
    this.trouble.textContent = source.trouble ?? "";
    this.chips.hidden = source.state !== "running";

    this.faces = new Map(source.faces.map((face) => [face.track, face]));
    this.placeSpots(source);
    sync(this.chips, source.faces.map((face) => ({ id: face.track, label: labelOf(face), state: face.liveness === "picture" ? "held-up" : face.state })),
      (face) => this.chip(face));
  }

  chip({ id, label, state }) {
    const chip = button(el("bdi", {}, label), () => this.choose(id), `chip ${state}`);
    chip.onfocus = chip.onpointerenter = () => this.spots.get(id)?.classList.add("lit");
    chip.onblur = chip.onpointerleave = () => this.spots.get(id)?.classList.remove("lit");
    return chip;
  }

  // For the pointer. The chips under the picture do the same, and hold still for the keyboard.
  placeSpots({ width, height }) {
    for (const [track, spot] of this.spots) {
      if (!this.faces.has(track) && this.spots.delete(track)) spot.remove();
    }
    for (const [track, face] of this.faces) {
      if (!this.spots.has(track)) {
        this.spots.set(track, this.screen.appendChild(el("div", { className: "spot", onclick: () => this.choose(track) })));
      }
      const [x, y, w, h] = face.box.map((value, i) => `${(100 * value) / (i % 2 ? height : width)}%`);
      Object.assign(this.spots.get(track).style, { left: x, top: y, width: w, height: h });
      this.spots.get(track).title = labelOf(face);
    }
  }

  choose(track) {
    const path = `${this.path}/tracks/${track}`;
    const picture = thumbnail(`api/${path}/face`, "The face");
    picture.onerror = () => picture.remove();
    askWho(path, this.faces.get(track)?.name, el("div", { className: "strip" }, picture));
  }
}

export function liveView() {
  const cards = [];
  const people = presence();
  const grid = el("div", { className: "sources" });
  const firstStep = note("Nobody is enrolled yet",
    el("p", {}, "Look at the camera, click your face in the picture, and type your name. Or ",
      el("a", { href: "#people" }, "enroll from a clip or photos"), "."));
  const noSource = note("There is nothing to watch",
    el("p", {}, "To see a camera here, start facetally as ", el("code", {}, "facetally run 0 --listen 8080"),
      ". A file or a stream's URL can take the place of the 0."));
  firstStep.hidden = noSource.hidden = true;
  const hint = el("p", { className: "muted", hidden: true }, "Choose a face to name it, or to correct its name.");
  return {
    node: el("div", {}, el("h1", { className: "unseen" }, "Live"), firstStep, noSource, people.node, grid, hint),
    everyMs: 250,
    close: () => cards.forEach((card) => card.stop()),
    async refresh() {
      const [status, sources] = await Promise.all([api("GET", "status"), api("GET", "sources")]);
      if (!grid.isConnected || document.hidden) return;
      noSource.hidden = sources.length > 0;
      firstStep.hidden = status.people > 0 || !sources.length;
      hint.hidden = !status.people || !sources.length;
      for (const source of sources) {
        if (!cards[source.index]) grid.append((cards[source.index] = new SourceCard(source)).node);
        cards[source.index].update(source, sources.length <= MAX_STREAMS);
      }
      await people.refresh();
    },
  };
}
