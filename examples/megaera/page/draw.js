// Draws one frame of the fight.

/** @import { Boss, Ground, Player, Scene } from "./types.js" */
/** @import { Pen } from "./paint.js" */
import { angle, disc, from, glow, label, polygon, ring, turn, wedge } from "./paint.js";

const origin = { X: 0, Y: 0 };
const pink = "#f0509b";
const amber = "#ffb454";

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Ground} ground
 * @param {Scene} scene
 */
export function draw(canvas, ground, scene) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== width) {
    canvas.width = width;
    canvas.height = Math.round((width * ground.Height) / ground.Width);
  }
  const scale = width / ground.Width;
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.lineCap = "round";

  floor(pen, ground);
  glow(pen, scene.Boss.Position, scene.Boss.Enraged ? 3.4 : 2, `${pink}38`);
  glow(pen, scene.Player.Position, 2.2, `${amber}28`);
  attack(pen, ground, scene.Boss);
  pillars(pen, ground);
  from(pen, scene.Player, () => { player(pen, ground, scene.Player); });
  from(pen, scene.Boss, () => { boss(pen, ground, scene.Boss, scene.Frame); });

  const { Position, Attack, Doing } = scene.Boss;
  const below = Position.Y < 1.8 || (scene.Player.Position.Y < Position.Y - 0.5 && Position.Y < ground.Height - 2);
  const at = { X: Math.min(Math.max(Position.X, 2.2), ground.Width - 2.2), Y: Position.Y + (below ? 1.6 : -1.25) };
  label(pen, Attack.Stage ? `${Attack.Name} · ${Attack.Stage}` : Doing, at, "#ffd3e7");
}

/**
 * @param {Pen} pen
 * @param {Ground} ground
 */
function floor(pen, ground) {
  pen.fillStyle = "#0c1016";
  pen.fillRect(0, 0, ground.Width, ground.Height);
  for (let x = 0; x < ground.Width; x++) {
    for (let y = 0; y < ground.Height; y++) {
      pen.fillStyle = `hsl(200 26% ${String(9 + ((x * 7 + y * 13 + x * y) % 5) * 0.5)}%)`;
      pen.fillRect(x + 0.03, y + 0.03, 0.94, 0.94);
    }
  }
  const centre = { X: ground.Width / 2, Y: ground.Height / 2 };
  glow(pen, centre, 9, "#2fb39a1c");
  ring(pen, centre, 4.2, "#58c9b424", 0.06);
  ring(pen, centre, 3.3, "#58c9b424", 0.06);
  for (let i = 0; i < 24; i++) ring(pen, centre, 3.75, "#58c9b41c", 0.2, (i * turn) / 24, ((i + 0.45) * turn) / 24);
}

/**
 * @param {Pen} pen
 * @param {Ground} ground
 */
function pillars(pen, ground) {
  const r = ground.PillarRadius;
  for (const at of ground.Pillars) {
    glow(pen, { X: at.X + 0.25, Y: at.Y + 0.35 }, r * 1.7, "#000000e0");
    disc(pen, at, r, "#2b3744");
    ring(pen, at, r - 0.04, "#4c5e70", 0.08);
    disc(pen, at, r * 0.55, "#18202a");
    glow(pen, at, r * 0.9, "#58f0c8b0");
  }
}

/**
 * Draws the ground that an attack threatens, and its hitbox once that is open.
 * @param {Pen} pen
 * @param {Ground} ground
 * @param {Boss} her
 */
function attack(pen, ground, her) {
  const { Stage, Progress, Range, Arc, Travels } = her.Attack;
  if (!Stage || Stage === "recovery") return;
  const half = Math.acos(Math.max(-1, Math.min(1, Arc)));
  pen.save();
  if (Travels) shelter(pen, ground, her);
  from(pen, her, () => {
    wedge(pen, Range, half);
    pen.fillStyle = Stage === "hit" && !Travels ? "#ffd3e7b0" : `${pink}1c`;
    pen.fill();
    pen.setLineDash(Stage === "hit" ? [] : [0.2, 0.2]);
    pen.strokeStyle = `${pink}c0`;
    pen.lineWidth = 0.05;
    pen.stroke();
    pen.setLineDash([]);
    if (Stage === "wind-up") {
      wedge(pen, Range * Progress, half);
      pen.fillStyle = `${pink}48`;
      pen.fill();
    } else if (Travels) {
      ring(pen, origin, Range * Progress - 0.5, `${pink}50`, 1.1, -half, half);
      ring(pen, origin, Range * Progress, "#ffd3e7", 0.3, -half, half);
    }
  });
  pen.restore();
}

