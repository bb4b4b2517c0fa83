// Puts the parts of the page together.

import { render, type ComponentChild } from "preact";
import { byId } from "../../../debugger/page/dom.js";
import { labelOf } from "../../../debugger/page/text.js";
import { drawPicture, elementOf, figureAt, frame, mark } from "./canvas";
import { drawCode } from "./code";
import { chordOf, stage, subject } from "./commands";
import { check, poll, read, save, unsaved } from "./disk";
import { keep, resume } from "./drafts";
import { Dock, DockTabs, FileBar, FileTabs, followHost, SaveBar, SideTabs, Tools, travel } from "./frame";
import { drawTime, followSelection, watch } from "./live";
import { openMenu } from "./menu";
import { Notices, Stale, welcome } from "./notices";
import { openPalette, Palette, Roots } from "./palette";
import { Data, menuFor, Properties } from "./properties";
import { onChange, select, selectFigure, session, showRoot, state, update } from "./state";
import { ui } from "./ui";
import "./splitters";
import "./style/frame.css";
import "./style/picture.css";
import "./style/forms.css";
import "./style/dock.css";

/** Fills an element, and hides it if there is nothing to show. */
function fill(id: string, content: ComponentChild): void {
  const element = byId(id, HTMLElement);
  element.hidden = !content;
  render(content, element);
}

let scrolledTo = "";

function draw(): void {
  const focused = document.activeElement;
  followHost();
  document.title = `${unsaved().length > 0 ? "● " : ""}${session.file} · wits`;
  Object.assign(document.body.dataset, { dock: ui.dockOpen ? ui.dock : "", text: ui.text, stale: Boolean(state.broken), offline: state.offline });
  byId("debug", HTMLElement).hidden = ui.side !== "Debug";
  byId("time", HTMLElement).hidden = !ui.dockOpen || ui.dock !== "Timeline";
  const parts = {
    file: <FileBar />,
    saving: <SaveBar />,
    roots: <Roots />,
    palette: <Palette />,
    tools: <Tools />,
    stale: <Stale />,
    welcome: welcome(),
    "dock-tabs": <DockTabs />,
    "side-tabs": <SideTabs />,
    "file-tabs": <FileTabs />,
  };
  for (const [id, content] of Object.entries({ ...parts, properties: ui.side === "Properties" && <Properties />, data: ui.side === "Data" && <Data /> }))
    fill(id, content);
  fill("alerts", <Notices />);
  fill("tool", ui.dockOpen && ui.dock !== "Timeline" && <Dock />);
  for (const id of ["shelf", "stage", "tools", "side"]) byId(id, HTMLElement).inert = Boolean(parts.welcome);
  // The keys must go on working when a button does away with itself. What was meant for a field must not become commands.
  if (focused instanceof HTMLButtonElement && !focused.isConnected) stage.focus();
  drawPicture();
  drawCode();
  followSelection();
  const { figure } = state;
  const place = JSON.stringify([figure?.key, ui.dock, ui.dockOpen]);
  if (place === scrolledTo) return;
  scrolledTo = place;
  byId("spoken", HTMLElement).textContent = figure ? `${labelOf(figure)}, ${figure.kind}, ${figure.children.length} inside` : "";
  if (!document.querySelector("#tool :is(.options, .sheet):hover"))
    document.querySelector("#tool .selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

const shortcuts: Record<string, (() => unknown) | undefined> = {
  "Ctrl+Z": () => travel("undo"),
  "Ctrl+Shift+Z": () => travel("redo"),
  "Ctrl+Y": () => travel("redo"),
  "Ctrl+K": () => openPalette({}),
  "Ctrl+S": () => {
    // A name that is being typed is written when the focus leaves it.
    if (document.activeElement?.closest(".field, .planner")) stage.focus();
    queueMicrotask(() => void save());
  },
};

addEventListener(
  "keydown",
  (event) => {
    const action = shortcuts[chordOf(event)];
    if (!action || (event.target instanceof HTMLInputElement && /text|search/.test(event.target.type) && /[zy]/i.test(event.key))) return;
    event.preventDefault();
    action();
  },
  { capture: true },
);

stage.addEventListener("contextmenu", (event) => {
  if (event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const figure = figureAt(event.target as Element);
  if (figure) selectFigure(figure);
  const part = subject();
  if (part) openMenu((event.target === stage && state.figure && elementOf(state.figure)?.querySelector(".title")) || event, menuFor(part));
});
frame.addEventListener("click", ({ target, detail }) => {
  const figure = figureAt(target as Element);
  const definition = figure && detail === 2 && !(target as Element).closest(".fold") && state.model.subtree(figure.part);
  // This is after the click has selected the figure.
  if (figure?.hole) setTimeout(() => openPalette({}));
  else if (definition) setTimeout(() => showRoot(definition));
  else if (target === frame && !panned) select(null);
});
let panned = false;
frame.addEventListener("pointerdown", () => (panned = false));
frame.addEventListener("gotpointercapture", () => (panned = true));
new ResizeObserver(drawTime).observe(byId("time", HTMLElement));

await read();
resume();
for (const listener of [check, draw, keep]) onChange(listener);
update();
watch(() => {
  mark();
  fill("alerts", <Notices />);
  if (ui.dock === "Curves") fill("tool", ui.dockOpen && <Dock />);
});
void poll();
