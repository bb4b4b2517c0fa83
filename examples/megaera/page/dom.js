// The parts of the page.

/** @param {string} id */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Leaves text that is the same alone, so that it can be selected, and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const canvas = /** @type {HTMLCanvasElement} */ (part("arena"));
export const debuggerFrame = /** @type {HTMLIFrameElement} */ (part("debugger"));
