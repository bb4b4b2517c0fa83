// What the user must know before trusting the picture: an edit that did not load, and an agent that has gone.

import { byId, html, patch } from "./dom.js";
import { known } from "./session.js";

const notices = byId("notices", HTMLElement);

export function drawNotices() {
  const { agent, moment, loadErrors = [] } = known.state ?? {};
  patch(notices, [
    agent?.gone && moment && html("div", { class: "notice gone" },
      html("p", {}, html("b", {}, `${agent.name} has gone.`), " Its frames can still be scrubbed and saved, and nothing can be sent to it."),
      html("button", { "data-do": "agents" }, "Choose an agent")),
    ...loadErrors.map(({ name, text }) => html("div", { class: "notice broken" },
      html("p", {}, html("b", {}, `${name} did not load.`), " The last version that did is still running."),
      html("pre", { tabindex: 0 }, text))),
  ]);
}
