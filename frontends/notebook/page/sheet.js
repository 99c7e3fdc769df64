// The cells of the open notebook, kept in step with the server.

import { CellView } from "./cell.js";
import { button, byId, element, notify } from "./dom.js";
import { Draft } from "./draft.js";
import { call, inOrder } from "./server.js";

/** @import { Change, Sheet } from "./server.js" */

/** The revision of the sheet of a notebook that is not open. */
export const CLOSED = -1;

/** @type {Map<string, CellView>} */
const views = new Map();

/** What stands where a cell was deleted, by revision. @type {Map<number, HTMLElement>} */
const traces = new Map();

let notebookId = "";

/** @type {?Sheet} */
let latest = null;

/** The Run all whose end the person has yet to be told of. @type {?number} */
let awaitedBatch = null;

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearScreen.unobserve(target);
      viewOf(target)?.wake();
    }
  },
  { rootMargin: "800px" },
);

/**
 * @param {?Element} part
 * @returns {CellView | undefined}
 */
function viewOf(part) {
  return views.get(part?.id.slice("cell-".length) ?? "");
}

/** @returns {CellView[]} The cells from the top down. */
export function allViews() {
  return [...byId("cells").children].flatMap((part) => viewOf(part) ?? []);
}

/** @returns {string[]} The names that the kernel holds. */
export function definedNames() {
  return latest?.names ?? [];
}

/**
 * The cell above (-1) or below (1).
 * @param {CellView} view
 * @param {number} direction
 * @returns {CellView | undefined}
 */
export function neighbour(view, direction) {
  /** @type {?Element} */
  let part = view.element;
  do part = direction < 0 ? part.previousElementSibling : part.nextElementSibling;
  while (part && !viewOf(part));
  return viewOf(part);
}

/**
 * @param {string} id
 * @returns {CellView}
 */
function newView(id) {
  const view = new CellView(notebookId, id);
  views.set(id, view);
  nearScreen.observe(view.element);
  return view;
}

/**
 * Takes a cell off the page, with whatever was typed in it.
 * @param {CellView} view
 * @returns {void}
 */
export function forget(view) {
  view.draft.isNew = false;
  view.draft.settle(view.draft.base);
  views.delete(view.id);
  nearScreen.unobserve(view.element);
  view.editor?.view.destroy();
  view.element.remove();
}

/**
 * Adds a cell, which the person can type in before the server has heard of it.
 * @param {string} style
 * @param {?CellView} above Without one, it goes at the end.
 * @param {string} [text]
 * @returns {CellView}
 */
export function addCell(style, above, text = "") {
  const view = newView(crypto.randomUUID().slice(0, 8));
  view.contents = { ...view.contents, style };
  view.draft.isNew = true;
  view.draft.type(text);

  if (above) above.element.after(view.element);
  else byId("cells").append(view.element);
  view.edit();
  view.send();
  return view;
}

/**
 * Runs an example in the last cell if that is blank, or else in a new one.
 * @param {string} text
 * @returns {void}
 */
export function tryExample(text) {
  const last = allViews().at(-1);
  const isBlank = last?.contents.style === "Input" && last.draft.text === "";
  const view = isBlank ? last : addCell("Input", null);
  view.draft.type(text);
  view.edit();
  view.run();
}

/** @returns {boolean} Whether something that the person typed is only on this page. */
export function hasUnsentText() {
  return [...views.values()].some((view) => view.draft.isUnsent);
}

/**
 * Sends all that was typed. If that cannot be done, it says why, and shows the cell.
 * @param {string} purpose What has to wait, such as "saving".
 * @returns {Promise<boolean>}
 */
export async function sendAll(purpose) {
  const pending = allViews().filter((view) => view.draft.isUnsent || view.isInConflict);
  const outcomes = await Promise.all(pending.map((view) => view.send()));
  await inOrder(async () => {});
  const stuck = pending[outcomes.indexOf(false)];
  if (!stuck) return true;

  stuck.element.scrollIntoView({ block: "center" });
  if (stuck.isInConflict) notify(`Before ${purpose}, choose which text of this cell to keep.`);
  else notify(`The server does not have this cell's text yet, so ${purpose} has to wait.`);
  return false;
}

/** @returns {Promise<void>} */
export async function runAll() {
  if (!(await sendAll("running all"))) return;
  const reply = await inOrder(() => call("start_cells", { notebook_id: notebookId }));
  awaitedBatch = reply.batch ?? null;
  reportHalt();
}

/** Shows the cell at which Run all stopped. @returns {void} */
function reportHalt() {
  const halt = latest?.halt;
  if (!halt || halt.batch !== awaitedBatch) return;
  awaitedBatch = null;

  const left = halt.skipped === 1 ? "1 cell was" : `${halt.skipped} cells were`;
  notify(`Run all stopped at an error.${halt.skipped > 0 ? ` ${left} not run.` : ""}`);
  views.get(halt.cell_id)?.element.scrollIntoView({ block: "center" });
}

