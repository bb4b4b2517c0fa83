// The timeline of states and moves, and scrubbing through it.

/** @import { Bar, Timeline, View } from "./types.js" */
import { byId, on } from "./dom.js";
import { focus, known, latest, look, scrub } from "./session.js";
import { family, shorten } from "./text.js";

const [gutter, rightMargin, rulerHeight, laneHeight] = [66, 14, 25, 19];
const [leastLanes, leastSpan] = [3, 20];
const stripeGap = 7;

const canvas = byId("timeline", HTMLCanvasElement);
const slider = byId("frame", HTMLInputElement);
const latestButton = byId("latest", HTMLButtonElement);
const theme = getComputedStyle(document.documentElement);
/** The most lanes so far. Giving room back would make the diagram jump. */
let lanes = leastLanes;

/** @param {string} name */
function colour(name) {
  return theme.getPropertyValue(`--${name}`);
}

/** @param {Timeline} timeline */
function pixelsPerFrame({ from, to }) {
  return (canvas.clientWidth - gutter - rightMargin) / Math.max(leastSpan, to - from);
}

/** @param {MouseEvent} event */
function frameAt(event) {
  const { timeline } = known;
  if (!timeline) return 0;
  return Math.max(timeline.from, Math.min(timeline.to, timeline.from + (event.offsetX - gutter) / pixelsPerFrame(timeline)));
}

/** @param {number} by */
export function nudge(by) {
  scrub((focus.frame ?? known.state?.moment?.frame ?? 0) + by);
}

