// Draws the page from the moment that is shown, and sends its commands.

/** @import { Ground, Phase, Scene, View } from "./types.js" */
import { canvas, part, write } from "./dom.js";
import { draw } from "./draw.js";
import { follow, goLive, moment } from "./moment.js";
import { complain, drawNotice } from "./notice.js";
import { get, post } from "./server.js";
import "./keyboard.js";

const paradigms = { bt: "tree", utility: "utility", goap: "planner" };
const framesPerSecond = 60;

const seed = /** @type {HTMLInputElement} */ (part("seed"));
/** @type {Ground | null} */
let ground = null;
let phasesShown = "";
let fightShown = "";
let drawing = false;

/**
 * Every command acts on the present, so it ends a rewind.
 * @param {string} path
 * @param {unknown} body
 */
function command(path, body) {
  complain("");
  post(path, body).then(goLive, complain);
  canvas.focus({ preventScroll: true });
}

/** @param {number} frames */
const seconds = (frames) => `${(frames / framesPerSecond).toFixed(1)} s`;

/** @param {number} share */
const percent = (share) => String(Math.ceil(share * 100 - 1e-6));

/**
 * @param {string} id
 * @param {number} share
 * @param {string} text
 */
function meter(id, share, text = "") {
  const bar = part(id);
  bar.style.setProperty("--share", String(share));
  bar.ariaValueNow = percent(share);
  const label = bar.querySelector("b");
  if (label) write(label, text);
}

/**
 * @param {Phase[]} phases
 * @param {boolean} disabled
 */
function listPhases(phases, disabled) {
  const wanted = JSON.stringify([phases, disabled]);
  if (wanted === phasesShown) return;
  phasesShown = wanted;
  part("phases").replaceChildren(...phases.map(({ name, paradigm: chosen }) => {
    const set = Object.assign(document.createElement("fieldset"), { name, disabled, title: disabled ? "The brain's file decides this" : "" });
    set.append(Object.assign(document.createElement("legend"), { textContent: name }));
    for (const [paradigm, textContent] of Object.entries(paradigms)) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent });
      button.ariaPressed = String(paradigm === chosen);
      button.addEventListener("click", () => { command("phases", moment.view?.Phases?.map((p) => (p.name === name ? paradigm : p.paradigm))); });
      set.append(button);
    }
    return set;
  }));
}

/**
 * Draws all that belongs to a frame.
 * @param {Ground} ground
 * @param {Scene} scene
 * @param {View} now
 */
function showScene(ground, scene, now) {
  const { Boss, Player } = scene;
  const player = !scene.Human ? "Bot" : now.Human && !now.Playing ? "Another tab" : "You";
  draw(canvas, ground, scene);
  meter("boss-hp", Boss.HP, `Megaera ${percent(Boss.HP)}%`);
  meter("stamina", Boss.Stamina / 100);
  meter("player-hp", Player.HP, `${player} ${percent(Player.HP)}%`);
  meter("stun", 1 - Player.HeavyIn / ground.StunCooldown, Player.HeavyIn ? `Stun in ${seconds(Player.HeavyIn)}` : "Stun ready");
  write(part("doing"), Boss.Doing);
  write(part("clock"), `${moment.rewound ? "rewound · " : now.Paused ? "paused · " : ""}seed ${scene.Seed} · ${seconds(scene.Frame)}`);
  part("clock").title = `Frame ${String(scene.Frame)}`;
  listPhases(scene.Phases ?? [], now.FromFile);
  part("edit").hidden = !now.FromFile;
  for (const set of document.querySelectorAll("fieldset")) set.classList.toggle("now", set.name === scene.Phase);
  part("banner").hidden = !scene.Winner;
  write(part("banner"), scene.Winner === "player" ? "Megaera falls" : "Megaera wins");
}

/** @param {View} now */
function showControls(now) {
  part("human").ariaPressed = String(now.Playing);
  write(part("human"), now.Playing ? "Hand back" : "Take over");
  document.body.classList.toggle("playing", now.Playing);
  // Within a fight the field is the user's to edit.
  const fight = `${String(now.Fight)} ${now.Seed}`;
  if (fight !== fightShown) seed.value = now.Seed;
  fightShown = fight;
}

function redraw() {
  if (drawing) return;
  drawing = true;
  requestAnimationFrame(() => {
    drawing = false;
    const { view, rewound, offline } = moment;
    document.body.classList.toggle("offline", offline);
    drawNotice();
    if (!view || !ground) return;
    showScene(ground, rewound ?? view, view);
    showControls(view);
  });
}

async function fetchGround() {
  try {
    ground = await get("ground");
    redraw();
  } catch {
    setTimeout(() => void fetchGround(), 1000); // the notice says that the game has gone
  }
}

part("human").addEventListener("click", () => { command("human", !moment.view?.Playing); });
part("restart").addEventListener("click", () => { command("restart", {}); });
part("controls").addEventListener("submit", (event) => {
  event.preventDefault();
  command("restart", { Seed: seed.value });
});
addEventListener("resize", redraw);
follow(redraw);
void fetchGround();
