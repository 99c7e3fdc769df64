// The manual of the verbs: the searchable help, and the entries of the completion menu.

import { button, byId, element } from "./dom.js";
import { ask } from "./server.js";
import { definedNames, tryExample } from "./sheet.js";

/** @typedef {{names: string[], usage: string[], summary: string, example: ?string}} Entry */

const MOST_MATCHES = 60;

/** @type {Entry[]} */
let manual = [];

/** @returns {Promise<Entry[]>} */
async function entries() {
  if (manual.length === 0) manual = (await ask("/api/help", {}, ["OFFLINE"])).entries ?? [];
  return manual;
}

/** @returns {Promise<object[]>} The options of the completion menu, the user's own names first. */
export async function completions() {
  const own = definedNames().map((label) => ({ label, detail: "defined here", boost: 50 }));
  const builtIn = (await entries()).flatMap(({ names, summary }) =>
    names.map((label, index) => ({ label, detail: summary, boost: index === 0 ? 1 : 0 })),
  );
  return [...own, ...builtIn];
}

/**
 * @param {Entry} entry
 * @returns {HTMLElement}
 */
function entryElement({ names, usage, summary, example }) {
  const aliases = names.length > 1 ? ` Also: ${names.slice(1).join(", ")}.` : "";
  const item = element("li", {}, element("code", {}, usage.join("  or  ")));
  item.append(element("p", {}, `${summary}.${aliases}`));
  if (!example) return item;

  const run = () => {
    dialog().close();
    tryExample(example);
  };
  const offer = Object.assign(button(example, run), { className: "example", title: "Run this" });
  offer.disabled = Boolean(byId("sheet").hidden);
  item.append(offer);
  return item;
}

/** @returns {HTMLDialogElement} */
function dialog() {
  return /** @type {HTMLDialogElement} */ (byId("help-dialog"));
}

/** @returns {Promise<void>} */
export async function showHelp() {
  const query = /** @type {HTMLInputElement} */ (byId("help-query"));
  const search = async () => {
    const words = query.value;
    /** @type {Entry[]} */
    const matches = (await ask("/api/help", { query: words })).entries ?? [];
    if (words !== query.value) return;

    byId("help-matches").replaceChildren(...matches.slice(0, MOST_MATCHES).map(entryElement));
    const rest = matches.length > MOST_MATCHES ? ` The first ${MOST_MATCHES} are shown.` : "";
    byId("help-count").textContent = `${matches.length} found.${rest}`;
  };

  query.oninput = search;
  dialog().showModal();
  query.select();
  await search();
}
