// The side panels and the notebook's header.

/** @param {string} id @param {[string, string | number][]} facts @returns {void} */
function showFacts(id, facts) {
  byId(id).replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, String(value))]));
}

/** Rebuilds controls only when they change, so that they keep the focus. @param {string} id @param {unknown} data @param {() => Node[]} build @returns {void} */
function showControls(id, data, build) {
  const key = JSON.stringify(data);
  if (byId(id).dataset.key !== key) byId(id).replaceChildren(...build());
  byId(id).dataset.key = key;
}

/** @param {Notebook} notebook @param {boolean} isCurrent @returns {HTMLElement} */
function notebookLink(notebook, isCurrent) {
  const link = button(notebook.display_name + (notebook.unsaved ? " •" : ""), async () => {
    if (!notebook.visible) await call("set_visible", { notebook_id: notebook.notebook_id, visible: true });
    turnTo(notebook.notebook_id);
  });
  return Object.assign(link, { ariaCurrent: String(isCurrent), className: notebook.visible ? "" : "hidden-notebook" });
}

/** @param {Notebook} notebook @returns {HTMLElement[]} */
function permissionBoxes({ notebook_id, permissions }) {
  return Object.entries(permissions).map(([permission, checked]) => {
    const box = element("input", { type: "checkbox", checked });
    box.onchange = () => call("set_permission", { notebook_id, permission, allowed: box.checked });
    return element("label", {}, box, ` ${permission}`);
  });
}

/** @param {State} state @param {Notebook | undefined} current @returns {void} */
function showPanels({ notebooks, kernels, server }, current) {
  const listed = notebooks.map((one) => [one.notebook_id, one.unsaved, one.visible, one === current]);
  showControls("notebooks", listed, () => notebooks.map((one) => notebookLink(one, one === current)));
  showControls("permissions", [current?.notebook_id, current?.permissions], () => (current ? permissionBoxes(current) : []));
  showFacts("kernels", kernels.map((kernel) => [kernel.display_name, kernel.state + (kernel.pid ? `, pid ${kernel.pid}` : "")]));
  const total = (/** @type {"running" | "queued" | "timed_out"} */ key) => kernels.reduce((sum, kernel) => sum + kernel[key], 0);
  showFacts("requests", [["Running", total("running")], ["Queued", total("queued")], ["Timed out", total("timed_out")]]);
  showFacts("server", [["Version", server.version], ["Process", server.pid], ["Uptime", `${Math.floor(server.uptime_seconds / 60)} min`]]);
  showFacts("security", [["Address", "loopback only"], ["Token", "required"], ["Targeting", server.strict_targeting ? "strict" : "active notebook"]]);
  [byId("sheet").hidden, byId("empty").hidden] = [!current, Boolean(current)];
  document.title = current ? `${current.display_name} – Axiom` : "Axiom";
  if (!current) return;
  byId("title").textContent = current.display_name;
  byId("where").textContent = current.path ? current.path + (current.unsaved ? " · unsaved changes" : "") : "Not saved to a file yet";
  byId("abort").toggleAttribute("disabled", !kernels.some((kernel) => kernel.notebook_id === current.notebook_id && kernel.running));
}
