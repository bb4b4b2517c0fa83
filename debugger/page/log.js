// The panel of warnings, and of what has happened within the timeline.

/** @import { View } from "./types.js" */
import { html } from "./dom.js";
import { frameLink, hint } from "./parts.js";
import { known } from "./session.js";

/** @param {View} view */
export function logPanel({ moment, news, outline }) {
  const earlier = known.timeline?.earlier ?? 0;
  return [
    ...outline.warnings.map((warning) => html("p", { class: "warning" }, html("b", {}, "Warning "), warning)),
    news.length === 0 && hint("No transition, event or fault is within the timeline."),
    ...news.toReversed().map(({ frame, kind, text, until }) => html("div", { class: `news ${kind}${frame > moment.frame ? " later" : ""}` },
      html("div", { class: "line" }, html("span", { class: "muted" }, frame > moment.frame ? `${kind}, after this frame` : kind), frameLink(frame)),
      html("p", {}, text, until ? `, in each frame to ${until}` : ""))),
    earlier > 0 && hint(`${earlier.toLocaleString("en")} earlier entries are left out. Zoom the timeline in on them to see them.`),
  ];
}
