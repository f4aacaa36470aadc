// The editor of a file's redaction plan.

/** @import { FileInFull, Person, Plan, View } from "../common/types.js" */
/** @import { DraftTrack } from "./draft.js" */
import { boxAt, Stage } from "../archive/stage.js";
import { changed, get, queryOf, wordsOf } from "../common/api.js";
import { actions, button, el, fill, link, muted, named, section, toolbar } from "../common/dom.js";
import { onDraggedBox } from "../common/drag.js";
import { choice } from "../common/form.js";
import { keyButton } from "../common/keys.js";
import { save, taskRunner } from "../common/progress.js";
import { toast } from "../common/toast.js";
import { clock, count, sentence, shortName } from "../common/words.js";
import { coverLanes, coverLayer, nameOfTrack } from "./covers.js";
import { Draft } from "./draft.js";
import { askToRender } from "./render.js";
import { namesFor, whoIsShown } from "./who-is-shown.js";

class Editor {
  /** @type {DraftTrack[]} */
  tracks = [];
  chosen = 0;
  doubt = -1;
  /** How many covers are being followed. The plan lacks them until then. */
  following = 0;
  lanes = el("div");
  who = el("div");
  about = el("div");
  reason = el("div", { role: "status" });

  /**
   * @param {FileInFull} file
   * @param {Draft} draft
   */
  constructor(file, draft) {
    this.draft = draft;
    this.stage = new Stage(file);
    const drawCovers = coverLayer(this.stage, (track) => this.choose(track.id));
    this.stage.onTime = () => drawCovers(this.tracks, this.draft.edits.style, this.chosen);
    this.stage.layer.classList.add("drawable");
    onDraggedBox(this.stage.layer, (box) => this.#addCover(box));
    this.stage.node.append(this.lanes);
    this.style = choice("style", { blur: "Blur", mosaic: "Mosaic", solid: "Solid" });
    this.style.onchange = () =>
      this.#edit(() => this.draft.edit((edits) => Object.assign(edits, { style: this.style.value })));
    this.keys = {
      ...this.stage.keys,
      p: () => this.#goToDoubt(this.doubt - 1),
      n: () => this.#goToDoubt(this.doubt + 1),
      d: () => {
        this.stage.pause();
        this.drawing.ariaPressed = String(this.stage.layer.classList.toggle("drawing"));
      },
      c: () => this.#flip(),
      i: () => this.#trim("start"),
      o: () => this.#trim("end"),
      "Ctrl+z": () => this.#edit(() => this.draft.undo()) ?? changed(),
    };
    this.drawing = keyButton("Draw a cover", "d", this.keys.d);
    this.undo = keyButton("Undo", "Ctrl+Z", this.keys["Ctrl+z"]);
    this.doubtSteps = actions(keyButton("Previous", "p", this.keys.p), keyButton("Next", "n", this.keys.n));
    this.node = el(
      "div",
      { className: "editor" },
      this.stage.node,
      el(
        "div",
        { className: "panel" },
        section("Who stays visible", this.who),
        section("Moments to check", this.reason, this.doubtSteps),
        section(
          "Covers",
          this.about,
          actions(this.drawing, this.undo),
          el("label", { className: "inline" }, "Style", this.style),
        ),
      ),
    );
  }

  /** @param {Plan} plan */
  setPlan(plan) {
    this.#edit(() => Object.assign(this.draft, { plan }));
    this.#goToDoubt(-1);
    this.choose(0);
  }

  /** @param {number} id 0 for none. */
  choose(id) {
    this.chosen = id;
    this.stage.onTime();
    const track = this.#track();
    if (!track)
      return fill(
        this.about,
        muted("Choose a face to cover or show it. If one was missed, drag a box over it, and the cover follows it."),
      );
    const span =
      !this.stage.isPhoto &&
      `, from ${clock(track.boxes[0].time, true)} to ${clock(track.boxes[track.boxes.length - 1].time, true)}`;
    const drawn = track.drawn !== undefined;
    fill(
      this.about,
      el("p", {}, el("strong", {}, named(nameOfTrack(track))), track.covered ? ": covered" : ": visible", span),
      actions(
        keyButton(drawn ? "Remove it" : track.covered ? "Show this face" : "Cover it", "c", this.keys.c),
        drawn && span && [keyButton("Start here", "i", this.keys.i), keyButton("End here", "o", this.keys.o)],
      ),
    );
  }

  #track() {
    return this.tracks.find(({ id }) => id === this.chosen);
  }

  /** @param {() => unknown} change */
  #edit(change) {
    change();
    this.tracks = this.draft.tracks();
    this.style.value = this.draft.edits.style;
    this.undo.disabled = !this.draft.canUndo;
    /** @param {DraftTrack} track */
    const goToTrack = (track) => {
      this.stage.seek(track.boxes[0].time);
      this.choose(track.id);
    };
    const pick = { track: goToTrack, doubt: (/** @type {number} */ index) => this.#goToDoubt(index) };
    fill(
      this.lanes,
      !this.stage.isPhoto && [
        coverLanes(this.tracks, this.draft.plan.review, this.stage.file.seconds, pick),
        el(
          "p",
          { className: "legend muted" },
          el("i", { className: "covered" }),
          "Covered",
          el("i", { className: "known" }),
          "Visible",
        ),
      ],
    );
    this.choose(this.chosen);
    if (!this.draft.kept) toast("This browser does not keep your edits, so render or save the plan before you leave.");
  }

