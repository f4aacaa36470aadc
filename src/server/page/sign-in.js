// Asks for the server's token.

import { call } from "./common/api.js";
import { el } from "./common/dom.js";
import { attempt, errorLine, field } from "./common/form.js";

/** @param {string} token */
export const signIn = (token) =>
  call("POST", "session", undefined, { Authorization: `Bearer ${encodeURIComponent(token.trim())}` });

/**
 * @param {() => void} done
 * @returns {import("./common/types.js").View}
 */
export function signInView(done) {
  const input = el("input", { type: "password", name: "token", required: true, autocomplete: "current-password" });
  const form = el(
    "form",
    { className: "card narrow" },
    el("h1", {}, "Sign in"),
    field("Token", input, "It is the value of FACETALLY_TOKEN where facetally runs."),
    errorLine(),
    el("button", { className: "primary" }, "Sign in"),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await attempt(form, () => signIn(input.value))) done();
  };
  return { node: form };
}
