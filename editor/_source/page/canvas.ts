// The picture, drawn by the debugger's diagram: when to lay it out, what is folded, and what to keep in view.

import { Camera } from "../../../debugger/page/camera.js";
import { byId, on, svg } from "../../../debugger/page/dom.js";
import { headHeight, layOut, type Block, type Style } from "../../../debugger/page/layout.js";
import { buildScene, markScene, type Scene } from "../../../debugger/page/scene.js";
import type { Figure, Picture } from "../model/picture";
import { figureOf, viewOfPicture } from "./live";
import { select, selectFigure, state } from "./state";

const styles: Style[] = [
  { indented: true, direction: "LR" },
  { indented: false, direction: "LR" },
  { indented: true, direction: "TB" },
  { indented: false, direction: "TB" },
];
/** Another layout must fit this much better to be worth the jump. */
const clearlyBetter = 1.2;
const [unreadable, readable, largest] = [0.7, 0.85, 1.15];
/** A larger picture will not fit in any style. */
const mostToCompare = 200;

export const frame = byId("diagram", SVGSVGElement);
const stage = byId("scene", SVGGElement);
const camera = new Camera(
  frame,
  stage,
  () => undefined,
  () => undefined,
);

/** It is above the arrows, on the edge of whichever state is pointed at or selected. */
const port = svg(
  "g",
  { class: "port" },
  svg("title", {}, "Drag to a state to add a transition"),
  svg("circle", { r: 7 }),
  svg("path", { d: "M-3.5 0h6.5m-3-3 3 3-3 3" }),
);

const ids = new WeakMap<Element, number>();

/** What the user has folded or opened, by key. */
const folds = new Map<string, boolean>();
/** What else is folded: 0 for subtrees within subtrees, 1 for options and actions too, and 2 for every subtree. */
let level = 0;
let style = styles[0];
let scene: Scene | null = null;
let whole = { x: 0, y: 0, width: 1, height: 1 };
let shown: { picture?: Picture; root?: string; figure?: string } = {};

export function isFolded({ key, sort, depth, parent, role }: Figure): boolean {
  const isMove = (role === "option" && sort === "reasoner") || role === "step";
  return folds.get(key) ?? (parent >= 0 && (sort === "subtree" ? depth > 0 || level > 1 : isMove && level > 0));
}

function build(candidates: Style[]): void {
  const { picture } = state;
  const fitOf = (top: Block) => Math.min(camera.scaleFor(top), 1);
  const { top, chosen } = candidates
    .map((chosen) => ({ chosen, top: layOut(picture, (id) => isFolded(picture.nodes[id]), chosen) }))
    .reduce((best, next) => (fitOf(next.top) > fitOf(best.top) * clearlyBetter ? next : best));
  [style, whole, scene] = [chosen, { x: 0, y: 0, width: top.width, height: top.height }, buildScene(picture, top, chosen.indented, scene)];
  for (const [id, { element, bounds, base }] of scene.figures) {
    const { sort } = picture.nodes[id];
    ids.set(element, id);
    if (element.dataset.sort === sort) continue;
    element.dataset.sort = sort;
    if (!base.includes("box") && picture.nodes[id].role !== "condition" && !element.querySelector(".stripe"))
      element.append(svg("path", { class: "stripe", d: `M1.5 4v${bounds.height - 8}` }));
  }
  for (const { element, sources, to } of scene.routes) {
    element.prepend(svg("path", { class: "grip", d: element.querySelector("path")?.getAttribute("d") ?? "" }));
    Object.assign(element.dataset, { do: "transition", sources: sources.join(), to });
  }
  if (!scene.root.isConnected) stage.replaceChildren(scene.root, port);
  decorate();
}

function frameAll(least: number): void {
  const scale = Math.min(camera.scaleFor(whole), largest);
  const focus = scale < least ? headOf(state.figure?.id ?? 0) : whole;
  camera.centre(focus, whole, scale < least ? readable : scale);
  camera.moved = scale < least;
}

/** Chooses the style, and how much to fold, for the room that there is. */
function compose(least = unreadable): void {
  if (state.picture.nodes.length === 0) return;
  for (level of [0, 1, 2]) {
    build(state.picture.nodes.length > mostToCompare ? [styles[0]] : styles);
    if (camera.scaleFor(whole) >= (level === 0 ? readable : unreadable)) break;
  }
  frameAll(least);
}

export function fit(): void {
  compose(0);
  mark();
}

function headOf(id: number) {
  const bounds = scene?.figures.get(id)?.bounds ?? whole;
  return { ...bounds, width: Math.min(bounds.width, 200), height: headHeight };
}

/** Lays out again. One figure stays where it is, unless all of them are being kept in view. */
function rebuild(before: number | undefined, after: number | undefined): void {
  const was = scene?.figures.get(before ?? -1)?.bounds;
  build(camera.moved || state.picture.nodes.length > mostToCompare ? [style] : [style, ...styles.filter((other) => other !== style)]);
  const now = scene?.figures.get(after ?? -1)?.bounds;
  if (!camera.moved) frameAll(unreadable);
  else if (was && now) camera.hold(was, now);
}

export function toggleFold(figure: Figure): void {
  folds.set(figure.key, !isFolded(figure));
  rebuild(figure.id, figure.id);
  mark();
}

