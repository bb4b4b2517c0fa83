// The tabs beside the diagram, and the form that sends events.

/** @import { View } from "./types.js" */
/** @import { Child } from "./dom.js" */
import { send } from "./api.js";
import { blackboardPanel } from "./blackboard.js";
import { byId, html, on, patch } from "./dom.js";
import { logPanel } from "./log.js";
import { planPanel } from "./plan.js";
import { scoresPanel } from "./scores.js";
import { latest } from "./session.js";
import { whyPanel } from "./why.js";

/** @type {Record<string, (view: View) => Child[]>} */
const panels = { Why: whyPanel, Scores: scoresPanel, Plan: planPanel, Blackboard: blackboardPanel, Log: logPanel };

const tabs = byId("tabs", HTMLElement);
const panel = byId("panel", HTMLElement);
const form = byId("send", HTMLFormElement);
const suggestions = byId("events", HTMLElement);

let open = "Why";
/** @type {View | null} */
let shown = null;

/** @param {View | null} view */
export function drawInspector(view) {
  if (view && view.outline !== shown?.outline) {
    const heard = view.outline.edges.flatMap(({ label }) => /^on (.+?)(?: if .*)?$/.exec(label)?.[1].split(/, | or /) ?? []);
    const awaited = view.outline.nodes.flatMap(({ params }) => params.flatMap(([name, value]) => (name === "event" ? [value] : [])));
    const names = [...new Set([...heard, ...awaited])].filter((name) => !["success", "failure", "finish"].includes(name));
    patch(suggestions, names.map((value) => html("option", { value })));
  }
  // What was being typed for one agent must not go to another.
  if (view?.agent.id !== shown?.agent.id) {
    form.reset();
    if (document.activeElement instanceof HTMLElement && form.contains(document.activeElement)) document.activeElement.blur();
  }
  shown = view;
  form.hidden = !view?.agent.live;
  patch(tabs, Object.keys(panels).map((name) => html("button", { role: "tab", "data-do": "tab", "data-name": name, "aria-selected": String(name === open) }, name)));
  patch(panel, view ? panels[open](view) : []);
}

on("tab", (data) => {
  open = data.name ?? open;
  panel.replaceChildren();
  drawInspector(shown);
});
on("send", () => {
  const fields = new FormData(form);
  latest(); // the event goes to the present, and its effect should be seen
  void send({ do: "send", agent: shown?.agent.id, name: String(fields.get("name")).trim(), value: String(fields.get("value")) || undefined });
});
on("command", ({ command = "", node, name, value }) => void send({ do: command, agent: shown?.agent.id, node, name, value }));
