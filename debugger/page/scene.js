// Turning a layout into SVG, and marking it with the news of a frame.

/** @import { Outline, View } from "./types.js" */
/** @import { Point, Size } from "./chart.js" */
/** @import { Block, Route } from "./layout.js" */
import { svg } from "./dom.js";
import { markHeat } from "./heat.js";
import { entranceOf, headHeight, lineHeight, textInset } from "./layout.js";
import { labelOf } from "./text.js";

/**
 * @typedef {object} Figure
 * @property {SVGElement} element
 * @property {SVGElement} symbol
 * @property {SVGElement} badge
 * @property {SVGElement} meter
 * @property {SVGElement | null} wire the line from its parent
 * @property {SVGElement | null} fan holds the lines to its children
 * @property {Point & Size} bounds
 * @property {string} base its classes, whatever the frame
 * @property {string} look is the same for two figures if one can stand in for the other
 */
/** @typedef {{root: SVGElement, figures: Map<number, Figure>, routes: {element: SVGElement, sources: number[], to: number}[]}} Scene */

/** How many frames a result stays bright for. */
const afterglow = 30;
/** A grid with more arrows than this shows only those of the running and the selected states. */
const mostArrows = 150;
const bendRadius = 6;

/**
 * @param {Outline} outline
 * @param {Block} top
 * @param {boolean} indented
 * @param {Scene | null} [old] gives up its root and any figures that look right, since making and laying out elements is most of the cost
 */
export function buildScene(outline, top, indented, old) {
  /** @type {Scene} */
  const scene = { root: old?.root ?? svg("g"), figures: new Map(), routes: [] };
  /** @type {SVGElement[]} */
  const elements = [];
  /** @type {Map<string, Figure[]>} */
  const spare = new Map();
  for (const figure of old?.figures.values() ?? []) if (!spare.get(figure.look)?.push(figure)) spare.set(figure.look, [figure]);

  /**
   * @param {Block} block
   * @param {Point} origin of its parent
   * @param {SVGElement | null} wire
   */
  function add(block, origin, wire) {
    const at = { x: origin.x + block.x, y: origin.y + block.y };
    const node = outline.nodes[block.node];
    const { x, y, width, height } = block.shape;
    const look = [node.kind, node.name, node.role, node.window, node.children.length > 0, block.box, block.folded, width, height, ...block.details].join("\n");
    const figure = { ...(spare.get(look)?.shift() ?? figureOf(outline, block)), look, wire, bounds: { x: at.x + x, y: at.y + y, width, height } };
    scene.figures.set(block.node, figure);
    set(figure.element, "transform", `translate(${figure.bounds.x} ${figure.bounds.y})`);
    set(figure.element, "data-key", node.key);
    const had = figure.fan?.querySelectorAll("path");
    const wires = had ? block.children.map((_, i) => had[i] ?? svg("path", { class: "wire" })) : [];
    if (figure.fan) {
      wires.forEach((wire, i) => set(wire, "d", wireOf(block, block.children[i], at, indented)));
      arrange(figure.fan, wires);
      elements.push(figure.fan);
    }
    elements.push(figure.element);
    block.children.forEach((child, i) => add(child, at, wires[i] ?? null));
    elements.push(...glyphsOf(block, at, labelOf(node)));
    for (const route of block.routes) {
      const element = routeOf(route, at, block.routes.length > mostArrows);
      scene.routes.push({ element, sources: route.arrow.sources, to: route.arrow.to });
      elements.push(element);
    }
  }
  add(top, { x: 0, y: 0 }, null);
  arrange(scene.root, elements);
  return scene;
}

/**
 * Gives an element just some children, and moves no more of them than it must.
 * @param {SVGElement} parent
 * @param {SVGElement[]} children
 */
