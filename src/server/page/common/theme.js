// Light or dark. The choice stays in this browser.

import { el } from "./dom.js";
import { choice } from "./form.js";
import { recall, remember } from "./memory.js";

export function applyTheme() {
  document.documentElement.style.colorScheme = recall("theme") ?? "";
}

export function themeChooser() {
  const themes = choice("theme", { "": "As the device", light: "Light", dark: "Dark" }, recall("theme") ?? "");
  themes.onchange = () => {
    remember("theme", themes.value);
    applyTheme();
  };
  return el("label", { className: "inline" }, "Theme", themes);
}
