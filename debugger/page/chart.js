// Placing the states of one machine or group, and routing its transitions.

import { Graph, layout } from "./dagre/dagre.js";
import { arrangeInGrid } from "./grid.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Size & {from: number, to: number}} Link its size is its label's */
/** @typedef {Size & {corners: Point[], routes: {points: Point[], label: Point}[], grid: boolean}} Chart */

// Past these, layers are slow to work out and too long to read.
const mostStates = 20;
const mostLinks = 60;
/** So few states are always clearer in layers. */
const fewStates = 8;
const gap = 16;
const mostKept = 200;

/** @type {Map<string, Chart>} */
const layered = new Map();

/**
 * @param {Size[]} states
 * @param {Link[]} links no two with the same ends, which are indexes into states
 * @param {{direction: string, packed?: boolean}} style "LR" or "TB", and whether to prefer a grid
 * @returns {Chart}
 */
export function arrange(states, links, { direction, packed }) {
  if (links.length === 0) return flow(states, direction);
  if (states.length > (packed ? fewStates : mostStates) || links.length > mostLinks) return arrangeInGrid(states, links, direction === "LR" ? 1.8 : 1);
  // Most edits and folds leave most charts as they were.
  const key = JSON.stringify([direction, states.map(({ width, height }) => [width, height]), links]);
  const chart = layered.get(key) ?? arrangeInLayers(states, links, direction);
  if (layered.size > mostKept) layered.clear();
  layered.set(key, chart);
  return chart;
}

/**
 * @param {Size[]} states
 * @param {Link[]} links
 * @param {string} direction
 * @returns {Chart}
 */
function arrangeInLayers(states, links, direction) {
  const graph = new Graph();
  graph.setGraph({ rankdir: direction, nodesep: gap, edgesep: 10, ranksep: direction === "LR" ? 22 : 30 });
  states.forEach(({ width, height }, i) => graph.setNode(`s${i}`, { width, height }));
  for (const { from, to, width, height } of links) graph.setEdge(`s${from}`, `s${to}`, { width, height, labelpos: "c" });
  layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    grid: false,
    corners: states.map(({ width, height }, i) => {
      const centre = graph.node(`s${i}`);
      return { x: centre.x - width / 2, y: centre.y - height / 2 };
    }),
    routes: links.map(({ from, to }) => {
      const { points, x, y } = graph.edge(`s${from}`, `s${to}`);
      return { points, label: { x, y } };
    }),
  };
}

/**
 * Sets out in rows states that nothing joins.
 * @param {Size[]} states
 * @param {string} direction
 * @returns {Chart}
 */
function flow(states, direction) {
  const area = states.reduce((sum, state) => sum + (state.width + gap) * (state.height + gap), 0);
  const limit = Math.sqrt(area * (direction === "LR" ? 4 : 1));
  let [x, y, width, height] = [0, 0, 0, 0];
  const corners = states.map((state) => {
    if (x > 0 && x + state.width > limit) [x, y] = [0, height + gap];
    const corner = { x, y };
    width = Math.max(width, x + state.width);
    height = Math.max(height, y + state.height);
    x += state.width + gap;
    return corner;
  });
  return { width, height, corners, routes: [], grid: false };
}
