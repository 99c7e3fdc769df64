// A notebook as one HTML file, which needs no script and no other file.

import { element } from "./dom.js";
import { showMarkdown } from "./markdown.js";
import { richOutput } from "./outputs.js";

/** @import { CellView } from "./cell.js" */

const STYLE_SHEETS = ["/page/vendor/libraries.css", "/page/style.css"];
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

/**
 * @param {CellView} view
 * @returns {Promise<HTMLElement>}
 */
async function cellElement({ contents, draft, notice, target }) {
  const cell = element("section", { className: notice ? "cell stale" : "cell" });
  if (contents.style === "Text") {
    const body = element("div", {});
    await showMarkdown(body, draft.text, target.notebook_id, contents.attachments);
    cell.append(element("div", { className: "prose" }, body));
    return cell;
  }

  cell.append(
    element("div", { className: "gutter" }, contents.count ? `[${contents.count}]` : ""),
    element("div", { className: "source" }, draft.text),
    element("div", { className: "remarks" }, notice ? element("p", {}, notice) : ""),
    element("div", { className: "outputs" }, ...contents.outputs.map(richOutput)),
  );
  for (const buttons of cell.querySelectorAll(".copy")) buttons.remove();
  return cell;
}

/**
 * @param {string} title
 * @param {CellView[]} views
 * @returns {Promise<string>}
 */
export async function exportedHtml(title, views) {
  const styles = await Promise.all(STYLE_SHEETS.map(async (path) => (await fetch(path)).text()));
  const cells = await Promise.all(views.filter((view) => view.draft.text).map(cellElement));

  const head = [
    element("meta", { httpEquiv: "Content-Security-Policy", content: POLICY }),
    element("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    element("title", {}, title),
    element("style", {}, styles.join("\n")),
  ];
  const body = element("main", { className: "exported" }, element("h1", {}, title), ...cells);
  const markup = [...head, body].map((part) => part.outerHTML).join("\n");
  return `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n${markup}\n</html>\n`;
}
