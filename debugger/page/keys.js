// The keyboard.

import { fit } from "./diagram.js";
import { steer } from "./header.js";
import { known, latest, look } from "./session.js";
import { nudge } from "./timeline.js";

/** @type {Map<string, (event: KeyboardEvent) => void>} */
const keys = new Map([
  [" ", () => steer(known.state?.paused ? "resume" : "pause")],
  [".", () => steer("step")],
  ["ArrowLeft", (/** @type {KeyboardEvent} */ event) => nudge(event.shiftKey ? -10 : -1)],
  ["ArrowRight", (/** @type {KeyboardEvent} */ event) => nudge(event.shiftKey ? 10 : 1)],
  ["End", latest],
  ["Escape", () => look({ node: "" })],
  ["f", fit],
]);

document.addEventListener("keydown", (event) => {
  const action = keys.get(event.key);
  const pressing = event.key === " " && event.target instanceof HTMLButtonElement;
  if (!action || pressing || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});
