// The side panels and the notebook's header.

import { button, byId, element, refresh } from "./dom.js";
import { call } from "./server.js";

/** @import { Notebook, State } from "./server.js" */

/**
 * @param {string} id
 * @param {[string, string | number][]} facts
 * @returns {void}
 */
function showFacts(id, facts) {
  refresh(byId(id), facts, () =>
    facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]),
  );
}

/**
 * @param {Notebook} notebook
 * @param {boolean} isCurrent
 * @param {(id: string) => unknown} turnTo
 * @returns {HTMLElement}
 */
function notebookLink({ notebook_id, display_name, unsaved, visible }, isCurrent, turnTo) {
  const link = button(display_name + (unsaved ? " •" : ""), async () => {
    if (!visible) await call("set_visible", { notebook_id, visible: true });
    document.body.classList.remove("drawer-open");
    turnTo(notebook_id);
  });
  link.ariaCurrent = String(isCurrent);
  link.classList.toggle("hidden-notebook", !visible);
  return link;
}

/**
 * A box is neither ticked nor unticked until the server has answered, and goes back if it refuses.
 * @param {string} notebook_id
 * @param {string} permission
 * @returns {HTMLElement}
 */
function permissionBox(notebook_id, permission) {
  const box = element("input", { type: "checkbox", name: permission });
  box.onchange = async () => {
    const allowed = box.checked;
    box.indeterminate = box.disabled = true;
    const reply = await call("set_permission", { notebook_id, permission, allowed });
    box.indeterminate = box.disabled = false;
    box.checked = reply.ok ? allowed : box.defaultChecked;
  };
  return element("label", {}, box, ` ${permission}`);
}

/**
 * @param {Notebook | undefined} notebook
 * @returns {void}
 */
function showPermissions(notebook) {
  const { notebook_id = "", permissions = {} } = notebook ?? {};
  refresh(byId("permissions"), notebook_id, () =>
    Object.keys(permissions).map((permission) => permissionBox(notebook_id, permission)),
  );
  for (const box of byId("permissions").querySelectorAll("input")) {
    box.defaultChecked = permissions[box.name];
    if (!box.indeterminate) box.checked = box.defaultChecked;
  }
}

/**
 * @param {Notebook} notebook
 * @param {boolean} isBusy
 * @returns {void}
 */
function showHeader({ display_name, path, unsaved }, isBusy) {
  byId("title").textContent = display_name;
  const where = path ? path + (unsaved ? " · unsaved changes" : "") : "Not saved to a file yet";
  byId("where").textContent = where;
  byId("abort").toggleAttribute("disabled", !isBusy);
}

/**
 * @param {State} state
 * @param {Notebook | undefined} current
 * @param {(id: string) => unknown} turnTo
 * @returns {void}
 */
export function showPanels({ notebooks, kernels, server }, current, turnTo) {
  const listed = notebooks.map((one) => ({ ...one, cell_count: undefined }));
  refresh(byId("notebooks"), [listed, current?.notebook_id], () =>
    notebooks.map((one) => notebookLink(one, one === current, turnTo)),
  );
  showPermissions(current);

  const total = (/** @type {"running" | "queued" | "timed_out"} */ key) =>
    kernels.reduce((sum, kernel) => sum + kernel[key], 0);
  const process = (/** @type {?number} */ pid) => (pid ? `, pid ${pid}` : "");
  showFacts(
    "kernels",
    kernels.map(({ display_name, state, pid }) => [display_name, state + process(pid)]),
  );
  showFacts("requests", [
    ["Running", total("running")],
    ["Queued", total("queued")],
    ["Timed out", total("timed_out")],
  ]);
  showFacts("server", [
    ["Version", server.version],
    ["Process", server.pid],
    ["Uptime", `${Math.floor(server.uptime_seconds / 60)} min`],
  ]);
  showFacts("security", [
    ["Address", "loopback only"],
    ["Token", "required"],
    ["Targeting", server.strict_targeting ? "strict" : "active notebook"],
  ]);

  document.title = current ? `${current.display_name} – Axiom` : "Axiom";
  const kernel = kernels.find((one) => one.notebook_id === current?.notebook_id);
  if (current) showHeader(current, kernel?.state === "busy");
}
