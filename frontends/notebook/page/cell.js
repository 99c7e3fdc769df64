// A cell on the page. It is plain text until it comes near the screen, and gets its editor and its
// typesetting only then, so that a long notebook shows at once.

import { showHistory } from "./dialogs.js";
import { button, element, notify, refresh, row } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { showMarkdown } from "./markdown.js";
import { dragHandle } from "./moving.js";
import { plainOutput, richOutput } from "./outputs.js";
import { call, inOrder } from "./server.js";
import { addCell, forget, neighbour } from "./sheet.js";

/** @import { Cell, Change, Contents } from "./server.js" */

const PAUSE_BEFORE_SENDING_MS = 400;
const EDITED = "Out of date: the cell has been edited since it ran.";

export class CellView {
  /** @type {Contents} */
  contents = {
    style: "Input",
    source: "",
    revision: 0,
    author: "person",
    count: null,
    by_agent: false,
    warning: null,
    attachments: null,
    outputs: [],
  };
  status = "unknown";
  /** @type {?string} */
  outdated = null;
  /** The agent's change to the person's text, until they accept it. @type {?Change} */
  mark = null;
  /** Whether the server has lost the cell while the person was writing in it. */
  isOrphan = false;
  /** Whether it has come near the screen. */
  isAwake = false;
  /** Whether a text cell shows its source. */
  isEditing = false;
  /** @type {?Editor} */
  editor = null;
  timer = 0;

  gutter = element("div", { className: "gutter" });
  source = element("div", { className: "source" });
  prose = element("div", { className: "prose", tabIndex: 0 });
  tools = element("div", { className: "row tools" });
  remarks = element("div", { className: "remarks" });
  outputs = element("div", { className: "outputs" });

  /**
   * @param {string} notebookId
   * @param {string} id
   */
  constructor(notebookId, id) {
    this.id = id;
    this.draft = new Draft(notebookId, id);
    this.target = this.draft.target;
    const parts = [this.gutter, this.source, this.prose, this.tools, this.remarks, this.outputs];
    this.element = element("section", { className: "cell", id: `cell-${id}` }, ...parts);

    this.prose.ondblclick = () => this.edit();
    this.prose.onkeydown = (event) => this.#onKeyInProse(event);
  }

  /**
   * Shows what the server says of the cell.
   * @param {Cell} cell
   * @param {?Change} mark
   * @returns {void}
   */
  update({ contents, status, outdated }, mark) {
    const isSame = status === this.status && outdated === this.outdated;
    if (!contents && isSame && mark?.revision === this.mark?.revision) return;
    Object.assign(this, { status, outdated, mark, isOrphan: false });

    if (contents) {
      this.draft.receive(contents);
      this.#restyle(contents.style);
      this.contents = contents;
    }
    this.render();
  }

  /** @returns {void} */
  wake() {
    if (this.isAwake) return;
    this.isAwake = true;
    this.render();
  }

  /** @returns {void} */
  render() {
    const { style, count, by_agent, outputs } = this.contents;
    const isRunning = this.status === "running";
    this.element.dataset.style = style;
    this.element.classList.toggle("asleep", !this.isAwake);
    this.element.classList.toggle("running", isRunning);
    this.element.classList.toggle("stale", this.notice !== null);

    const number = style === "Input" ? `[${isRunning ? "∗" : (count ?? " ")}]` : "";
    refresh(this.gutter, [number, by_agent], () => [
      number,
      element("small", {}, by_agent ? "agent" : ""),
    ]);
    this.#renderSource();
    this.#renderRemarks();
    const show = this.isAwake ? richOutput : plainOutput;
    refresh(this.outputs, [this.isAwake, outputs], () => outputs.map(show));
    if (this.isAwake) refresh(this.tools, style, () => this.#buttons());
  }

  /** @returns {?string} Why the outputs do not belong to what is shown, if they do not. */
  get notice() {
    if (this.contents.outputs.length === 0) return null;
    return this.draft.text === this.contents.source ? this.outdated : EDITED;
  }

  /** @returns {void} */
  #renderSource() {
    const { style, attachments } = this.contents;
    const { text, rival } = this.draft;
    const isProse = style === "Text" && !this.isEditing && !rival && text.trim() !== "";
    [this.source.hidden, this.prose.hidden] = [isProse, !isProse];

    if (!this.isAwake) {
      (isProse ? this.prose : this.source).textContent = text;
    } else if (isProse) {
      refresh(this.prose, [text, attachments], () => {
        const body = element("div", {});
        showMarkdown(body, text, this.target.notebook_id, attachments);
        return [body];
      });
    } else {
      this.editor ??= this.#newEditor();
      this.editor.show(text);
    }
  }

