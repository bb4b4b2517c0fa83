// Deciding in which box each edge is drawn, and between which of its children.

/** @import { Outline } from "./types.js" */
import { labelOf, shorten } from "./text.js";

/**
 * The edges between two children of a box. One from the box itself leads from
 * anywhere in it, unless it is initial: then it shows where the box begins.
 * @typedef {{from: number, to: number, lines: string[], sources: number[], forced: boolean, initial: boolean}} Arrow
 */

const mostLines = 3;

/**
 * @param {Outline} outline
 * @returns {{arrows: Map<number, Arrow[]>, loops: Map<number, string[]>}} each by its box
 */
export function gatherArrows({ nodes, edges }) {
  /** @type {Map<number, Arrow[]>} */
  const arrows = new Map();
  /** @type {Map<number, string[]>} */
  const loops = new Map();
  /** @type {Map<string, Arrow>} */
  const byEnds = new Map();
  for (const edge of edges) {
    if (edge.from === edge.to) {
      loops.set(edge.from, addLine(loops.get(edge.from) ?? [], `↻ ${edge.label}`));
      continue;
    }
    // A parent is numbered before its children, so the greater can always go up.
    let [a, b, from, to] = [edge.from, edge.to, edge.from, edge.to];
    while (a !== b) {
      if (a > b) [from, a] = [a, nodes[a].parent];
      else [to, b] = [b, nodes[b].parent];
    }
    const initial = from === a && Boolean(edge.initial);
    let arrow = byEnds.get(`${from} ${to} ${initial}`);
    if (!arrow) {
      arrow = { from, to, lines: [], sources: [], forced: false, initial };
      byEnds.set(`${from} ${to} ${initial}`, arrow);
      if (!arrows.get(a)?.push(arrow)) arrows.set(a, [arrow]);
    }
    const source = from === edge.from ? "" : `${labelOf(nodes[edge.from])}: `;
    const target = to === edge.to ? "" : ` → ${labelOf(nodes[edge.to])}`;
    addLine(arrow.lines, source + edge.label + (edge.forced ? ", forced" : "") + target);
    arrow.sources.push(edge.from);
    arrow.forced ||= edge.forced ?? false;
  }
  nodes.forEach((node, id) => {
    const [first, second] = node.children.filter((child) => nodes[child].state && nodes[child].role !== "history");
    const others = arrows.get(id) ?? [];
    // A state that is alone, or a region, needs no telling that it is entered.
    if (second === undefined || node.role === "parallel" || others.some(({ initial }) => initial)) return;
    arrows.set(id, [{ from: id, to: first, lines: [], sources: [id], forced: false, initial: true }, ...others]);
  });
  return { arrows, loops };
}

/**
 * @param {string[]} lines
 * @param {string} line
 */
function addLine(lines, line) {
  if (lines.length < mostLines) lines.push(shorten(line, 48));
  else lines[mostLines] = "…";
  return lines;
}

/**
 * Breaks a label at spaces, so that it does not push its states far apart.
 * @param {string} text
 * @param {number} most characters in a line
 */
export function wrap(text, most) {
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < most) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
