// Every camera, and who is here.

/** @import { Source, Status, View } from "../common/types.js" */
import { get } from "../common/api.js";
import { button, el, link, muted, note, toolbar } from "../common/dom.js";
import { cameraWays } from "../start.js";
import { askForCamera } from "./camera-form.js";
import { presence } from "./presence.js";
import { SourceCard } from "./source-card.js";

// A browser opens six connections to one server. With more sources, pictures are asked for singly.
const MOST_STREAMS = 3;

/** @returns {View} */
export function liveView() {
  /** @type {Map<number, SourceCard>} */
  const cards = new Map();
  const people = presence();
  const grid = el("div", { className: "sources" });
  const firstStep = note(
    "Nobody has a name yet",
    el(
      "p",
      {},
      "Look at the camera, choose your face in the picture, and type your name. Or ",
      link("add somebody from a clip or photos", "#people"),
      ".",
    ),
  );
  const noSource = el(
    "div",
    {},
    muted("No camera is being watched here. ", link("Settings", "#settings"), " lists any that are set up."),
    el("div", { className: "ways" }, cameraWays()),
  );
  const add = button("Add a camera", () => askForCamera());
  const unchecked = el(
    "p",
    { className: "failures" },
    "A photo that is held up to a camera gets a name like a person, since the network that tells them apart " +
      "could not be downloaded or loaded. facetally keeps trying.",
  );
  unchecked.hidden = firstStep.hidden = noSource.hidden = add.hidden = true;
  const pause = () => {
    for (const card of cards.values()) card.stop();
  };
  return {
    node: el("div", {}, toolbar(el("h1", {}, "Live"), add), unchecked, firstStep, noSource, people.node, grid),
    everyMs: 250,
    pause,
    close: pause,
    async refresh() {
      /** @type {[Status, Source[]]} */
      const [status, sources] = await Promise.all([get("status"), get("sources")]);
      if (!grid.isConnected || document.hidden) return;
      noSource.hidden = sources.length > 0;
      add.hidden = people.node.hidden = !sources.length;
      unchecked.hidden = !status.liveness_missing || !sources.length;
      firstStep.hidden = status.people > 0 || !sources.length;
      for (const [index, card] of cards) {
        if (sources.some((source) => source.index === index && source.source === card.name)) continue;
        card.stop();
        card.node.remove();
        cards.delete(index);
      }
      for (const source of sources) {
        const card = cards.get(source.index) ?? new SourceCard(source);
        if (!cards.has(source.index)) grid.append(card.node);
        cards.set(source.index, card);
        card.update(source, sources.length <= MOST_STREAMS);
      }
      await people.refresh();
    },
  };
}
