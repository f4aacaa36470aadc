// One camera's picture, with a button on each face.

/** @import { LiveFace, Settings, Source } from "../common/types.js" */
import { get } from "../common/api.js";
import { button, el, named, place, sync, thumbnail } from "../common/dom.js";
import { act } from "../common/toast.js";
import { sentence } from "../common/words.js";
import { askWho } from "../people/corrections.js";
import { askForCamera } from "./camera-form.js";
import { pictureOf } from "./presence.js";
import { askForConfigZones, zoneShapes } from "./zones.js";

const SMALL_PX = 560; // In a narrower picture, the names at their usual size are hard to read.

/** @type {Record<string, string>} */
const STATES = {
  connecting: "Connecting",
  running: "Live",
  reconnecting: "No signal",
  ended: "Ended",
  failed: "Failed",
};

/** @param {string} state */
export const stateBadge = (state) => el("span", { className: `badge ${state}` }, STATES[state]);

/** @param {LiveFace} face */
function labelOf({ name, state, liveness, shows }) {
  if (liveness === "picture") return pictureOf(shows);
  return name ?? (state === "pending" ? "Not decided" : "A stranger");
}

/** @param {Source} source */
function rateOf({ state, standby, fps, frames, dropped }) {
  if (state !== "running") return "";
  const lost = Math.round((100 * dropped) / (frames + dropped));
  return standby ? "Nothing moves" : `${fps.toFixed(0)} fps${lost ? `, ${lost}% dropped` : ""}`;
}

export class SourceCard {
  /** @type {Map<number, HTMLElement>} */
  #spots = new Map();

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.name = source.source;
    this.path = `sources/${source.index}`;
    this.picture = el("img", { alt: `Picture from ${this.name}`, onerror: () => this.stop() });
    this.zones = el("div", { className: "layer" });
    this.screen = el("div", { className: "screen" }, this.picture, this.zones);
    this.state = el("span");
    this.rate = el("span", { className: "muted rate" });
    this.trouble = el("p", { className: "error" });
    this.chips = el("div", { className: "chips" });
    const edit = Object.assign(
      button("Edit", () => act(() => this.#edit()), "quiet"),
      { ariaLabel: `Edit ${this.name}` },
    );
    this.node = el(
      "section",
      { className: "card source" },
      el(
        "div",
        { className: "bar" },
        el("h2", { className: "cut", title: this.name }, this.name),
        this.rate,
        this.state,
        edit,
      ),
      this.screen,
      this.trouble,
      this.chips,
    );
  }

  stop() {
    this.picture.removeAttribute("src");
  }

  /**
   * @param {Source} source
   * @param {boolean} streaming
   */
  update(source, streaming) {
    this.source = source;
    this.screen.style.setProperty("--shape", String(source.width ? source.width / source.height : 16 / 9));
    const small = Number(this.screen.clientWidth < SMALL_PX);
    const stream = `api/${this.path}/stream?small=${small}`;
    const shown = this.picture.getAttribute("src");
    if (!streaming && shown?.startsWith(`api/${this.path}/stream`)) this.stop();
    if (!streaming && this.picture.complete)
      this.picture.src = `api/${this.path}/frame?small=${small}&at=${Date.now()}`;
    if (streaming && shown !== stream) this.picture.src = stream;
    sync(this.state, [source.state], stateBadge);
    sync(this.zones, [source.ignore], zoneShapes);
    this.rate.textContent = rateOf(source);
    this.trouble.textContent = source.trouble ? sentence(source.trouble) : "";
    this.chips.hidden = source.state !== "running";
    this.#placeSpots();
    const faces = source.faces.map((face) => ({
      track: face.track,
      label: labelOf(face),
      kind: face.liveness === "picture" ? "held-up" : face.state,
    }));
    faces.sort((one, other) => one.track - other.track);
    sync(this.chips, faces, ({ track, label, kind }) => {
      const chip = button(named(label), () => this.#choose(track), `chip ${kind}`);
      chip.onfocus = chip.onpointerenter = () => this.#spots.get(track)?.classList.add("lit");
      chip.onblur = chip.onpointerleave = () => this.#spots.get(track)?.classList.remove("lit");
      return chip;
    });
  }

  // For the pointer. The chips under the picture do the same, and hold still for the keyboard.
  #placeSpots() {
    const { faces } = this.source;
    for (const [track, spot] of this.#spots) {
      if (!faces.some((face) => face.track === track) && this.#spots.delete(track)) spot.remove();
    }
    for (const face of faces) {
      const spot =
        this.#spots.get(face.track) ??
        this.screen.appendChild(el("div", { className: "spot", onclick: () => this.#choose(face.track) }));
      this.#spots.set(face.track, place(spot, face.box, this.source));
      spot.title = labelOf(face);
    }
  }

  /** @param {number} track */
  #choose(track) {
    const path = `${this.path}/tracks/${track}`;
    const picture = thumbnail(`${path}/face`, "The face");
    picture.onerror = () => picture.remove();
    askWho(
      path,
      this.source.faces.find((face) => face.track === track)?.name,
      el("div", { className: "strip" }, picture),
    );
  }

  async #edit() {
    /** @type {Settings} */
    const settings = await get("settings");
    const saved = settings.sources.find(({ name, locked }) => name === this.name && !locked);
    return void (saved ? askForCamera(saved) : askForConfigZones(this.source));
  }
}
