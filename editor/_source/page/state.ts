// What the page shows, all of which follows from the texts and the cursor.

import { complain } from "../../../debugger/page/api.js";
import type { Language } from "../model/language";
import { locator, type Place, type Texts } from "../model/link";
import { Model, type Part, type Slot } from "../model/model";
import { isDrawn, pictureOf, type Figure, type Picture } from "../model/picture";
import { Workspace } from "../model/workspace";
import { Edit, Refusal } from "../text/edit";
import { Source, type Node } from "../text/syntax";
import { ask } from "./server";

export interface Session extends Language {
  file: string;
  path: string;
  previews: boolean;
}

export interface Report {
  source: string;
  text: string;
  warning?: boolean;
}

export interface Problem extends Report {
  place: Place | null;
  /** The smallest part at its place, and the smallest that can be selected. */
  part?: Part;
  subject?: Part;
}

export const session = await ask<Session>("session", {});
export const workspace = new Workspace();
workspace.cursor = { file: session.file, at: -1 };

class State {
  /** The brain's files, the main one first. */
  files = [session.file];
  model = new Model(session, new Map());
  /** A file that is not YAML at present. The model is then that of the last text which was. */
  broken: Source | null = null;
  /** The subtree or the patch that is drawn, or null for the brain. */
  root: { shape: string; name: string } | null = null;
  picture: Picture = { nodes: [], edges: [], variables: [], warnings: [] };
  selected: Part | null = null;
  /** The one that shows the selected part, or a transition's state. */
  figure: Figure | null = null;
  /** The server's last verdict, and the texts that it was on. */
  verdict: { texts: Texts; reports: Report[] } = { texts: new Map(), reports: [] };
  problems: Problem[] = [];
  /** The texts that the live brain was loaded from. */
  running: Texts = new Map();
  /** The preview is of the subtree that is drawn, and not of the brain. */
  alone = false;
  offline = false;
}

export const state = new State();
const listeners: (() => void)[] = [];
const parsed = new Map<string, Source>();
let drawn: Part | Slot | undefined;
/** The key of the figure that was chosen last, since a subtree's parts are drawn at each use. */
let picked = "";

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

export function isSelectable(part: Part): boolean {
  return isDrawn(part) || part.shape === "transition";
}

export function partAt({ file, at }: Place, holds: (part: Part) => boolean = () => true): Part | undefined {
  const around = state.model.parts.filter((part) => (part.node || part.key) && part.from <= at && at <= part.to && part.file === file && holds(part));
  return around.findLast(({ from }) => from === at) ?? around.at(-1);
}

function readFiles(): void {
  const sources = new Map<string, Source>();
  for (const name of state.files) {
    const text = workspace.texts.get(name);
    if (text === undefined || workspace.bases.get(name)?.foreign) continue;
    const source = parsed.get(name)?.text === text ? (parsed.get(name) as Source) : new Source(name, text);
    parsed.set(name, source);
    sources.set(name, source);
  }
  const old = state.model.sources;
  state.broken = [...sources.values()].find(({ error }) => error) ?? null;
  if (sources.size !== old.size || (!state.broken && [...sources].some(([name, source]) => old.get(name) !== source)))
    state.model = new Model(session, sources);
}

/** What a drawing begins from. */
function top(): Part | Slot | undefined {
  const { model, root } = state;
  const named = root && [...model.section("subtrees"), ...model.section("patch")].find(({ shape, name }) => shape === root.shape && name === root.name);
  if (!named) state.root = null;
  return named ?? model.section("brain")[0] ?? model.files[0]?.get("brain");
}

function draw(root: Part | Slot | undefined): void {
  if (root && root !== drawn) state.picture = pictureOf(state.model, root);
  drawn = root;
}

