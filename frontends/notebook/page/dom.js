// Building elements, and telling the person things.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [name] What it is called, if the label is only a sign.
 * @returns {HTMLButtonElement}
 */
export function button(label, action, name) {
  const named = name ? { title: name, ariaLabel: name } : {};
  return element("button", { type: "button", onclick: () => void action(), ...named }, label);
}

/**
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function row(...children) {
  return element("div", { className: "row" }, ...children);
}

/**
 * Rebuilds a part of the page only when its data changes, so that it keeps the focus.
 * @param {HTMLElement} part
 * @param {unknown} data
 * @param {() => (Node | string)[]} build
 * @returns {void}
 */
export function refresh(part, data, build) {
  const key = JSON.stringify(data);
  if (builtFrom.get(part) !== key) part.replaceChildren(...build());
  builtFrom.set(part, key);
}

/** @type {WeakMap<HTMLElement, string>} */
const builtFrom = new WeakMap();

let noticeTimer = 0;

/**
 * Shows a message for as long as it takes to read, above any dialog.
 * @param {string} message
 * @returns {void}
 */
export function notify(message) {
  const notice = byId("notice");
  notice.textContent = message;
  notice.hidePopover();
  notice.showPopover();

  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.hidePopover(), 3000 + 50 * message.length);
}

/**
 * Has the browser save a text as a file.
 * @param {string} name
 * @param {string} type
 * @param {string} text
 * @returns {void}
 */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