/** @param {View | null} view */
export function drawTimeline(view) {
  const { timeline } = known;
  lanes = Math.max(lanes, timeline?.lanes.length ?? 0);
  const height = rulerHeight + lanes * laneHeight + 2;
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  latestButton.disabled = focus.frame === null;
  slider.disabled = !view;
  const pen = canvas.getContext("2d");
  if (!view || !timeline || !pen) return;
  slider.min = String(view.moment.first);
  slider.max = String(view.moment.last);
  slider.value = String(focus.frame ?? view.moment.frame);

  const scale = pixelsPerFrame(timeline);
  const x = (/** @type {number} */ frame) => gutter + (frame - timeline.from) * scale;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${family}`;
  pen.textBaseline = "middle";
  drawRuler(pen, timeline, x, scale);
  timeline.lanes.forEach(({ name, bars, omitted }, row) => {
    const y = rulerHeight + row * laneHeight;
    pen.fillStyle = colour("muted");
    if (name !== timeline.lanes[row - 1]?.name) pen.fillText(name, 12, y + laneHeight / 2);
    if (omitted) pen.fillText(`+${omitted} more`, 12, y + laneHeight / 2, gutter - 14);
    for (const bar of bars) drawBar(pen, bar, name, x(bar.first), y, scale);
  });
  const frame = focus.frame === null ? timeline.to : view.moment.frame;
  if (frame >= timeline.from && frame <= timeline.to) {
    pen.fillStyle = colour(focus.frame === null ? "running" : "aborted");
    pen.fillRect(x(frame) - 1, 4, 2, height);
    pen.fill(new Path2D(`M${x(frame) - 5} 2h10l-5 7z`));
  }
}

/**
 * Draws the frame numbers, and a diamond for each event, fault or reload.
 * @param {CanvasRenderingContext2D} pen
 * @param {Timeline} timeline
 * @param {(frame: number) => number} x
 * @param {number} scale
 */
function drawRuler(pen, { from, to, news }, x, scale) {
  const least = Math.max(1, 70 / scale);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((n) => n * power >= least) ?? 10);
  for (let frame = Math.ceil(from / step) * step; frame <= to; frame += step) {
    pen.fillStyle = colour("line");
    pen.fillRect(Math.round(x(frame)), 4, 1, canvas.clientHeight);
    pen.fillStyle = colour("muted");
    if (x(frame) + 40 < canvas.clientWidth) pen.fillText(String(frame), x(frame) + 5, 10);
  }
  for (const { frame, kind, until = frame } of news) {
    if (!["event", "fault", "reload"].includes(kind)) continue;
    pen.fillStyle = colour(kind === "fault" ? "failure" : "suspended");
    pen.fill(new Path2D(`M${x(frame)} 16H${x(until)}l4 4l-4 4H${x(frame)}l-4-4z`));
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Bar} bar
 * @param {string} group
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 */
function drawBar(pen, { key, label, first, last, status, suspended = [] }, group, x, y, scale) {
  const width = Math.max(2, (last - first) * scale - 1);
  const shape = new Path2D();
  shape.roundRect(x, y + 1, width, laneHeight - 3, 3);
  pen.save();
  pen.fillStyle = colour(key === focus.node ? "lane-selected" : `lane-${group}`);
  pen.fill(shape);
  pen.clip(shape);
  for (const [from, to] of suspended) hatch(pen, x + (from - first) * scale, y, (to - from) * scale);
  if (group !== "states" && (status === "failure" || status === "aborted")) {
    pen.fillStyle = colour(status);
    pen.fillRect(x + width - 2, y, 2, laneHeight);
  }
  const text = status === "failure" ? `✕ ${label}` : label;
  const fitting = Math.floor((text.length * (width - 7)) / pen.measureText(text).width);
  if (fitting >= Math.min(text.length, 5)) {
    pen.fillStyle = colour("text");
    pen.fillText(fitting >= text.length ? text : shorten(text, fitting - 1), x + 4, y + laneHeight / 2);
  }
  pen.restore();
}

/**
 * Covers a part of a bar with the stripes of a suspension.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function hatch(pen, x, y, width) {
  const [area, stripes] = [new Path2D(), new Path2D()];
  area.rect(x, y, width, laneHeight);
  for (let left = x - laneHeight; left < x + width; left += stripeGap) {
    stripes.moveTo(left, y + laneHeight);
    stripes.lineTo(left + laneHeight, y);
  }
  pen.save();
  pen.clip(area);
  pen.globalAlpha = 0.6;
  pen.fillStyle = colour("ground");
  pen.fill(area);
  pen.strokeStyle = colour("suspended");
  pen.stroke(stripes);
  pen.restore();
}

/**
 * @param {Bar} bar
 * @param {number} frame under the pointer
 */
function tipOf({ label, first, last, status, suspended = [] }, frame) {
  const frozen = suspended.find(([from, to]) => from <= frame && frame <= to);
  return frozen ? `${label}: suspended from frame ${frozen[0]} to ${frozen[1]}` : `${label}: frames ${first} to ${last}, ${status}`;
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  scrub(frameAt(event));
});
canvas.addEventListener("pointermove", (event) => {
  const frame = frameAt(event);
  if (canvas.hasPointerCapture(event.pointerId)) scrub(frame);
  const bars = known.timeline?.lanes[Math.floor((event.offsetY - rulerHeight) / laneHeight)]?.bars;
  const bar = bars?.find(({ first, last }) => first - 0.5 <= frame && frame <= last + 0.5);
  canvas.title = bar ? tipOf(bar, frame) : "Drag to scrub, and scroll to zoom";
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const { timeline, state } = known;
  if (!timeline || !state?.moment) return;
  const shown = Math.max(leastSpan, timeline.to - timeline.from);
  const span = Math.max(leastSpan, Math.round(shown * (event.deltaY > 0 ? 1.25 : 0.8)));
  const pivot = frameAt(event);
  const following = focus.frame === null && state.agent?.live;
  look({ span, to: following ? null : Math.round(pivot + ((timeline.to - pivot) * span) / shown) });
}, { passive: false });
slider.addEventListener("input", () => scrub(Number(slider.value)));
on("nudge", (data) => nudge(Number(data.by)));
on("latest", latest);
on("scrub", (data) => scrub(Number(data.frame)));
