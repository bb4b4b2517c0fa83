// Keeps the page in step with the game, and with the debugger's timeline.

/** @import { Ground, Scene, View } from "./types.js" */
import { draw } from "./draw.js";
import { listen } from "./keyboard.js";
import { get, post } from "./server.js";

const paradigms = { bt: "tree", utility: "utility", goap: "planner" };

/** @param {string} id */
function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

const canvas = /** @type {HTMLCanvasElement} */ (part("arena"));
/** @type {Ground} */
const ground = await get("ground");
/** @type {View | null} */
let view = null;
/** @type {Scene | null} the frame that the debugger has scrubbed back to */
let rewound = null;
let trouble = "";
let phasesShown = "";
let drawing = false;

/** @param {unknown} error */
function complain(error) {
  trouble = error instanceof Error ? error.message : String(error);
  redraw();
}

/**
 * @param {string} path
 * @param {unknown} body
 */
function command(path, body) {
  trouble = "";
  post(path, body).catch(complain);
  canvas.focus();
}

/**
 * @param {string} id
 * @param {number} share
 * @param {string} name
 */
function meter(id, share, name) {
  const bar = part(id);
  const percent = String(Math.ceil(share * 100 - 1e-6));
  bar.style.setProperty("--share", String(share));
  bar.ariaValueNow = percent;
  const text = bar.querySelector("b");
  if (text) text.textContent = `${name} ${percent}%`;
}

/** @param {View} now */
function listPhases(now) {
  const phases = now.Phases ?? [];
  const wanted = JSON.stringify(phases);
  if (wanted === phasesShown) return;
  phasesShown = wanted;
  part("phases").replaceChildren(...phases.map((phase) => {
    const set = Object.assign(document.createElement("fieldset"), { name: phase.name, disabled: now.FromFile });
    set.append(Object.assign(document.createElement("legend"), { textContent: phase.name }));
    for (const [paradigm, textContent] of Object.entries(paradigms)) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent });
      button.ariaPressed = String(paradigm === phase.paradigm);
      button.addEventListener("click", () => { command("phases", phases.map((p) => (p === phase ? paradigm : p.paradigm))); });
      set.append(button);
    }
    return set;
  }));
}

/** @param {View} now */
function show(now) {
  const scene = rewound ?? now;
  draw(canvas, ground, scene);
  meter("boss-hp", scene.Boss.HP, "Megaera");
  meter("stamina", scene.Boss.Stamina / 100, "");
  meter("player-hp", scene.Player.HP, now.Human ? "You" : "Bot");
  part("doing").textContent = scene.Boss.Doing;
  part("clock").textContent = `${rewound ? "rewound · " : ""}seed ${now.Seed} · ${(scene.Frame / 60).toFixed(1)} s`;

  listPhases(now);
  for (const set of document.querySelectorAll("fieldset")) set.classList.toggle("now", set.name === scene.Phase);
  part("banner").hidden = !scene.Winner;
  part("banner").textContent = scene.Winner === "player" ? "Megaera falls" : "Megaera wins";
  part("human").ariaPressed = String(now.Human);
  part("human").textContent = now.Human ? "Hand back" : "Take over";
  document.body.classList.toggle("playing", now.Human);
  part("notice").hidden = !(trouble || now.Notice);
  part("notice").textContent = trouble || now.Notice;
}

function redraw() {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    if (view) show(view);
  });
}

const views = new EventSource("views");
views.addEventListener("open", () => { trouble = ""; });
views.addEventListener("error", () => { complain("The game cannot be reached. Trying again…"); });
views.addEventListener("message", (/** @type {MessageEvent<string>} */ event) => {
  view = /** @type {View} */ (JSON.parse(event.data));
  redraw();
});

let asked = 0;
addEventListener("message", (/** @type {MessageEvent<{wits?: string, frame: number | null} | null>} */ event) => {
  if (event.origin !== location.origin || event.data?.wits !== "frame") return;
  const turn = ++asked;
  /** @param {Scene | null} scene */
  const settle = (scene) => {
    if (turn === asked) rewound = scene;
  };
  if (event.data.frame === null) settle(null);
  else get(`scene?frame=${String(event.data.frame)}`).then(settle, () => { settle(null); });
});

part("human").addEventListener("click", () => { command("human", !view?.Human); });
part("restart").addEventListener("click", () => { command("restart", {}); });
listen(() => view?.Human ?? false, complain);