/**
 * Clips away the ground that the pillars hide from the boss.
 * @param {Pen} pen
 * @param {Ground} ground
 * @param {Boss} her
 */
function shelter(pen, ground, her) {
  const { X, Y } = her.Position;
  for (const pillar of ground.Pillars) {
    const toward = { X: pillar.X - X, Y: pillar.Y - Y };
    const distance = Math.hypot(toward.X, toward.Y);
    const half = Math.asin(Math.min(1, ground.PillarRadius / distance));
    pen.beginPath();
    pen.rect(0, 0, ground.Width, ground.Height);
    pen.moveTo(X + distance * Math.cos(angle(toward) - half), Y + distance * Math.sin(angle(toward) - half));
    pen.arc(X, Y, distance, angle(toward) - half, angle(toward) + half);
    pen.arc(X, Y, distance + ground.Width, angle(toward) + half, angle(toward) - half, true);
    pen.clip("evenodd");
  }
}

/**
 * @param {Pen} pen
 * @param {Ground} ground
 * @param {Boss} her
 * @param {number} frame
 */
function boss(pen, ground, her, frame) {
  const r = ground.BodyRadius;
  const flap = Math.sin(frame / 9) * 0.12;
  pen.globalAlpha = her.HP > 0 ? 1 : 0.35;
  for (const side of [-1, 1]) {
    const wing = [[0.1, 0.3], [0.15, 1.3 + flap], [-0.35, 0.95], [-0.65, 1.15 + flap], [-0.7, 0.65], [-1.1, 0.6], [-0.4, 0.1]];
    polygon(pen, wing.map(([x = 0, y = 0]) => [x, y * side]), "#6b3fb0");
  }
  disc(pen, origin, r, her.Enraged ? pink : "#9a5c86");
  ring(pen, origin, r, "#ffd3e7", 0.06);
  polygon(pen, [[0.42, 0], [0.02, 0.22], [0.02, -0.22]], "#2a0d22");
  if (her.Shielded) ring(pen, origin, 1.3 + flap, "#9fe8ff", 0.1);
  if (her.Doing === "staggers") {
    for (let i = 0; i < 3; i++) {
      const around = frame / 6 + (i * turn) / 3;
      disc(pen, { X: 0.85 * Math.cos(around), Y: 0.85 * Math.sin(around) }, 0.13, "#ffe98a");
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Ground} ground
 * @param {Player} hero
 */
function player(pen, ground, hero) {
  const r = ground.BodyRadius * 0.85;
  if (hero.Act === "dodge") {
    for (let i = 1; i <= 3; i++) disc(pen, { X: -0.35 * i, Y: 0 }, r, `${amber}28`);
  }
  const heavy = hero.Act === "heavy";
  const swing = hero.ActFrames / (heavy ? 30 : 9);
  if ((heavy || hero.Act === "light") && swing < 1.6) {
    const reach = ground.PlayerReach - r - 0.2;
    ring(pen, origin, reach, swing < 1 ? `${amber}80` : "#fff3dd", heavy ? 0.3 : 0.12, -0.8, -0.8 + 1.6 * Math.min(1, swing));
  }
  pen.globalAlpha = hero.HP <= 0 ? 0.35 : hero.Act === "dodge" ? 0.6 : 1;
  polygon(pen, [[0.3, 0.3], [1.05, 0.22], [0.3, 0.14]], "#dde3ec");
  disc(pen, origin, r, amber);
  ring(pen, origin, r, hero.HeavyIn === 0 ? "#fff3dd" : "#b4541d", 0.07);
  polygon(pen, [[0.34, 0], [0.02, 0.18], [0.02, -0.18]], "#3a1d05");
}
