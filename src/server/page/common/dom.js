// Builds elements. Text only ever enters the page as text nodes and attribute values.

/** @typedef {Node | string | false | null | undefined | 0} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */

/**
 * An element. `props` become its properties, or attributes where they have a dash.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | Record<`${string}-${string}`, string>} [props]
 * @param {...Child} children
 */
export function el(tag, props = {}, ...children) {
  const node = document.createElement(tag);
  for (const [key, value] of Object.entries(props)) {
    if (key.includes("-")) node.setAttribute(key, value);
    else Object.assign(node, { [key]: value });
  }
  fill(node, ...children);
  return node;
}

/**
 * @param {Element} node
 * @param {...Child} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).flatMap((child) => child || []));
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} address What follows the #. */
export function go(address) {
  if (location.hash === `#${address}`) dispatchEvent(new Event("hashchange"));
  else location.hash = address;
}

/**
 * @param {Child} text
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export const button = (text, onclick, className = "") =>
  el("button", { type: "button", onclick: () => void onclick(), className }, text);

/**
 * @param {Child} text
 * @param {string} href
 * @param {string} [className]
 */
export const link = (text, href, className = "") => el("a", { href, className }, text);

/** @param {...Child} text */
export const muted = (...text) => el("p", { className: "muted" }, ...text);

/** @param {...Child} controls */
export const actions = (...controls) => el("div", { className: "actions" }, ...controls);

/** @param {...Child} parts The first is the heading. */
export const toolbar = (...parts) => el("div", { className: "toolbar" }, ...parts);

/** A name, which may be written in either direction. @param {string} name */
export const named = (name) => el("bdi", {}, name);

/**
 * @param {string} title
 * @param {...Child} body
 */
export const note = (title, ...body) => el("div", { className: "note" }, el("h2", {}, title), ...body);

/**
 * @param {string} path In the API.
 * @param {string} [alt]
 */
export function thumbnail(path, alt = "") {
  const image = el("img", { alt, className: "thumbnail", loading: "lazy", width: 96, height: 96, draggable: false });
  image.src = path.startsWith("data:") ? path : `api/${path}`;
  return image;
}

/** @param {number} sighting */
export const faceOf = (sighting) => thumbnail(`sightings/${sighting}/face`);
/** @param {{id: number, samples?: number}} person */
export const portraitOf = ({ id, samples }) => thumbnail(`people/${id}/face?of=${samples ?? 0}`);
/** @param {number[]} sightings */
export const strip = (sightings) => el("div", { className: "strip" }, sightings.map(faceOf));

/**
 * Puts a node at a box, which is in the units of the size.
 * @param {HTMLElement} node
 * @param {number[]} box
 * @param {{width: number, height: number}} [size]
 */
export function place(node, box, size = { width: 1, height: 1 }) {
  const [left, top, width, height] = box.map((value, i) => `${(100 * value) / (i % 2 ? size.height : size.width)}%`);
  Object.assign(node.style, { left, top, width, height });
  return node;
}

/** @type {WeakMap<Element, string>} */
const shownBy = new WeakMap();

/**
 * Makes the children of `parent` show `items`, and draws only those that changed.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
export function sync(parent, items, draw) {
  const old = new Map([...parent.children].map((node) => [shownBy.get(node), node]));
  const focused = [...parent.children].findIndex((node) => node.contains(document.activeElement));
  const nodes = items.map((item) => {
    const shown = JSON.stringify(item);
    const node = old.get(shown) ?? draw(item);
    old.delete(shown);
    shownBy.set(node, shown);
    return node;
  });
  for (const node of old.values()) node.remove();
  for (const [i, node] of nodes.entries()) {
    if (parent.children[i] !== node) parent.insertBefore(node, parent.children[i] ?? null);
  }
  if (focused < 0 || parent.contains(document.activeElement)) return;
  const heir = nodes[Math.min(focused, nodes.length - 1)];
  const control = heir?.querySelector("button, a, input") ?? heir;
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/**
 * @param {string} title
 * @param {...Child} body
 */
export const section = (title, ...body) => el("section", { className: "card" }, el("h2", {}, title), ...body);
