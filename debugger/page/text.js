// Wording and measuring.

/** @import { Node, Outline } from "./types.js" */

/** @param {Node} node */
export function labelOf(node) {
  return node.name || node.kind;
}

/**
 * Returns the names from the root down to a node.
 * @param {Outline} outline
 * @param {number} id
 */
export function trailTo({ nodes }, id) {
  const names = [];
  for (; id >= 0; id = nodes[id].parent) {
    if (nodes[id].name) names.unshift(nodes[id].name);
  }
  return [...new Set(names)].join(" › ");
}

/**
 * @param {string} text
 * @param {number} most characters
 */
export function shorten(text, most) {
  const characters = [...text.replace(/\s+/g, " ")];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

/** @param {number | null} x null if it was not finite */
export function figure(x) {
  if (x === null) return "not finite";
  return String(Math.abs(x) >= 1000 ? Math.round(x) : Number(x.toPrecision(3)));
}

/**
 * Cuts the times in a host's text to the millisecond.
 * @param {string} text
 */
export function tidy(text) {
  return text.replace(/(\d\.\d{3})\d+(?=s\b)|(\d)\.\d+(?=ms\b)/g, "$1$2");
}

export const family = getComputedStyle(document.body).fontFamily;
const ruler = document.createElement("canvas").getContext("2d");
/** @type {Map<string, number>} */
const widths = new Map();

/**
 * @param {string} text
 * @param {string} font its weight and size, as in diagram.css
 */
export function widthOf(text, font) {
  if (!ruler) return text.length * 8;
  const key = `${font} ${text}`;
  if (!widths.has(key)) {
    ruler.font = `${font} ${family}`;
    widths.set(key, Math.ceil(ruler.measureText(text).width));
  }
  return widths.get(key) ?? 0;
}

/** @type {Record<string, string>} */
const happenings = { start: "started", success: "succeeded", failure: "failed", aborted: "was aborted" };

/** @param {{label: string, on: string}} hit a breakpoint that has paused the game */
export function happening({ label, on }) {
  return `${label} ${happenings[on]}`;
}
