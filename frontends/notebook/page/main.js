// Follows the server's state, and finds it again when it has been away.

import { connectCommands, openExamples } from "./commands.js";
import { byId } from "./dom.js";
import { showPanels } from "./panels.js";
import { post, token } from "./server.js";
import {
  CLOSED,
  allViews,
  clearSheet,
  hasUnsentText,
  sendAll,
  sendWaitingText,
  showSheet,
} from "./sheet.js";

/** @import { Notebook, State } from "./server.js" */

const RETRY_MS = 700;
const RESEND_MS = 3000;

/** Changes that come in a burst are fetched together. */
const BREATH_MS = 20;

let currentId = sessionStorage.getItem("notebook") ?? "";

/** @type {Notebook | undefined} */
let current;

/** @type {?string | undefined} */
let lastInFront;

/** Ends the wait for a change, when the page wants another notebook. */
let waiting = new AbortController();

/** @returns {Notebook | undefined} */
export function currentNotebook() {
  return current;
}

/**
 * @param {string} id
 * @returns {Promise<boolean>} Whether that notebook is now the current one.
 */
export async function turnTo(id) {
  if (id !== currentId && !(await sendAll("leaving this notebook"))) return false;
  if (id === currentId) return true;

  [currentId, current] = [id, undefined];
  sessionStorage.setItem("notebook", id);
  clearSheet(id);
  scrollTo(0, 0);
  waiting.abort();
  return true;
}

/**
 * @param {State} state
 * @returns {void}
 */
function show(state) {
  current = state.notebooks.find((notebook) => notebook.notebook_id === currentId);
  showPanels(state, current, turnTo);
  const closed = { cells: [], marks: [], names: [], halt: null, can_undo: false };
  showSheet(state.sheet ?? { ...closed, notebook_id: currentId, revision: CLOSED });
  const hasSheet = current !== undefined || allViews().length > 0;
  [byId("sheet").hidden, byId("empty").hidden] = [!hasSheet, hasSheet];

  if (state.notebooks.length === 0 && !localStorage.getItem("welcomed")) openExamples();
  localStorage.setItem("welcomed", "yes");

  // The page follows the agent to a new notebook, but not while the person is in a cell.
  const visible = state.notebooks.filter((notebook) => notebook.visible);
  const inFront = visible.find((notebook) => notebook.notebook_id === state.in_front);
  const isNews = lastInFront !== undefined && lastInFront !== state.in_front;
  const follows = isNews && inFront && !byId("cells").contains(document.activeElement);
  lastInFront = state.in_front;
  if (!current?.visible || follows) turnTo((inFront ?? visible.at(-1))?.notebook_id ?? "");
}

/**
 * @param {"online" | "offline" | "locked"} connection
 * @returns {void}
 */
function showConnection(connection) {
  const isLocked = connection === "locked";
  byId("offline").hidden = connection !== "offline";
  byId("locked").hidden = !isLocked;
  byId("lock-reason").textContent = token()
    ? "The server was started again with another token, or this link is incomplete."
    : "This page needs a token.";
  byId("permissions").toggleAttribute("disabled", connection !== "online");
  if (connection !== "offline") byId("app").hidden = isLocked && !hasUnsentText();
}

/** @returns {Promise<never>} */
async function follow() {
  /** Tells the server what the page has already. @type {?object} */
  let cursor = null;
  for (;;) {
    waiting = new AbortController();
    const { signal } = waiting;
    /** @type {object} */
    const request = { cursor, notebook_id: currentId };
    /** @type {?Response} */
    const response = await post("/api/state", request, signal).catch(() => null);
    /** @type {?State} */
    const state = response?.ok ? await response.json().catch(() => null) : null;

    cursor = null;
    if (signal.aborted) continue;
    showConnection(state ? "online" : response?.status === 401 ? "locked" : "offline");
    try {
      if (state) show(state);
      cursor = state?.cursor ?? null;
    } catch (error) {
      reportError(error);
    }

    await new Promise((resume) => setTimeout(resume, cursor ? BREATH_MS : RETRY_MS));
    if (signal.aborted) cursor = null;
  }
}

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
addEventListener("beforeunload", (event) => hasUnsentText() && event.preventDefault());
setInterval(sendWaitingText, RESEND_MS);
connectCommands();
clearSheet(currentId);
follow();
