// The diagram: when to lay it out, and what to keep in view.

/** @import { View } from "./types.js" */
/** @import { Style } from "./layout.js" */
/** @import { Scene } from "./scene.js" */
import { complain } from "./api.js";
import { Camera } from "./camera.js";
import { byId, html, icon, on, patch } from "./dom.js";
import { Folds, Level } from "./folds.js";
import { headHeight, layOut } from "./layout.js";
import { buildScene, markScene } from "./scene.js";
import { focus, look } from "./session.js";
import { labelOf } from "./text.js";

/** In order of preference: a later one must fit clearly better. */
const styles = [
  { indented: false, direction: "LR" },
  { indented: false, direction: "TB" },
  { indented: true, direction: "LR" },
  { indented: true, direction: "TB" },
  { indented: true, direction: "LR", packed: true },
];
const clearlyBetter = 1.1;
/** Below the first scale text is too small to read, so the second is used. */
const [unreadable, readable] = [0.62, 0.85];
/** A larger brain will not fit whatever is folded, so it opens along what runs. */
const mostToCompact = 300;
/** A brain with so many states opens as their names, if it does not fit otherwise. */
const manyStates = 10;
/** Zooming out past the first scale folds states to their names, and zooming in past the second opens one. */
const [farOut, closeUp] = [0.45, 1.6];

const frame = byId("diagram", SVGSVGElement);
const stage = byId("scene", SVGGElement);
const followButton = byId("follow", HTMLElement);
const finder = byId("find", HTMLInputElement);
const camera = new Camera(frame, stage, () => setFollowing(false), zoomed);
const folds = new Folds();

/** @type {View | null} */
let view = null;
/** @type {Scene | null} */
let scene = null;
/** @type {Style} */
let style = styles[0];
let whole = { x: 0, y: 0, width: 1, height: 1 };
let following = true;
let followed = -1;
let revealed = "";

/** @param {boolean} follow */
function setFollowing(follow) {
  following = follow;
  followed = -1;
  followButton.setAttribute("aria-pressed", String(follow));
}

/**
 * Lays the diagram out in the style that fits best, of those given.
 * @param {Style[]} candidates
 */
function rebuild(candidates) {
  if (!view) return;
  const { outline } = view;
  const { top, chosen } = candidates
    .map((candidate) => ({ chosen: candidate, top: layOut(outline, (id) => folds.has(id), candidate) }))
    .reduce((best, next) => (camera.scaleFor(next.top) > camera.scaleFor(best.top) * clearlyBetter ? next : best));
  style = chosen;
  whole = { x: 0, y: 0, width: top.width, height: top.height };
  scene = buildScene(outline, top, style.indented);
  markScene(scene, view);
  stage.replaceChildren(scene.root);
}

/**
 * Lays the diagram out again, with one node staying where it is.
 * @param {number} anchor
 */
function refold(anchor) {
  const before = scene?.figures.get(anchor)?.bounds;
  rebuild([style]);
  const after = scene?.figures.get(anchor)?.bounds;
  if (before && after) camera.hold(before, after);
}

/** @param {number} level */
function fitAt(level) {
  folds.level = level;
  rebuild(styles);
  camera.centre(whole, whole, camera.scaleFor(whole));
  camera.moved = false;
}

/**
 * Fits the diagram at the first level at which it can be read, or else at the last.
 * @param {number} last
 */
function fitUpTo(last) {
  fitAt(Level.none);
  if (camera.scale < readable && view && view.outline.nodes.length <= mostToCompact) fitAt(Level.moves);
  if (camera.scale < (folds.innermost.size >= manyStates ? readable : unreadable) && folds.innermost.size > 0) {
    fitAt(Level.idleStates);
    if (camera.scale < readable && last === Level.states) fitAt(last);
  }
}

/** Shows the whole brain. The user's own folds give way only if it cannot be read with them. */
export function fit() {
  fitUpTo(Level.states);
  if (camera.scale < unreadable && folds.innermost.size > 0) {
    folds.forget();
    fitUpTo(Level.states);
  }
  camera.moved = folds.level === Level.states;
}

/** Fits the diagram, folded if need be, or else shows what is running. */
function compose() {
  fitUpTo(folds.innermost.size >= manyStates ? Level.states : Level.idleStates);
  followed = busiest();
  if (camera.scale < unreadable) show(followed, readable);
}

