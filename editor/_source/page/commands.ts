// What can be done to the selection, with the keys that do it. The menu and the buttons list the same.

import { complain } from "../../../debugger/page/api.js";
import { byId } from "../../../debugger/page/dom.js";
import * as gestures from "../model/gestures";
import type { Piece } from "../model/gestures";
import type { Part } from "../model/model";
import { isDrawn, type Figure } from "../model/picture";
import { remove, type Spot } from "../model/slots";
import { yaml } from "../text/spell";
import { Source } from "../text/syntax";
import { fit, isFolded, toggleFold } from "./canvas";
import { spotAt } from "./drag";
import { focusField } from "./field";
import { openPalette } from "./palette";
import { perform, select, selectFigure, showRoot, state } from "./state";

export interface Command {
  label: string;
  /** As in "Ctrl+D", where Ctrl is also Command. */
  keys: string;
  icon?: string;
  /** Returns what it would do to a part, or nothing if it does not apply. */
  on: (part: Part) => (() => void) | false | null | undefined;
}

export const stage = byId("stage", HTMLElement);

/** Finds the place nearest to the selection for a new part: in it, or else after it, or after what it is in. */
function spotNearSelection(shape: string): Spot | null {
  const { picture, selected } = state;
  if (selected?.shape === shape && !isDrawn(selected)) return gestures.spotFor(selected, "after", shape);
  const start = state.figure ?? picture.nodes[0];
  for (let figure: Figure | undefined = start; figure; figure = picture.nodes[figure.parent]) {
    const inside = figure === start || shape !== "behaviour" ? spotAt(figure, "into", shape) : null;
    const after = figure.hole ? null : spotAt(figure, "after", shape);
    // A state that is no group does not become one by a click.
    const spot = shape === "state" && !inside?.slot.node ? (after ?? inside) : (inside ?? after);
    if (spot) return spot;
  }
  return null;
}

export function addPiece(piece: Piece, spot = spotNearSelection(piece.shape)): boolean {
  if (!spot) complain(`There is no place for ${/^[aeiou]/.test(piece.shape) ? "an" : "a"} ${piece.shape} here. Select what it is to go in.`);
  return spot !== null && perform((edit, model) => gestures.place(edit, model, spot, piece));
}

let copied: { text: string; piece: Piece } | null = null;

/** Returns the text for the clipboard, which is as it would be in a file. */
function copy(part: Part): string {
  copied = { text: yaml.whole(part.key ? new Map([[part.name, part.node]]) : part.node), piece: gestures.pieceOf(part) };
  return copied.text;
}

function paste(text: string): void {
  const { root, error } = new Source("clipboard", text);
  const named =
    state.selected?.key &&
    root.pairs.length === 1 &&
    !state.model.word("behaviour", root.pairs[0].key?.text ?? "") &&
    root.pairs[0].value.pairs.length > 0 &&
    root.pairs[0].value.pairs.every(({ key }) => state.selected?.get(key?.text ?? ""))
      ? root.pairs[0]
      : null;
  if (text.trim() === copied?.text.trim()) addPiece(copied.piece);
  else if (error || root.kind === "null") complain("The clipboard does not hold YAML or JSON.");
  else if (named && state.selected) addPiece({ shape: state.selected.shape, name: named.key?.text ?? "", data: named.value });
  else addPiece({ shape: "behaviour", name: root.text || root.pairs[0]?.key?.text || "pasted", data: root });
}

/** What is cut is to be pasted, so the ways into it stay. */
export function deletePart(part: Part, cut = false): void {
  const siblings = part.slot?.parts ?? [];
  const next = siblings[siblings.indexOf(part) + 1] ?? siblings[siblings.indexOf(part) - 1] ?? part.parent;
  const ways = cut ? 0 : gestures.waysInto(state.model, part).filter(({ parent }) => parent?.shape === "transition").length;
  const done = perform((edit, model) => {
    if (cut) remove(edit, part);
    else gestures.erase(edit, model, part);
    return isDrawn(part) || part === state.selected ? next?.node : null;
  });
  if (done && ways > 0) complain(`${ways === 1 ? "The transition" : `The ${ways} transitions`} into “${part.name}” went with it.`);
}

function moveTo(part: Part, spot: Spot | null | undefined | false) {
  return spot && gestures.canMove(part, spot) && (() => perform((edit, model) => gestures.move(edit, model, part, spot)));
}

/** Returns what moves a part among its siblings. */
export function shift(part: Part, by: number) {
  const { slot } = part;
  const index = (slot?.parts.indexOf(part) ?? 0) + by;
  return moveTo(part, slot?.parts[index] && { slot, index: by > 0 ? index + 1 : index });
}

function previous(part: Part): Part | undefined {
  return part.slot?.parts[part.slot.parts.indexOf(part) - 1];
}

function toClipboard(part: Part): void {
  const text = copy(part);
  // A page that is not on loopback has no clipboard of its own, but can still paste what it copied.
  void navigator.clipboard?.writeText(text).catch(() => undefined);
}

/** Returns what begins a patch of an included part, so that only the main file changes. */
function patchFor(part: Part) {
  const [main] = state.model.files;
  const slot = main.get("patch");
  const path = part.lineage
    .filter(({ key, shape }) => key && shape !== "definition")
    .map(({ name }) => name)
    .reverse()
    .join("/");
  const canBe = ["state", "option", "action", "goal"].includes(part.shape) && part.file !== main.file && !slot?.parts.some(({ name }) => name === path);
  return canBe && slot && (() => addPiece({ shape: "patch", name: path, data: {} }, { slot, index: slot.parts.length }));
}

const isBehaviour = (part: Part) => part.shape === "behaviour";
const isState = (part: Part) => part.shape === "state";

