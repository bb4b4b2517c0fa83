// The moment that both halves show. Only the debugger's timeline decides it: to
// leave a rewind, the arena asks the debugger, and follows when that has moved.

/** @import { Scene, View } from "./types.js" */
import { debuggerFrame } from "./dom.js";
import { get, watch } from "./server.js";

/** @type {{view: View | null, rewound: Scene | null, offline: boolean}} */
export const moment = { view: null, rewound: null, offline: false };

/** Brings both halves to the present. */
export function goLive() {
  debuggerFrame.contentWindow?.postMessage({ wits: "latest" }, location.origin);
}

/** @param {() => void} changed */
export function follow(changed) {
  watch((view) => {
    if (view) {
      // The frames of another fight, or of another run of the game, have gone.
      if (moment.view && (moment.offline || view.Fight !== moment.view.Fight)) goLive();
      // The last frame can still change while the game is paused.
      if (view.Frame === moment.rewound?.Frame) moment.rewound = view;
      moment.view = view;
    }
    moment.offline = !view;
    changed();
  });

  let asked = 0;
  let answered = 0;
  /** @param {number | null} frame */
  async function rewind(frame) {
    const turn = ++asked;
    /** @type {Scene | null} */
    const scene = frame === null ? null : await get(`scene?frame=${String(frame)}`);
    if (turn < answered) return;
    answered = turn;
    moment.rewound = scene;
    changed();
  }
  addEventListener("message", (/** @type {MessageEvent<{wits?: string, frame: number | null} | null>} */ event) => {
    if (event.origin === location.origin && event.data?.wits === "frame") rewind(event.data.frame).catch(goLive);
  });
  debuggerFrame.addEventListener("load", () => void rewind(null));
}
