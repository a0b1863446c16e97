// Builds elements. Strings only ever become text nodes, so no name or log can turn into markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {string} id
 * @param {new () => E} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/** @param {string} id */
export const select = (id) => find(id, HTMLSelectElement);

/**
 * The JSON in a data block of the page.
 * @param {string} id
 */
export const embedded = (id) => JSON.parse(part(id).textContent);

/**
 * Shows an element with a text, or hides it when there is none.
 * @param {string} id
 * @param {string | null} text
 */
export function announce(id, text) {
  part(id).textContent = text;
  part(id).hidden = !text;
}

/**
 * Whether a key or a paste belongs to a field of text.
 * @param {Event} event
 */
export const isTyping = ({ target }) =>
  target instanceof Element && target.matches("textarea, input[type=text]");

/**
 * Whether a key press is free to act as a shortcut of the page.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  const { target, key, altKey, ctrlKey, metaKey } = event;
  // A menu has up and down, and can spare left and right.
  const isForMenu = target instanceof HTMLSelectElement && !/^Arrow(Left|Right)$/.test(key);
  const isTaken = isForMenu || isTyping(event) || document.querySelector("dialog[open]");
  return !(isTaken || altKey || ctrlKey || metaKey);
}

/**
 * Whether Enter and Space belong to the element that has the focus.
 * @param {KeyboardEvent} event
 */
export const isOnControl = ({ target }) =>
  target instanceof Element && target.matches("a, button, summary");

/**
 * Shows the end of a text, where a bot's last words say why it failed.
 * @param {HTMLElement} element
 */
export const scrollToEnd = (element) => (element.scrollTop = element.scrollHeight);

/**
 * Uses the browser's storage. One that blocks it throws, and the page then only forgets more.
 * @template T
 * @param {() => T} access
 */
export function stored(access) {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/**
 * The value of the checked one among the radio buttons of a name.
 * @param {string} name
 */
export const radioValue = (name) =>
  document.querySelector(`input[name="${name}"]:checked`)?.getAttribute("value") ?? "";
