// The commands of the buttons and menus, by the ids of those, and the keys of the whole page.

import { pickPath, showHistory } from "./dialogs.js";
import { byId, download, element, notify } from "./dom.js";
import { exportedHtml } from "./export.js";
import { showHelp } from "./help.js";
import { currentNotebook, turnTo } from "./main.js";
import { ask, call, inOrder } from "./server.js";
import { addCell, allViews, runAll, sendAll, tryExample } from "./sheet.js";

/** @import { Notebook, Reply } from "./server.js" */

/**
 * Turns to a notebook that has just been created or opened.
 * @param {Reply} reply
 * @returns {Promise<boolean>} Whether it is now on the page.
 */
async function present(reply) {
  if (reply.warnings?.length) notify(reply.warnings.join("\n"));
  return reply.ok && turnTo(reply.notebook_id);
}

/** @returns {Promise<void>} */
export async function openExamples() {
  const reply = await call("create_examples", {});
  if (await present(reply)) await call("start_cells", { notebook_id: reply.notebook_id });
}

/** @returns {string} The folder of the open notebook's file, if it has one. */
function currentFolder() {
  return currentNotebook()?.path?.replace(/[^/]*$/, "") ?? "";
}

/** @returns {void} */
function upload() {
  const input = element("input", { type: "file", accept: ".ipynb,.nb" });
  input.onchange = async () => {
    /** @type {HTMLDialogElement} */ (byId("picker")).close();
    for (const file of input.files ?? []) {
      await present(await ask("/api/upload", new Blob([`${file.name}\n`, file])));
    }
  };
  input.click();
}

/**
 * @param {Notebook} notebook
 * @param {boolean} asksForPath
 * @returns {Promise<void>}
 */
async function save({ notebook_id, display_name, path: known }, asksForPath) {
  if (!(await sendAll("saving"))) return;
  const proposal = known?.replace(/.*\//, "") ?? `${display_name.replaceAll("/", "_")}.ipynb`;
  const chosen = asksForPath || !known ? await pickPath("Save", currentFolder(), proposal) : known;
  if (!chosen) return;

  const path = /\.ipynb$/i.test(chosen) ? chosen : `${chosen}.ipynb`;
  let reply = await call("save", { notebook_id, path }, ["FILE_CHANGED"]);
  if (reply.error?.code === "FILE_CHANGED") {
    if (!confirm(`${path} has other contents on disk. Overwrite it?`)) return notify("Not saved.");
    reply = await call("save", { notebook_id, path, overwrite: true });
  }
  if (reply.ok) notify(`Saved ${reply.path}`);
}

/** @type {Record<string, () => unknown>} */
const GENERAL_COMMANDS = {
  create: async () => {
    if (await present(await call("create", { title: "Untitled" }))) addCell("Input", null);
  },
  open: async () => {
    const path = await pickPath("Open", currentFolder(), "");
    if (path) await present(await call("open", { path }));
  },
  upload,
  examples: openExamples,
  help: showHelp,
  drawer: () => document.body.classList.add("drawer-open"),
  shade: () => {},
  theme: () => {
    const { dataset } = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = (dataset.theme ? dataset.theme === "dark" : prefersDark) ? "light" : "dark";
    localStorage.setItem("theme", dataset.theme);
  },
};

/** @type {Record<string, (notebook: Notebook) => unknown>} */
const NOTEBOOK_COMMANDS = {
  "run-all": runAll,
  abort: ({ notebook_id }) => call("abort_evaluation", { notebook_id }),
  restart: async ({ notebook_id }) => {
    if (!confirm("Restart the kernel? Its definitions will be gone.")) return;
    await call("restart_kernel", { notebook_id });
  },

  "add-input": () => addCell("Input", null),
  "add-text": () => addCell("Text", null),
  undo: async ({ notebook_id }) => {
    if (await sendAll("undoing")) await inOrder(() => call("undo", { notebook_id }));
  },
  history: ({ notebook_id }) => showHistory({ notebook_id }),

  save: (notebook) => save(notebook, false),
  "save-as": (notebook) => save(notebook, true),
  rename: async ({ notebook_id, display_name, path }) => {
    const title = prompt(path ? "Rename the notebook and its file" : "Rename", display_name);
    if (title) await call("rename", { notebook_id, title });
  },
  download: async ({ notebook_id, display_name }) => {
    if (!(await sendAll("downloading"))) return;
    const reply = await call("download", { notebook_id });
    if (reply.ok) download(`${display_name}.ipynb`, "application/x-ipynb+json", reply.text);
  },
  export: async ({ display_name }) => {
    if (!(await sendAll("exporting"))) return;
    await exportedHtml(display_name, allViews()).then(
      (html) => download(`${display_name}.html`, "text/html", html),
      () => notify("The server does not answer, so nothing was exported."),
    );
  },
  close: async ({ notebook_id, unsaved }) => {
    if (!(await sendAll("closing"))) return;
    if (unsaved && !confirm("Close, and lose the unsaved changes?")) return;
    const reply = await call("close", { notebook_id, discard: unsaved }, ["FILE_CHANGED"]);
    if (reply.error?.code !== "FILE_CHANGED") return;
    if (!confirm("Its file has been changed or removed. Close, and lose what is here?")) return;
    await call("close", { notebook_id, discard: true });
  },
};

/**
 * @param {string} id
 * @returns {void}
 */
function perform(id) {
  const notebook = currentNotebook();
  document.body.classList.remove("drawer-open");
  byId("more").removeAttribute("open");
  if (id in GENERAL_COMMANDS) GENERAL_COMMANDS[id]();
  else if (notebook) NOTEBOOK_COMMANDS[id](notebook);
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | undefined} The command of a key.
 */
function commandOf({ key, ctrlKey, metaKey, shiftKey, target }) {
  if (document.querySelector("dialog[open]")) return undefined;
  if (key === "F1") return "help";
  if (!ctrlKey && !metaKey) return undefined;
  // In an editor, Ctrl+Z is about that cell's text alone.
  const isInEditor = target instanceof HTMLElement && target.isContentEditable;
  if (key === "z" && !shiftKey) return isInEditor ? undefined : "undo";
  return { s: "save", ".": "abort" }[key];
}

/** @returns {void} */
export function connectCommands() {
  for (const id of Object.keys({ ...GENERAL_COMMANDS, ...NOTEBOOK_COMMANDS })) {
    byId(id).onclick = () => perform(id);
  }
  for (const part of document.querySelectorAll("[data-command]")) {
    part.addEventListener("click", () => perform(part.getAttribute("data-command") ?? ""));
  }
  for (const example of byId("starter").querySelectorAll(".example")) {
    example.addEventListener("click", () => tryExample(example.textContent ?? ""));
  }
  for (const closer of document.querySelectorAll("dialog .dismiss")) {
    closer.addEventListener("click", () => closer.closest("dialog")?.close());
  }

  addEventListener("click", ({ target }) => {
    const menu = byId("more");
    if (target instanceof Node && !menu.contains(target)) menu.removeAttribute("open");
  });
  addEventListener("keydown", (event) => {
    const id = commandOf(event);
    if (!id) return;
    event.preventDefault();
    perform(id);
  });
}
