// Shows the view that the address names, and keeps it fresh. A view is {node, refresh, everyMs},
// and may have `close`.

import { groupsView, groupView } from "./groups.js";
import { liveView } from "./live.js";
import { momentsView } from "./moments.js";
import { peopleView, personView } from "./people.js";
import { sightingsView } from "./sightings.js";
import { api, attempt, el, errorLine, field, note } from "./ui.js";

const trouble = document.getElementById("trouble");
let view;
let timer;

function tokenView() {
  const input = el("input", { type: "password", name: "token", required: true, autocomplete: "current-password" });
  const error = errorLine();
  const form = el("form", {}, field("Token", input), error, el("button", { className: "primary" }, "Sign in"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await attempt(form, error, () => signIn(input.value))) open();
  };
  const how = el("p", {}, "It is the value of ", el("code", {}, "FACETALLY_TOKEN"), " where facetally runs.");
  return { node: el("div", { className: "narrow" }, note("This server needs its token", how, form)) };
}

const signIn = (token) =>
  api("POST", "session", undefined, { Authorization: "Bearer " + encodeURIComponent(token.trim()) });

function show(next) {
  view?.close?.();
  view = next;
  document.getElementById("view").replaceChildren(next.node);
}

function choose(status) {
  const [name, id] = (location.hash.slice(1) || (status.sources ? "live" : status.indexed ? "groups" : "people")).split("/");
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === "#" + (name === "moments" ? "groups" : name) ? "page" : null;
  }
  if (name === "sightings") return sightingsView(status, id);
  if (name === "groups") return /^\d+$/.test(id) ? groupView(id) : groupsView(status);
  if (name === "moments") return momentsView(id ?? "");
  if (name === "people") return /^\d+$/.test(id) ? personView(status, id) : peopleView(status);
  return liveView();
}

// Runs `work`, and then again after a while, until something else is shown.
async function repeat(work, everyMs) {
  clearTimeout(timer);
  const before = view;
  try {
    if (!document.hidden) await work();
    trouble.replaceChildren();
  } catch (error) {
    if (view !== before) return;
    trouble.textContent = error.status === 401 ? "" : error.message;
    if (error.status === 401) return show(tokenView());
    view?.close?.();
  }
  if (view !== before) return;
  clearTimeout(timer);
  timer = setTimeout(repeat, everyMs, work, everyMs);
}

const refresh = () => view?.refresh && repeat(view.refresh, view.everyMs);

function open() {
  repeat(async () => {
    show(choose(await api("GET", "status")));
    refresh();
  }, 1000);
}

addEventListener("hashchange", open);
addEventListener("changed", refresh);
// A hidden tab watches nothing, so that nothing is encoded for it.
document.addEventListener("visibilitychange", () => (document.hidden ? view?.close?.() : refresh()));

const token = new URLSearchParams(location.search).get("token");
if (token) {
  history.replaceState(null, "", location.pathname + location.hash);
  await signIn(token).catch(() => {});
}
open();
