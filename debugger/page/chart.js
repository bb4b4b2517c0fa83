// Placing the states of one machine or group, and routing its transitions.

import { Graph, layout } from "./dagre/dagre.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Size & {from: number, to: number}} Link its size is its label's */
/** @typedef {Size & {corners: Point[], routes: {points: Point[], label: Point}[], dense: boolean}} Chart */

// Past these dagre takes seconds, and what it draws cannot be read anyway.
const mostStates = 100;
const mostLinks = 150;
const gap = 16;

/**
 * @param {Size[]} states
 * @param {Link[]} links no two with the same ends, which are indexes into states
 * @param {string} direction "LR" or "TB"
 * @returns {Chart}
 */
export function arrange(states, links, direction) {
  if (links.length === 0 || states.length > mostStates || links.length > mostLinks) return grid(states, links, direction);
  const graph = new Graph();
  graph.setGraph({ rankdir: direction, nodesep: gap, edgesep: 10, ranksep: direction === "LR" ? 22 : 30 });
  states.forEach(({ width, height }, i) => graph.setNode(`s${i}`, { width, height }));
  for (const { from, to, width, height } of links) graph.setEdge(`s${from}`, `s${to}`, { width, height, labelpos: "c" });
  layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    dense: false,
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
 * Sets states out in rows, with straight links.
 * @param {Size[]} states
 * @param {Link[]} links
 * @param {string} direction
 * @returns {Chart}
 */
function grid(states, links, direction) {
  const space = links.length > 0 ? 3 * gap : gap;
  const area = states.reduce((sum, state) => sum + (state.width + space) * (state.height + space), 0);
  const limit = Math.sqrt(area * (direction === "LR" ? 4 : 1));
  let [x, y, width, height] = [0, 0, 0, 0];
  const corners = states.map((state) => {
    if (x > 0 && x + state.width > limit) [x, y] = [0, height + space];
    const corner = { x, y };
    width = Math.max(width, x + state.width);
    height = Math.max(height, y + state.height);
    x += state.width + space;
    return corner;
  });
  const routes = links.map(({ from, to }) => {
    const start = { x: corners[from].x + states[from].width, y: corners[from].y + Math.min(12, states[from].height / 2) };
    const end = { x: corners[to].x, y: corners[to].y + Math.min(12, states[to].height / 2) };
    return { points: [start, end], label: { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 - 20 } };
  });
  return { width, height, corners, routes, dense: true };
}
