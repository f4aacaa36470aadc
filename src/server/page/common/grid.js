// A grid in which many items can be chosen, with the pointer or the keyboard, and a bar of actions on those.

/** @import { Child } from "./dom.js" */
import { button, el, sync } from "./dom.js";
import { keyButton, runShortcut } from "./keys.js";

/**
 * @typedef {{id: number, label: string}} GridItem
 * @typedef {{text: string, key: string, run: (ids: number[]) => unknown, least?: number, most?: number}} GridAction
 */

/** @template {GridItem} Item */
export class Grid {
  /** @type {Item[]} */
  items = [];
  /** @type {Set<number>} */
  chosen = new Set();
  #anchor = 0;

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {(item: Item) => [Child, Child]} options.draw Its picture, and what stands under that.
   * @param {(item: Item) => unknown} [options.open] For Enter and a double click.
   * @param {GridAction[]} [options.actions]
   */
  constructor({ label, draw, open, actions = [] }) {
    this.draw = draw;
    this.open = open;
    this.list = el("ul", { className: "grid", ariaLabel: label, onkeydown: (event) => this.#move(event) });
    this.tally = el("strong", { role: "status" });
    this.controls = actions.map((action) => ({
      ...action,
      node: keyButton(action.text, action.key, () => action.run([...this.chosen])),
    }));
    this.bar = el(
      "div",
      { className: "selection", hidden: true },
      this.tally,
      this.controls.map(({ node }) => node),
      button("Clear", () => this.choose([]), "quiet"),
    );
    /** For the view. @type {import("./types.js").Shortcuts} */
    this.keys = { Escape: () => this.choose([]), "Ctrl+a": () => this.choose(this.items.map(({ id }) => id)) };
    for (const { key, node } of this.controls) this.keys[key] = () => !this.bar.hidden && !node.hidden && node.click();
  }

  /** @param {Item[]} items */
  show(items) {
    this.items = items;
    sync(this.list, items, (item) => {
      const [picture, caption] = this.draw(item);
      const tile = el(
        "button",
        { type: "button", className: "tile", ariaLabel: item.label, title: item.label },
        picture,
      );
      tile.onclick = (event) => this.#toggle(item.id, event.shiftKey);
      tile.ondblclick = () => this.open?.(item);
      tile.onfocus = () => this.#allowTabTo(tile);
      return el("li", {}, tile, caption);
    });
    this.choose(items.map(({ id }) => id).filter((id) => this.chosen.has(id)));
    this.#allowTabTo(this.#tiles().find((tile) => tile === document.activeElement) ?? this.#tiles()[0]);
  }

  /** @param {number[]} ids */
  choose(ids) {
    this.chosen = new Set(ids);
    const { size } = this.chosen;
    for (const [i, tile] of this.#tiles().entries()) tile.ariaPressed = String(this.chosen.has(this.items[i].id));
    this.bar.hidden = !size;
    this.tally.textContent = `${size} chosen`;
    for (const { node, least = 1, most = size } of this.controls) node.hidden = size < least || size > most;
  }

  #tiles() {
    return [...this.list.querySelectorAll("button")].filter((node) => node.classList.contains("tile"));
  }

  /** The grid is one stop for Tab, and the arrows move inside it. @param {HTMLElement} [one] */
  #allowTabTo(one) {
    for (const tile of this.#tiles()) tile.tabIndex = tile === one ? 0 : -1;
  }

  /**
   * @param {number} id
   * @param {boolean} range From the last one that was clicked.
   */
  #toggle(id, range) {
    const ids = this.items.map((item) => item.id);
    const [first, last] = [ids.indexOf(this.#anchor), ids.indexOf(id)].sort((a, b) => a - b);
    this.#anchor = id;
    if (range && first >= 0) this.choose([...this.chosen, ...ids.slice(first, last + 1)]);
    else this.choose(this.chosen.has(id) ? [...this.chosen].filter((other) => other !== id) : [...this.chosen, id]);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const tiles = this.#tiles();
    const at = tiles.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    if (at < 0) return;
    if (event.key === "Enter" && this.open) {
      event.preventDefault();
      return void this.open(this.items[at]);
    }
    const columns = getComputedStyle(this.list).gridTemplateColumns.split(" ").length;
    /** @param {number} step */
    const by = (step) => () => tiles[at + step]?.focus();
    runShortcut(event, { ArrowLeft: by(-1), ArrowRight: by(1), ArrowUp: by(-columns), ArrowDown: by(columns) });
  }
}
