// Keyboard shortcuts.

import { button, el } from "./dom.js";

/**
 * Runs the key's shortcut, unless the key is meant for the control that has the focus.
 * @param {KeyboardEvent} event
 * @param {import("./types.js").Shortcuts} shortcuts
 */
export function runShortcut(event, shortcuts) {
  const { key, target } = event;
  if (event.defaultPrevented || event.altKey || !key || !(target instanceof Element)) return;
  const typing = target.matches("textarea, select, input:not([type=range], [type=checkbox])");
  const pressing = (key === " " || key === "Enter") && target.matches("button, a, summary, [type=checkbox]");
  const name = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (key.length === 1 ? key.toLowerCase() : key);
  if (typing || pressing || !Object.hasOwn(shortcuts, name)) return;
  event.preventDefault();
  // A key that is held must not answer questions that the user has not seen.
  if (!event.repeat || key.startsWith("Arrow")) shortcuts[name]();
}

/**
 * A button that shows its shortcut.
 * @param {import("./dom.js").Child} text
 * @param {string} key
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export function keyButton(text, key, onclick, className) {
  const node = button([el("span", {}, text), el("kbd", { ariaHidden: "true" }, key.toUpperCase())], onclick, className);
  node.ariaKeyShortcuts = key;
  return node;
}
