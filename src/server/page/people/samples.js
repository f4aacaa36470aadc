// What a person is recognised by: their samples, and the faces that were rejected as them.

/** @import { PersonInFull, Sample } from "../common/types.js" */
import { call } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { button, el, muted, thumbnail } from "../common/dom.js";
import { dayOf } from "../common/words.js";

/**
 * A picture at `path`, which a DELETE there removes.
 * @param {string} path
 * @param {{question: string, detail: string, verb: string}} words
 * @param {string | false} [mark]
 */
function deletable(path, { question, detail, verb }, mark) {
  const askDelete = () =>
    ask(question, [el("div", { className: "strip" }, thumbnail(path)), muted(detail)], {
      text: verb,
      className: "danger",
      run: () => call("DELETE", path).then(() => "Done."),
    });
  return el(
    "li",
    { className: "sample", title: detail },
    thumbnail(path, detail),
    mark && el("span", { className: "caption unsure" }, mark),
    button(verb, askDelete, "link"),
  );
}

/** @param {Sample} sample */
function concernOf({ suspicious, resembles, weak }) {
  if (suspicious) return resembles ? `Like ${resembles}` : "Unlike the rest";
  return weak && "Weak";
}

/** @param {PersonInFull} person */
export function samplesOf({ id, faces, rejections }) {
  /** @param {Sample} sample */
  const rank = ({ suspicious, weak }) => 2 * Number(suspicious) + Number(weak);
  const samples = faces
    .toSorted((a, b) => rank(b) - rank(a))
    .map((face) =>
      deletable(
        `people/${id}/samples/${face.id}`,
        {
          question: "Delete this sample?",
          detail: `From ${face.source}, added ${dayOf(face.enrolled_at)}`,
          verb: "Delete",
        },
        concernOf(face),
      ),
    );
  const rejected = rejections.map((face) =>
    deletable(`people/${id}/rejections/${face.id}`, {
      question: "Let this face get the name again?",
      detail: "A face that you rejected",
      verb: "Take back",
    }),
  );
  return el(
    "div",
    {},
    muted("New faces are compared with these. Any that are marked may do more harm than good."),
    el("ul", { className: "grid" }, samples),
    rejected.length > 0 && [
      el("h2", { className: "section" }, "Not this person"),
      muted("You said that these faces are somebody else, so they never get this name."),
      el("ul", { className: "grid" }, rejected),
    ],
  );
}
