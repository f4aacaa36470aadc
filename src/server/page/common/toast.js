// Says what was just done, and offers to undo it.

import { call, changed, hasStatus, wordsOf } from "./api.js";
import { button, byId, el, fill } from "./dom.js";
import { keyButton } from "./keys.js";
import { recall, remember } from "./memory.js";

/** @typedef {string | {text: string, undo: string | null, next?: {text: string, run: () => unknown}}} News */

const SHOWN_MS = 6000;
const UNDOABLE_MS = 30000;

let timer = 0;
/** The latest last. @type {string[]} */
const undoable = recall("undoable", "sessionStorage") ?? [];
addEventListener("pagehide", () => remember("undoable", undoable, "sessionStorage"));

/** @param {News} [news] */
export function toast(news) {
  if (!news) return;
  const box = byId("toast");
  clearTimeout(timer);
  timer = setTimeout(fill, typeof news === "string" ? SHOWN_MS : UNDOABLE_MS, box);
  if (typeof news === "string") return fill(box, news);
  if (news.undo) undoable.push(news.undo);
  const dismiss = Object.assign(
    button("×", () => fill(box), "quiet"),
    { ariaLabel: "Dismiss" },
  );
  fill(
    box,
    el("span", {}, news.text),
    news.next && button(news.next.text, news.next.run, "primary"),
    news.undo && keyButton("Undo", "Ctrl+Z", undoLast),
    dismiss,
  );
}

let busy = false;

/**
 * Makes a change that has no dialog, unless another is under way, and tells what came of it.
 * @param {() => Promise<News | undefined>} work
 */
export async function act(work) {
  if (busy) return;
  busy = true;
  document.body.classList.add("working");
  toast(await work().catch(wordsOf));
  document.body.classList.remove("working");
  busy = false;
  changed();
}

export const undoLast = () =>
  act(async () => {
    const id = undoable.pop();
    if (!id) return "There is nothing to undo.";
    await call("POST", `undo/${id}`).catch((error) => {
      if (!hasStatus(error, 404) && !hasStatus(error, 409)) undoable.push(id); // It may work later.
      throw error;
    });
    return "Undone.";
  });
