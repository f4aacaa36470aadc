// The form that enrolls from files, or from the browser's camera.

import { api, attempt, button, count, el, enrolled, errorLine, field, nameInput, thumbnail } from "./ui.js";

const RECORD_S = 5;

async function openCamera() {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers lend the camera only to localhost and https pages. Choose a clip or a photo instead; a phone then offers its camera.");
  }
  return navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 1280 } }).catch((error) => {
    throw new Error(`The camera could not be opened (${error.message}). Allow it for this page, or choose a file.`);
  });
}

async function record(preview, say) {
  const stream = await openCamera();
  try {
    Object.assign(preview, { srcObject: stream, hidden: false });
    const recorder = new MediaRecorder(stream);
    const recorded = new Promise((resolve) => (recorder.ondataavailable = (event) => resolve(event.data)));
    recorder.start();
    for (let left = RECORD_S; left > 0; --left) {
      say(`Recording. Turn your head slowly… ${left}`);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    recorder.stop();
    return new File([await recorded], "browser camera");
  } finally {
    stream.getTracks().forEach((track) => track.stop());
    preview.hidden = true;
  }
}

/** With `fixedName`, a function that gives one, the form adds to that person. */
export function enrollForm(status, fixedName) {
  let files = [];
  const [name, suggestions] = nameInput();
  name.required = !fixedName;
  const choices = el("div", { className: "strip", hidden: true });
  const chosen = el("span");
  const choose = (list) => {
    files = [...list];
    chosen.textContent = files.length > 1 ? count(files.length, "file") : (files[0]?.name ?? "Drop clips or photos here, or choose them");
    choices.hidden = true;
  };
  const picker = el("input", { type: "file", multiple: true, accept: "image/*,video/*,.heic,.mkv", className: "unseen", onchange: () => choose(picker.files) });
  const zone = el("label", { className: "drop" }, picker, chosen);
  const preview = el("video", { autoplay: true, muted: true, playsInline: true, hidden: true });
  const progress = el("p", { role: "status" });
  const error = errorLine();

  function offer(faces) {
    progress.textContent = "There are several people here. Choose the one to enroll.";
    choices.replaceChildren(...faces.map(({ face, picture }) =>
      button(thumbnail(picture, `Face ${face}`), () => run(() => send(face)))));
    choices.hidden = false;
  }

  async function send(face = "") {
    if (!files.length) throw new Error("Choose a clip or some photos first, or record from the camera.");
    if (files.reduce((sum, file) => sum + file.size, 0) > status.max_upload_mb * 1e6) {
      throw new Error(`That is over the limit of ${status.max_upload_mb} MB. A few seconds of video are enough.`);
    }
    const data = new FormData();
    data.append("name", fixedName?.() ?? name.value);
    data.append("face", face);
    files.forEach((file) => data.append("file", file));
    progress.textContent = "Looking for the face…";
    const person = await api("POST", "people", data).catch((failure) => {
      if (!failure.faces?.length) throw failure;
      offer(failure.faces);
    });
    if (!person) return;
    progress.textContent = person.added ? enrolled(person) : `${person.name} has these faces already.`;
    form.reset();
    choose([]);
    dispatchEvent(new Event("changed"));
  }

  async function run(work) {
    if (!form.reportValidity() || (await attempt(form, error, work))) return;
    progress.replaceChildren();
  }

  const fromCamera = () => run(async () => {
    choose([await record(preview, (text) => (progress.textContent = text))]);
    await send();
  });
  const form = el("form", { className: "card enroll" }, el("h2", {}, fixedName ? "Add photos or clips" : "Enroll someone"),
    status.pack === "classic" && el("p", { className: "muted" }, "This gallery uses the classic pack, which only knows people in the camera and light they were enrolled in."),
    !fixedName && [field("Name", name), suggestions], zone, preview, progress, choices, error,
    el("div", { className: "actions" }, el("button", { className: "primary" }, fixedName ? "Add" : "Enroll"), button(`Record ${RECORD_S} s from camera`, fromCamera)));
  form.onsubmit = (event) => {
    event.preventDefault();
    run(send);
  };
  form.ondragover = form.ondragleave = form.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") choose(event.dataTransfer.files);
  };
  choose([]);
  return form;
}
