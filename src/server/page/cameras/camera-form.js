// Adds or edits a camera, with a preview on which zones are drawn.

/** @import { Setting } from "../common/types.js" */
import { ApiError, get, wrongField } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { button, el, fill, go } from "../common/dom.js";
import { choice, field, textBox, tickBox } from "../common/form.js";
import { act } from "../common/toast.js";
import { askForSetting } from "./setting-form.js";
import { zoneEditor } from "./zones.js";

/** @typedef {{url: string, name: string, obstacle: string | null}} Webcam */

const TURNS = { 0: "Upright", 90: "Turn right", 180: "Turn upside down", 270: "Turn left" };
const OLD_LOGIN = /^(\w+:\/\/)(?:[^/]*@)?/;

/**
 * @param {string} url
 * @param {string} user
 * @param {string} password
 */
const withLogin = (url, user, password) =>
  user
    ? url
        .trim()
        .replace(OLD_LOGIN, (_, scheme) => `${scheme}${encodeURIComponent(user)}:${encodeURIComponent(password)}@`)
    : url;

/**
 * @param {Setting} [saved]
 * @param {Webcam[]} [webcams] To choose from, in place of an address.
 */
export function askForCamera(saved, webcams) {
  const keys = saved?.keys ?? {};
  const local = webcams !== undefined || (saved !== undefined && !keys.url.includes("://"));
  const url = webcams
    ? choice(
        "url",
        webcams.map((webcam) => [webcam.url, webcam.name]),
      )
    : textBox("url", keys.url, { required: true, placeholder: "rtsp://192.168.1.20/stream1" });
  const user = textBox("user");
  const password = textBox("password", "", { type: "password", autocomplete: "new-password" });
  const substream = textBox("substream", keys.substream);
  const rotate = choice("rotate", TURNS, keys.rotate ?? 0);
  const [liveness, livenessLabel] = tickBox("Tell a held-up picture from a person", keys.liveness !== false);
  const editor = zoneEditor(keys.ignore ?? []);
  const offer = el("div");
  /** @type {string[]} */
  const trusted = [keys.stream?.trust ?? []].flat();

  /** @param {string} certificate */
  const offerTrust = (certificate) =>
    fill(
      offer,
      el("p", {}, el("code", {}, certificate)),
      button("It is my camera, so trust this certificate", () => {
        trusted.push(certificate);
        fill(offer);
        tryNow();
      }),
    );

  const { dialog, tryNow } = askForSetting({
    section: "sources",
    title: saved ? `Edit ${saved.name}` : local ? "Use a webcam" : "Add a camera",
    saved,
    name: local ? "Webcam" : "",
    nameHint: "Visits are kept under this name, such as Front door.",
    body: [
      field(
        local ? "Webcam" : "Address",
        url,
        !local && "The camera's manual or app gives the address of its stream or snapshot.",
      ),
      !local &&
        el(
          "div",
          { className: "pair" },
          field("User", user, keys.url?.includes("***@") && "Leave both empty to keep the saved ones."),
          field("Password", password),
        ),
      offer,
      editor.node,
      el(
        "details",
        {},
        el("summary", {}, "More"),
        !local &&
          field(
            "Address of its small stream",
            substream,
            "With this, the large stream is decoded only when something moves.",
          ),
        field("Picture", rotate),
        livenessLabel,
      ),
    ],
    keys() {
      if (password.value && !user.value) throw wrongField("user", "give the user that goes with the password");
      return {
        url: withLogin(url.value, user.value.trim(), password.value),
        substream: withLogin(substream.value, user.value.trim(), password.value),
        rotate: Number(rotate.value),
        liveness: liveness.checked && keys.liveness === undefined ? null : liveness.checked,
        ignore: editor.zones,
        stream: trusted.length ? { ...keys.stream, trust: trusted } : keys.stream,
      };
    },
    tryText: "Try it",
    async onTrial(trial) {
      const shown = await trial.catch((error) => {
        if (!(error instanceof ApiError && error.details.trust)) throw error;
        offerTrust(error.details.trust);
        throw wrongField(error.field, "nobody vouches for this camera's certificate, so it was sent no password");
      });
      editor.show(shown.picture, shown);
      return `It works, at ${shown.width} × ${shown.height}.`;
    },
    onSaved: () => saved || go("live"),
  });
  dialog.classList.add("wide");
  rotate.onchange = tryNow;
  if (saved || local) tryNow();
}

export const askForWebcam = () =>
  act(async () => {
    /** @type {Webcam[]} */
    const webcams = await get("webcams");
    const usable = webcams.filter(({ obstacle }) => !obstacle);
    if (usable.length) return void askForCamera(undefined, usable);
    const reasons = webcams.map(({ url, obstacle }) => el("p", {}, `${url} ${obstacle}.`));
    ask("No webcam was found", [el("p", {}, "It must be plugged into the machine that runs facetally."), reasons], {
      text: "Look again",
      run: async () => void setTimeout(askForWebcam),
    });
    return undefined;
  });
