// What the user is looking at, and the loop that keeps it up to date.

/** @import { Outline, State, Timeline, View } from "./types.js" */
import { get } from "./api.js";
import { labelOf } from "./text.js";

const liveSpan = 900;
const timelineInterval = 150;
const retryDelay = 1000;

/**
 * @typedef {object} Focus
 * @property {number} agent 0 until there is a first
 * @property {number | null} frame null for the latest
 * @property {string} node a key, or ""
 * @property {number | null} span the frames on the timeline; null for the default
 * @property {number | null} to where the timeline ends; null for the latest frame
 */

/** @type {Focus} */
export const focus = { agent: Number(location.hash.slice(1)) || 0, frame: null, node: "", span: null, to: null };

/** @type {{state: State | null, outline: Outline | null, outlineId: string, timeline: Timeline | null, connected: boolean}} */
export const known = { state: null, outline: null, outlineId: "", timeline: null, connected: true };

/** @type {AbortController | null} */
let waiting = null;
let moved = true;
let lastHit = "";
let timelineAt = 0;
/** @type {string | null} */
let agentName = null;

/**
 * The label of each node that has been selected, by key, for when it has gone.
 * @type {Map<string, string>}
 */
export const labels = new Map();

/** @returns {View | null} */
export function currentView() {
  const { state, outline, timeline } = known;
  if (!state?.agent || !state.moment || !outline) return null;
  const statuses = outline.nodes.map(() => "idle");
  for (const { node, status } of state.moment.statuses) statuses[node] = status;
  const selected = outline.nodes.findIndex((node) => node.key === focus.node);
  if (selected >= 0) labels.set(focus.node, labelOf(outline.nodes[selected]));
  return { agent: state.agent, moment: state.moment, outline, statuses, selected, news: timeline?.news ?? [] };
}

/** @param {Partial<Focus>} change */
export function look(change) {
  if (change.agent !== undefined && change.agent !== focus.agent) {
    Object.assign(focus, { frame: null, span: null, to: null });
    history.replaceState(null, "", `#${change.agent}`);
  }
  if (change.agent !== undefined) agentName = null;
  Object.assign(focus, change);
  moved = true;
  waiting?.abort();
}

/**
 * Goes to a frame, and keeps the timeline still unless the frame is off it.
 * @param {number} wanted
 */
export function scrub(wanted) {
  const moment = known.state?.moment;
  if (!moment) return;
  const frame = Math.max(moment.first, Math.min(moment.last, Math.round(wanted)));
  const shown = known.timeline;
  const inView = shown && shown.from <= frame && frame <= shown.to;
  look({ frame, to: inView ? (focus.to ?? shown.to) : frame + Math.floor((span() ?? 0) / 2) });
}

export function latest() {
  look({ frame: null, to: null });
}

/** Goes to the agent and the node whose breakpoint has paused the game. */
export function showHit() {
  const hit = known.state?.hit;
  if (hit) look({ agent: hit.agent, node: hit.node, frame: null, to: null });
}

function span() {
  return focus.span ?? (known.state?.agent?.live || known.state?.agent?.gone ? liveSpan : null);
}

/**
 * @param {State} state
 * @param {number} asked the agent
 */
function accept(state, asked) {
  // The page stays with one agent, whichever is first later, or has its number when the game is run again.
  if (state.agent && asked === focus.agent) {
    focus.agent = state.agent.id;
    agentName ??= state.agent.name;
    if (agentName !== state.agent.name) Object.assign(state, { agent: null, moment: null });
  }
  known.state = state;
  if (state.moment?.outline) {
    known.outline = state.moment.outline;
    known.outlineId = state.moment.outlineId;
  }
  const hit = JSON.stringify(state.hit);
  // Another agent's breakpoint is only announced: the user may be about to send something to this one.
  if (state.hit?.agent === focus.agent && hit !== lastHit) showHit();
  lastHit = hit;
}

async function poll() {
  const after = moved ? null : (known.state?.revision ?? null);
  moved = false;
  // Only a request that is waiting for news is given up, or scrubbing would show nothing.
  waiting = after === null ? null : new AbortController();
  const { agent, frame, node } = focus;
  /** @type {State} */
  const state = await get("state", { agent, frame, node, after, outline: known.outlineId }, waiting?.signal);
  waiting = null;
  accept(state, agent);
  if (!state.agent || !state.moment) {
    known.timeline = null;
  } else if (after === null || state.paused || state.revision === after || performance.now() - timelineAt > timelineInterval) {
    timelineAt = performance.now();
    known.timeline = await get("timeline", { agent: state.agent.id, span: span(), to: focus.to });
  }
}

/**
 * Polls for ever. The server sets the pace, so a slow page only asks less often.
 * @param {() => void} draw
 */
export async function run(draw) {
  for (;;) {
    try {
      await poll();
      known.connected = true;
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") continue;
      known.connected = false;
      moved = true;
    }
    draw();
    if (!known.connected) await new Promise((resolve) => setTimeout(resolve, retryDelay));
  }
}
