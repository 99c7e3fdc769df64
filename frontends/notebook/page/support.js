// The types of the server's replies, requests to it, and the building of elements.
"use strict";

/**
 * @typedef {{kind: string, text: string, html: ?string, svg: ?string, png: ?string, notes: string[], check: ?string}} Output
 * @typedef {{id: string, style: string, source: string, status: string, stale: boolean, count: ?number,
 *   by_agent: boolean, warning: ?string, html: ?string, outputs: Output[]}} Cell
 * @typedef {{notebook_id: string, display_name: string, path: ?string, visible: boolean, unsaved: boolean,
 *   permissions: Record<string, boolean>}} Notebook
 * @typedef {{notebook_id: string, display_name: string, state: string, pid: ?number, running: number, queued: number,
 *   timed_out: number}} Kernel
 * @typedef {{version: number, in_front: ?string, notebooks: Notebook[], kernels: Kernel[], cells?: Cell[],
 *   server: {pid: number, version: string, uptime_seconds: number, strict_targeting: boolean}}} State
 * @typedef {{ok: boolean, error?: {code: string, message: string}, cell_id?: string, notebook_id?: string,
 *   status?: string, messages?: string[], warnings?: string[], path?: string}} Reply
 */

/** Moves the token out of the address bar, where it could be seen or bookmarked. @returns {string} */
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", "/");
  }
  return sessionStorage.getItem("token") ?? "";
}

/** @param {string} path @param {object} body @param {AbortSignal} [signal] @returns {Promise<Response>} */
function post(path, body, signal) {
  const headers = { Authorization: `Bearer ${takeToken()}`, "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * Does something as the person. A failure is shown, unless its code is the expected one.
 * @param {string} tool @param {object} values @param {string} [expected] @returns {Promise<Reply>}
 */
async function call(tool, values, expected) {
  /** @type {Reply} */
  const reply = await post("/api/call", { tool, arguments: values })
    .then((response) => response.json())
    .catch(() => ({ ok: false, error: { code: "OFFLINE", message: "The server does not answer. Your text is still here." } }));
  if (reply.error && reply.error.code !== expected) notify(reply.error.message);
  return reply;
}

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => unknown} onclick @returns {HTMLButtonElement} */
function button(label, onclick) {
  return element("button", { onclick }, label);
}

let noticeTimer = 0;

/** @param {string} message @returns {void} */
function notify(message) {
  Object.assign(byId("notice"), { textContent: message, hidden: !message });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 3000 + 40 * message.length);
}

const MATHML = "http://www.w3.org/1998/Math/MathML";
const SAFE_TAGS = /^(p|h[1-6]|em|strong|del|code|pre|blockquote|[uo]l|li|hr|br|a|table|thead|tbody|t[rhd]|math|m(row|[ino]|text|space|frac|sqrt|root|su[bp]|subsup|over|under|underover|table|t[rd]|style|padded))$/;
const SAFE_ATTRIBUTES = /^(display|displaystyle|mathvariant|stretchy|symmetric|largeop|movablelimits|accent|form|linethickness|[lr]space|m(in|ax)size|width|scriptlevel|start)$/;

/** Copies only known elements and attributes. @param {Node} node @returns {(Node | string)[]} */
function filtered(node) {
  if (!(node instanceof Element)) return node instanceof Text ? [node.data] : [];
  const children = [...node.childNodes].flatMap(filtered);
  if (!SAFE_TAGS.test(node.localName)) return children;
  const copy = node.namespaceURI === MATHML ? document.createElementNS(MATHML, node.localName) : document.createElement(node.localName);
  for (const { name, value } of node.attributes) {
    if (SAFE_ATTRIBUTES.test(name)) copy.setAttribute(name, value);
    if (name === "href" && copy instanceof HTMLAnchorElement && /^https?:\/\//.test(value)) {
      Object.assign(copy, { href: value, target: "_blank", rel: "noopener noreferrer" });
    }
  }
  copy.append(...children);
  return [copy];
}

/** @param {string} html @returns {(Node | string)[]} */
function fromMarkup(html) {
  return filtered(new DOMParser().parseFromString(html, "text/html").body);
}
