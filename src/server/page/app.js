// Shows the view that the address names, and keeps it fresh.

/** @import { Status, View } from "./common/types.js" */
import { fileView } from "./archive/file.js";
import { filesView } from "./archive/files.js";
import { findView } from "./archive/find.js";
import { liveView } from "./cameras/live.js";
import { settingsView } from "./cameras/settings.js";
import { ApiError, get, wordsOf } from "./common/api.js";
import { byId } from "./common/dom.js";
import { runShortcut } from "./common/keys.js";
import { applyTheme } from "./common/theme.js";
import { undoLast } from "./common/toast.js";
import { groupView } from "./people/group.js";
import { peopleView } from "./people/people.js";
import { personView } from "./people/person.js";
import { suggestionsView } from "./people/suggestions.js";
import { editorView } from "./publish/editor.js";
import { signIn, signInView } from "./sign-in.js";
import { startView } from "./start.js";
import { visitsView } from "./visits/visits.js";

const RETRY_MS = 2000;
const RESTS_PER_REFRESH = 4; // So that a view that is slow to answer leaves the server time to work.

/** @typedef {(status: Status, query: URLSearchParams, id: number) => View} MakeView */
/** Each view, and its tab. @type {Record<string, [MakeView, string]>} */
const VIEWS = {
  start: [startView, ""],
  live: [liveView, "live"],
  visits: [visitsView, "visits"],
  people: [(status, query, id) => (id ? personView(status, query, id) : peopleView(status, query)), "people"],
  groups: [(_, __, id) => groupView(id), "people"],
  suggestions: [(_, query) => suggestionsView(query), "people"],
  find: [findView, "find"],
  files: [(status, _, id) => (id ? fileView(id) : filesView(status)), "files"],
  publish: [(status, _, id) => editorView(id, status.gallery), "files"],
  settings: [settingsView, "settings"],
};

/** @type {View | undefined} */
let view;
let leaving = false; // The next view is on its way.
let timer = 0;
let turn = 0;

/** @param {Status} status */
function firstView(status) {
  if (status.sources) return "live";
  return status.indexed || status.may_index || status.people ? "people" : "start";
}

/** @param {View} next */
function show(next) {
  view?.close?.();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  view = next;
  leaving = false;
  byId("view").replaceChildren(next.node);
  scrollTo(0, 0);
  if (!document.activeElement?.closest("nav")) document.querySelector("main")?.focus({ preventScroll: true });
}

/**
 * Runs `work`, and then again after a while or after a failure, until other work takes its place.
 * @param {() => Promise<void>} work
 * @param {number} [everyMs]
 */
async function repeat(work, everyMs) {
  clearTimeout(timer);
  const mine = ++turn;
  const began = performance.now();
  let waitMs = everyMs;
  let trouble = "";
  try {
    await work();
  } catch (error) {
    const status = error instanceof ApiError ? error.status : 0;
    if (mine !== turn) return;
    if (status === 404 && view?.ifGone && !leaving) return location.replace(view.ifGone);
    if (status === 401) {
      document.body.classList.remove("loading");
      return show(signInView(open));
    }
    trouble = wordsOf(error);
    if (status === 0 || status >= 500) waitMs = RETRY_MS;
    view?.pause?.();
  }
  if (mine !== turn) return;
  document.body.classList.remove("loading");
  byId("trouble").textContent = trouble;
  if (waitMs === undefined || document.hidden) return;
  timer = setTimeout(repeat, Math.max(waitMs, RESTS_PER_REFRESH * (performance.now() - began)), work, everyMs);
}

function refresh() {
  if (!view || leaving) return;
  document.body.classList.add("loading");
  repeat(view.refresh ?? (async () => {}), view.everyMs);
}

function open() {
  const address = location.hash;
  leaving = true;
  document.body.classList.add("loading");
  repeat(async () => {
    /** @type {Status} */
    const status = await get("status");
    if (address !== location.hash) return;
    const [path, query] = address.slice(1).split("?");
    const [name, id] = path.split("/");
    const [make, tab] = VIEWS[Object.hasOwn(VIEWS, name) ? name : firstView(status)];
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === `#${tab}` ? "page" : null;
    }
    show(make(status, new URLSearchParams(query), Number(id)));
    refresh();
  });
}

addEventListener("hashchange", open);
addEventListener("changed", refresh);
document.querySelector("nav")?.addEventListener("click", () => byId("toast").replaceChildren());
addEventListener("keydown", (event) => {
  if (!document.querySelector("dialog[open]")) runShortcut(event, { "Ctrl+z": undoLast, ...view?.keys });
});
// A hidden tab watches nothing, so that nothing is encoded for it.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) view?.pause?.();
  else if (view?.everyMs) refresh();
});

applyTheme();
const token = new URLSearchParams(location.search).get("token");
if (token) {
  history.replaceState(null, "", location.pathname + location.hash);
  await signIn(token).catch(() => {});
}
open();
