// Calls the API. Every path is relative, so the page works under any prefix.

import { sentence } from "./words.js";

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if the server did not answer.
   * @param {string} [field] The one that is wrong.
   * @param {Record<string, any>} [details] The reply.
   */
  constructor(message, status, field = "", details = {}) {
    super(message);
    this.status = status;
    this.field = field;
    this.details = details;
  }
}

/**
 * What the page itself finds wrong with a field.
 * @param {string} field
 * @param {string} message
 */
export const wrongField = (field, message) => new ApiError(message, 400, field);

/** @param {unknown} error */
export const wordsOf = (error) => sentence(error instanceof Error ? error.message : String(error));

/**
 * @param {unknown} error
 * @param {number} status
 * @returns {error is ApiError}
 */
export const hasStatus = (error, status) => error instanceof ApiError && error.status === status;

/**
 * A query string of the values that are not empty.
 * @param {Record<string, unknown>} values
 */
export function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null && value !== "");
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}

/**
 * The reply, if it is a success.
 * @param {string} method
 * @param {string} path
 * @param {object} [body] A FormData, or what to send as JSON.
 * @param {Record<string, string>} [headers]
 */
export async function request(method, path, body, headers) {
  const sent = body === undefined || body instanceof FormData ? body : JSON.stringify(body);
  const reply = await fetch(`api/${path}`, { method, body: sent, headers }).catch(() => {
    throw new ApiError("facetally does not answer. It may have been stopped", 0);
  });
  if (reply.ok) return reply;
  const details = await reply.json().catch(() => ({ error: `the server answered with the status ${reply.status}` }));
  throw new ApiError(details.error, reply.status, reply.headers.get("Facetally-Field") ?? "", details);
}

/**
 * The same, with the reply's JSON, the id that undoes it, and the length of the list of which it is a part.
 * @param {Parameters<typeof request>} args
 * @returns {Promise<{json: any, undo: string | null, total: number}>}
 */
export async function call(...args) {
  const reply = await request(...args);
  return {
    json: reply.status === 204 ? null : await reply.json(),
    undo: reply.headers.get("Facetally-Undo"),
    total: Number(reply.headers.get("Facetally-Total")),
  };
}

/** @param {string} path */
export const get = async (path) => (await call("GET", path)).json;

/** Tells the view that is shown to ask again. */
export const changed = () => dispatchEvent(new Event("changed"));
