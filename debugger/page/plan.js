// The panel of plans: the steps and their progress, the goals and the facts.

/** @import { Plan, Reading, View } from "./types.js" */
import { html, icon } from "./dom.js";
import { ageOf, hint, hostHeading, nodeLink, table } from "./parts.js";
import { figure, tidy } from "./text.js";

/** @param {View} view */
export function planPanel(view) {
  const plans = view.moment.readings.flatMap((reading) => (reading.plan ? [plannerOf(view, reading, reading.plan)] : []));
  return plans.length > 0 ? plans : [hint("Nothing that is running has a plan. Select a planner to see its last one.")];
}

/**
 * @param {View} view
 * @param {Reading} reading
 * @param {Plan} plan
 */
function plannerOf(view, reading, { towards, steps, statuses }) {
  const { node, measures } = reading;
  const { nodes } = view.outline;
  const verdicts = new Map(view.moment.readings.map((reading) => [reading.node, reading.verdict]));
  const goals = nodes[node].children.filter((child) => nodes[child].role === "goal");
  const progress = `${statuses.filter((status) => status === "success" || status === "skipped").length} of ${steps.length} done`;
  return html("section", {},
    hostHeading(view, node),
    ageOf(view, node, reading),
    html("div", { class: "line" },
      steps.length === 0 ? html("span", {}, "No plan") : html("span", {}, towards && "Towards ", html("b", {}, towards)),
      steps.length > 0 && html("span", { class: "muted" }, progress)),
    html("ol", { class: "steps" }, ...statuses.map((status, i) => html("li", { class: status },
      icon(status === "skipped" ? "next" : status), steps[i], !["idle", "running", "success"].includes(status) && html("span", { class: "muted" }, status)))),
    html("h3", {}, "Goals"),
    html("div", {}, ...goals.map((id) => html("div", { class: "goal" },
      nodeLink(view, id), html("p", { class: "muted" }, view.statuses[id] === "running" ? "being pursued" : tidy(verdicts.get(id) ?? ""))))),
    html("h3", {}, "Facts"),
    table(measures.map(({ label, text, value }) => [label, text || figure(value)])));
}
