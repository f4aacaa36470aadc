// A clip or a photo, with a layer to draw on, and the controls that play it.

/** @import { Box, FileInFull, KeyBox } from "../common/types.js" */
import { request, wordsOf } from "../common/api.js";
import { button, el } from "../common/dom.js";
import { clock, shortName } from "../common/words.js";

const PART_S = 10;
const TICK_S = 0.001; // The server rounds times to this.

/**
 * The box at that time, on the line between two keys, as docs/redaction.md has it for a plan.
 * @param {KeyBox[]} keys
 * @param {number} time
 * @param {number} slack How far outside its keys it still counts.
 * @returns {Box | null}
 */
export function boxAt(keys, time, slack) {
  const last = keys[keys.length - 1];
  if (time < keys[0].time - TICK_S || time > last.time + slack) return null;
  const next = keys.findIndex((key) => key.time > time);
  if (next <= 0) return next === 0 ? keys[0].box : last.box;
  const [from, to] = [keys[next - 1], keys[next]];
  return from.box.map((side, i) => side + ((to.box[i] - side) * (time - from.time)) / (to.time - from.time));
}

/**
 * It plays the file itself if the browser can. Otherwise the server gives it single frames, and
 * converts a few seconds at a time.
 */
export class Stage {
  time = 0;
  playing = false;
  /** Where playing pauses by itself. */
  stopAt = Number.POSITIVE_INFINITY;
  onTime = () => {};
  #converts = false;
  #partStart = 0;
  #turn = 0;

  /** @param {FileInFull} file */
  constructor(file) {
    this.file = file;
    this.isPhoto = file.fps === 0;
    this.frameS = this.isPhoto ? 0 : 1 / file.fps;
    this.error = el("p", { className: "error", role: "alert" });
    this.still = el("img", { alt: shortName(file.file), draggable: false, hidden: !this.isPhoto });
    this.video = el("video", { playsInline: true, preload: "auto", hidden: this.isPhoto, onended: () => this.#goOn() });
    this.layer = el("div", { className: "layer" });
    const screen = el("div", { className: "screen" }, this.video, this.still, this.layer);
    screen.style.setProperty("--shape", String(file.width / file.height));
    this.toggle = button("", () => this.playOrPause(), "square");
    this.slider = el("input", { type: "range", min: "0", max: String(file.seconds), step: "any", ariaLabel: "Time" });
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.range = el("div", { className: "range", hidden: true });
    this.readout = el("span", { className: "muted" });
    const transport = el(
      "div",
      { className: "transport", hidden: this.isPhoto },
      el("div", { className: "bar" }, this.toggle, this.readout),
      el("div", { className: "slider" }, this.range, this.slider),
    );
    this.node = el("div", { className: "stage" }, screen, this.error, transport);
    /** @type {import("../common/types.js").Shortcuts} */
    this.keys = {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.seek(this.time - 1),
      ArrowRight: () => this.seek(this.time + 1),
      ",": () => this.seek(this.time - this.frameS),
      ".": () => this.seek(this.time + this.frameS),
    };
    this.still.onerror = () => request("GET", `files/${file.id}/frame?size=1`).catch((error) => this.#fail(error));
    if (this.isPhoto) {
      this.still.src = `api/files/${file.id}/content`;
    } else {
      this.video.onerror = () => this.#convert();
      this.video.onloadedmetadata = () => this.video.videoWidth || this.#convert();
      this.video.src = `api/files/${file.id}/content`;
    }
    this.#show();
  }

  /** @param {number} time */
  seek(time) {
    if (this.isPhoto) return;
    this.time = Math.max(0, Math.min(time, this.file.seconds - this.frameS / 2));
    this.stopAt = Number.POSITIVE_INFINITY;
    if (this.#converts) {
      this.pause();
      this.#showStill();
    } else {
      this.video.currentTime = this.time + TICK_S; // A rounded time could lie in the frame before.
    }
    this.#show();
  }

  async play() {
    if (this.isPhoto) return;
    const turn = ++this.#turn;
    if (this.time >= this.file.seconds - this.frameS) this.seek(0);
    this.playing = true;
    this.#show();
    try {
      if (this.#converts && !(await this.#loadPart(turn))) return;
      await this.video.play();
    } catch (error) {
      // The browser's own refusals lead to converting, or come from a pause.
      if (!(error instanceof DOMException)) this.#fail(error);
      else if (error.name === "NotAllowedError") this.pause();
      return;
    }
    const follow = () => {
      if (turn !== this.#turn) return;
      this.time = this.#partStart + this.video.currentTime;
      if (this.time >= this.stopAt) {
        this.pause();
        return this.seek(this.stopAt);
      }
      this.#show();
      requestAnimationFrame(follow);
    };
    follow();
  }

  pause() {
    ++this.#turn;
    this.playing = false;
    this.video.pause();
    this.#show();
  }

  playOrPause() {
    if (this.playing) this.pause();
    else this.play();
  }

  /**
   * Marks a range on the slider.
   * @param {number} start
   * @param {number} end
   */
  mark(start, end) {
    this.range.hidden = false;
    this.range.style.left = `${(100 * start) / this.file.seconds}%`;
    this.range.style.width = `${(100 * (end - start)) / this.file.seconds}%`;
  }

  close() {
    this.onTime = () => {};
    this.pause();
    this.#dropVideo();
  }

  #show() {
    this.toggle.textContent = this.playing ? "❚❚" : "▶";
    this.toggle.ariaLabel = this.playing ? "Pause" : "Play";
    this.slider.valueAsNumber = this.time;
    this.slider.ariaValueText = this.readout.textContent = clock(this.time, true);
    this.node.style.setProperty("--at", String(this.time / this.file.seconds || 0));
    this.onTime();
  }

  /** @param {unknown} error */
  #fail(error) {
    this.pause();
    this.error.textContent = wordsOf(error);
  }

  #dropVideo() {
    URL.revokeObjectURL(this.video.src);
    this.video.onerror = this.video.onloadedmetadata = null;
    this.video.removeAttribute("src");
    this.video.load();
  }

  #convert() {
    this.#converts = true;
    this.#dropVideo();
    this.#showStill();
    if (this.playing) this.play();
  }

  // One request at a time, for the latest time.
  #showStill() {
    const src = `api/files/${this.file.id}/frame?time=${this.time.toFixed(3)}`;
    this.still.hidden = false;
    this.still.onload = () => this.playing || this.#showStill();
    if (this.still.complete && this.still.getAttribute("src") !== src) this.still.src = src;
  }

  /** False if something else was asked for meanwhile. @param {number} turn */
  async #loadPart(turn) {
    const start = Math.floor(this.time);
    const part = await (await request("GET", `files/${this.file.id}/clip?start=${start}&seconds=${PART_S}`)).blob();
    if (turn !== this.#turn) return false;
    this.#dropVideo();
    this.#partStart = start;
    this.video.src = URL.createObjectURL(part);
    this.video.currentTime = this.time - start;
    this.video.addEventListener("playing", () => Object.assign(this.still, { hidden: true }), { once: true });
    return true;
  }

  #goOn() {
    const next = this.#partStart + PART_S;
    if (!this.#converts || next >= this.file.seconds - this.frameS) {
      this.time = this.file.seconds;
      return this.pause();
    }
    this.time = next;
    this.#showStill();
    this.play();
  }
}
