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
  const { target } = event;
  const typing = target instanceof HTMLInputElement && target.type !== "range";
  const pressing = event.key === " " && target instanceof HTMLButtonElement;
  if (typing && event.key === "Escape") target.blur();
  if (!action || pressing || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});

// A button keeps the focus, and with it Space, only if the keyboard pressed it.
document.addEventListener("click", ({ detail }) => {
  if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
});
