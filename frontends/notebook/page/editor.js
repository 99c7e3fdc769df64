// The editor of a cell: CodeMirror, with our colours and our completions.

import { completions } from "./help.js";
import {
  EditorView,
  StreamLanguage,
  autocomplete,
  bracketMatching,
  classHighlighter,
  defaultKeymap,
  history,
  historyKeymap,
  keymap,
  placeholder,
  syntaxHighlighting,
} from "./vendor/libraries.js";

const KEYWORDS = /^(and|class|def|elif|else|for|from|if|import|in|lambda|not|or|return|while)\b/;

/** Colours only. The engine reads several notations, and this need tell none of them apart. */
const FORMULAS = StreamLanguage.define({
  /**
   * @param {any} stream
   * @returns {?string}
   */
  token(stream) {
    if (stream.match(/^#(?!.*&).*/)) return "comment";
    if (stream.match(/^"(\\.|[^"])*"?/)) return "string";
    if (stream.match(/^\d+(\.\d+)?/)) return "number";
    if (stream.match(KEYWORDS)) return "keyword";
    if (stream.match(/^[\p{L}_][\p{L}\d_]*(?=[([])/u)) return "macroName";
    if (!stream.match(/^[\p{L}_][\p{L}\d_]*/u)) stream.next();
    return null;
  },
});

/**
 * The menu opens by itself from the second letter on, since most variables have one.
 * @param {any} context
 * @returns {Promise<?object>}
 */
async function complete(context) {
  const word = context.matchBefore(/[\p{L}_][\p{L}\d_]*/u);
  if (!context.explicit && (word?.text.length ?? 0) < 2) return null;
  const from = word?.from ?? context.pos;
  return { from, options: await completions(), validFor: /^[\p{L}\d_]*$/u };
}

/**
 * Tab opens the menu, or takes its choice. Away from a name it moves the focus, as it should.
 * @param {any} view
 * @returns {boolean}
 */
function completeOnTab(view) {
  const { state } = view;
  if (autocomplete.currentCompletions(state).length > 0) {
    if (!autocomplete.selectedCompletion(state)) autocomplete.moveCompletionSelection(true)(view);
    return autocomplete.acceptCompletion(view);
  }
  const cursor = state.selection.main.head;
  const followsName = /[\p{L}_]\d*$/u.test(state.sliceDoc(Math.max(0, cursor - 8), cursor));
  return followsName && autocomplete.startCompletion(view);
}

/**
 * @typedef {object} Settings
 * @property {string} text
 * @property {string} style
 * @property {Record<string, (view: any) => boolean>} keys Each says whether it took the key.
 * @property {(text: string) => void} onType
 * @property {() => void} onBlur
 */

export class Editor {
  #isReplacing = false;

  /** @param {Settings} settings */
  constructor({ text, style, keys, onType, onBlur }) {
    const forInput = [
      FORMULAS,
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      // With nothing chosen at first, Enter after a name still starts a new line.
      autocomplete.autocompletion({
        override: [complete],
        selectOnOpen: false,
        interactionDelay: 0,
        icons: false,
      }),
      keymap.of([{ key: "Tab", run: completeOnTab }]),
    ];
    const hint = style === "Input" ? "A problem, then Shift Enter" : "Markdown, with $LaTeX$";

    this.view = new EditorView({
      doc: text,
      extensions: [
        keymap.of(Object.entries(keys).map(([key, run]) => ({ key, run }))),
        style === "Input" ? forInput : [],
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder(hint),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": `${style} cell` }),
        EditorView.domEventHandlers({ blur: () => void onBlur() }),
        EditorView.updateListener.of((/** @type {any} */ update) => {
          if (update.docChanged && !this.#isReplacing) onType(update.state.doc.toString());
        }),
      ],
    });
  }

  /**
   * Shows a text that the person did not type here.
   * @param {string} text
   * @returns {void}
   */
  show(text) {
    const { doc } = this.view.state;
    if (doc.eq(this.view.state.toText(text))) return;
    this.#isReplacing = true;
    this.view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
    this.#isReplacing = false;
  }

  /** @returns {void} */
  closeMenu() {
    autocomplete.closeCompletion(this.view);
  }

  /**
   * Whether the cursor can go no further up (-1) or down (1).
   * @param {number} direction
   * @returns {boolean}
   */
  isAtEdge(direction) {
    const cursor = this.view.state.selection.main;
    const edge = direction < 0 ? 0 : this.view.state.doc.length;
    const [here, there] = [cursor.head, edge].map((place) => this.view.coordsAtPos(place)?.top);
    return cursor.empty && Math.abs(here - there) < 4;
  }
}
