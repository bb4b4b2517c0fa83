// The panel that says why, or why not.

/** @import { Explanation, Reason, View } from "./types.js" */
import { changesOf, controlsOf } from "./controls.js";
import { html, icon } from "./dom.js";
import { frameLink, hint, table } from "./parts.js";
import { focus, labels } from "./session.js";
import { labelOf, trailTo } from "./text.js";

/** @param {View} view */
export function whyPanel(view) {
  const { moment, outline, selected } = view;
  const explanations = moment.why.map((why) => explanationOf(view, why));
  if (selected < 0) {
    const lost = focus.node && html("p", { class: "warning" }, html("b", {}, labels.get(focus.node) ?? "The selected node"), " is not in this frame's definition.");
    return [lost, changesOf(view), html("div", {}, ...explanations), hint("Click any node to see why it is running, or why not.")];
  }
  const node = outline.nodes[selected];
  const edges = outline.edges.filter(({ from }) => from === selected);
  // The controls come first, so that they stay put while the reasons change.
  return [
    html("div", { class: "subject" },
      html("span", { class: "path" }, moment.why[0].path),
      html("button", { class: "link", "data-do": "select", "data-key": "", "aria-label": "Clear the selection", title: "Clear the selection (Esc)" }, "✕")),
    controlsOf(view),
    html("div", {}, ...explanations),
    html("h3", {}, node.kind),
    table([
      ...node.params,
      ...edges.map((edge) => pair(edge.label, `→ ${labelOf(outline.nodes[edge.to])}`)),
      ...(node.window ? [pair("commit", "holds what would abort it")] : []),
      ...(node.source ? [pair("source", node.source)] : []),
    ]),
  ];
}

/**
 * @param {string} name
 * @param {string} value
 * @returns {[string, string]}
 */
function pair(name, value) {
  return [name, value];
}

/**
 * @param {View} view
 * @param {Explanation} why
 */
function explanationOf({ outline, statuses, selected }, why) {
  return html("section", { class: "why" },
    selected < 0 && html("p", { class: "trail" }, trailTo(outline, outline.nodes[why.node].parent)),
    html("h2", {}, icon(statuses[why.node]), html("span", {}, ...styled(why.text))),
    listOf(why.reasons, why.frame));
}

/**
 * @param {Reason[]} reasons
 * @param {number} frame that goes without saying
 * @returns {HTMLElement}
 */
function listOf(reasons, frame) {
  return html("ul", {}, ...reasons.map((reason) => html("li", { class: reason.cause },
    html("p", {}, ...styled(reason.text), " ", reason.frame !== frame && frameLink(reason.frame)),
    reason.because && listOf(reason.because, reason.frame))));
}

/**
 * Shows the quoted names in a sentence as bold ones.
 * @param {string} text
 */
function styled(text) {
  return text.split(/"((?:[^"\\]|\\.)*)"/).map((part, i) => (i % 2 ? html("b", {}, part.replace(/\\(["\\])/g, "$1")) : part));
}
