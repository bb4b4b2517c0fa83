// Shapes, in the arena's metres.

/** @import { Vec } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export const turn = 2 * Math.PI;

/** @param {Vec} v */
export const angle = (v) => Math.atan2(v.Y, v.X);

/**
 * @param {Pen} pen
 * @param {Vec} at
 * @param {number} radius
 * @param {string | CanvasGradient} fill
 */
export function disc(pen, at, radius, fill) {
  pen.beginPath();
  pen.arc(at.X, at.Y, radius, 0, turn);
  pen.fillStyle = fill;
  pen.fill();
}

/**
 * Strokes a circle, or the part of it between two angles.
 * @param {Pen} pen
 * @param {Vec} at
 * @param {number} radius
 * @param {string} colour
 * @param {number} width
 */
export function ring(pen, at, radius, colour, width, from = 0, to = turn) {
  pen.beginPath();
  pen.arc(at.X, at.Y, Math.max(0, radius), from, to);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {Vec} at
 * @param {number} radius
 * @param {string} colour with two hex digits of opacity
 */
export function glow(pen, at, radius, colour) {
  const light = pen.createRadialGradient(at.X, at.Y, 0, at.X, at.Y, radius);
  light.addColorStop(0, colour);
  light.addColorStop(1, `${colour.slice(0, 7)}00`);
  disc(pen, at, radius, light);
}

/**
 * Makes the path of a wedge that opens half to each side of the X axis.
 * @param {Pen} pen
 * @param {number} radius
 * @param {number} half
 */
export function wedge(pen, radius, half) {
  pen.beginPath();
  if (half < Math.PI) pen.moveTo(0, 0);
  pen.arc(0, 0, radius, -half, half);
  pen.closePath();
}

/**
 * @param {Pen} pen
 * @param {number[][]} points
 * @param {string} fill
 */
export function polygon(pen, points, fill) {
  pen.beginPath();
  for (const [x = 0, y = 0] of points) pen.lineTo(x, y);
  pen.fillStyle = fill;
  pen.fill();
}

/**
 * Draws with the origin at a body, and the X axis the way that it faces.
 * @param {Pen} pen
 * @param {{Position: Vec, Facing: Vec}} body
 * @param {() => void} draw
 */
export function from(pen, body, draw) {
  pen.save();
  pen.translate(body.Position.X, body.Position.Y);
  pen.rotate(angle(body.Facing));
  draw();
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {Vec} at
 * @param {string} colour
 */
export function label(pen, text, at, colour) {
  // Browsers round font sizes, so the text is drawn large and scaled down.
  pen.save();
  pen.translate(at.X, at.Y);
  pen.scale(1 / 40, 1 / 40);
  pen.font = "600 19px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.lineWidth = 5;
  pen.lineJoin = "round";
  pen.strokeStyle = "#0b0d12";
  pen.strokeText(text, 0, 0);
  pen.fillStyle = colour;
  pen.fillText(text, 0, 0);
  pen.restore();
}
