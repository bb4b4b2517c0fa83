// What a user can do to a brain, whether by mouse, by keyboard or in a form.

import { Refusal, type Edit } from "../text/edit";
import { Flow, type Data } from "../text/spell";
import type { Node } from "../text/syntax";
import { nameOf, type Field, type Word } from "./language";
import { Model, type Part, type Slot } from "./model";
import { add, clear, put, remove, rewrite, unused, type Spot } from "./slots";

/** Something to add: a new part, or a copy of one. */
export interface Piece {
  shape: string;
  name: string;
  data: Data;
}

export type Where = "into" | "before" | "after";

const samples: Record<string, Data> = {
  duration: "1s",
  time: "1s",
  delay: "1s",
  count: "2",
  turns: "2",
  number: "0.5",
  flag: "true",
  input: "1",
  condition: "true",
  test: "true",
  anything: "0",
  name: "name",
  "state name": "state",
  variable: "item",
  list: "items",
  filter: "true",
  clause: "fact",
  curve: "linear",
  "job name": "job",
  "pool name": "pool",
  "library name": "library",
  names: "event",
  conditions: new Flow(["true"]),
  effect: new Flow({ send: "event" }),
  effects: new Flow({ send: "event" }),
  "two durations": new Flow(["1s", "2s"]),
  points: new Flow([
    ["0", "0"],
    ["0.5", "0.2"],
    ["1", "1"],
  ]),
  linear: new Flow({ slope: "1", intercept: "0" }),
  logistic: new Flow({ steepness: "10", midpoint: "0.5" }),
  bell: new Flow({ centre: "0.5", width: "0.2" }),
  machine: { states: { idle: null } },
  transition: { when: "false" },
  fact: "false",
  declaration: "0",
  consideration: new Flow({ input: "1", range: ["0", "1"] }),
  case: { when: "true", do: null },
  choice: { weight: "1", do: null },
};

/** Returns a value to begin with. A behaviour is left for the user to give. */
export function sample(model: Model, shape: string): Data {
  const { forms, items, entries, choices } = model.language.grammar;
  const form = ["state", "definition"].includes(shape) ? undefined : forms[shape];
  return samples[shape] ?? choices[shape]?.[0] ?? (form ? sampleOf(model, form) : entries[shape] ? {} : items[shape] ? [] : null);
}

export function sampleOf(model: Model, form: Field[]): Record<string, Data> {
  const data = Object.fromEntries(form.filter(({ required }) => required).map(({ key, shape }) => [key, sample(model, shape)]));
  return { ...data, ...("polynomial" in data && { polynomial: "2" }), ...("interrupt" in data && { on: "event" }) };
}

export function labelOf(part: Part): string {
  return part.name || part.text("name") || (part.word || part.callee ? (part.callee ?? part.kind) : part.node?.text || part.shape);
}

export function pieceOf(part: Part): Piece {
  return { shape: part.shape, name: labelOf(part), data: part.node };
}

/** The shapes that have a behaviour under "do", so that one can be dropped among them. */
const carriers = ["state", "option", "action", "choice", "case"];

/** Returns the slot of a list, in place of one whose behaviour is that list. */
function inner(slot: Slot): Slot {
  const [only] = slot.parts;
  return slot.shape === "behaviour" && only?.short ? only.slots[0] : slot;
}

/** Finds the place for a part of some shape, in or beside another. */
export function spotFor(target: Part, where: Where, shape: string): Spot | null {
  const exact = (slot: Slot) => (slot.item ?? slot.shape) === shape || (shape === "last case" && slot.item === "case");
  const loose = (slot: Slot) => shape === "behaviour" && carriers.includes(slot.item ?? "");
  if (where !== "into") {
    const { slot } = target;
    return slot && (exact(slot) || loose(slot)) ? { slot, index: slot.parts.indexOf(target) + (where === "after" ? 1 : 0) } : null;
  }
  const slots = target.body.slots.filter((slot) => slot.key !== "variables" && (target.kind !== "run" || slot.node));
  const given = (slot: Slot) => slot.required || slot.node !== null;
  const slot =
    slots.find((slot) => exact(slot) && slot.required && slot.parts.length === 0) ??
    slots.findLast((slot) => exact(slot) && given(slot) && slot.key !== "fallback" && slot.key !== "meanwhile") ??
    slots.find((slot) => loose(slot) && slot.required) ??
    slots.find(exact);
  return slot ? { slot: inner(slot), index: inner(slot).parts.length } : null;
}

