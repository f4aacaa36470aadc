// Long work: how far it has come, and a way to stop it.

/** @import { Progress, Task } from "./types.js" */
import { ApiError, call, get } from "./api.js";
import { button, el } from "./dom.js";
import { facts, lasting } from "./words.js";

const ASK_EVERY_MS = 300;

/** @param {() => unknown} cancel */
export function progressBar(cancel) {
  const text = el("span");
  const bar = el("progress", { ariaLabel: "Progress" });
  const node = el("div", { className: "progress", hidden: true }, text, bar, button("Cancel", cancel));
  return {
    node,
    /** @param {Progress} progress */
    show({ stage, share, seconds_left }) {
      node.hidden = false;
      text.textContent = facts(
        stage || "Starting",
        share !== null && `${Math.floor(100 * share)}%`,
        seconds_left !== null && `about ${lasting(seconds_left)} left`,
      );
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
    },
  };
}

/** The task that goes on though its view was left. Only one may, since the server runs only a few. */
let left = { id: 0, request: "" };

/** @param {number} id 0 for none. */
function stop(id) {
  if (id) call("DELETE", `tasks/${id}`).catch(() => {});
}

/** Runs the server's tasks, one at a time, and shows each in its `node`. */
export function taskRunner() {
  let running = 0;
  let request = "";
  const cancel = () => {
    stop(running);
    running = 0;
    bar.node.hidden = true;
  };
  const bar = progressBar(cancel);
  return {
    node: bar.node,
    cancel,
    /** Lets the task go on. The same request takes it up again. */
    leave() {
      if (!running) return;
      stop(left.id);
      left = { id: running, request };
      running = 0;
    },
    /**
     * The task once it is done, or null if it was cancelled, or another took its place.
     * @param {string} path That starts it.
     * @param {object} [body]
     * @returns {Promise<Task | null>}
     */
    async run(path, body) {
      const asked = JSON.stringify([path, body]);
      const earlier = left.request === asked && left.id;
      if (earlier) left = { id: 0, request: "" };
      /** @type {Task} */
      let task = earlier && (await get(`tasks/${earlier}`).catch(() => null));
      if (task?.state !== "running") task = (await call("POST", path, body)).json;
      cancel();
      request = asked;
      const { id } = task;
      running = id;
      try {
        for (let waitMs = 20; task.state === "running"; waitMs = Math.min(ASK_EVERY_MS, 2 * waitMs)) {
          bar.show(task.progress);
          await new Promise((resolve) => setTimeout(resolve, waitMs));
          if (running === id) task = await get(`tasks/${id}`);
          if (running !== id) return null;
        }
      } catch (error) {
        if (running === id) throw error;
        return null;
      } finally {
        if (running === id) {
          running = 0;
          bar.node.hidden = true;
        }
      }
      if (task.error) throw new ApiError(task.error, 422);
      return task;
    },
  };
}

/**
 * Has the browser save a file.
 * @param {Blob | string} content Or its address.
 * @param {string} name
 */
export function save(content, name) {
  const href = typeof content === "string" ? content : URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  if (href !== content) setTimeout(URL.revokeObjectURL, 60000, href);
}
