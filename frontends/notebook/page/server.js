// Requests to the server, and the types of its replies.

import { notify } from "./dom.js";

/**
 * @typedef {object} Output
 * @property {"result" | "warning" | "error"} kind
 * @property {string} text
 * @property {?string} latex
 * @property {?{type: string, data: string}} image
 * @property {string[]} notes The lines of the text that the formula or the image lacks.
 * @property {?string} check
 *
 * @typedef {object} Contents
 * @property {string} style
 * @property {string} source
 * @property {number} revision
 * @property {string} author
 * @property {?number} count
 * @property {boolean} by_agent
 * @property {?string} warning
 * @property {?Record<string, Record<string, string | string[]>>} attachments
 * @property {Output[]} outputs
 *
 * @typedef {object} Cell
 * @property {string} id
 * @property {string} status
 * @property {?string} outdated Why its outputs may no longer hold.
 * @property {?Contents} contents Only if they have changed since the last state.
 *
 * @typedef {object} Change
 * @property {number} revision
 * @property {string} time
 * @property {"person" | "agent" | "file"} author
 * @property {string} cell_id
 * @property {"inserted" | "edited" | "deleted" | "moved"} event
 * @property {?string} earlier_text
 * @property {number} [index] Where a deleted cell stood.
 *
 * @typedef {object} Sheet
 * @property {string} notebook_id
 * @property {number} revision
 * @property {Cell[]} cells
 * @property {Change[]} marks
 * @property {boolean} can_undo
 * @property {string[]} names The names that the kernel holds.
 * @property {?{batch: number, cell_id: string, skipped: number}} halt
 *
 * @typedef {{notebook_id: string, display_name: string, path: ?string, visible: boolean,
 *   unsaved: boolean, permissions: Record<string, boolean>}} Notebook
 * @typedef {{notebook_id: string, display_name: string, state: string, pid: ?number,
 *   running: number, queued: number, timed_out: number}} Kernel
 * @typedef {{pid: number, version: string, uptime_seconds: number,
 *   strict_targeting: boolean}} Server
 * @typedef {{cursor: object, in_front: ?string, notebooks: Notebook[], kernels: Kernel[],
 *   server: Server, sheet?: Sheet}} State
 * @typedef {{ok: boolean, error?: {code: string, message: string}} & Record<string, any>} Reply
 */

const NO_ANSWER = "The server does not answer, so that was not done. Your text is still here.";

/**
 * Moves the token out of the address bar, where it could be seen or bookmarked.
 * @returns {string}
 */
export function token() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", "/");
  }
  return sessionStorage.getItem("token") ?? "";
}

/**
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export function post(path, body, signal) {
  const headers = { Authorization: `Bearer ${token()}` };
  const data = body instanceof Blob ? body : JSON.stringify(body);
  return fetch(path, { method: "POST", headers, body: data, signal });
}

/**
 * A failure is shown, unless its code is among the expected ones.
 * @param {string} path
 * @param {object} body
 * @param {string[]} [expected]
 * @returns {Promise<Reply>}
 */
export async function ask(path, body, expected = []) {
  /** @type {Reply} */
  const reply = await post(path, body)
    .then((response) => response.json())
    .catch(() => ({ ok: false, error: { code: "OFFLINE", message: NO_ANSWER } }));
  if (reply.error && !expected.includes(reply.error.code)) notify(reply.error.message);
  return reply;
}

/**
 * Does something as the person.
 * @param {string} tool
 * @param {object} values
 * @param {string[]} [expected]
 * @returns {Promise<Reply>}
 */
export function call(tool, values, expected) {
  return ask("/api/call", { tool, arguments: values }, expected);
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Requests may overtake each other, so edits and runs wait for the ones before them.
 * @template T
 * @param {() => Promise<T>} work It must not call `inOrder` itself.
 * @returns {Promise<T>}
 */
export function inOrder(work) {
  const done = queue.then(work);
  queue = done.catch(reportError);
  return done;
}
