// A cell on the page. What the person has typed is never replaced: if the cell changes meanwhile, they choose.

/** @type {Map<string, CellView>} */
const views = new Map();

/** The id of a cell to focus as soon as it arrives. @type {string | undefined} */
let awaitedCell;

/** @param {Output} output @returns {HTMLElement} */
function outputElement(output) {
  const box = element("div", { className: `output ${output.kind}` });
  // As an image, an SVG can run no script.
  const src = output.svg ? `data:image/svg+xml,${encodeURIComponent(output.svg)}` : output.png && `data:image/png;base64,${output.png}`;
  if (src) box.append(element("img", { src, alt: output.text }));
  else if (output.html) box.append(element("div", { title: output.text }, ...fromMarkup(output.html)));
  else box.append(element("pre", {}, output.text));
  if (src || output.html) box.append(...output.notes.map((note) => element("p", {}, String(note))));
  if (output.check) box.append(element("p", { className: "check" }, `✓ ${output.check}`));
  return box;
}

/** @param {string} notebook_id @param {string} style @param {string} after_cell_id @param {string} [content] @returns {Promise<Reply>} */
async function addCell(notebook_id, style, after_cell_id, content = "") {
  const reply = await call("insert_cell", { notebook_id, style, after_cell_id, content });
  const view = views.get(reply.cell_id ?? "");
  if (view) view.focus();
  else awaitedCell = reply.cell_id;
  return reply;
}

