// The dialogs that pick a file, and the one that lists the history.

import { button, byId, element, row } from "./dom.js";
import { call, inOrder } from "./server.js";

/** @import { Change } from "./server.js" */

const AUTHORS = { person: "You", agent: "The agent", file: "Another program" };
const MOST_CHANGES_AT_ONCE = 100;

/**
 * @param {string} folder
 * @param {string} name A name in that folder, or a path that stands for itself.
 * @returns {string}
 */
function joinedPath(folder, name) {
  return /^(\/|~$|~\/)/.test(name) ? name : `${folder.replace(/\/$/, "")}/${name}`;
}

/**
 * Lets the person choose a path on the server's disk.
 * @param {"Open" | "Save"} purpose
 * @param {string} start The first folder. Empty means the server's working folder.
 * @param {string} name The name that is proposed.
 * @returns {Promise<?string>} Nothing if they cancel.
 */
export async function pickPath(purpose, start, name) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("picker"));
  const field = /** @type {HTMLInputElement} */ (byId("picker-name"));
  let folder = start;

  const choose = (/** @type {string} */ file) => {
    field.value = file;
    if (purpose === "Open") dialog.close("chosen");
  };
  const browse = async (/** @type {string} */ path) => {
    const listing = await call("list_folder", { path });
    if (!listing.ok) return;
    folder = listing.path;

    /** @type {{parent: ?string, folders: string[], files: string[]}} */
    const { parent, folders, files } = /** @type {any} */ (listing);
    byId("picker-folder").textContent = folder;
    byId("picker-entries").replaceChildren(
      parent ? button("../", () => browse(parent), "Parent folder") : "",
      ...folders.map((entry) => button(`${entry}/`, () => browse(`${folder}/${entry}`))),
      ...files.map((entry) => button(entry, () => choose(entry))),
      listing.truncated ? "There are more. Type the name below." : "",
    );
  };

  byId("picker-title").textContent = purpose === "Open" ? "Open a notebook" : "Save as";
  byId("picker-confirm").textContent = purpose;
  byId("upload").hidden = purpose !== "Open";
  [field.value, dialog.returnValue] = [name, ""];
  await browse(start);

  dialog.showModal();
  field.select();
  await new Promise((resume) => (dialog.onclose = resume));
  return dialog.returnValue === "chosen" ? joinedPath(folder, field.value.trim()) : null;
}

/**
 * @param {Change} change
 * @param {() => void} undo
 * @returns {HTMLElement}
 */
function changeElement({ author, event, time, earlier_text }, undo) {
  const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  const words = `${AUTHORS[author]} ${event} a cell${earlier_text === null ? "" : ". It was:"}`;
  const action = button(earlier_text === null ? "Undo" : "Restore", undo);

  const item = element("li", {}, row(element("time", {}, when), words, action));
  if (earlier_text !== null) item.append(element("pre", {}, earlier_text || "(empty)"));
  return item;
}

/**
 * Lists the changes of a notebook, or of one cell, the newest first.
 * @param {{notebook_id: string, cell_id?: string}} target
 * @returns {Promise<void>}
 */
export async function showHistory(target) {
  const reply = await inOrder(() => call("history", target));
  if (!reply.ok) return;
  const dialog = /** @type {HTMLDialogElement} */ (byId("history-dialog"));
  const list = byId("changes");

  /** @type {Change[]} */
  const waiting = reply.changes;
  const undo = (/** @type {number} */ revision) => {
    dialog.close();
    inOrder(() => call("undo", { notebook_id: target.notebook_id, revision }));
  };
  const showMore = () => {
    for (const change of waiting.splice(0, MOST_CHANGES_AT_ONCE)) {
      list.append(changeElement(change, () => undo(change.revision)));
    }
    byId("older").hidden = waiting.length === 0;
  };

  list.replaceChildren(waiting.length === 0 ? "Nothing has been changed yet." : "");
  byId("older").onclick = showMore;
  showMore();
  dialog.showModal();
}
