// Calls of the HTTP API, and the token that they carry.

import { route } from "../route.js";
import { titled } from "../words.js";

const TOKEN = "memdb.token";

export const access = Vue.reactive({ isRefused: false, hasToken: sessionStorage.getItem(TOKEN) !== null });

/** Keep a token until the tab is closed, or drop it. @param {string | null} token */
export function useToken(token) {
  if (token) sessionStorage.setItem(TOKEN, token);
  else sessionStorage.removeItem(TOKEN);
  Object.assign(access, { isRefused: false, hasToken: Boolean(token) });
}

export class ApiError extends Error {
  /** @param {Failure} failure */
  constructor({ message, hint, code }) {
    super(titled(message));
    this.hint = hint;
    this.code = code;
  }
}

/** @param {string} verb @param {object} body */
async function post(verb, body) {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(`v1/${verb}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError({ message: "The server does not answer", hint: "Check that memdb serve is running." });
  });
  if (response.ok) return response;
  if (response.status === 401) access.isRefused = true;
  const reply = await response.json().catch(() => null);
  throw new ApiError(reply?.error ?? { message: `The server answered with status ${response.status}` });
}

/** A verb of the chosen scope. @param {string} verb @param {object} parameters */
export async function call(verb, parameters = {}) {
  return (await post(verb, { scope: route.scope, ...parameters })).json();
}

/** A verb that reads at the page's date. @param {string} verb @param {object} parameters */
export const read = (verb, parameters = {}) => call(verb, { as_of: route.at ?? undefined, ...parameters });

/** @param {string} prefix @returns {Promise<{scope: string, recorded_at: string | null}[]>} */
export async function scopes(prefix) {
  return (await post("scopes", { prefix })).json();
}

/** A verb that answers with lines of JSON. @param {string} verb @param {object} parameters */
export async function* stream(verb, parameters) {
  const { body } = await post(verb, { scope: route.scope, ...parameters });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      const report = JSON.parse(line);
      if (report.error) throw new ApiError(report.error);
      yield report;
    }
  }
}
