// What the views share. Text only ever enters the page as text nodes and attribute values.

/** An element. `props` become its properties, or attributes where they have a dash. */
export function el(tag, props = {}, ...children) {
  const node = document.createElement(tag);
  for (const [key, value] of Object.entries(props)) {
    if (key.includes("-") || key === "list") node.setAttribute(key, value);
    else node[key] = value;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const button = (text, onclick, className = "") =>
  el("button", { type: "button", onclick, className }, text);

export const thumbnail = (src, alt = "") =>
  el("img", { src, alt, className: "thumbnail", loading: "lazy", width: 96, height: 96 });

export const errorLine = () => el("p", { className: "error", role: "alert" });

export const field = (label, input) => el("label", { className: "field" }, el("span", {}, label), input);

export const count = (n, noun, plural = noun + "s") => `${n} ${n === 1 ? noun : plural}`;

export function lasting(seconds) {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** A "Show more" button, which raises its own `limit` by a page. */
export function pager(page) {
  const more = button("Show more", () => {
    more.limit += page;
    dispatchEvent(new Event("changed"));
  });
  return Object.assign(more, { limit: page, hidden: true });
}

export const note = (title, ...body) => el("div", { className: "note" }, el("h2", {}, title), body);

/** Calls the API. `body` is a FormData, or is sent as JSON. Throws with words for the user. */
export async function api(method, path, body, headers) {
  const sent = body === undefined || body instanceof FormData ? body : JSON.stringify(body);
  const reply = await fetch("api/" + path, { method, body: sent, headers }).catch(() => {
    throw new Error("facetally does not answer. It may have been stopped.");
  });
  const json = await reply.json().catch(() => JSON.parse(reply.headers.get("Facetally-Removed")));
  const undo = reply.headers.get("Facetally-Undo");
  if (reply.ok) return undo ? { ...json, undo } : json;
  throw Object.assign(new Error(sentence(json?.error ?? `error ${reply.status}`)), {
    status: reply.status,
    faces: json?.faces,
  });
}

// The server's messages start in lower case, sometimes with a file's name.
const sentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (c) => c.toUpperCase()) + ".";

let toastTimer;
/** Shows a text, or the {text, undo} of a correction, which stays longer. */
export function toast(news) {
  const box = document.getElementById("toast");
  const undo = async () => {
    toast(await api("POST", `undo/${news.undo}`).then(() => "Undone.", (failure) => failure.message));
    dispatchEvent(new Event("changed"));
  };
  box.replaceChildren(...(news.undo ? [el("span", {}, news.text), button("Undo", undo)] : [news]));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), news.undo ? 30000 : 5000);
}

/** Makes the children of `parent` show `items`, redrawing only those that changed. */
export function sync(parent, items, draw) {
  const old = new Map([...parent.children].map((node) => [node.shown, node]));
  const focused = [...parent.children].find((node) => node.contains(document.activeElement));
  const nodes = items.map((item) => {
    const shown = JSON.stringify(item);
    return old.get(shown) ?? Object.assign(draw(item), { shown, itemId: item.id });
  });
  for (const node of old.values()) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, i) => parent.children[i] === node || parent.insertBefore(node, parent.children[i] ?? null));
  if (focused && !focused.isConnected) {
    const heir = nodes.find((node) => node.itemId === focused.itemId);
    (heir?.querySelector("button, a") ?? heir)?.focus();
  }
}

/** Runs `work` with the form's buttons off, and shows its error in `error`. Returns whether it worked. */
export async function attempt(form, error, work) {
  const buttons = [...form.querySelectorAll("button:enabled")];
  error.replaceChildren();
  form.ariaBusy = "true";
  buttons.forEach((b) => (b.disabled = true));
  try {
    await work();
    return true;
  } catch (failure) {
    error.textContent = failure.message;
    return false;
  } finally {
    form.ariaBusy = null;
    buttons.forEach((b) => (b.disabled = false));
  }
}

/**
 * A modal form. Each action is {text, run, className}; Enter runs the first. `run` returns what to
 * tell the user, and an error keeps the dialog open.
 */
export function ask(title, body, ...actions) {
  const error = errorLine();
  const buttons = actions.map((action) =>
    el("button", { className: action.className ?? "primary", formNoValidate: action !== actions[0], action }, action.text),
  );
  const form = el("form", {}, el("h2", {}, title), body, error,
    el("div", { className: "actions" }, buttons, button("Cancel", () => dialog.close())));
  const dialog = el("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!(await attempt(form, error, async () => toast(await event.submitter.action.run())))) return;
    dialog.close();
    dispatchEvent(new Event("changed"));
  };
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

let suggestionLists = 0;
/** An input for a name, and the list that suggests enrolled ones to it. */
export function nameInput(value = "") {
  const list = el("datalist", { id: `names-${++suggestionLists}` });
  const input = el("input", { name: "name", required: true, autocomplete: "off", dir: "auto", list: list.id, value });
  input.onfocus = async () => {
    const people = await api("GET", "people").catch(() => []);
    list.replaceChildren(...people.map((person) => el("option", { value: person.name })));
  };
  return [input, list];
}

export const enrolled = (person) =>
  [`${person.name} now has ${count(person.samples, "sample")}.`, ...person.warnings.map(sentence)].join(" ");

/** Sends a correction. If it would do harm, the user hears how, and has to say it again. */
async function correct(path, body, describe) {
  const send = async (careful) => {
    const reply = await api("POST", path, { ...body, ask: careful });
    return { text: describe(reply), undo: reply.undo };
  };
  return send(true).catch((failure) => {
    if (failure.status !== 428) throw failure;
    ask("Are you sure?", [el("p", {}, failure.message), el("p", {}, "If this is a picture of them, move it or leave it be.")],
      { text: "Do it anyway", className: "danger", run: () => send(false) }).querySelector("[type=button]").focus();
    return "";
  });
}

/** Asks who a face is. `path` is that of its track or sighting, and `name` what it is called now. */
export function askWho(path, name, pictures) {
  const [input, suggestions] = nameInput();
  const save = (as) => correct(`${path}/name`, { name: as }, enrolled);
  const actions = [{ text: "Save name", className: name ? "" : "primary", run: () => save(input.value) }];
  if (name) actions.push({ text: "Yes", run: () => save(name) }, { ...rejection(path, name), className: "danger" });
  ask(name ? `Is this ${name}?` : "Who is this?",
    [pictures, field(name ? "If not, who is it?" : "Name", input), suggestions], ...actions);
  input.focus();
}

export const rejection = (path, name) => ({
  text: "Not this person",
  run: () => correct(`${path}/reject`, {}, () => `This face will not be called ${name} again.`),
});
