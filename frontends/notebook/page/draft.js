// The text of a cell as the person has it, and its way to the server.
//
// What the person has typed is never replaced: if the cell changes meanwhile, they choose. Text
// that the server lacks is kept in the tab's storage, so that it outlives a reload.

import { call } from "./server.js";

/** @import { Contents } from "./server.js" */

/** The page has a place of its own for each of these. */
const EXPECTED = ["CELL_CHANGED", "OFFLINE"];

export class Draft {
  text = "";
  /** The server's text from which `text` started, and the revision of that. */
  base = "";
  revision = 0;
  /** Whether the server has yet to hear of the cell. */
  isNew = false;
  /** Whether the person has typed here, and the cursor has not left since. */
  isHeld = false;
  /** What someone else made of the cell meanwhile. @type {?Contents} */
  rival = null;
  /** Texts that were sent, and may have arrived though no reply did. @type {Set<string>} */
  #unconfirmed = new Set();

  /**
   * @param {string} notebookId
   * @param {string} cellId
   */
  constructor(notebookId, cellId) {
    this.target = { notebook_id: notebookId, cell_id: cellId };
    this.key = `draft:${notebookId}:${cellId}`;
    Object.assign(this, JSON.parse(sessionStorage.getItem(this.key) ?? "{}"));
  }

  /**
   * The ids of the cells of a notebook for which the tab has kept text.
   * @param {string} notebookId
   * @returns {string[]}
   */
  static kept(notebookId) {
    const prefix = `draft:${notebookId}:`;
    const keys = Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => key.slice(prefix.length));
  }

  /** @returns {boolean} Whether the server lacks something. */
  get isUnsent() {
    return this.isNew || this.text !== this.base;
  }

  /**
   * @param {string} text
   * @returns {void}
   */
  type(text) {
    this.text = text;
    this.isHeld = true;
    this.#keep();
  }

  /**
   * Takes note of what the server holds.
   * @param {Contents} contents
   * @returns {void}
   */
  receive(contents) {
    const { source, revision, author } = contents;
    if (revision < this.revision) return;
    this.isNew = false;

    const isOwn = source === this.text || source === this.base || this.#unconfirmed.has(source);
    if (!isOwn && (this.isUnsent || (this.isHeld && author !== "person"))) {
      this.rival = contents;
      return;
    }
    if (!isOwn) this.text = source;
    this.#agree(source, revision);
  }

  /**
   * Ends a conflict.
   * @param {string} text The text that is to stand.
   * @returns {void}
   */
  settle(text) {
    this.text = text;
    this.isHeld = false;
    this.#agree(this.rival?.source ?? text, this.rival?.revision ?? this.revision);
  }

  /**
   * Call it through `inOrder`.
   * @param {() => {style: string, after_cell_id: string}} placement For a new cell.
   * @returns {Promise<boolean>} Whether the server has the text.
   */
  async send(placement) {
    if (this.rival || !this.isUnsent) return !this.rival;
    const { text: content, revision } = this;
    this.#unconfirmed.add(content);

    const reply = this.isNew
      ? await call("insert_cell", { ...this.target, content, ...placement() }, EXPECTED)
      : await call("modify_cell", { ...this.target, content, revision }, EXPECTED);
    if (reply.error?.code !== "OFFLINE") this.#unconfirmed.delete(content);
    if (reply.ok && reply.revision >= this.revision) {
      this.isNew = false;
      this.#agree(content, reply.revision);
    }
    return reply.ok;
  }

  /**
   * @param {string} base
   * @param {number} revision
   * @returns {void}
   */
  #agree(base, revision) {
    this.#unconfirmed.delete(base);
    this.base = base;
    this.revision = revision;
    // A reply may come after the news of a later change.
    if (this.rival && this.rival.revision <= revision) this.rival = null;
    this.#keep();
  }

  /** @returns {void} */
  #keep() {
    const { text, base, revision } = this;
    try {
      if (text === base) sessionStorage.removeItem(this.key);
      else sessionStorage.setItem(this.key, JSON.stringify({ text, base, revision }));
    } catch {
      // The storage is full. The text is still in the editor, and leaving the page asks first.
    }
  }
}
