// Whom to tell of visits: an MQTT broker, and webhooks.

/** @import { Setting } from "../common/types.js" */
import { wrongField } from "../common/api.js";
import { el, muted } from "../common/dom.js";
import { choice, field, textBox, tickBox } from "../common/form.js";
import { askForSetting } from "./setting-form.js";

const EVENTS = {
  arrived: "Somebody arrives",
  corrected: "A stranger turns out to be known",
  departed: "Somebody leaves",
  picture: "A picture is held up",
  down: "A camera fails",
  up: "A camera is back",
};
const KEPT = "*** stands for what is saved.";

/** @param {Setting | null} saved */
export function askForBroker(saved) {
  const keys = saved?.keys ?? {};
  const url = textBox("url", keys.url, { required: true, placeholder: "mqtt://homeassistant.local:1883" });
  const username = textBox("username", keys.username);
  const password = textBox("password", keys.password, { type: "password", autocomplete: "new-password" });
  const topic = textBox("topic", keys.topic, { placeholder: "facetally" });
  const [discovery, discoveryLabel] = tickBox(
    "Make a device in Home Assistant for each camera and person",
    keys.discovery !== false,
  );
  password.onfocus = () => password.select();
  askForSetting({
    section: "mqtt",
    title: "MQTT broker",
    saved,
    body: [
      muted("The broker gets the name and the face of each visitor."),
      field("Address", url, "Start it with mqtts:// for TLS."),
      el("div", { className: "pair" }, field("User", username), field("Password", password)),
      el("details", {}, el("summary", {}, "More"), field("Topic", topic), discoveryLabel),
    ],
    keys: () => ({
      url: url.value,
      username: username.value,
      password: password.value,
      topic: topic.value,
      discovery: discovery.checked,
    }),
    tryText: "Test",
    onTrial: (trial) => trial.then(() => "The broker answers, and passes messages on."),
  });
}

/** @param {string} text */
const linesOf = (text) =>
  text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {string} text */
function headersIn(text) {
  return Object.fromEntries(
    linesOf(text).map((line) => {
      const parts = /^([^:]+):(.*)$/.exec(line);
      if (!parts) throw wrongField("headers", "write each header on a line of its own, as Name: value");
      return [parts[1].trim(), parts[2].trim()];
    }),
  );
}

/** @param {Setting} [saved] */
export function askForWebhook(saved) {
  const keys = saved?.keys ?? { events: ["arrived", "corrected"] };
  /** @param {string} key */
  const listOf = (key) => /** @type {string[]} */ ([keys[key] ?? []].flat());
  /**
   * @param {string} name
   * @param {string[]} lines
   */
  const area = (name, lines) => el("textarea", { name, rows: 2, spellcheck: false, value: lines.join("\n") });
  const url = textBox("url", keys.url, { required: true, placeholder: "https://example.org/door" });
  // With no list it gets them all, but for pictures if it waits for certain people.
  const usual = Object.keys(EVENTS).filter((event) => event !== "picture" || !listOf("people").length);
  const events = Object.entries(EVENTS).map(([event, text]) => {
    const [input, label] = tickBox(text, (listOf("events").length ? listOf("events") : usual).includes(event));
    return { event, input, label };
  });
  const state = choice(
    "state",
    { "": "Anybody", known: "People with a name", unknown: "Strangers" },
    listOf("state").join(),
  );
  const body = choice(
    "body",
    { json: "The facts, as JSON", face: "The face, as JPEG", scene: "The whole picture, as JPEG" },
    keys.body,
  );
  const people = area("people", listOf("people"));
  const sources = area("sources", listOf("sources"));
  const headers = area(
    "headers",
    Object.entries(keys.headers ?? {}).map((header) => header.join(": ")),
  );
  askForSetting({
    section: "webhooks",
    title: saved ? `Edit ${saved.name}` : "Add a webhook",
    saved,
    nameHint: "Such as Phone.",
    body: [
      field("Address", url, saved && KEPT),
      el(
        "fieldset",
        {},
        el("legend", {}, "When"),
        events.map(({ label }) => label),
      ),
      el("div", { className: "pair long" }, field("For", state), field("Send", body)),
      el(
        "details",
        {},
        el("summary", {}, "More"),
        field("Only for these people", people, "One name on each line."),
        field("Only at these cameras", sources, "One name on each line."),
        field("Headers", headers, `One on each line, such as Title: {name} is at {source}. ${saved ? KEPT : ""}`),
      ),
      muted("Test sends a real request, whose event is called test."),
    ],
    keys() {
      const wanted = events.filter(({ input }) => input.checked).map(({ event }) => event);
      if (!wanted.length) throw new Error("choose when it is to be told");
      return {
        url: url.value,
        events: wanted,
        state: state.value,
        body: body.value,
        people: linesOf(people.value),
        sources: linesOf(sources.value),
        headers: headersIn(headers.value),
      };
    },
    tryText: "Test",
    onTrial: (trial) => trial.then(() => "It took the test."),
  });
}
