// What the panels have in common.

/** @import { Reading, View } from "./types.js" */
import { html, icon } from "./dom.js";
import { labelOf } from "./text.js";

/** @param {string} text */
export function hint(text) {
  return html("p", { class: "hint" }, text);
}

/**
 * A node's status and name, which selects it.
 * @param {View} view
 * @param {number} id
 */
export function nodeLink({ outline, statuses }, id) {
  const node = outline.nodes[id];
  return html("button", { class: "link", "data-do": "select", "data-key": node.key }, icon(statuses[id]), labelOf(node));
}

/**
 * A heading for a host, with the nearest name above it if it has none.
 * @param {View} view
 * @param {number} id
 */
export function hostHeading({ outline: { nodes } }, id) {
  let named = id;
  while (named > 0 && !nodes[named].name) named = nodes[named].parent;
  return html("h3", {}, nodes[named].name ? `${nodes[named].name} · ${nodes[id].kind}` : nodes[id].kind);
}

/**
 * Says when a host made a reading, and whether it is still at work.
 * @param {View} view
 * @param {number} host
 * @param {Reading} reading
 */
export function ageOf({ moment, statuses }, host, { frame, reloaded }) {
  const state = statuses[host] === "running" ? "" : statuses[host] === "suspended" ? "Suspended. " : "Not running. ";
  return html("p", { class: state || reloaded ? "age old" : "age" },
    `${state}As of `, frame === moment.frame ? "this frame" : frameLink(frame), reloaded && ", before the reload");
}

/** @param {number} frame */
export function frameLink(frame) {
  return html("button", { class: "link frame", "data-do": "scrub", "data-frame": frame, title: "Go to this frame" }, `frame ${frame}`);
}

/** @param {[string, string][]} pairs */
export function table(pairs) {
  return html("dl", {}, ...pairs.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}