/**
 * Empties the page for another notebook.
 * @param {string} id
 * @returns {void}
 */
export function clearSheet(id) {
  for (const view of views.values()) view.editor?.view.destroy();
  nearScreen.disconnect();
  views.clear();
  traces.clear();
  byId("cells").replaceChildren();
  [notebookId, latest] = [id, null];
}

/**
 * @param {Change} change
 * @returns {HTMLElement}
 */
function traceOf({ revision, author, cell_id, earlier_text }) {
  const target = { notebook_id: notebookId, cell_id };
  return element(
    "div",
    { className: "row trace" },
    author === "agent" ? "The agent deleted" : "You deleted",
    element("code", {}, earlier_text?.slice(0, 200) ?? ""),
    button("Restore", () => inOrder(() => call("undo", { ...target, revision }))),
    button("Dismiss", () => call("accept", target)),
  );
}

/**
 * Removes the cells that the server no longer has, unless the person is writing in them.
 * @param {Sheet} sheet
 * @returns {void}
 */
function retireViews({ cells, revision }) {
  const ids = new Set(cells.map((cell) => cell.id));
  for (const view of views.values()) {
    const { draft } = view;
    // A state may have set out before our own insertion arrived.
    const mayBeOnItsWay = revision !== CLOSED && (draft.isNew || draft.revision > revision);
    if (ids.has(view.id) || mayBeOnItsWay || view.isOrphan) continue;
    if (draft.isUnsent || (draft.isHeld && draft.text !== "")) {
      view.isOrphan = true;
      view.render();
    } else {
      forget(view);
    }
  }
}

/**
 * The elements of the server's cells, with the traces of deleted ones among them.
 * @param {Sheet} sheet
 * @returns {HTMLElement[]}
 */
function updatedParts({ cells, marks }) {
  const edits = marks.filter((mark) => mark.event === "edited");
  const markOf = new Map(edits.map((mark) => [mark.cell_id, mark]));
  const parts = cells.map((cell) => {
    const view = views.get(cell.id) ?? newView(cell.id);
    view.update(cell, markOf.get(cell.id) ?? null);
    return [view.element];
  });
  parts.push([]);

  const deletions = marks.filter((mark) => mark.event === "deleted" && !views.has(mark.cell_id));
  for (const [revision, trace] of traces) {
    if (deletions.some((mark) => mark.revision === revision)) continue;
    trace.remove();
    traces.delete(revision);
  }
  for (const mark of deletions) {
    const trace = traces.get(mark.revision) ?? traceOf(mark);
    traces.set(mark.revision, trace);
    parts[mark.index ?? 0].unshift(trace);
  }
  return parts.flat();
}

/**
 * Puts the parts in order. Anything else stays where it is, and so does the part with the focus,
 * which would lose it by moving.
 * @param {HTMLElement[]} parts
 * @returns {void}
 */
function arrange(parts) {
  const [list, wanted] = [byId("cells"), new Set(/** @type {Element[]} */ (parts))];
  let place = list.firstElementChild;
  for (const part of parts) {
    while (place && !wanted.has(place)) place = place.nextElementSibling;
    if (part === place || part.contains(document.activeElement)) place = part.nextElementSibling;
    else list.insertBefore(part, place);
    wanted.delete(part);
  }
}

/**
 * After a reload, shows the text that the tab kept for cells that the server does not have.
 * @returns {void}
 */
function showKeptText() {
  for (const id of Draft.kept(notebookId).filter((id) => !views.has(id))) {
    const view = newView(id);
    view.isOrphan = true;
    byId("cells").append(view.element);
    view.render();
  }
}

/**
 * @param {Sheet} sheet
 * @returns {void}
 */
export function showSheet(sheet) {
  const list = byId("cells");
  const [isFirst, last] = [latest === null, list.lastElementChild];
  const isAtEnd = last !== null && last.getBoundingClientRect().bottom < innerHeight;
  const isFollowing = isAtEnd && !list.contains(document.activeElement);
  latest = sheet;

  retireViews(sheet);
  arrange(updatedParts(sheet));
  if (isFirst) showKeptText();
  if (isFollowing && list.lastElementChild !== last) {
    list.lastElementChild?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  byId("undo").toggleAttribute("disabled", !sheet.can_undo);
  byId("starter").hidden = sheet.cells.some(({ id }) => views.get(id)?.contents.source);
  reportHalt();
  sendWaitingText();
}

/** Sends what was typed while the server was away, or did not reach it. @returns {void} */
export function sendWaitingText() {
  for (const view of views.values()) {
    if (view.draft.isUnsent && !view.isInConflict && !view.timer) view.send();
  }
}
