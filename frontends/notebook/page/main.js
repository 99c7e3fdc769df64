// Follows the server's state, and wires up the commands.

let currentId = sessionStorage.getItem("notebook") ?? "";
/** @type {Notebook | undefined} */
let current;
/** @type {?string | undefined} */
let lastInFront;
let waiting = new AbortController();

/** @returns {Promise<boolean>} Whether the server has everything that was typed. */
async function saveDrafts() {
  return (await Promise.all([...views.values()].map((view) => view.save()))).every(Boolean);
}

/** @param {string} id @returns {Promise<void>} */
async function turnTo(id) {
  if (id === currentId) return;
  if (!(await saveDrafts())) return notify("A cell here has text that is not saved yet.");
  currentId = id;
  sessionStorage.setItem("notebook", id);
  views.clear();
  byId("cells").replaceChildren();
  waiting.abort();
}

/** @param {State} state @returns {void} */
function show(state) {
  const visible = state.notebooks.filter((notebook) => notebook.visible);
  current = state.notebooks.find((notebook) => notebook.notebook_id === currentId);
  showPanels(state, current);
  showCells(currentId, state.cells ?? []);
  // The page follows the agent to a new notebook, but not while the person is typing.
  const inFront = visible.find((notebook) => notebook.notebook_id === state.in_front);
  const isNew = lastInFront !== undefined && lastInFront !== state.in_front && !byId("cells").contains(document.activeElement);
  lastInFront = state.in_front;
  if (!current?.visible || (isNew && inFront)) turnTo((inFront ?? visible.at(-1))?.notebook_id ?? "");
}

/** @returns {Promise<never>} */
async function follow() {
  /** @type {?number} */
  let since = null;
  for (;;) {
    waiting = new AbortController();
    const { signal } = waiting;
    try {
      const response = await post("/api/state", { since, notebook_id: currentId }, signal);
      const isLocked = response.status === 401;
      [byId("locked").hidden, byId("app").hidden] = [!isLocked, isLocked && ![...views.values()].some((view) => view.isDirty)];
      if (isLocked) await new Promise((resume) => addEventListener("hashchange", resume, { once: true }));
      /** @type {State} */
      const state = await response.json();
      since = isLocked ? null : state.version;
      if (!isLocked && !signal.aborted) show(state);
      await new Promise((resume) => setTimeout(resume, 20));
    } catch {
      since = null;
      if (!signal.aborted) {
        notify("The server does not answer. Trying again…");
        await new Promise((resume) => setTimeout(resume, 1500));
      }
    }
    if (signal.aborted) since = null;
  }
}

/** @param {boolean} asksForPath @returns {Promise<void>} */
async function save(asksForPath) {
  if (!current || !(await saveDrafts())) return;
  const path = asksForPath || !current.path ? prompt("Save as (a full path)", current.path ?? `~/${current.display_name}.ipynb`) : current.path;
  if (!path) return;
  let reply = await call("save", { notebook_id: currentId, path }, "FILE_CHANGED");
  if (reply.error?.code === "FILE_CHANGED" && confirm(`${path} has other contents on disk. Overwrite it?`)) {
    reply = await call("save", { notebook_id: currentId, path, overwrite: true });
  }
  if (reply.ok) notify(`Saved ${reply.path}`);
}

/** @param {string} tool @param {string} key @param {?string} answer @returns {Promise<void>} */
async function begin(tool, key, answer) {
  const reply = answer ? await call(tool, { [key]: answer.trim() }) : undefined;
  if (!reply?.notebook_id) return;
  await turnTo(reply.notebook_id);
  if (tool === "create") await addCell(reply.notebook_id, "Input", "__end__");
  if (reply.warnings?.length) notify(reply.warnings.join("\n"));
}

/** @type {Record<string, () => unknown>} */
const COMMANDS = {
  create: () => begin("create", "title", prompt("Title", "Untitled")),
  open: () => begin("open", "path", prompt("The full path of an .ipynb or .nb file")),
  save: () => save(false),
  "save-as": () => save(true),
  abort: () => call("abort_evaluation", { notebook_id: currentId }),
  restart: () => confirm("Restart the kernel? Its definitions will be gone.") && call("restart_kernel", { notebook_id: currentId }),
  close: () => (!current?.unsaved || confirm("Close, and lose the unsaved changes?")) && call("close", { notebook_id: currentId, discard: current?.unsaved }),
  "add-input": () => addCell(currentId, "Input", "__end__"),
  "add-text": () => addCell(currentId, "Text", "__end__"),
  "run-all": async () => {
    for (const { id } of [...byId("cells").children]) if (!(await views.get(id.slice("cell-".length))?.run())) break;
  },
  theme: () => {
    const isDark = (localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
    localStorage.setItem("theme", (document.documentElement.dataset.theme = isDark ? "light" : "dark"));
  },
};

for (const [id, command] of Object.entries(COMMANDS)) byId(id).onclick = command;
addEventListener("keydown", (event) => {
  const command = (event.ctrlKey || event.metaKey) && { s: "save", ".": "abort" }[event.key];
  if (!command) return;
  event.preventDefault();
  COMMANDS[command]();
});
addEventListener("beforeunload", (event) => [...views.values()].some((view) => view.isDirty) && event.preventDefault());
addEventListener("resize", () => views.forEach((view) => view.fit()));
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
follow();
