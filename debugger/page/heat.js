// Colouring the diagram by where a profiler has seen the time go.

/** @import { View } from "./types.js" */
/** @import { Figure, Scene } from "./scene.js" */
import { get } from "./api.js";
import { byId, html, on, patch, svg } from "./dom.js";
import { labelOf } from "./text.js";

/** @typedef {{self: number, total: number, calls: number}} Cost nanoseconds and calls, in an average frame */
/** @typedef {{samples: number, total: number, nodes: Record<string, Cost>}} Heat */

const refreshAfter = 1000;
/** A node with a smaller share of the time gets no figure. */
const leastShare = 0.005;

const button = html("button", { "data-do": "heat", title: "Colour the nodes by the CPU time that they take" }, "Heat");
const summary = html("p", { id: "heat" });

/** @type {{scene: Scene, view: View} | null} */
let shown = null;
/** @type {{agent: number, heat: Heat} | null} */
let latest = null;
let wanted = true;
let polling = false;
/** @type {WeakMap<Figure, {tint: SVGElement, share: SVGElement}>} */
const marks = new WeakMap();

/** @param {number} ns */
function duration(ns) {
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(ns * 1.0005) / 3)));
  return `${Number((ns / 1000 ** power).toPrecision(3))} ${["ns", "µs", "ms", "s"][power]}`;
}

/** @param {number} calls */
function count(calls) {
  return calls.toLocaleString("en", { maximumSignificantDigits: 3 });
}

async function poll() {
  polling = true;
  while (wanted && shown?.view.agent.heat) {
    const agent = shown.view.agent.id;
    try {
      latest = { agent, heat: await get("heat", { agent }) };
      draw();
    } catch {
      // The page says elsewhere that the game or the agent has gone.
    }
    await new Promise((resolve) => setTimeout(resolve, refreshAfter));
  }
  polling = false;
}

/** @param {Figure} figure */
function marksOf(figure) {
  let made = marks.get(figure);
  if (!made) {
    const { width, height } = figure.bounds;
    const body = figure.element.querySelector(".body");
    made = {
      tint: svg("rect", { class: "heat", width, height, rx: body?.getAttribute("rx") ?? 0 }),
      share: svg("text", { class: "share", x: width - 3, y: height + 4 }),
    };
    body?.after(made.tint);
    figure.element.append(made.share);
    marks.set(figure, made);
  }
  return made;
}

/**
 * @param {Heat} heat
 * @param {View} view
 */
function describe({ samples, total, nodes }, { outline, selected }) {
  if (samples === 0) return ["The profiler has no samples yet."];
  const whole = `${duration(total)} a frame in all, from ${samples.toLocaleString("en")} samples`;
  if (selected < 0) return [whole];
  const node = outline.nodes[selected];
  const cost = nodes[node.key];
  const own = cost ? `${duration(cost.total)} a frame, ${duration(cost.self)} of its own, in ${count(cost.calls)} calls` : "no sample has met it";
  return [html("b", {}, labelOf(node)), `: ${own}`, html("br"), whole];
}

function draw() {
  if (!shown) return;
  const { scene, view } = shown;
  const heat = wanted && view.agent.heat && latest?.agent === view.agent.id ? latest.heat : null;
  button.hidden = !view.agent.heat;
  button.setAttribute("aria-pressed", String(wanted));
  summary.hidden = !heat;
  scene.root.classList.toggle("heated", heat !== null);
  if (!heat) return;

  patch(summary, describe(heat, view));
  const drawn = [...scene.figures].map(([id, figure]) => {
    const { self = 0, total = 0 } = heat.nodes[view.outline.nodes[id].key] ?? {};
    // A folded node stands for all that is beneath it.
    return { figure, total, own: figure.base.includes("folded") ? total : self };
  });
  const hottest = drawn.reduce((most, { own }) => Math.max(most, own), 1);
  for (const { figure, total, own } of drawn) {
    const { tint, share } = marksOf(figure);
    const [opacity, part] = [(own / hottest).toFixed(2), total / Math.max(1, heat.total)];
    const text = part < leastShare ? "" : `${Math.round(100 * part)}%`;
    if (tint.getAttribute("opacity") !== opacity) tint.setAttribute("opacity", opacity);
    if (share.textContent !== text) share.textContent = text;
  }
}

/**
 * Shows the heat of an agent that has a profiler, and keeps it up to date.
 * @param {Scene} scene
 * @param {View} view
 */
export function markHeat(scene, view) {
  if (!shown && !view.agent.heat) return;
  if (!shown) {
    byId("follow", HTMLElement).after(button);
    byId("stage", HTMLElement).append(summary);
  }
  shown = { scene, view };
  draw();
  if (!polling) void poll();
}

on("heat", () => {
  wanted = !wanted;
  if (shown) markHeat(shown.scene, shown.view);
});
