// The panel of scores, with each consideration's curve and its present input.

/** @import { Node, Quantity, Reading, View } from "./types.js" */
import { html, svg } from "./dom.js";
import { ageOf, frameLink, hint, hostHeading, nodeLink } from "./parts.js";
import { figure, tidy } from "./text.js";

const [width, height, inset] = [64, 36, 4];
/** Past this many options, only the running and the selected ones show their curves. */
const mostInFull = 12;

/** @param {View} view */
export function scoresPanel(view) {
  /** @type {Map<number, Reading[]>} */
  const hosts = new Map();
  for (const reading of view.moment.readings) {
    if (!reading.score && (reading.plan || reading.measures.length === 0)) continue;
    const host = Math.max(0, view.outline.nodes[reading.node].parent);
    if (!hosts.get(host)?.push(reading)) hosts.set(host, [reading]);
  }
  if (hosts.size === 0) return [hint("Nothing that is running keeps scores. Select a reasoner to see its last ones.")];
  return [...hosts].map(([host, readings]) => {
    const best = Math.max(1, ...readings.map(({ score }) => score?.value ?? 0));
    const newest = readings.reduce((a, b) => (b.frame > a.frame ? b : a));
    return html("section", {}, hostHeading(view, host), ageOf(view, host, newest),
      ...readings.map((reading) => optionOf(view, reading, best, readings.length <= mostInFull, newest.frame)));
  });
}

/**
 * @param {View} view
 * @param {Reading} reading
 * @param {number} best the score that fills a bar
 * @param {boolean} inFull
 * @param {number} newest the frame of its host's latest decision
 */
function optionOf(view, { node, frame, reloaded, score, measures, verdict }, best, inFull, newest) {
  const running = view.statuses[node] === "running";
  const plotted = inFull || running || node === view.selected ? measures : [];
  return html("div", { class: running ? "option chosen" : "option" },
    html("div", { class: "line" }, nodeLink(view, node), html("span", { class: "muted" }, score?.label), score && html("b", {}, figure(score.value))),
    score && svg("svg", { class: "bar" }, svg("rect", { height: "100%", width: `${(Math.max(0, score.value ?? 0) / best) * 100}%` })),
    html("p", { class: "verdict", title: verdict }, frame < newest && frameLink(frame), frame < newest && " ", tidy(verdict)),
    ...plotted.map((measure) => html("div", { class: "measure" },
      plotOf(view.outline.nodes[node], measure, !reloaded),
      html("div", {}, html("p", {}, measure.label), html("p", { class: "muted" }, `${figure(measure.input)} → ${figure(measure.value)}`)))));
}

/**
 * Draws the node's plot of a measure, if it has one, and marks the present input.
 * @param {Node} node
 * @param {Quantity} measure
 * @param {boolean} current whether the measure's value came from this curve
 */
function plotOf(node, { label, input, value }, current) {
  const { from = null, to = null, values: outputs = [] } = node.plots?.[label] ?? {};
  if (from === null || to === null || from === to || !outputs.every((output) => output !== null)) return null;
  const clamp = (/** @type {number} */ t) => Math.max(0, Math.min(1, t));
  // Inputs rise to the right, whichever way round the range was given.
  const x = (/** @type {number} */ t) => inset + (from < to ? clamp(t) : 1 - clamp(t)) * (width - 2 * inset);
  const y = (/** @type {number} */ output) => height - inset - clamp(output) * (height - 2 * inset);
  const now = x(((input ?? from) - from) / (to - from));
  return svg("svg", { class: "curve", width, height, role: "img" },
    svg("title", {}, `inputs from ${Math.min(from, to)} to ${Math.max(from, to)}`),
    svg("polyline", { points: outputs.map((output, i) => `${x(i / (outputs.length - 1))},${y(output)}`).join(" ") }),
    input !== null && svg("line", { x1: now, x2: now, y1: 0, y2: height }),
    input !== null && current && svg("circle", { cx: now, cy: y(value ?? 0), r: 3 }));
}
