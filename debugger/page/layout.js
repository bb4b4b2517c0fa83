// Laying out a whole brain. A state is a box around what it runs, and everything
// else is a card with its children beside or beneath it.

/** @import { Node, Outline } from "./types.js" */
/** @import { Arrow } from "./arrows.js" */
/** @import { Point, Size } from "./chart.js" */
import { gatherArrows, wrap } from "./arrows.js";
import { arrange } from "./chart.js";
import { labelOf, shorten, widthOf } from "./text.js";

/** @typedef {{indented: boolean, direction: string, packed?: boolean}} Style */
/** @typedef {{arrow: Arrow, lines: string[], points: Point[], label: Point & Size, grid: boolean}} Route */

/**
 * A node and all that is drawn of its descendants. Its x and y are within its
 * parent's block, and the rest within its own.
 * @typedef {object} Block
 * @property {number} node
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {Point & Size} shape its own card or box
 * @property {boolean} box
 * @property {boolean} folded
 * @property {string} title
 * @property {string[]} details
 * @property {Block[]} children
 * @property {Route[]} routes
 * @property {(Point & Size) | null} start the dot at which its states begin
 * @property {(Point & Size) | null} anywhere the tag that stands for all that is in it
 */

export const headHeight = 26;
export const textInset = 23;
export const lineHeight = 12;
const padding = 10;
const rowGap = 5;
const columnGap = 26;
const indent = 22;
const dotSize = { width: 10, height: 10 };
const tagSize = { width: 58, height: 16 };
const mostDetail = 24;

/**
 * @param {Outline} outline
 * @param {(node: number) => boolean} isFolded
 * @param {Style} style
 */
export function layOut(outline, isFolded, style) {
  const { arrows, loops } = gatherArrows(outline);

  /**
   * @param {number} id
   * @returns {Block}
   */
  function build(id) {
    const node = outline.nodes[id];
    const box = Boolean(node.state) || arrows.has(id) || node.children.some((child) => outline.nodes[child].state);
    const folded = node.children.length > 0 && isFolded(id);
    const block = head(node, id, box, loops.get(id) ?? []);
    block.folded = folded;
    block.children = folded ? [] : node.children.map(build);
    if (block.children.length === 0) return block;
    if (box) enclose(block, outline, arrows.get(id) ?? [], style);
    else if (style.indented) stack(block);
    else spread(block);
    return block;
  }
  return build(0);
}

/**
 * @param {Node} node
 * @param {number} id
 * @param {boolean} box
 * @param {string[]} loops
 * @returns {Block} as if it had no children
 */
function head(node, id, box, loops) {
  const title = shorten(labelOf(node), 30);
  // The shape and the place of a node already say this much of its kind.
  const obvious = !node.name || ["task", "action"].includes(node.kind) || (node.kind === node.role && !["parallel", "history", "goal"].includes(node.role));
  const settings = node.params.filter(([name, value]) => value !== "false" && !/^(consider |senses$|keeps$|gives$|needs$|cost$)/.test(name));
  const items = [
    ...(node.window ? ["commit"] : []),
    ...(obvious ? [] : [node.kind]),
    ...settings.map(([name, value]) => (name === "duration" ? value : value === "true" ? name : `${name} ${value}`)),
  ];
  // The panel has the rest.
  const brief = items.filter((_, i) => i === 0 || items.slice(0, i + 1).join(" · ").length <= mostDetail);
  const details = brief.length > 0 ? [shorten(brief.join(" · "), mostDetail), ...loops] : loops;
  const text = Math.max(widthOf(title, box ? "600 13px" : "12px"), ...details.map((line) => widthOf(line, "10px")));
  const width = textInset + text + (node.children.length === 0 ? 10 : box ? 28 : 14);
  const height = headHeight + details.length * lineHeight - (box ? 0 : 2);
  return { node: id, x: 0, y: 0, width, height, shape: { x: 0, y: 0, width, height }, box, folded: false, title, details, children: [], routes: [], start: null, anywhere: null };
}