  /** @param {number} index */
  #goToDoubt(index) {
    const { review } = this.draft.plan;
    this.doubt = Math.max(-1, Math.min(index, review.length - 1));
    this.doubtSteps.hidden = !review.length;
    const doubt = review[this.doubt];
    if (!doubt)
      return fill(
        this.reason,
        muted(
          review.length
            ? `facetally is unsure of ${count(review.length, "moment")}.`
            : "facetally has no doubts, but look for yourself.",
        ),
      );
    fill(
      this.reason,
      el(
        "p",
        {},
        el("strong", {}, `${this.doubt + 1} of ${review.length}. `),
        sentence(doubt.reason.replace(/^./, (letter) => letter.toUpperCase())),
      ),
    );
    this.stage.pause();
    this.stage.seek(doubt.start);
    this.choose(doubt.track);
  }

  #flip() {
    const track = this.#track();
    if (track?.drawn !== undefined) this.chosen = 0;
    if (track) this.#edit(() => this.draft.flip(track));
  }

  /** @param {"start" | "end"} edge */
  #trim(edge) {
    const { drawn, boxes } = this.#track() ?? {};
    if (drawn === undefined || !boxes || this.stage.isPhoto) return;
    const { time, frameS } = this.stage;
    const box = boxAt(boxes, time, Number.POSITIVE_INFINITY) ?? boxes[0].box;
    // The whole of the frame that is shown stays covered.
    const key = { time: edge === "start" ? Math.max(0, time - frameS) : time, box: box.map(Math.round) };
    this.#edit(() => this.draft.trim(drawn, edge, key));
  }

  /** @param {number[]} shares */
  async #addCover(shares) {
    const { file, time, isPhoto, layer } = this.stage;
    this.stage.pause();
    layer.classList.remove("drawing");
    this.drawing.ariaPressed = "false";
    const box = shares.map((share, i) =>
      Math.max(i < 2 ? 0 : 4, Math.round(share * (i % 2 ? file.height : file.width))),
    );
    fill(this.about, muted("Following it through the shot…"));
    ++this.following;
    const boxes = isPhoto
      ? [{ time: 0, box }]
      : await get(`files/${file.id}/trail?${queryOf({ time, box, cover: 1 })}`).catch((error) => {
          toast(`It could not be followed, so it stays where you drew it. ${wordsOf(error)}`);
          return [
            { time, box },
            { time: Math.min(time + 1, this.draft.plan.file.seconds), box },
          ];
        });
    --this.following;
    this.#edit(() => this.draft.edit((edits) => edits.drawn.push(boxes)));
    this.choose(this.tracks.find(({ drawn }) => drawn === this.draft.edits.drawn.length - 1)?.id ?? 0);
  }
}

/**
 * @param {number} id The file's.
 * @param {string} gallery Its id.
 * @returns {View}
 */
export function editorView(id, gallery) {
  const tasks = taskRunner();
  const title = el("h1", {}, "Cover faces");
  const body = el("div");
  /** @type {Editor | undefined} */
  let editor;
  let planned = ""; // For whom the editor's plan was made,
  let wanted = ""; // and whom the user has chosen since.
  let closed = false;
  /** @param {(plan: string) => unknown} use */
  const withPlan = (use) => () => {
    if (!editor || planned !== wanted || editor.following) return toast("The covers are not ready yet.");
    return use(editor.draft.text());
  };
  const savePlan = button(
    "Save the plan",
    withPlan((plan) => save(new Blob([plan]), `${shortName(editor?.stage.file.file ?? "")} plan.json`)),
  );
  const tools = actions(
    savePlan,
    button(
      "Render",
      withPlan((plan) => askToRender(id, plan)),
      "primary",
    ),
  );
  tools.hidden = true;

  /**
   * @param {object} names
   * @returns {Promise<Plan | null>}
   */
  async function makePlan(names) {
    const task = closed ? null : await tasks.run(`files/${id}/plan`, names);
    return task && get(`tasks/${task.id}/result`);
  }

  return {
    node: el("div", {}, link("‹ The file", `#files/${id}`), toolbar(title, tools), tasks.node, body),
    get keys() {
      return editor?.keys ?? {};
    },
    close() {
      closed = true;
      if (editor) tasks.cancel();
      else tasks.leave(); // The first look through a long file takes minutes.
      editor?.stage.close();
    },
    async refresh() {
      wanted = "?";
      /** @type {[FileInFull, Person[]]} */
      const [file, everyone] = await Promise.all([get(`files/${id}`), get("people")]);
      title.textContent = `Cover faces in ${shortName(file.file)}`;
      if (!editor) {
        fill(body);
        const plan = await makePlan({});
        if (!plan) return fill(body, muted("It has not looked through the file."), button("Look now", changed));
        editor ??= new Editor(file, new Draft(plan, gallery));
        fill(body, editor.node);
        tools.hidden = false;
      }
      const { draft } = editor;
      const people = everyone.filter(
        ({ id: person, name }) =>
          draft.edits.shown.includes(person) ||
          file.lanes.some((lane) => lane.person === person) ||
          draft.plan.tracks.some((track) => track.name === name),
      );
      const focused = [...editor.who.querySelectorAll("input")].indexOf(
        /** @type {HTMLInputElement} */ (document.activeElement),
      );
      fill(editor.who, whoIsShown(draft, people, file, changed));
      editor.who.querySelectorAll("input")[focused]?.focus();
      const names = namesFor(draft, people);
      const mine = JSON.stringify([names, everyone]);
      wanted = mine;
      const plan = planned !== mine && (await makePlan(names));
      if (!plan || wanted !== mine) return;
      planned = mine;
      editor.setPlan(plan);
    },
  };
}