export function place(edit: Edit, model: Model, spot: Spot, { shape, name, data }: Piece): Node {
  const { item = "", parts } = spot.slot;
  if (shape === "behaviour" && carriers.includes(item))
    data = item === "choice" ? { weight: "1", do: data } : item === "case" ? { when: "true", do: data } : { do: data };
  const taken = spot.slot.owner.shape === "file" ? model.section(spot.slot.key) : item === "state" ? statesOf(machineOf(spot.slot.owner)) : parts;
  const added = add(
    edit,
    spot,
    data,
    unused(
      name,
      taken.map((part) => part.name),
    ),
  );
  // A transition is begun with a state to go to, and cannot both go there and interrupt.
  const target = spot.slot.key === "interrupt" && spot.slot.owner.get("go to");
  if (target) clear(edit, target);
  return edit.now(added);
}

export function machineOf(part: Part): Part | undefined {
  return part.lineage.find(({ shape }) => shape === "machine");
}

/** Returns all the states within a machine or a state, at any depth. */
export function statesOf(part: Part | undefined): Part[] {
  return part ? [...part.all("states"), ...part.all("regions")].flatMap((state) => [state, ...statesOf(state)]) : [];
}

export function canMove(part: Part, { slot }: Spot): boolean {
  return part.node !== null && !slot.owner.lineage.includes(part) && (slot !== part.slot || slot.parts.length > 1) && !(!slot.item && slot.parts[0] === part);
}

export function move(edit: Edit, model: Model, part: Part, spot: Spot): Node {
  const { slot } = spot;
  if (!part.node || !canMove(part, spot)) throw new Refusal("It cannot go there.");
  const renamed = slot.named && slot !== part.slot && slot.parts.some(({ name }) => name === part.name);
  const carried = part.shape === "behaviour" && carriers.includes(slot.item ?? "");
  const copy = renamed || carried ? place(edit, model, spot, pieceOf(part)) : add(edit, spot, part.node, part.key ?? "", part.entry);
  // Adding the copy may have changed how the original's surroundings are written.
  const node = edit.now(part.node);
  const original = new Model(model.language, edit.sources).parts.find((other) => other.node === node && other.shape === part.shape);
  if (!original) throw new Refusal("It cannot go there.");
  remove(edit, original, true);
  return edit.now(copy);
}

/** Whether a keyword has a place for a child. */
export function hosts(word: Word): boolean {
  return word.form.some(({ shape, required }) => required && ["behaviour", "children", "choices", "cases", "machine", "reasoner", "planner"].includes(shape));
}

/** Returns a use of a keyword that runs some behaviours, each given with a name. */
export function around(model: Model, word: Word, moves: Piece[]): Data {
  const data = sampleOf(model, word.form);
  const named = new Map<string, Data>();
  for (const move of moves) named.set(unused(move.name, [...named.keys()]), { do: move.data });
  const list = moves.map((move) => move.data);
  const { key, shape } = word.form.find(({ key }) => key === "do") ?? word.form.find(({ shape }) => shape === "behaviour") ?? word.form[0];
  const holders: Record<string, Data | undefined> = {
    children: list,
    choices: list.map((data) => ({ weight: "1", do: data })),
    cases: list.map((data) => ({ when: "true", do: data })),
    machine: named.size > 0 ? { states: named } : data[key],
    reasoner: { options: named },
    planner: { facts: {}, actions: named, goals: {} },
  };
  return { ...data, [key]: holders[shape] ?? (list.length > 1 ? list : (list[0] ?? null)) };
}