  /** @returns {Editor} */
  #newEditor() {
    const keys = Object.entries(this.#keys()).map(([key, action]) => [
      key,
      () => action() !== false,
    ]);
    const editor = new Editor({
      text: this.draft.text,
      style: this.contents.style,
      keys: Object.fromEntries(keys),
      onType: (text) => {
        this.draft.type(text);
        this.isEditing = true;
        this.element.classList.toggle("stale", this.notice !== null);
        this.#renderRemarks();
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.send(), PAUSE_BEFORE_SENDING_MS);
      },
      // The editor must not be changed while it reports an event.
      onBlur: () => queueMicrotask(() => this.#onBlur()),
    });
    this.source.replaceChildren(editor.view.dom);
    this.source.classList.add("with-editor");
    return editor;
  }

  /** @returns {void} */
  #onBlur() {
    if (this.editor?.view.hasFocus) return;
    this.draft.isHeld = false;
    // A text cell stays open while the person is only in another window.
    this.isEditing &&= this.source.contains(document.activeElement);
    this.render();
    this.send();
  }

  /**
   * Each style has an editor of its own.
   * @param {string} style
   * @returns {void}
   */
  #restyle(style) {
    if (style === this.contents.style) return;
    const hadFocus = this.element.contains(document.activeElement);
    const old = this.editor;
    this.editor = null;
    this.contents = { ...this.contents, style };
    old?.view.destroy();
    if (hadFocus) this.edit();
  }

  /** @returns {void} */
  #renderRemarks() {
    const { rival } = this.draft;
    const aborted = this.status === "aborted" ? "Aborted. Earlier definitions are kept." : null;
    const lines = [aborted, this.contents.warning, this.notice];

    refresh(this.remarks, [rival?.revision, this.isOrphan, this.mark?.revision, lines], () => {
      const remarks = lines.flatMap((line) => (line ? element("p", {}, line) : []));
      if (this.isOrphan) return [this.#orphanChoice(), ...remarks];
      if (rival) return [this.#conflictChoice(rival), ...remarks];
      return this.mark ? [this.#review(this.mark), ...remarks] : remarks;
    });
  }

  /**
   * @param {Contents} rival
   * @returns {HTMLElement}
   */
  #conflictChoice(rival) {
    const settle = (/** @type {string} */ text) => {
      this.draft.settle(text);
      this.render();
      inOrder(async () => (await this.#sendNow()) && call("accept", this.target));
    };
    const keepBoth = () => {
      addCell(this.contents.style, this, this.draft.text);
      settle(rival.source);
    };
    const choices = row(
      button("Keep mine", () => settle(this.draft.text)),
      button("Take theirs", () => settle(rival.source)),
      button("Keep both", keepBoth),
    );

    const words = `While you were typing, the ${rival.author} changed this cell to:`;
    const theirs = element("pre", {}, rival.source);
    return element("div", { className: "conflict", role: "alert" }, words, theirs, choices);
  }

  /** @returns {HTMLElement} */
  #orphanChoice() {
    const keep = () => {
      addCell(this.contents.style, this, this.draft.text);
      inOrder(() => call("accept", this.target));
      forget(this);
    };
    const choices = row(button("Keep my text", keep), button("Discard", () => forget(this)));
    const words = "While you were typing, this cell was deleted.";
    return element("div", { className: "conflict", role: "alert" }, words, choices);
  }

  /**
   * @param {Change} mark
   * @returns {HTMLElement}
   */
  #review({ revision, earlier_text }) {
    const choices = row(
      button("Undo", () => inOrder(() => call("undo", { ...this.target, revision }))),
      button("Accept", () => call("accept", this.target)),
    );
    const earlier = element("pre", {}, earlier_text ?? "");
    const words = "The agent changed this cell. It was:";
    return element("div", { className: "mark" }, words, earlier, choices);
  }

  /** @returns {HTMLElement[]} */
  #buttons() {
    const isInput = this.contents.style === "Input";
    return [
      isInput ? button("Run", () => this.run()) : button("Edit", () => this.edit()),
      button("+", () => addCell("Input", this), "Add a cell below"),
      button("↑", () => this.move({ up: true }), "Move up"),
      button("↓", () => this.move({ up: false }), "Move down"),
      dragHandle(this),
      button(isInput ? "To text" : "To input", () => this.toggleStyle()),
      button("↺", () => showHistory(this.target), "Earlier texts of this cell"),
      button("Delete", () => this.remove()),
    ];
  }

  /**
   * The keys in CodeMirror's notation. An action that returns false leaves the key to the editor.
   * @returns {Record<string, () => unknown>}
   */
  #keys() {
    const leave = (/** @type {number} */ direction) => {
      const isInside = !this.source.hidden && !this.editor?.isAtEdge(direction);
      return !isInside && (neighbour(this, direction)?.enter() ?? false);
    };
    return {
      "Shift-Enter": () => {
        this.run();
        return neighbour(this, 1)?.enter() ?? addCell("Input", this);
      },
      "Mod-Enter": () => this.run(),
      "Alt-Enter": () => addCell("Input", this),
      "Ctrl-m": () => this.toggleStyle(),
      "Alt-ArrowUp": () => this.move({ up: true }),
      "Alt-ArrowDown": () => this.move({ up: false }),
      ArrowUp: () => leave(-1),
      ArrowDown: () => leave(1),
      Backspace: () => {
        // A key that is held down stops at the start of the cell.
        const isHeldDown = event instanceof KeyboardEvent && event.repeat;
        if (this.draft.text !== "" || isHeldDown) return false;
        neighbour(this, -1)?.enter();
        return this.remove();
      },
      Escape: () => this.editor?.view.contentDOM.blur(),
    };
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {void}
   */
  #onKeyInProse(event) {
    if (event.target !== this.prose) return;
    const control = event.key === "Enter" ? "Mod" : "Ctrl";
    const modifiers = [
      event.shiftKey && "Shift",
      (event.ctrlKey || event.metaKey) && control,
      event.altKey && "Alt",
    ];
    const key = [...modifiers.filter(Boolean), event.key].join("-");
    const action = key === "Enter" ? () => this.edit() : this.#keys()[key];
    if (action && action() !== false) event.preventDefault();
  }

  /** Puts the cursor in its source. @returns {void} */
  edit() {
    this.isEditing = true;
    this.isAwake = true;
    this.render();
    this.editor?.view.focus();
    this.source.scrollIntoView({ block: "nearest" });
  }

  /** Takes the focus without opening a text cell for editing. @returns {true} */
  enter() {
    this.wake();
    if (this.source.hidden) this.prose.focus();
    else this.edit();
    return true;
  }

  /** @returns {Promise<boolean>} Whether the server has the text. */
  send() {
    clearTimeout(this.timer);
    this.timer = 0;
    return inOrder(() => this.#sendNow());
  }

  /** @returns {Promise<boolean>} */
  async #sendNow() {
    if (this.isOrphan) return false;
    return this.draft.send(() => {
      let above = neighbour(this, -1);
      while (above?.draft.isNew || above?.isOrphan) above = neighbour(above, -1);
      return { style: this.contents.style, after_cell_id: above?.id ?? "__start__" };
    });
  }

  /** @returns {boolean} Whether the person has yet to choose between two texts. */
  get isInConflict() {
    return this.isOrphan || this.draft.rival !== null;
  }

  /**
   * Sends the text, and then does something that needs the server to have it.
   * @param {string} tool
   * @param {() => object} [values]
   * @returns {Promise<void>}
   */
  #act(tool, values = () => ({})) {
    return inOrder(async () => {
      if (await this.#sendNow()) await call(tool, { ...this.target, ...values() });
      else if (this.isInConflict) notify("First choose which text of this cell to keep.");
      else notify("The server does not have this cell's text yet, so that was not done.");
    });
  }

  /** Runs an input cell, or typesets a text cell. @returns {void} */
  run() {
    this.editor?.closeMenu();
    if (this.contents.style === "Input") return void this.#act("start_cells");
    this.isEditing = false;
    this.render();
    this.enter();
    this.send();
  }

  /**
   * @param {{up: boolean} | {after_cell_id: string}} place
   * @returns {void}
   */
  move(place) {
    this.#act("move_cell", () => place);
  }

  /** @returns {void} */
  toggleStyle() {
    const style = this.contents.style === "Input" ? "Text" : "Input";
    const { draft } = this;
    this.#act("modify_cell", () => ({ content: draft.base, revision: draft.revision, style }));
  }

  /** The history keeps the cell, so there is no need to ask first. @returns {void} */
  remove() {
    this.draft.isHeld = false;
    this.#act("delete_cell", () => ({ revision: this.draft.revision }));
  }
}
