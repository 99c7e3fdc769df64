// Moving a cell by dragging its handle, with a mouse or a finger.

import { element } from "./dom.js";
import { allViews } from "./sheet.js";

/** @import { CellView } from "./cell.js" */

/** Within this many pixels of the top or the bottom, a drag scrolls the page. */
const EDGE = 90;

/**
 * @param {CellView} view
 * @returns {HTMLElement}
 */
export function dragHandle(view) {
  const handle = element("span", { className: "handle", title: "Drag to move" }, "⠿");
  handle.onpointerdown = (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
    drag(view, handle, event.clientY);
  };
  return handle;
}

/**
 * Follows the pointer until it is let go. A line shows where the cell would land.
 * @param {CellView} view
 * @param {HTMLElement} handle
 * @param {number} y
 * @returns {void}
 */
function drag(view, handle, y) {
  const others = allViews().filter((other) => other !== view && !other.isOrphan);
  const line = element("div", { className: "drop-line" });
  const cellAbove = () =>
    others.findLast((other) => {
      const { top, height } = other.element.getBoundingClientRect();
      return top + height / 2 < y;
    });

  let [frame, hasMoved] = [0, false];
  const follow = () => {
    if (hasMoved) scrollBy(0, (Math.min(0, y - EDGE) + Math.max(0, y + EDGE - innerHeight)) / 4);
    const above = cellAbove();
    const nearest = above ?? others[0] ?? view;
    const { left, width, top, bottom } = nearest.element.getBoundingClientRect();
    const height = above ? bottom + 6 : top - 8;
    Object.assign(line.style, { left: `${left}px`, width: `${width}px`, top: `${height}px` });
    frame = requestAnimationFrame(follow);
  };

  view.element.classList.add("dragged");
  document.body.append(line);
  follow();

  handle.onpointermove = (event) => ([y, hasMoved] = [event.clientY, true]);
  handle.onpointerup = () => {
    if (hasMoved) view.move({ after_cell_id: cellAbove()?.id ?? "__start__" });
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = handle.onpointerup = null;
    cancelAnimationFrame(frame);
    line.remove();
    view.element.classList.remove("dragged");
  };
}