/** The behaviours that a part chooses among or runs, without the options, states and so on that carry them. */
export function movesOf(part: Part): Piece[] {
  return part.body.slots
    .flatMap(({ parts }) => parts)
    .flatMap((child) => {
      if (child.shape === "behaviour") return [pieceOf(child)];
      if (![...carriers, "last case"].includes(child.shape)) return [];
      return movesOf(child).map((move) => ({ ...move, name: (child.all("do")[0]?.node === move.data && child.name) || move.name }));
    });
}

export function unwrap(edit: Edit, part: Part): Node {
  const { slot } = part;
  const pieces = part.shape === "state" ? [...part.all("states"), ...part.all("regions")].map(pieceOf) : part.shape === "behaviour" ? movesOf(part) : [];
  if (!slot || pieces.length === 0) throw new Refusal("There is nothing inside it.");
  if (!slot.named && (pieces.length === 1 || !part.entry)) return rewrite(edit, part, pieces.length === 1 ? pieces[0].data : pieces.map(({ data }) => data));
  const taken = slot.parts.filter((other) => other !== part).map(({ name }) => name);
  // Each goes in just after the part, so the last goes first.
  const added = pieces.toReversed().map(({ name, data }) => add(edit, { slot, index: slot.parts.indexOf(part) + 1 }, data, unused(name, taken)));
  if (part.entry) edit.remove(part.entry, true);
  return edit.now(added[added.length - 1]);
}

/** Puts a state in a new group, or in a new state's regions. */
export function group(edit: Edit, part: Part, key: string): Node {
  if (!part.key || !part.node) throw new Refusal("Only a state can be put in a group.");
  edit.respell(
    new Map([
      [
        part.key,
        unused(
          "group",
          statesOf(machineOf(part)).map(({ name }) => name),
        ),
      ],
    ]),
  );
  return edit.replace(part.node, { [key]: new Map([[part.name, part.node]]) });
}

/** Makes a behaviour a subtree of its own file, and returns the use. */
export function extract(edit: Edit, model: Model, part: Part): Node {
  const slot = part.lineage[part.lineage.length - 1].get("subtrees");
  if (!slot || part.shape !== "behaviour") throw new Refusal("Only a behaviour can be made a subtree.");
  const taken = [
    ...model.section("subtrees").map(({ name }) => name),
    ...model.parts.flatMap(({ callee }) => callee ?? []),
    ...model.language.catalogue.entries.map(({ name }) => name),
  ];
  const name = unused(part.text("name") || "new subtree", taken);
  const use = rewrite(edit, part, name);
  add(edit, { slot, index: slot.parts.length }, part.node, name);
  return edit.now(use);
}

/**
 * Returns the way from a behaviour to what chooses among its moves, or nothing if it is one move.
 * That goes through decorators and subtrees, and past what a plain list does first.
 */
export function wayToChooser(model: Model, part: Part, met: Part[] = []): Part[] {
  if (part.body !== part) return [part];
  const children = model.subtree(part)?.all("do") ?? part.slots.flatMap(({ parts }) => parts).filter(({ shape }) => shape === "behaviour");
  const isOne = children.length === 1 && (model.subtree(part) !== undefined || !part.slots[0].item);
  const rest = (isOne || part.short) && children.length > 0 && !met.includes(part) ? wayToChooser(model, children[children.length - 1], [...met, part]) : [];
  if (rest.length > 0 && (isOne || rest[rest.length - 1].kind !== "sequence")) return [part, ...rest];
  return !isOne && (movesOf(part).length > 1 || (part.word && part.slots[0].item)) ? [part] : [];
}

/** Has another keyword choose among a behaviour's moves. A subtree that did so is left as it is, for its other uses. */
export function convert(edit: Edit, model: Model, part: Part, word: Word): Node {
  const way = wayToChooser(model, part);
  const chooser = way.at(-1);
  return rewrite(edit, way.find((step) => model.subtree(step)) ?? chooser ?? part, around(model, word, chooser ? movesOf(chooser) : [pieceOf(part)]));
}

