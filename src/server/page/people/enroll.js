// Teaches facetally a person from files, or from the browser's camera.

/** @import { Person, Status } from "../common/types.js" */
import { ApiError, call, wrongField } from "../common/api.js";
import { ask } from "../common/dialog.js";
import { button, el, fill, muted, thumbnail } from "../common/dom.js";
import { field } from "../common/form.js";
import { count } from "../common/words.js";
import { withWarnings } from "./corrections.js";
import { namePicker } from "./name-picker.js";

const RECORD_S = 5;

async function openCamera() {
  if (!navigator.mediaDevices) {
    throw new Error(
      "browsers lend the camera only to localhost and https pages. Choose a clip or a photo instead; a phone then offers its camera",
    );
  }
  return navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 1280 } }).catch((error) => {
    throw new Error(`the camera could not be opened (${error.message}). Allow it for this page, or choose a file`);
  });
}

/**
 * @param {HTMLVideoElement} preview
 * @param {HTMLElement} status
 */
async function record(preview, status) {
  const stream = await openCamera();
  try {
    Object.assign(preview, { srcObject: stream, hidden: false });
    const recorder = new MediaRecorder(stream);
    /** @type {Promise<Blob>} */
    const recorded = new Promise((resolve) =>
      recorder.addEventListener("dataavailable", (event) => resolve(event.data)),
    );
    recorder.start();
    for (let left = RECORD_S; left > 0 && preview.isConnected; --left) {
      status.textContent = `Recording. Turn your head slowly… ${left}`;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    recorder.stop();
    if (!preview.isConnected) throw new Error("the recording was cancelled");
    return new File([await recorded], "browser camera");
  } finally {
    for (const track of stream.getTracks()) track.stop();
    preview.hidden = true;
  }
}

/**
 * @param {Status} status
 * @param {Person} [person] To add to.
 */
export function askToEnroll(status, person) {
  const picker = person ? null : namePicker("Name");
  const chooser = el("input", { type: "file", name: "file", multiple: true, accept: "image/*,video/*,.heic,.mkv" });
  const preview = el("video", { autoplay: true, muted: true, playsInline: true, hidden: true, className: "mirror" });
  const progress = el("p", { role: "status" });
  const choices = el("div", { className: "strip" });
  /** @type {File[]} */
  let files = [];
  let face = "";
  /** @param {Iterable<File>} chosen */
  const choose = (chosen) => {
    [files, face] = [[...chosen], ""];
    fill(choices);
  };
  chooser.onchange = () => choose(chooser.files ?? []);

  /** @param {unknown} error */
  function offerFaces(error) {
    if (!(error instanceof ApiError && error.details.faces?.length)) throw error;
    fill(
      choices,
      error.details.faces.map((/** @type {{face: number, picture: string}} */ one) =>
        button(thumbnail(one.picture, `Face ${one.face}`), () => {
          face = String(one.face);
          chooser.form?.requestSubmit();
        }),
      ),
    );
    return new Error("there are several people here. Choose the one you mean");
  }

  async function send() {
    if (!files.length) throw wrongField("file", "choose a clip or some photos, or record from the camera");
    if (files.reduce((sum, file) => sum + file.size, 0) > status.max_upload_mb * 1e6) {
      throw wrongField(
        "file",
        `that is over the limit of ${status.max_upload_mb} MB. A few seconds of video are enough`,
      );
    }
    const data = new FormData();
    data.append("name", person?.name ?? picker?.input.value ?? "");
    data.append("face", face);
    for (const file of files) data.append("file", file);
    progress.textContent = "Looking for the face…";
    const { json } = await call("POST", "people", data)
      .catch((error) => Promise.reject(offerFaces(error)))
      .finally(() => fill(progress));
    return withWarnings(json.added ? `Learnt ${count(json.added, "face")} of {}.` : "{} has these faces already.")(
      json,
    );
  }

  const dialog = ask(
    person ? `Add photos of ${person.name}` : "Add a person",
    [
      picker?.node,
      status.pack === "classic" &&
        muted(
          "This gallery uses the classic pack, which knows people only in the camera and light that it learnt them in.",
        ),
      field(
        "A clip or some photos",
        chooser,
        "A slow turn of the head, in the light where they will be seen, works best. You can drop files here.",
      ),
      preview,
      progress,
      choices,
    ],
    { text: "Add", run: send },
    {
      text: `Record ${RECORD_S} s from this device`,
      run: async () => choose([await record(preview, progress)]) ?? send(),
    },
  );
  dialog.ondragover = (event) => event.preventDefault();
  dialog.ondrop = (event) => {
    event.preventDefault();
    chooser.files = event.dataTransfer?.files ?? null;
    choose(chooser.files ?? []);
  };
}
