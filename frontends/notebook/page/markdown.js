// Text cells and formulas: Markdown by markdown-it, and LaTeX by KaTeX.
//
// HTML in a cell stays text, and KaTeX's commands that make links or styles are off.

import { element } from "./dom.js";
import { post } from "./server.js";
import { MarkdownIt, katex } from "./vendor/libraries.js";

/** @import { Contents } from "./server.js" */

const KATEX_OPTIONS = { strict: "ignore", trust: false, maxSize: 50 };

/**
 * The ways in which Jupyter's text cells mark a formula, each with whether it is displayed. A price
 * such as `$5 or $6` is none, by Pandoc's rule on spaces and digits.
 * @type {[RegExp, boolean][]}
 */
const FORMULAS = [
  [/\$\$(?<latex>[^]+?)\$\$/y, true],
  [/\\\[(?<latex>[^]+?)\\\]/y, true],
  [/(?<latex>\\begin\{([a-zA-Z]+\*?)\}[^]+?\\end\{\2\})/y, true],
  [/\\\((?<latex>[^]+?)\\\)/y, false],
  [/\$(?!\s)(?<latex>(?:\\[^]|[^$\\])+?)(?<!\s)\$(?!\d)/y, false],
  [/\$ (?<latex>(?:\\.|[^$\\\n])+?) \$(?!\d)/y, false],
];

/**
 * @param {string} text
 * @param {number} start
 * @returns {?{latex: string, isDisplayed: boolean, end: number}}
 */
function formulaAt(text, start) {
  if (!"$\\".includes(text[start])) return null;
  for (const [pattern, isDisplayed] of FORMULAS) {
    pattern.lastIndex = start;
    const latex = pattern.exec(text)?.groups?.latex;
    if (latex) return { latex, isDisplayed, end: pattern.lastIndex };
  }
  return null;
}

/**
 * @param {any} state
 * @param {boolean} isOnlyAsking
 * @returns {boolean}
 */
function inlineFormula(state, isOnlyAsking) {
  const formula = formulaAt(state.src, state.pos);
  if (!formula || formula.end > state.posMax) return false;
  if (!isOnlyAsking) state.push("formula", "", 0).meta = formula;
  state.pos = formula.end;
  return true;
}

/**
 * A formula with lines of its own is taken whole, before a line such as `- y` can start a list.
 * @param {any} state
 * @param {number} first
 * @param {number} limit
 * @param {boolean} isOnlyAsking
 * @returns {boolean}
 */
function blockFormula(state, first, limit, isOnlyAsking) {
  if (!"$\\".includes(state.src[state.bMarks[first] + state.tShift[first]])) return false;
  const text = state.getLines(first, limit, state.blkIndent, false).trimStart();
  const formula = formulaAt(text, 0);
  if (!formula?.isDisplayed || !/^[ \t]*(\n|$)/.test(text.slice(formula.end))) return false;
  if (isOnlyAsking) return true;

  state.push("formula", "", 0).meta = formula;
  state.line = first + text.slice(0, formula.end).split("\n").length;
  return true;
}

const markdown = new MarkdownIt({ html: false, linkify: true });
markdown.inline.ruler.before("escape", "formula", inlineFormula);
markdown.block.ruler.after("fence", "formula", blockFormula, { alt: ["paragraph"] });

markdown.renderer.rules.formula = (/** @type {any[]} */ tokens, /** @type {number} */ index) => {
  const { latex, isDisplayed } = tokens[index].meta;
  const options = { ...KATEX_OPTIONS, displayMode: isDisplayed, throwOnError: false };
  try {
    return katex.renderToString(latex, options);
  } catch {
    return `<code>${markdown.utils.escapeHtml(latex)}</code>`;
  }
};

// The browser must not fetch a picture itself, so its address waits in another attribute.
markdown.renderer.rules.image = (/** @type {any[]} */ tokens, /** @type {number} */ index) => {
  const [address, text] = [tokens[index].attrGet("src"), tokens[index].content];
  const { escapeHtml } = markdown.utils;
  return `<img data-address="${escapeHtml(address)}" alt="${escapeHtml(text)}">`;
};

/**
 * An image as an address. As an image, an SVG can run no script.
 * @param {string} type
 * @param {string} data Base64, or the text of an SVG.
 * @returns {string}
 */
export function imageAddress(type, data) {
  if (/^\s*</.test(data)) return `data:${type},${encodeURIComponent(data)}`;
  return `data:${type};base64,${data.replace(/\s/g, "")}`;
}

/**
 * The data of a picture that is attached to the cell, or lies beside the notebook.
 * @param {string} address
 * @param {string} notebookId
 * @param {Contents["attachments"]} attachments
 * @returns {Promise<?string>}
 */
async function pictureAt(address, notebookId, attachments) {
  if (address.startsWith("data:")) return address;
  const name = decodeURIComponent(address);
  if (name.startsWith("attachment:")) {
    const kinds = Object.entries(attachments?.[name.slice("attachment:".length)] ?? {});
    const found = kinds.find(([type]) => /^image\/[\w+]+$/.test(type));
    return found ? imageAddress(found[0], [found[1]].flat().join("")) : null;
  }
  if (/^\w+:/.test(name)) return null;

  const response = await post("/api/image", { notebook_id: notebookId, name });
  if (!response.ok) return null;
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((resume) => (reader.onloadend = resume));
  return String(reader.result);
}

/**
 * What stands for a picture that is not shown. One on the web is a link, since fetching it would
 * tell its host that the notebook was opened.
 * @param {string} address
 * @param {string} text
 * @returns {HTMLElement}
 */
function missingPicture(address, text) {
  if (/^https?:/.test(address)) return element("a", { href: address }, `Image: ${text || address}`);
  return element("em", {}, `Image not found: ${text || address}`);
}

/**
 * Fills `part` with a text cell. The text is there at once, and the pictures when this resolves.
 * @param {HTMLElement} part
 * @param {string} source
 * @param {string} notebookId
 * @param {Contents["attachments"]} attachments
 * @returns {Promise<void>}
 */
export async function showMarkdown(part, source, notebookId, attachments) {
  part.innerHTML = markdown.render(source);
  for (const image of part.querySelectorAll("img")) {
    const address = image.dataset.address ?? "";
    const data = await pictureAt(address, notebookId, attachments).catch(() => null);
    delete image.dataset.address;
    if (data) image.src = data;
    else image.replaceWith(missingPicture(address, image.alt));
  }

  for (const link of part.querySelectorAll("a")) {
    const isOutward = /^(https?|mailto):/.test(link.getAttribute("href") ?? "");
    if (isOutward) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    else link.removeAttribute("href");
  }
}

/**
 * A result, typeset so that it can break into lines at its operators.
 * @param {string} latex
 * @returns {?HTMLElement} Nothing if KaTeX cannot read it.
 */
export function typeset(latex) {
  const formula = element("div", { className: "formula" });
  try {
    katex.render(`\\displaystyle ${latex}`, formula, KATEX_OPTIONS);
    return formula;
  } catch {
    return null;
  }
}