/** The keywords that a part can become by a change of that one word. */
export function kinsOf(model: Model, { word, shape }: Part): Word[] {
  const signature = ({ form }: Word) =>
    form
      .filter(({ required }) => required)
      .map(({ key, shape }, i) => `${i > 0 ? key : ""}:${shape}`)
      .join();
  return word ? (model.language.grammar.words[shape] ?? []).filter((other) => signature(other) === signature(word)) : [];
}

export function retype(edit: Edit, part: Part, word: Word): Node {
  const { key } = part.slots[0].entry ?? {};
  if (!key || !part.node) return rewrite(edit, part, { [nameOf(word)]: part.node });
  edit.respell(new Map([[key, nameOf(word)]]));
  return edit.now(part.node);
}

/** Changes one key of a part for another, which keeps the value unless it is given one. */
export function rekey(edit: Edit, slot: Slot, key: string, data?: Data): void {
  if (!slot.entry?.key) return;
  edit.respell(new Map([[slot.entry.key, key]]));
  if (data !== undefined) edit.replace(slot.entry.value, data);
}

export function pathOf(state: Part): string[] {
  return state.shape === "state" && state.parent ? [...pathOf(state.parent), state.name] : [];
}

/** Returns the state that a name means. Of several, one that is in `near` is preferred. */
export function stateNamed(machine: Part | undefined, name: string, near?: Part | null): Part | undefined {
  const found = statesOf(machine).filter((state) => name.endsWith(state.name) && `/${pathOf(state).join("/")}`.endsWith(`/${name}`));
  return found.find(({ parent }) => parent === near) ?? found.find((state) => found.length === 1 || pathOf(state).join("/") === name);
}

/** Returns the state or the machine among whose own states a name is looked for first. */
export function nearOf(name: Part): Part | null | undefined {
  const owner = name.parent?.parent;
  return name.parent?.shape === "transition" && owner?.shape === "state" ? owner.parent : owner;
}

/** Returns each "go to" outside a state that names it or a state within it. */
export function waysInto(model: Model, state: Part): Part[] {
  return model.parts.filter(
    (use) => use.slot?.key === "go to" && !use.lineage.includes(state) && stateNamed(machineOf(use), use.node?.text ?? "", nearOf(use))?.lineage.includes(state),
  );
}

/** Deletes a part, and with a state, the ways into it. */
export function erase(edit: Edit, model: Model, part: Part): void {
  const statesIn = ({ parts }: Model) => parts.filter(({ shape }) => shape === "state");
  const index = statesIn(model).indexOf(part);
  // Each removal may change how the rest are written. The last goes first, so that an alias goes before its anchor.
  for (let way; index >= 0 && (way = waysInto(model, part).at(-1))?.parent; part = statesIn(model)[index]) {
    const hasMore = way.parent.all("go to").length > 1 || way.parent.all("interrupt").length > 0;
    remove(edit, hasMore ? way : way.parent);
    model = new Model(model.language, edit.sources);
  }
  remove(edit, part);
}

/** Returns the shortest name that means a state. */
export function nameFor(state: Part, near?: Part | null): string {
  const endings = pathOf(state).map((_, i, path) => path.slice(i).join("/"));
  return endings.findLast((name) => stateNamed(machineOf(state), name, near) === state) ?? endings[0];
}

/** `from` is a state, or a machine for a way out of any. The transition does not fire until it is given a trigger. */
export function connect(edit: Edit, from: Part, to: Part): Node {
  const slot = from.body.get("transitions");
  if (!slot || to.shape !== "state" || machineOf(from.body) !== machineOf(to)) throw new Refusal("A transition leads to a state of the same machine.");
  return add(edit, { slot, index: slot.parts.length }, { when: "false", "go to": nameFor(to, from.shape === "state" ? from.parent : from.body) });
}

export function makeInitial(edit: Edit, state: Part): void {
  const slot = state.parent?.get("initial");
  if (slot) put(edit, slot.parts[0]?.get("go to") ?? slot, nameFor(state, state.parent));
}
