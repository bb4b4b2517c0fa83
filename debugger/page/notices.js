// What the user must know before trusting the picture: an edit that did not load, an agent or a
// game that has gone, and another agent's breakpoint.

import { byId, html, on, patch } from "./dom.js";
import { focus, known, showHit } from "./session.js";
import { happening } from "./text.js";

const notices = byId("notices", HTMLElement);

export function drawNotices() {
  const { agent, moment, hit, loadErrors = [] } = known.state ?? {};
  if (!known.connected) {
    patch(notices, [moment && html("div", { class: "notice broken" },
      html("p", {}, html("b", {}, "The game cannot be reached."), " This is the last frame that it sent. Trying again…"))]);
    return;
  }
  patch(notices, [
    hit && hit.agent !== focus.agent && html("div", { class: "notice hit" },
      html("p", {}, html("b", {}, `${hit.name} has paused the game`), ` at a breakpoint: ${happening(hit)}.`),
      html("button", { "data-do": "show-hit" }, "Show it")),
    agent?.gone && moment && html("div", { class: "notice gone" },
      html("p", {}, html("b", {}, `${agent.name} has gone.`), " Its frames can still be scrubbed and saved, and nothing can be sent to it."),
      html("button", { "data-do": "agents" }, "Choose an agent")),
    ...loadErrors.map(({ name, text }) => html("div", { class: "notice broken" },
      html("p", {}, html("b", {}, `${name} did not load.`), " The last version that did is still running."),
      html("pre", { tabindex: 0 }, text))),
  ]);
}

on("show-hit", showHit);
