// Breakpoints, switching a branch off, and forcing a condition.

/** @import { View } from "./types.js" */
import { html } from "./dom.js";
import { nodeLink } from "./parts.js";
import { focus, labels } from "./session.js";

/**
 * A button that sets something, and lifts it if it is set.
 * @param {string} text
 * @param {boolean} pressed
 * @param {{command: string, node?: string, name?: string, value: string}} command
 */
function toggle(text, pressed, { command, node, name, value }) {
  // An override is shown as it was in the frame, and so can be changed only in the latest.
  const past = command !== "break" && focus.frame !== null;
  return html("button", {
    disabled: past, "aria-pressed": String(pressed), "data-do": "command",
    "data-command": command, "data-node": node, "data-name": name, "data-value": !pressed && value,
  }, text);
}

/**
 * @param {string} label
 * @param {HTMLElement[]} buttons
 */
function row(label, buttons) {
  return html("div", { class: "control", role: "group", "aria-label": label }, html("span", { title: label }, label), html("div", { class: "group" }, ...buttons));
}

/**
 * The controls of the selected node.
 * @param {View} view
 */
export function controlsOf({ agent, outline: { nodes }, selected }) {
  if (!agent.live) return null;
  const node = nodes[selected];
  const breaks = (/** @type {string} */ on) => agent.breakpoints.some((other) => other.node === node.key && other.on === on);
  // A state has no result of its own, but its behaviour has.
  const branch = node.state ? nodes[node.children[0]] : node;
  return html("div", { class: "controls", "data-identity": `${agent.id} ${node.key}` },
    row("Break on", (node.state ? ["start", "aborted"] : ["start", "success", "failure", "aborted"]).map((on) =>
      toggle(on === "aborted" ? (node.state ? "exit" : "abort") : on, breaks(on), { command: "break", node: node.key, name: on, value: "on" }))),
    branch && !branch.state && node.role !== "condition" && row(node.state ? "Behaviour" : "Branch", [["switch off", "failure"], ["succeed", "success"]].map(([text, value]) =>
      toggle(text, agent.results[branch.key] === value, { command: "result", node: branch.key, value }))),
    ...[...new Set(node.conditions)].map((name) => row(`Force ${name}`, [true, false].map((answer) =>
      toggle(String(answer), agent.conditions[name] === answer, { command: "condition", name, value: String(answer) })))));
}

/**
 * The list of all that the user has set on the agent.
 * @param {View} view
 */
export function changesOf(view) {
  const { agent, outline } = view;
  const link = (/** @type {string} */ key) => {
    const id = outline.nodes.findIndex((node) => node.key === key);
    return id < 0 ? html("span", { class: "muted" }, `${labels.get(key) ?? "A node"}, which is not in this definition,`) : nodeLink(view, id);
  };
  const changes = [
    ...agent.breakpoints.map(({ node, on }) => [link(node), ` breaks on ${on}`]),
    ...Object.entries(agent.results).map(([node, result]) => [link(node), result === "failure" ? " is switched off" : " is forced to succeed"]),
    ...Object.entries(agent.conditions).map(([name, answer]) => [html("b", {}, name), ` is forced ${answer}`]),
  ];
  return html("div", { class: "changes", hidden: changes.length === 0 },
    html("div", {}, ...changes.map((parts) => html("p", {}, ...parts))),
    agent.live && html("button", { "data-do": "command", "data-command": "reset", disabled: focus.frame !== null }, "Lift all"));
}
