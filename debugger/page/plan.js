// The panel of plans: the steps and their progress, the goals and the facts.

/** @import { Plan, Reading, View } from "./types.js" */
import { html, icon } from "./dom.js";
import { hint, hostHeading, nodeLink, table } from "./parts.js";
import { figure, labelOf, tidy } from "./text.js";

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
function plannerOf(view, { node, measures }, { goal, steps, done }) {
  const { nodes } = view.outline;
  const verdicts = new Map(view.moment.readings.map((reading) => [reading.node, reading.verdict]));
  const goals = nodes[node].children.filter((child) => nodes[child].role === "goal");
  const progress = `${Math.min(done, steps.length)} of ${steps.length} done`;
  return html("section", {},
    hostHeading(view, node),
    html("div", { class: "line" },
      steps.length === 0 ? html("span", {}, "No plan") : html("span", {}, "Towards ", html("b", {}, labelOf(nodes[goal]))),
      steps.length > 0 && html("span", { class: "muted" }, progress)),
    html("ol", { class: "steps" }, ...steps.map((step, i) => {
      const status = i < done ? "success" : i === done ? "running" : "idle";
      return html("li", { class: status }, icon(status), step);
    })),
    html("h3", {}, "Goals"),
    html("div", {}, ...goals.map((id) => html("div", { class: "goal" },
      nodeLink(view, id), html("p", { class: "muted" }, id === goal ? "being pursued" : tidy(verdicts.get(id) ?? ""))))),
    html("h3", {}, "Facts"),
    table(measures.map(({ label, text, value }) => [label, text || figure(value)])));
}
