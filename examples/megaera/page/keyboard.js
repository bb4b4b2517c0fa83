// Turns keys into the player's input. Keys go by their place, so any layout works.

import { post } from "./server.js";

/** @type {Record<string, [number, number] | undefined>} */
const directions = {
  KeyW: [0, -1], KeyS: [0, 1], KeyA: [-1, 0], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0],
};
/** @type {Record<string, string | undefined>} */
const acts = { KeyJ: "Light", KeyK: "Heavy", Space: "Dodge" };

/**
 * @param {() => boolean} playing whether the keys are wanted
 * @param {(error: unknown) => void} complain
 */
export function listen(playing, complain) {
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

  addEventListener("keydown", (event) => {
    const act = acts[event.code];
    if (!playing() || event.ctrlKey || event.metaKey || !(act ?? directions[event.code])) return;
    event.preventDefault();
    if (event.repeat && !act) return;
    held.add(event.code);
    send(act);
  });
  addEventListener("keyup", (event) => {
    if (held.delete(event.code)) send();
  });
  addEventListener("blur", () => {
    held.clear();
    if (playing()) send();
  });
}
