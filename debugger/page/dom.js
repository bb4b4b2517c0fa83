// Making and updating elements. Text only ever goes in as text nodes and
// attribute values, so no name from a brain can become markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {globalThis.Node | string | false | null | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} name a status, or another of the page's symbols */
export function icon(name) {
  return svg("svg", { class: `icon ${name}`, "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));
}

/**
 * @template {Element} E
 * @param {string} id
 * @param {new () => E} type
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/**
 * Makes an element's children look like others, keeping the elements that it can,
 * so that clicks, focus and typing survive twenty updates a second. An element with
 * a data-identity is only ever kept for one with the same, wherever that has moved.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  let old = parent.firstChild;
  for (const child of children) {
    if (!child) continue;
    const next = typeof child === "string" ? document.createTextNode(child) : child;
    let kept = old;
    while (kept && identityOf(kept) !== identityOf(next)) kept = kept.nextSibling;
    // Moving an element would take its focus, so those before it go instead.
    while (kept && old && old !== kept) old = remove(old);
    if (kept) old = kept.nextSibling;
    if (!kept) parent.insertBefore(next, old);
    else if (kept.nodeName !== next.nodeName) kept.replaceWith(next);
    else if (kept instanceof Element && next instanceof Element) morph(kept, next);
    else if (kept.nodeValue !== next.nodeValue) kept.nodeValue = next.nodeValue;
  }
  while (old) old = remove(old);
}

/** @param {globalThis.Node} node */
function identityOf(node) {
  return node instanceof Element ? node.getAttribute("data-identity") : null;
}

/**
 * Removes a node, and returns the one after it.
 * @param {ChildNode} node
 */
function remove(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

/**
 * @param {Element} kept
 * @param {Element} next
 */
function morph(kept, next) {
  if (kept instanceof HTMLInputElement && next instanceof HTMLInputElement) {
    if (kept === document.activeElement && !kept.readOnly && !next.readOnly) return;
    kept.value = next.value;
  }
  for (const name of kept.getAttributeNames()) {
    if (!next.hasAttribute(name)) kept.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (kept.getAttribute(name) !== value) kept.setAttribute(name, value);
  }
  patch(kept, [...next.childNodes]);
}

/** @type {Map<string, (data: DOMStringMap, element: Element) => void>} */
const actions = new Map();

/**
 * Says what a click on an element with data-do does, or submitting a form with it.
 * @param {string} name
 * @param {(data: DOMStringMap, element: Element) => void} action
 */
export function on(name, action) {
  actions.set(name, action);
}

/** @param {Event} event */
function act(event) {
  const element = event.target instanceof Element ? event.target.closest("[data-do]") : null;
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  if (element instanceof HTMLFormElement !== (event.type === "submit")) return;
  event.preventDefault();
  actions.get(element.dataset.do ?? "")?.(element.dataset, element);
}

document.addEventListener("click", act);
document.addEventListener("submit", act);
