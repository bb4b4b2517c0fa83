// Turns keys into the player's input. Keys go by their place, so any layout works.

import { debuggerFrame } from "./dom.js";
import { moment } from "./moment.js";
import { complain } from "./notice.js";
import { post } from "./server.js";

/** @type {Record<string, [number, number] | undefined>} */
const directions = {
  KeyW: [0, -1], KeyS: [0, 1], KeyA: [-1, 0], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0],
};
/** @type {Record<string, string | undefined>} */
const acts = { KeyJ: "Light", KeyK: "Heavy", Space: "Dodge" };
const textFields = "input:not([type=range]), textarea, select, [contenteditable]";

/** @type {Set<string>} */
const held = new Set();
// One at a time, so that a release cannot overtake its press.
let sending = Promise.resolve();

/** @param {string} [act] */
function send(act) {
  const Move = { X: 0, Y: 0 };
  for (const key of held) {
    const [x, y] = directions[key] ?? [0, 0];
    Move.X += x;
    Move.Y += y;
  }
  const input = { Move: { X: Math.sign(Move.X), Y: Math.sign(Move.Y) }, ...(act && { [act]: true }) };
  sending = sending.then(() => post("input", input)).catch(complain);
}

/**
 * While the fight is live the keys are the player's, whichever half has the focus.
 * While it is paused or rewound they are the debugger's.
 * @param {KeyboardEvent} event
 */
function press(event) {
  const { view, rewound, offline } = moment;
  const act = acts[event.code];
  if (!view?.Playing || view.Paused || rewound || offline || !(act ?? directions[event.code])) return;
  if (event.ctrlKey || event.metaKey || event.altKey || /** @type {Element} */ (event.target).matches(textFields)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat && !act && held.has(event.code)) return;
  held.add(event.code);
  send(act);
}

/** @param {KeyboardEvent} event */
function release(event) {
  if (!held.delete(event.code)) return;
  event.preventDefault(); // or Space would click the button that has the focus
  send();
}

function releaseAll() {
  if (held.size === 0) return;
  held.clear();
  send();
}

/** @param {Window | null} half */
function listen(half) {
  half?.addEventListener("keydown", press, { capture: true });
  half?.addEventListener("keyup", release, { capture: true });
  half?.addEventListener("blur", releaseAll);
}

listen(window);
listen(debuggerFrame.contentWindow);
debuggerFrame.addEventListener("load", () => { listen(debuggerFrame.contentWindow); });
