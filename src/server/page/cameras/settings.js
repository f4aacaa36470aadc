// The cameras, the broker and the webhooks that are set up.

/** @import { Child } from "../common/dom.js" */
/** @import { Setting, Settings, Source, View } from "../common/types.js" */
import { get } from "../common/api.js";
import { actions, button, el, fill, muted, section, sync, toolbar } from "../common/dom.js";
import { themeChooser } from "../common/theme.js";
import { sentence } from "../common/words.js";
import { askForCamera, askForWebcam } from "./camera-form.js";
import { askForBroker, askForWebhook } from "./notice-forms.js";
import { askToRemove } from "./setting-form.js";
import { stateBadge } from "./source-card.js";

/**
 * @param {Setting} setting
 * @param {string} title
 * @param {{edit: () => unknown, remove: () => unknown, state?: Child, trouble?: string | null}} parts
 */
function row({ locked, keys }, title, { edit, remove, state, trouble }) {
  /**
   * @param {string} text
   * @param {() => unknown} run
   */
  const control = (text, run) => Object.assign(button(text, run), { ariaLabel: `${text} ${title}` });
  return el(
    "li",
    { className: "setting" },
    el(
      "div",
      {},
      el("strong", {}, title),
      " ",
      state,
      muted(keys.url),
      trouble && el("p", { className: "error" }, sentence(trouble)),
    ),
    locked
      ? el("span", { className: "badge" }, "Locked by the config file")
      : actions(control("Edit", edit), control("Remove", remove)),
  );
}

/** @param {{setting: Setting, state?: string, trouble?: string | null}} camera */
const cameraRow = ({ setting, state, trouble }) =>
  row(setting, setting.name ?? "", {
    edit: () => askForCamera(setting),
    remove: () => askToRemove("sources", setting, "It is no longer watched. Its visits stay until they expire."),
    state: state ? stateBadge(state) : el("span", { className: "badge" }, "Not watched here"),
    trouble,
  });

/** @param {{setting: Setting, connected: boolean, needed: boolean}} broker */
const brokerRow = ({ setting, connected, needed }) =>
  row(setting, "Broker", {
    edit: () => askForBroker(setting),
    remove: () => askToRemove("mqtt", setting, "The cameras and people that it shows are cleared from it."),
    state: connected
      ? el("span", { className: "badge running" }, "Connected")
      : el("span", { className: `badge ${needed ? "failed" : ""}` }, needed ? "Not connected" : "Waits for a camera"),
  });

/** @param {Setting} setting */
const webhookRow = (setting) =>
  row(setting, setting.name ?? "Webhook", {
    edit: () => askForWebhook(setting),
    remove: () => askToRemove("webhooks", setting, "It is told of no more visits."),
  });

/**
 * Why some cameras are not watched.
 * @param {Settings} settings
 * @param {boolean} idleInConfig
 */
function cameraNote({ followed, elsewhere }, idleInConfig) {
  if (!followed)
    return "This facetally was started for a file, so what you save here applies when it is next started for cameras.";
  if (elsewhere) return "Another facetally on this machine watches these cameras, and follows your changes.";
  return (
    idleInConfig && [
      "To watch the config file's cameras here too, start facetally with ",
      el("code", {}, "run --listen 8080"),
      " in place of ",
      el("code", {}, "serve"),
      ".",
    ]
  );
}

/** @returns {View} */
export function settingsView() {
  const [cameras, broker, webhooks] = [el("ul"), el("ul"), el("ul")];
  const why = muted();
  const addBroker = button("Set up MQTT", () => askForBroker(null));
  return {
    node: el(
      "div",
      { className: "settings" },
      toolbar(el("h1", {}, "Settings"), themeChooser()),
      section(
        "Cameras",
        cameras,
        why,
        actions(
          button("Add a camera", () => askForCamera(), "primary"),
          button("Use a webcam", askForWebcam),
        ),
      ),
      section(
        "Home Assistant",
        muted("Through its MQTT broker, it learns who is at each camera."),
        broker,
        actions(addBroker),
      ),
      section(
        "Webhooks",
        muted("Each gets a request when somebody arrives, which can notify your phone."),
        webhooks,
        actions(button("Add a webhook", () => askForWebhook())),
      ),
    ),
    everyMs: 1000,
    async refresh() {
      /** @type {[Settings, Source[]]} */
      const [settings, sources] = await Promise.all([get("settings"), get("sources")]);
      const listed = settings.sources.map((setting) => {
        const source = sources.find((one) => one.source === setting.name);
        return { setting, state: source?.state, trouble: source?.trouble };
      });
      sync(cameras, listed, cameraRow);
      fill(
        why,
        cameraNote(
          settings,
          listed.some(({ setting, state }) => setting.locked && !state),
        ),
      );
      sync(
        broker,
        settings.mqtt
          ? [{ setting: settings.mqtt, connected: settings.mqtt_connected, needed: sources.length > 0 }]
          : [],
        brokerRow,
      );
      addBroker.hidden = settings.mqtt !== null;
      sync(webhooks, settings.webhooks, webhookRow);
    },
  };
}