class CellView {
  /** @param {string} notebookId @param {Cell} cell */
  constructor(notebookId, cell) {
    this.target = { notebook_id: notebookId, cell_id: cell.id };
    this.cell = cell;
    /** The source that the text in the editor started from. */
    this.base = cell.source;
    /** Our own recent sources, which the server may still be echoing. @type {Set<string>} */
    this.echoes = new Set();
    this.shown = "";
    this.timer = 0;
    this.isDeleted = false;
    this.saving = Promise.resolve(true);
    this.editor = element("textarea", { value: cell.source, rows: 1, spellcheck: false, ariaLabel: "Cell" });
    this.gutter = element("div", { className: "gutter" });
    this.prose = element("div", { className: "prose", tabIndex: 0, ondblclick: () => this.focus() });
    this.conflict = element("div", { className: "conflict", hidden: true, role: "alert" });
    this.outputs = element("div", {});
    const tools = [button("Run", () => this.run()), button("Add below", () => this.addBelow()), button("Delete", () => this.remove())];
    const parts = [this.gutter, this.editor, this.prose, element("p", { className: "row tools" }, ...tools), this.conflict, this.outputs];
    this.element = element("section", { className: "cell", id: `cell-${cell.id}` }, ...parts);
    this.editor.oninput = () => {
      this.fit();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.save(), 500);
    };
    this.editor.onblur = () => this.save().then(() => this.layOut());
    this.editor.onkeydown = this.prose.onkeydown = (event) => this.onKey(event);
  }

  /** @returns {boolean} */
  get isDirty() {
    return this.editor.value !== this.base;
  }

  /** @param {Cell} cell @returns {void} */
  update(cell) {
    this.cell = cell;
    if (cell.source === this.base || cell.source === this.editor.value) {
      this.base = cell.source;
      this.echoes.clear();
      this.conflict.hidden = true;
    } else if (!this.echoes.has(cell.source)) {
      if (this.isDirty) this.offerChoice();
      else this.base = this.editor.value = cell.source;
    }
    const shown = JSON.stringify(cell);
    if (shown === this.shown) return;
    this.shown = shown;
    this.element.dataset.style = cell.style;
    this.element.classList.toggle("running", cell.status === "running");
    this.element.classList.toggle("stale", cell.stale);
    const count = cell.style === "Input" ? `[${cell.status === "running" ? "∗" : (cell.count ?? " ")}]` : "";
    this.gutter.replaceChildren(count, element("small", {}, cell.by_agent ? "agent" : ""));
    this.prose.replaceChildren(...fromMarkup(cell.html ?? ""));
    const remark = cell.status === "aborted" ? "Aborted. Earlier definitions are kept." : cell.warning;
    this.outputs.replaceChildren(...cell.outputs.map(outputElement), remark ? element("p", { className: "remark" }, remark) : "");
    this.layOut();
  }

  /** A text cell shows its source only while it is being edited. @returns {void} */
  layOut() {
    const isTypeset = this.cell.style === "Text" && document.activeElement !== this.editor && !this.isDirty && this.base.trim() !== "";
    [this.editor.hidden, this.prose.hidden] = [isTypeset, !isTypeset];
    this.fit();
  }

  /** @returns {void} */
  fit() {
    this.editor.style.height = "auto";
    this.editor.style.height = `${this.editor.scrollHeight + 2}px`;
  }

  /** @returns {void} */
  focus() {
    this.editor.hidden = false;
    this.editor.focus();
    this.layOut();
  }

  /** @returns {void} */
  offerChoice() {
    const resolve = (/** @type {string} */ text) => {
      [this.base, this.editor.value, this.conflict.hidden] = [this.cell.source, text, true];
      this.fit();
      return this.save();
    };
    const keepBoth = async () => {
      const reply = await addCell(this.target.notebook_id, this.cell.style, this.cell.id, this.editor.value);
      if (reply.ok) resolve(this.cell.source);
    };
    const choices = [button("Keep mine", () => resolve(this.editor.value)), button("Take theirs", () => resolve(this.cell.source)), button("Keep both", keepBoth)];
    this.conflict.replaceChildren("While you were typing, this cell became:", element("pre", {}, this.cell.source), element("p", { className: "row" }, ...choices));
    this.conflict.hidden = false;
  }

  /** The server no longer has this cell. @returns {void} */
  retire() {
    const forget = () => {
      this.element.remove();
      views.delete(this.cell.id);
    };
    if (!this.isDirty) return forget();
    if (this.isDeleted) return;
    const restore = async () => (await addCell(this.target.notebook_id, this.cell.style, "__end__", this.editor.value)).ok && forget();
    const choices = element("p", { className: "row" }, button("Restore with my text", restore), button("Discard", forget));
    this.conflict.replaceChildren("While you were typing, this cell was deleted.", choices);
    [this.isDeleted, this.conflict.hidden] = [true, false];
  }

  /** Saves go one at a time. @returns {Promise<boolean>} Whether the server has the editor's text. */
  save() {
    clearTimeout(this.timer);
    this.saving = this.saving.then(async () => {
      const [base, content] = [this.base, this.editor.value];
      if (!this.conflict.hidden || content === base) return this.conflict.hidden === true;
      this.echoes.add(content).add(base);
      const { ok } = await call("modify_cell", { ...this.target, base, content }, "CELL_CHANGED");
      if (!ok) this.echoes.clear();
      else if (this.base === base) this.base = content;
      return ok;
    });
    return this.saving;
  }

  /** @returns {Promise<boolean>} Whether the cells after it can go on. */
  async run() {
    if (!(await this.save())) return false;
    if (this.cell.style !== "Input") return true;
    const reply = await call("run_cell", this.target);
    return reply.status === "finished" && !reply.messages?.some((message) => message.includes("Error: "));
  }

  /** @returns {Promise<Reply>} */
  addBelow() {
    return addCell(this.target.notebook_id, "Input", this.cell.id);
  }

  /** @returns {Promise<void>} */
  async remove() {
    if (this.editor.value.trim() && !confirm("Delete this cell?")) return;
    this.neighbour(-1)?.focus();
    if (await this.save()) await call("delete_cell", { ...this.target, base: this.base });
  }

  /** @param {number} direction @returns {CellView | undefined} */
  neighbour(direction) {
    const other = direction < 0 ? this.element.previousElementSibling : this.element.nextElementSibling;
    return views.get(other?.id.slice("cell-".length) ?? "");
  }

  /** @returns {Promise<void>} */
  async complete() {
    const text = this.editor.value.slice(0, this.editor.selectionStart);
    /** @type {{prefix: string, names: string[]}} */
    const { prefix, names } = await (await post("/api/complete", { text })).json();
    const common = names.reduce((shared, name) => {
      while (!name.startsWith(shared)) shared = shared.slice(0, -1);
      return shared;
    }, names[0] ?? prefix);
    this.editor.setRangeText(common.slice(prefix.length), text.length, text.length, "end");
    if (names.length > 1) notify(names.slice(0, 30).join("   "));
  }

  /** @param {KeyboardEvent} event @returns {void} */
  onKey(event) {
    const { value, selectionStart: cursor } = this.editor;
    const [control, direction] = [event.ctrlKey || event.metaKey, { ArrowUp: -1, ArrowDown: 1 }[event.key] ?? 0];
    const isAtEdge = this.editor.hidden || (direction < 0 ? cursor === 0 : cursor === value.length);
    if (event.key === "Enter" && event.shiftKey) {
      this.run();
      const next = this.neighbour(1);
      if (next) next.enter();
      else this.addBelow();
    } else if (event.key === "Enter" && control) this.run();
    else if (event.key === "Enter" && event.altKey) this.addBelow();
    else if (event.key === "Enter" && this.editor.hidden) this.focus();
    else if (event.key === "Escape") this.editor.blur();
    else if (event.key === "Backspace" && value === "" && !event.repeat) this.remove();
    else if (event.key === "m" && control) {
      const style = this.cell.style === "Input" ? "Text" : "Input";
      this.save().then(async (isSaved) => isSaved && call("modify_cell", { ...this.target, base: this.base, content: this.base, style }));
    } else if (direction && event.altKey) call("move_cell", { ...this.target, up: direction < 0 });
    else if (direction && isAtEdge && !event.shiftKey) this.neighbour(direction)?.enter();
    else if (event.key === "Tab" && !event.shiftKey && this.cell.style === "Input" && /[a-z_]$/i.test(value.slice(0, cursor))) this.complete();
    else return;
    event.preventDefault();
  }

  /** Takes the focus without opening a text cell for editing. @returns {void} */
  enter() {
    (this.editor.hidden ? this.prose : this.editor).focus();
  }
}

/** @param {string} notebookId @param {Cell[]} cells @returns {void} */
function showCells(notebookId, cells) {
  const [list, focused] = [byId("cells"), document.activeElement];
  const last = list.lastElementChild;
  const isFollowing = last !== null && last.getBoundingClientRect().bottom < innerHeight && !list.contains(focused);
  const ids = new Set(cells.map((cell) => cell.id));
  for (const view of views.values()) if (!ids.has(view.cell.id)) view.retire();
  let place = list.firstElementChild;
  for (const cell of cells) {
    const view = views.get(cell.id) ?? new CellView(notebookId, cell);
    views.set(cell.id, view);
    while (place && !ids.has(place.id.slice("cell-".length))) place = place.nextElementSibling;
    if (view.element === place) place = place.nextElementSibling;
    else list.insertBefore(view.element, place);
    view.update(cell);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  const awaited = views.get(awaitedCell ?? "");
  if (awaited) {
    awaitedCell = undefined;
    awaited.focus();
  } else if (isFollowing) list.lastElementChild?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}
