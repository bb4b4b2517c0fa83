// The bar at the top: the agent, pause and step, and the clock.

import { addressOf, send } from "./api.js";
import { byId, html, icon, on, patch } from "./dom.js";
import { focus, known, latest } from "./session.js";
import { happening } from "./text.js";

const picker = byId("agent", HTMLElement);
const transport = byId("transport", HTMLElement);
const mode = byId("mode", HTMLElement);
const clock = byId("clock", HTMLElement);
const download = byId("download", HTMLAnchorElement);

/** A game that is paused can be resumed even when no live agent is left to show. */
function steerable() {
  return known.connected && Boolean(known.state?.agent?.live || known.state?.agent?.gone || known.state?.paused);
}

/** @param {string} how "pause", "resume" or "step" */
export function steer(how) {
  if (!steerable()) return;
  latest();
  void send({ do: how });
}

on("steer", (data) => steer(data.how ?? ""));

/** @returns {[string, string]} a class and a text */
function currentMode() {
  const { state } = known;
  if (!known.connected) return ["bad", "Disconnected"];
  if (!state?.agent) return state?.paused ? ["past", "Paused"] : ["", "No agent"];
  if (state.agent.gone && !state.moment) return ["", "No brain"];
  if (state.agent.gone) return ["bad", state.paused ? "Gone; the game is paused" : "Gone"];
  if (!state.agent.live) return ["", state.moment?.truncated ? "Recording, cut short" : "Recording"];
  if (state.unserved) return ["bad", "The game is not calling Proceed"];
  if (focus.frame !== null) return ["past", state.paused ? "Rewound" : "Rewound; the game goes on"];
  if (state.hit?.agent === state.agent.id) return ["hit", `Breakpoint: ${happening(state.hit)}`];
  if (state.paused) return ["past", "Paused"];
  return state.loadErrors ? ["bad", "Running an old version"] : ["live", "Live"];
}

export function drawHeader() {
  const { agent, moment, paused, agents = 0 } = known.state ?? {};
  patch(picker, [
    html("span", { class: "name" }, agent?.name ?? "Agents"),
    agents > 1 && !agent?.gone && html("span", { class: "muted" }, `of ${agents.toLocaleString("en")}`),
    html("span", { class: "caret" }),
  ]);
  transport.hidden = !steerable();
  patch(transport, [
    html("button", { id: "pause", "data-do": "steer", "data-how": paused ? "resume" : "pause", title: "Pause or resume the game (Space)" },
      icon(paused ? "running" : "suspended"), paused ? "Resume" : "Pause"),
    html("button", { "data-do": "steer", "data-how": "step", title: "Run one frame (.)" }, icon("next"), "Step"),
  ]);
  const [style, text] = currentMode();
  mode.className = style;
  mode.title = text;
  patch(mode, [text]);
  patch(clock, moment ? ["frame ", html("b", {}, String(moment.frame)), ` · ${moment.seconds.toFixed(2)} s`] : []);
  download.hidden = !moment || !known.connected;
  download.href = addressOf("recording", { agent: agent?.id ?? null });
}
