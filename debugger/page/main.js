// Puts the parts of the page together.

import { drawDiagram } from "./diagram.js";
import { byId } from "./dom.js";
import { drawHeader } from "./header.js";
import { drawInspector } from "./inspector.js";
import { drawNotices } from "./notices.js";
import { currentView, focus, known, latest, run } from "./session.js";
import { drawTimeline } from "./timeline.js";
import "./agents.js";
import "./keys.js";

const empty = byId("empty", HTMLElement);

function excuse() {
  const agent = known.state?.agent;
  if (!known.connected) return "The game cannot be reached. Trying again…";
  if (agent?.gone) return "The agent has no brain at present.";
  if (!agent && focus.agent !== 0) return "That agent is not attached. Choose another at the top left.";
  if (!agent) return "No agent is attached. Call debugger.Attach in the game.";
  if (!agent.live) return "The recording is empty.";
  return known.state?.unserved ? "Waiting for the game to call Debugger.Proceed." : "Waiting for the agent's brain.";
}

/** @type {number | null} */
let announced = null;

/** Tells the page that frames this one, if any, which frame is shown. One that has been dropped gives way to the oldest. */
function announce() {
  const frame = focus.frame === null ? null : (known.state?.moment?.frame ?? null);
  if (parent === window || frame === announced) return;
  announced = frame;
  parent.postMessage({ wits: "frame", frame }, location.origin);
}

addEventListener("message", (/** @type {MessageEvent<{wits?: string} | null>} */ event) => {
  if (event.origin === location.origin && event.data?.wits === "latest") latest();
});

function draw() {
  announce();
  const view = currentView();
  empty.hidden = view !== null;
  empty.textContent = view ? "" : excuse();
  drawHeader();
  drawNotices();
  drawTimeline(view);
  drawInspector(view);
  drawDiagram(view);
}

addEventListener("resize", () => drawTimeline(currentView()));
void run(draw);