export function foldAll(folded: boolean): void {
  const { nodes } = state.picture;
  const holdsStates = ({ id, end }: Figure) => nodes.slice(id + 1, end).some((inner) => inner.state);
  for (const figure of nodes) folds.set(figure.key, folded && figure.parent >= 0 && !holdsStates(figure));
  compose();
  mark();
}

export function drawPicture(): void {
  const { picture, figure } = state;
  if (picture.nodes.length === 0) return;
  const root = JSON.stringify(state.root);
  const [isNew, isElsewhere] = [picture !== shown.picture, figure?.key !== shown.figure];
  let opened = false;
  for (let above = picture.nodes[figure?.parent ?? -1]; above && (isNew || isElsewhere); above = picture.nodes[above.parent]) {
    if (isFolded(above)) opened = Boolean(folds.set(above.key, false));
  }
  if (root !== shown.root) compose();
  else if (isNew || opened) {
    const anchor = picture.nodes[figure?.parent ?? 0] ?? picture.nodes[0];
    rebuild(shown.picture?.nodes.find(({ key }) => key === anchor.key)?.id, anchor.id);
  } else decorate();
  shown = { picture, root, figure: figure?.key };
  if (isNew || isElsewhere) mark();
  if (figure && isElsewhere && !camera.shows(headOf(figure.id))) camera.centre(headOf(figure.id), whole, camera.scale);
}

function placePort(figure: Figure | null | undefined): void {
  while (figure && !figure.state && figure.sort !== "machine") figure = state.picture.nodes[figure.parent];
  const bounds = scene?.figures.get(figure?.id ?? -1)?.bounds;
  port.style.display = bounds ? "" : "none";
  ids.set(port, figure?.id ?? -1);
  if (bounds) port.setAttribute("transform", `translate(${bounds.x + bounds.width} ${bounds.y + Math.min(bounds.height / 2, headHeight + 8)})`);
}

/** Shows what is not in the outline: the port, the problems, and the selected transition. */
function decorate(): void {
  placePort(state.figure);
  const { nodes } = state.picture;
  const marks = new Map<number, string>();
  for (const { subject, warning } of state.problems) {
    const owner = subject?.shape === "transition" ? subject.lineage.find((part) => part.shape === "state" || part.word) : subject;
    for (let { id } of nodes.filter(({ part, hole }) => part === owner && !hole)) {
      // What is folded answers for all that is in it.
      while (id > 0 && !scene?.figures.has(id)) id = nodes[id].parent;
      if (marks.get(id) !== "error") marks.set(id, warning ? "warning" : "error");
    }
  }
  for (const [id, { element }] of scene?.figures ?? []) {
    if (element.dataset.problem === marks.get(id)) continue;
    element.querySelector(".flaw")?.remove();
    if (!marks.has(id)) delete element.dataset.problem;
    else {
      element.dataset.problem = marks.get(id);
      element.append(svg("g", { class: "flaw" }, svg("circle", { r: 6 }), svg("path", { d: "M0-3.2v3.6M0 2v1.4" })));
    }
  }
  for (const route of scene?.routes ?? [])
    route.element.toggleAttribute(
      "data-chosen",
      state.selected?.shape === "transition" && transitionsOf(route.sources, route.to).some((part) => part === state.selected),
    );
}

/** Shows the latest frame. */
export function mark(): void {
  if (scene && shown.picture === state.picture) markScene(scene, viewOfPicture());
}

function transitionsOf(sources: number[], to: number) {
  const { nodes, edges } = state.picture;
  return edges
    .filter((edge) => !edge.initial && sources.includes(edge.from) && edge.to !== edge.from && edge.to >= to && edge.to < nodes[to].end)
    .map(({ part }) => part);
}

export function figureAt(element: Element | null): Figure | undefined {
  return state.picture.nodes[ids.get(element?.closest(".node, .port") ?? frame) ?? -1];
}

export function elementOf({ id }: Figure): SVGElement | undefined {
  return scene?.figures.get(id)?.element;
}

on("select", ({ key = "" }, element) => {
  // The debugger's panels give the keys of running nodes.
  const figure = figureAt(element) ?? figureOf(key);
  if (figure) selectFigure(figure);
  else select(null);
});
on("fold", (_, element) => toggleFold(figureAt(element) ?? state.picture.nodes[0]));
on("transition", ({ sources = "", to }) => {
  // An arrow can stand for several, and each click goes to the next.
  const all = transitionsOf(sources.split(",").map(Number), Number(to));
  if (all.length > 0) select(all[(all.findIndex((part) => part === state.selected) + 1) % all.length]);
});
frame.addEventListener("pointermove", ({ target, buttons, clientY }) => {
  const figure = figureAt(target as Element);
  if (!figure || buttons !== 0) return;
  // On the way to the port, the pointer may cross an arrow or the edge of the state. So what is around that takes the port only by its head.
  const at = ids.get(port) ?? -1;
  const isOnHead = () => clientY < (elementOf(figure)?.querySelector(".body")?.getBoundingClientRect().top ?? 0) + headHeight * camera.scale;
  if (at <= figure.id || at >= figure.end || isOnHead()) placePort(figure);
});
new ResizeObserver(() => {
  if (!scene) return;
  if (!camera.moved) rebuild(0, 0);
  else if (state.figure && !camera.shows(headOf(state.figure.id))) camera.centre(headOf(state.figure.id), whole, camera.scale);
  mark();
}).observe(frame);