function arrange(parent, children) {
  /** @type {Set<Element>} */
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Returns the parts of a figure that do not depend on where it is.
 * @param {Outline} outline
 * @param {Block} block
 */
function figureOf(outline, block) {
  const node = outline.nodes[block.node];
  const { width, height } = block.shape;
  const middle = block.box ? headHeight / 2 : headHeight / 2 - 1;
  const symbol = svg("use", { x: 7, y: middle - 6, width: 12, height: 12 });
  const badge = svg("text", { class: "badge", x: width - 6, y: 3 });
  const meter = svg("rect", { class: "meter", x: 4, y: height - 3.5, height: 2, width: 0 });
  const element = svg("g", { "data-do": "select", "data-name": labelOf(node) },
    svg("title", {}, node.name ? `${node.kind} ${node.name}` : node.kind),
    svg("rect", { class: "body", width, height, rx: node.role === "condition" ? 12 : block.box ? 8 : 4 }),
    meter, symbol,
    svg("text", { class: "title", x: textInset, y: middle + 4 }, block.title),
    ...block.details.map((line, i) => svg("text", { class: "detail", x: textInset, y: middle + 16 + i * lineHeight }, line)),
    svg("circle", { class: "breakpoint", r: 4.5, cx: 1, cy: 1 }),
    badge,
    node.children.length > 0 && svg("g", {
      class: "fold", "data-do": "fold",
      transform: block.box ? `translate(${width - 13} ${middle})` : `translate(${width} ${height / 2})`,
    }, svg("circle", { r: 6.5 }), svg("path", { d: block.folded ? "M-3 0h6M0-3v6" : "M-3 0h6" })));
  const base = ["node", block.box ? "box" : "card", !node.name && "unnamed", block.folded && "folded", block.children.length === 0 && "leaf", node.window && "window"];
  return { element, symbol, badge, meter, fan: block.box || block.children.length === 0 ? null : svg("g"), base: base.filter(Boolean).join(" ") };
}

/**
 * @param {Block} parent
 * @param {Block} child
 * @param {Point} at
 * @param {boolean} indented
 */
function wireOf({ shape }, child, at, indented) {
  const [x, y] = [at.x + child.x, at.y + entranceOf(child)];
  if (indented) return `M${at.x + 11} ${at.y + shape.height}V${y - 5}q0 5 5 5H${x}`;
  const [left, top] = [at.x + shape.width, at.y + shape.y + shape.height / 2];
  const half = (left + x) / 2 + 2;
  return `M${left} ${top}C${half} ${top} ${half - 4} ${y} ${x} ${y}`;
}

/**
 * Draws the ends of arrows that are a box itself.
 * @param {Block} block
 * @param {Point} at
 * @param {string} name
 */
function glyphsOf({ start, anywhere }, at, name) {
  const glyphs = [];
  if (start) {
    const r = start.width / 2;
    glyphs.push(svg("circle", { class: "start", cx: at.x + start.x + r, cy: at.y + start.y + r, r }, svg("title", {}, `Where ${name} begins`)));
  }
  if (anywhere) {
    const { x, y, width, height } = anywhere;
    glyphs.push(svg("g", { class: "anywhere", transform: `translate(${at.x + x} ${at.y + y})` },
      svg("title", {}, `From anywhere in ${name}`),
      svg("rect", { width, height, rx: 3 }),
      svg("text", { x: width / 2, y: height / 2 + 3 }, "anywhere")));
  }
  return glyphs;
}

/**
 * @param {Route} route
 * @param {Point} at
 * @param {boolean} dense
 */
function routeOf({ arrow, lines, points, label, grid }, at, dense) {
  const bends = points.slice(1, -1).map((point, i) => {
    const next = points[i + 2];
    if (grid) return `L${towards(point, points[i])}Q${point.x} ${point.y} ${towards(point, next)}`;
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  const [first, last] = [points[0], points[points.length - 1]];
  const top = label.y - label.height / 2;
  const marks = ["route", arrow.forced && "forced", arrow.initial ? "initial" : dense ? "grid dense" : grid && "grid"];
  return svg("g", { class: marks.filter(Boolean).join(" "), transform: `translate(${at.x} ${at.y})` },
    svg("path", { d: `M${first.x} ${first.y}${bends.join("")}L${last.x} ${last.y}`, "marker-end": "url(#arrow)" }),
    lines.length > 0 && svg("rect", { x: label.x - label.width / 2, y: top, width: label.width, height: label.height, rx: 4 }),
    ...lines.map((line, i) => svg("text", { x: label.x, y: top + (i + 1) * lineHeight - 1 }, line)));
}

/**
 * Returns where the rounding of a corner ends, on the way to another point.
 * @param {Point} corner
 * @param {Point} other
 */
function towards(corner, other) {
  const [dx, dy] = [other.x - corner.x, other.y - corner.y];
  const share = Math.min(0.5, bendRadius / Math.hypot(dx, dy));
  return `${corner.x + dx * share} ${corner.y + dy * share}`;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function set(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * @param {Scene} scene
 * @param {View} view
 */
export function markScene(scene, view) {
  const { agent, moment, outline, statuses, selected } = view;
  markHeat(scene, view);
  const since = new Map(moment.statuses.map(({ node, frame }) => [node, frame]));
  const scores = new Map(moment.readings.map(({ node, score }) => [node, score?.value ?? 0]));
  const best = Math.max(1, ...scores.values());
  const breakpoints = new Set(agent.breakpoints.map(({ node }) => node));
  const active = (/** @type {number} */ node) => statuses[node] === "running" || statuses[node] === "suspended";
  for (const [id, { element, symbol, badge, meter, wire, bounds, base }] of scene.figures) {
    const node = outline.nodes[id];
    const result = agent.results[node.key];
    const answer = node.conditions.findLast((name) => Object.hasOwn(agent.conditions, name));
    const forced = result ? (result === "failure" ? "off" : "forced") : answer === undefined ? "" : "forced";
    const stale = !active(id) && moment.frame - (since.get(id) ?? -Infinity) > afterglow;
    const marks = [base, statuses[id], stale && "stale", id === selected && "selected", breakpoints.has(node.key) && "breaks", forced];
    set(element, "class", marks.filter(Boolean).join(" "));
    set(symbol, "href", `#i-${statuses[id]}`);
    set(meter, "width", ((Math.max(0, scores.get(id) ?? 0) / best) * (bounds.width - 8)).toFixed(1));
    if (badge.textContent !== forced) badge.textContent = forced;
    if (wire && wire.classList.contains("active") !== active(id)) {
      // Siblings share a trunk, and the active wire must be on top there.
      if (wire.classList.toggle("active")) wire.parentNode?.append(wire);
      else wire.parentNode?.prepend(wire);
    }
  }
  for (const { element, sources, to } of scene.routes) {
    const [armed, picked] = [sources.some(active), sources.includes(selected)];
    // What is lit goes on top of the faint arrows that cross it.
    if ((armed || picked) && !element.matches(".armed, .picked")) scene.root.append(element);
    element.classList.toggle("armed", armed);
    element.classList.toggle("picked", picked);
    element.classList.toggle("entering", to === selected);
  }
}