/**
 * Puts the children in a column to the right of the card.
 * @param {Block} block
 */
function spread(block) {
  const { shape, children } = block;
  // A tall fan of wires needs more room to be told apart.
  const gap = columnGap + Math.min(90, children.reduce((sum, child) => sum + child.height, -children[0].height) / 12);
  let y = 0;
  for (const child of children) {
    Object.assign(child, { x: shape.width + gap, y });
    y += child.height + rowGap;
    block.width = Math.max(block.width, child.x + child.width);
  }
  shape.y = (entranceOf(children[0]) + entranceOf(children[children.length - 1]) - shape.height) / 2;
  const overhang = Math.max(0, -shape.y);
  for (const part of [shape, ...children]) part.y += overhang;
  block.height = Math.max(y - rowGap + overhang, shape.y + shape.height);
}

/**
 * Puts the children under the card, as in a list of files.
 * @param {Block} block
 */
function stack(block) {
  for (const child of block.children) {
    Object.assign(child, { x: indent, y: block.height + rowGap });
    block.height = child.y + child.height;
    block.width = Math.max(block.width, child.x + child.width);
  }
}

/**
 * Returns the height, in its parent's block, at which a line should reach a block.
 * @param {Block} block
 */
export function entranceOf({ y, shape, box }) {
  return y + shape.y + (box ? headHeight : shape.height) / 2;
}

/**
 * Grows a box around its behaviours, and beneath them the chart of its states.
 * @param {Block} block
 * @param {Outline} outline
 * @param {Arrow[]} arrows
 * @param {Style} style
 */
function enclose(block, outline, arrows, style) {
  const ends = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const members = block.children.filter((child) => outline.nodes[child.node].state || ends.has(child.node));
  // The dot comes first, so that a grid has it beside the first state. An arrow
  // to the box itself begins it again, and so leads to the dot.
  const dot = arrows.some(({ initial, to }) => initial || to === block.node) ? [dotSize] : [];
  const tag = arrows.some(({ initial, from }) => !initial && from === block.node) ? [tagSize] : [];
  const parts = [...dot, ...members, ...tag];
  const index = new Map(members.map((member, i) => [member.node, dot.length + i]));
  let y = block.height + 2;
  for (const child of block.children) {
    if (index.has(child.node)) continue;
    Object.assign(child, { x: padding, y });
    y += child.height + padding;
    block.width = Math.max(block.width, child.width + 2 * padding);
  }
  if (members.length > 0) {
    const labels = arrows.map((arrow) => arrow.lines.flatMap((line) => wrap(line, style.direction === "LR" ? 13 : 36)));
    const links = arrows.map(({ from, to, initial }, i) => ({
      from: index.get(from) ?? (initial ? 0 : parts.length - 1),
      to: index.get(to) ?? 0,
      width: Math.max(1, ...labels[i].map((line) => widthOf(line, "10px") + 8)),
      height: labels[i].length * lineHeight + 4,
    }));
    const chart = arrange(parts, links, style);
    const place = (/** @type {Point} */ point) => ({ x: point.x + padding, y: point.y + y });
    members.forEach((member, i) => Object.assign(member, place(chart.corners[dot.length + i])));
    if (dot.length > 0) block.start = { ...dotSize, ...place(chart.corners[0]) };
    if (tag.length > 0) block.anywhere = { ...tagSize, ...place(chart.corners[parts.length - 1]) };
    block.routes = chart.routes.map(({ points, label }, i) => ({
      arrow: arrows[i], lines: labels[i], points: points.map(place), label: { ...links[i], ...place(label) }, grid: chart.grid,
    }));
    y += chart.height + padding;
    block.width = Math.max(block.width, chart.width + 2 * padding);
  }
  block.height = y;
  Object.assign(block.shape, { width: block.width, height: block.height });
}