/** In groups, as the menu has them. */
export const commands: Command[][] = [
  [
    { label: "Add…", keys: "A", icon: "plus", on: () => () => openPalette({}) },
    { label: "Add after…", keys: "Shift+A", on: (part) => isDrawn(part) && (() => openPalette({ after: part })) },
    { label: "Wrap in…", keys: "W", icon: "wrap", on: (part) => (isBehaviour(part) || isState(part)) && (() => openPalette({ wrap: part })) },
    {
      label: "Unwrap",
      keys: "U",
      icon: "unwrap",
      on: (part) =>
        (isState(part) ? gestures.statesOf(part) : isBehaviour(part) ? gestures.movesOf(part) : []).length > 0 &&
        (() => perform((edit) => gestures.unwrap(edit, part))),
    },
    {
      label: "Extract a subtree",
      keys: "E",
      icon: "extract",
      on: (part) => isBehaviour(part) && (() => perform((edit, model) => gestures.extract(edit, model, part)) && focusField("subtree name")),
    },
    { label: "Open the subtree", keys: "O", on: (part) => state.model.subtree(part) && (() => showRoot(state.model.subtree(part) ?? null)) },
    { label: "Patch it in this variant", keys: "P", on: patchFor },
    { label: "Rename", keys: "F2", on: (part) => isDrawn(part) && (() => focusField(state.model.subtree(part) ? "subtree name" : "name")) },
  ],
  [
    {
      label: "Add a transition",
      keys: "T",
      on: (part) =>
        isState(part) &&
        (() => perform((edit) => gestures.connect(edit, part, part.slot?.parts[part.slot.parts.indexOf(part) + 1] ?? part)) && focusField("go to")),
    },
    {
      label: "Make initial",
      keys: "I",
      on: (part) => isState(part) && part.slot?.key === "states" && (() => perform((edit) => gestures.makeInitial(edit, part))),
    },
  ],
  [
    { label: "Move earlier", keys: "Alt+ArrowUp", on: (part) => shift(part, -1) },
    { label: "Move later", keys: "Alt+ArrowDown", on: (part) => shift(part, 1) },
    {
      label: "Move into the one before",
      keys: "Alt+ArrowRight",
      on: (part) => isDrawn(part) && moveTo(part, previous(part) && gestures.spotFor(previous(part) ?? part, "into", part.shape)),
    },
    {
      label: "Move out",
      keys: "Alt+ArrowLeft",
      on: (part) =>
        isDrawn(part) &&
        moveTo(
          part,
          part.lineage
            .slice(1)
            .map((above) => gestures.spotFor(above, "after", part.shape))
            .find(Boolean),
        ),
    },
  ],
  [
    {
      label: "Duplicate",
      keys: "Ctrl+D",
      icon: "duplicate",
      on: (part) => () => addPiece(gestures.pieceOf(part), gestures.spotFor(part, "after", part.shape)),
    },
    { label: "Cut", keys: "Ctrl+X", on: (part) => () => (toClipboard(part), deletePart(part, true)) },
    { label: "Copy", keys: "Ctrl+C", on: (part) => () => toClipboard(part) },
    { label: "Paste", keys: "Ctrl+V", on: () => copied && (() => paste(copied?.text ?? "")) },
    { label: "Delete", keys: "Delete", icon: "delete", on: (part) => () => deletePart(part) },
  ],
];

/** The part that commands apply to. A hole is none, though its owner is selected. */
export function subject(): Part | null {
  return state.figure?.hole ? null : state.selected;
}

function navigate(key: string): void {
  const { nodes } = state.picture;
  const { figure } = state;
  const visible: Figure[] = [];
  for (let id = 0; id < nodes.length; id = isFolded(nodes[id]) ? nodes[id].end : id + 1) visible.push(nodes[id]);
  const i = figure ? visible.indexOf(figure) : -1;
  const next = {
    ArrowUp: visible[i - 1],
    ArrowDown: visible[i + 1],
    ArrowLeft: nodes[figure?.parent ?? 0],
    ArrowRight: nodes[figure?.children[0] ?? -1],
    Home: nodes[0],
    End: visible.at(-1),
  }[key];
  if (next ?? !figure) selectFigure(next ?? nodes[0]);
}

const others: Record<string, (() => void) | undefined> = {
  ...Object.fromEntries(["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End"].map((key) => [key, () => navigate(key)])),
  " ": () => state.figure?.children.length && toggleFold(state.figure),
  A: () => openPalette({}),
  Insert: () => openPalette({}),
  F: fit,
  Escape: () => select(null),
  Enter: () => (state.figure?.hole ? openPalette({}) : focusField("")),
};

export function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent): string {
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", key === "Backspace" ? "Delete" : key.length === 1 ? key.toUpperCase() : key]
    .filter(Boolean)
    .join("+");
}

stage.addEventListener("keydown", (event) => {
  const [chord, part] = [chordOf(event), subject()];
  // The browser turns those keys into events that have the clipboard.
  if (event.target !== stage || /^Ctrl\+[XCV]$/.test(chord)) return;
  const command = commands.flat().find(({ keys }) => keys === chord);
  const action = others[chord] ?? (part && command?.on(part));
  if (action || command) event.preventDefault();
  if (action) action();
});

for (const type of ["cut", "copy", "paste"] as const) {
  document.addEventListener(type, (event) => {
    const part = subject();
    if (document.activeElement !== stage) return;
    event.preventDefault();
    if (type === "paste") paste(event.clipboardData?.getData("text/plain") ?? "");
    else if (part) event.clipboardData?.setData("text/plain", copy(part));
    if (type === "cut" && part) deletePart(part, true);
  });
}