function findSelection(): void {
  const part = partAt(workspace.cursor, isSelectable);
  const shown = part?.lineage.find(isDrawn);
  const isIt = (figure: Figure) =>
    figure.hole ? figure.key === picked && (figure.part === part || !figure.part.lineage.some(isDrawn) || figure.part.parent === part) : figure.part === shown;
  draw(top());
  if (shown && !state.picture.nodes.some(isIt)) {
    const outermost = shown.lineage[shown.lineage.length - 2];
    state.root = outermost.key ? { shape: outermost.shape, name: outermost.name } : null;
    draw(outermost);
  }
  const shared = ({ key }: Figure) => (key === picked ? Infinity : [...key].findIndex((letter, i) => letter !== picked[i]));
  state.figure = state.picture.nodes.filter(isIt).reduce<Figure | null>((best, next) => (best && shared(best) >= shared(next) ? best : next), null);
  state.selected = part ?? null;
  picked = state.figure?.key ?? picked;
}

/** Works everything out again. Call it after any change. */
export function update(): void {
  readFiles();
  if (!state.broken || !drawn) findSelection();
  const locate = locator(state.verdict.texts, workspace.texts);
  // A file that has yet to be begun is no mistake.
  state.problems = (workspace.texts.get(session.file)?.trim() || workspace.bases.get(session.file)?.locked ? state.verdict.reports : []).map((report) => {
    const place = locate(report.source);
    return place && !state.broken ? { ...report, place, part: partAt(place), subject: partAt(place, isSelectable) } : { ...report, place };
  });
  for (const listener of listeners) listener();
}

export function goTo(place: Place, key = picked.replace(/\/\?#\d+$/, "")): void {
  [workspace.cursor, picked] = [place, key];
  update();
}

export function select(part: Part | null, key?: string): void {
  goTo(part ? { file: part.file, at: part.from } : { file: workspace.cursor.file, at: -1 }, key);
}

export function selectFigure({ part, hole, key }: Figure): void {
  select(hole ? (part.lineage.find(isDrawn) ?? null) : part, key);
}

export function showRoot(part: Part | null): void {
  state.root = part && { shape: part.shape, name: part.name };
  select(part);
}

/** Changes the texts, and returns the node to select. With none, what is selected stays so. */
export type Gesture = (edit: Edit, model: Model) => Node | null | void;

/**
 * Carries out a gesture, or says why it cannot be. A gesture that goes on, as typing and dragging do,
 * gives what it began from each time, and is one step to undo.
 */
export function perform(gesture: Gesture, began?: Pick<State, "model" | "selected">): boolean {
  const { model, selected } = began ?? state;
  try {
    if (state.broken?.error)
      throw new Refusal(`${state.broken.name} is not valid at line ${state.broken.lineOf(state.broken.error.at)}. Mend that in the text first.`);
    const edit = new Edit(model.sources);
    const result = gesture(edit, model);
    const sources = edit.finish(result ?? null);
    const followed = result ?? (selected?.node && edit.survivor(selected.node));
    for (const [name, source] of sources) parsed.set(name, source);
    workspace.change(
      [...sources].map(([name, { text }]) => [name, text]),
      began,
    );
    readFiles();
    const node = followed && edit.survivor(followed);
    const holders = state.model.parts.filter((part) => part.node === node && isSelectable(part));
    // What is written short shares its node with what is in it.
    const part =
      holders.find(({ shape }) => shape === selected?.shape) ??
      holders.findLast(({ shape }) => shape !== "behaviour" || holders[0].shape === "definition") ??
      holders[0];
    const around = node && !part ? partAt({ file: node.source.name, at: node.from }, isSelectable) : part;
    if (node) workspace.cursor = { file: node.source.name, at: (around ?? node).from };
    if (part?.shape === state.root?.shape && part) state.root = { shape: part.shape, name: part.name };
    update();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    complain(error.message);
    return false;
  }
}

/** Returns a function that performs the latest of a run of gestures, all on the files as they are now. */
export function continuing(): { ended: () => boolean; perform: (gesture: Gesture) => void } {
  const [began, texts] = [{ model: state.model, selected: state.selected }, workspace.texts];
  return { ended: () => workspace.gesture !== began && workspace.texts !== texts, perform: (gesture) => perform(gesture, began) };
}
