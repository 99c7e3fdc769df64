// The outputs of a cell.

import { button, element, notify, row } from "./dom.js";
import { imageAddress, typeset } from "./markdown.js";

/** @import { Output } from "./server.js" */

/** A longer formula is slow to typeset, and easier to read as text. */
const LONGEST_FORMULA = 4000;

/** Python's tracebacks are coloured for a terminal. */
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

/** A formula that cannot be broken to fit its place gives way to its text, which can. */
const fitting = new ResizeObserver((entries) => {
  const formulas = entries.map((entry) => entry.target);
  const overflows = formulas.map((formula) => formula.scrollWidth > formula.clientWidth + 4);
  formulas.forEach((formula, index) => {
    if (formula.isConnected) formula.parentElement?.classList.toggle("too-wide", overflows[index]);
    else fitting.unobserve(formula);
  });
});

/**
 * @param {string} text
 * @returns {Promise<void>}
 */
async function copy(text) {
  await navigator.clipboard.writeText(text).then(
    () => notify("Copied."),
    () => notify("The browser does not allow copying."),
  );
}

/**
 * @param {Output} output
 * @returns {HTMLElement}
 */
function copyButtons({ text, latex }) {
  // Without its decimal and its notes, a result can be pasted into a cell.
  const result = latex ? text.split("\n")[0].split(" ≈ ")[0] : text;
  const buttons = row(button("Copy", () => copy(result)));
  if (latex) buttons.append(button("LaTeX", () => copy(latex), "Copy as LaTeX"));
  buttons.classList.add("copy");
  return buttons;
}

/**
 * An output as text, which is quick to make.
 * @param {Output} output
 * @returns {HTMLElement}
 */
export function plainOutput({ kind, text }) {
  const shown = element("pre", {}, text.replace(COLOUR_CODES, ""));
  return element("div", { className: `output ${kind}` }, shown);
}

/**
 * An output with its picture or its typeset formula.
 * @param {Output} output
 * @returns {HTMLElement}
 */
export function richOutput(output) {
  const { text, latex, image, notes, check } = output;
  const box = plainOutput(output);
  const formula = latex && !image && latex.length <= LONGEST_FORMULA ? typeset(latex) : null;
  const lines = notes.map((note) => element("p", { className: "note" }, String(note)));

  if (image) {
    const picture = element("img", { src: imageAddress(image.type, image.data), alt: text });
    box.replaceChildren(picture, ...lines);
  } else if (formula) {
    const allLines = text.split("\n");
    const result = allLines.slice(0, allLines.length - notes.length).join("\n");
    box.replaceChildren(formula, element("pre", { className: "instead" }, result), ...lines);
    fitting.observe(formula);
  }

  if (check) box.append(element("p", { className: "note check" }, `✓ ${check}`));
  if (output.kind === "result" && !image) box.append(copyButtons(output));
  return box;
}
