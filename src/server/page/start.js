// The first visit: the three ways to begin.

/** @import { Status, View } from "./common/types.js" */
import { askForFiles } from "./archive/uploads.js";
import { askForCamera, askForWebcam } from "./cameras/camera-form.js";
import { el, go } from "./common/dom.js";

/**
 * @param {string} title
 * @param {string} text
 * @param {() => unknown} onclick
 */
const way = (title, text, onclick) =>
  el("button", { type: "button", className: "card way", onclick }, el("strong", {}, title), el("span", {}, text));

export const cameraWays = () => [
  way("Use a webcam", "See your own name on the picture, from a camera plugged into this machine.", askForWebcam),
  way("Add a camera", "Watch a door with a network camera, and hear who arrives.", () => askForCamera()),
];

/** @param {Status} status */
export const folderWay = (status) =>
  way("Search a folder", "Find the people in your videos and photos, or cover faces before you publish.", () =>
    status.may_index ? go("files") : askForFiles(status),
  );

/**
 * @param {Status} status
 * @returns {View}
 */
export const startView = (status) => ({
  node: el(
    "div",
    { className: "start" },
    el("h1", {}, "Where would you like to begin?"),
    el(
      "p",
      { className: "muted" },
      "facetally names the people in your video. It all stays on the machine that runs it.",
    ),
    el("div", { className: "ways" }, cameraWays(), folderWay(status)),
  ),
});