/** @param {WheelEvent} event */
function zoomed({ deltaY, target }) {
  const states = [...folds.innermost];
  if (deltaY > 0 && camera.scale < farOut && states.some((id) => !folds.has(id))) {
    folds.forget();
    fitAt(Level.states);
    camera.moved = true;
  } else if (deltaY < 0 && camera.scale > closeUp && target instanceof Element) {
    const id = states.find((id) => folds.has(id) && scene?.figures.get(id)?.element.contains(target));
    if (id === undefined) return;
    folds.toggle(id);
    refold(id);
  }
}

/** Returns the end of the first path of running nodes that is drawn. */
function busiest() {
  let id = 0;
  for (;;) {
    const next = view?.outline.nodes[id].children.find((child) => view?.statuses[child] === "running" && scene?.figures.has(child));
    if (next === undefined) return id;
    id = next;
  }
}

/**
 * Centres on a node, with as many of its ancestors as there is room for.
 * @param {number} id
 * @param {number} scale
 */
function show(id, scale) {
  let bounds = headOf(id);
  for (let above = id; view && above >= 0; above = view.outline.nodes[above].parent) {
    const other = scene?.figures.get(above)?.bounds ?? bounds;
    const [x, y] = [Math.min(bounds.x, other.x), Math.min(bounds.y, other.y)];
    const width = Math.max(bounds.x + bounds.width, other.x + other.width) - x;
    const height = Math.max(bounds.y + bounds.height, other.y + other.height) - y;
    if (camera.scaleFor({ width, height }) < Math.min(scale, 1)) break;
    bounds = { x, y, width, height };
  }
  camera.centre(bounds, whole, scale);
}

/** @param {number} id */
function headOf(id) {
  const bounds = scene?.figures.get(id)?.bounds ?? whole;
  return { ...bounds, width: Math.min(bounds.width, 200), height: headHeight };
}

/** @param {View} now */
function follow(now) {
  if (folds.follow(now.statuses)) {
    if (folds.level === Level.idleStates && !camera.moved) compose();
    else refold(followed);
  }
  const id = busiest();
  if (id !== followed && !camera.shows(headOf(id))) show(id, camera.scale);
  followed = id;
}

/** @param {number} id */
function reveal(id) {
  if (!scene?.figures.has(id)) {
    folds.reveal(id);
    refold(0);
  }
  if (!camera.shows(headOf(id))) {
    setFollowing(false);
    show(id, Math.max(camera.scale, readable));
  }
}

/** @param {View | null} next */
export function drawDiagram(next) {
  const previous = view;
  view = next;
  if (!next) {
    stage.replaceChildren();
    return;
  }
  if (next.outline !== previous?.outline) {
    folds.use(next.outline);
    folds.follow(next.statuses);
    if (camera.moved && next.agent.id === previous?.agent.id) rebuild([style]);
    else compose();
  }
  if (following) follow(next);
  if (revealed !== focus.node && next.selected >= 0) reveal(next.selected);
  revealed = focus.node;
  if (scene) markScene(scene, next);
}

on("select", ({ key = "" }, element) => {
  // What was clicked in the diagram is in view already.
  if (frame.contains(element)) revealed = key;
  look({ node: key === focus.node ? "" : key });
});
on("fold", (_, button) => {
  const key = button.closest(".node")?.getAttribute("data-key");
  const id = view?.outline.nodes.findIndex((node) => node.key === key) ?? -1;
  if (id < 0) return;
  folds.toggle(id);
  refold(id);
});
on("unfold", () => {
  folds.openAll();
  compose();
});
on("fold-all", () => {
  folds.closeAll();
  fitAt(Level.none);
});
on("fit", fit);
on("follow", () => {
  setFollowing(!following);
  if (following && view) follow(view);
});
finder.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !view) return;
  const { outline, selected } = view;
  const wanted = finder.value.trim().toLowerCase();
  const matches = outline.nodes.flatMap((node, id) => (labelOf(node).toLowerCase().includes(wanted) ? [id] : []));
  const isExact = (/** @type {number} */ id) => Number(labelOf(outline.nodes[id]).toLowerCase() === wanted);
  matches.sort((a, b) => isExact(b) - isExact(a));
  if (matches.length === 0) complain(`No node's name contains “${finder.value}”.`);
  else look({ node: outline.nodes[matches[(matches.indexOf(selected) + 1) % matches.length]].key });
});
new ResizeObserver(() => view && !camera.moved && compose()).observe(frame);

setFollowing(true);
patch(byId("legend", HTMLElement), ["running", "success", "failure", "aborted", "suspended"].map((status) => html("span", {}, icon(status), status)));
