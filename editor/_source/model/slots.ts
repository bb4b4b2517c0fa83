// Changing parts and slots. It hides the many ways in which one thing can be written.

import { Refusal, type Edit } from "../text/edit";
import { Flow, isMapping, type Data } from "../text/spell";
import { fold, type Entry, type Node } from "../text/syntax";
import type { Part, Slot } from "./model";

/** A place among a slot's parts. */
export interface Spot {
  slot: Slot;
  index: number;
}

/** The shapes that read best on one line. */
const brief = new Set([
  "arguments",
  "consideration",
  "fact",
  "declaration",
  "linear",
  "logistic",
  "bell",
  "curve",
  "start",
  "effect",
  "condition",
  "name",
  "state name",
  "clause",
  "filter",
]);

function styled(shape: string, data: Data): Data {
  return brief.has(shape) ? new Flow(data) : data;
}

function last(node: Node): Node {
  return node.entries[node.entries.length - 1].value;
}

/** Writes a part anew. This and the others return where the data now is. */
export function rewrite(edit: Edit, part: Part, data: Data): Node {
  const { slot, key, node } = part;
  // A mapping in place of what is written short would be taken for the long form.
  if (slot?.bare && !part.entry && isMapping(data) && slot.owner.shape !== "definition")
    return last(rewrite(edit, slot.owner, styled(slot.owner.shape, { [slot.key]: data })));
  if (node) return edit.replace(node, data);
  if (key) return last(edit.replace(key, new Map([[key.text, data]])));
  if (!slot) throw new Refusal("There is nowhere to put that.");
  return put(edit, slot, data);
}

/** Gives a slot its whole value. */
export function put(edit: Edit, slot: Slot, data: Data): Node {
  const { owner, key, entry } = slot;
  const { node } = owner;
  const whole = (...pairs: [string, Data][]) => last(rewrite(edit, owner, styled(owner.shape, new Map([...pairs, [key, data]]))));
  if (slot.bare) return isMapping(data) && owner.shape !== "definition" ? whole() : rewrite(edit, owner, data);
  if (entry && isOwn(slot)) return edit.replace(entry.value, data);
  if (node && owner.short) return whole([owner.short, node]);
  if (node?.kind === "map" && node.entries.length > 0) return edit.insert(node, placeOf(slot, node), key, data);
  return owner.callee === undefined || owner.callee === key ? whole() : whole([owner.callee, null]);
}

/** One that `<<` brings in belongs to another mapping, and is overridden instead. */
function isOwn({ entry, owner }: Slot): boolean {
  return entry !== null && Boolean(owner.node?.entries.includes(entry));
}

/** A new key goes where its form has it, but not so as to disturb the line of a dash. */
function placeOf({ owner, key }: Slot, node: Node): number {
  const order = ["wits", "name", ...owner.slots.map((slot) => slot.key)].map(fold);
  const later = node.entries.findIndex((entry) => order.indexOf(fold(entry.key?.text ?? "")) > order.indexOf(fold(key)));
  return later < 0 ? node.entries.length : later === 0 && !node.flow && !node.source.beginsLine(node.from) ? 1 : later;
}

/** Takes away a slot's value, and its key unless that is needed. */
export function clear(edit: Edit, slot: Slot, moved = false): void {
  const { owner, entry, node } = slot;
  if (!node) return;
  if (entry && !isOwn(slot)) throw new Refusal(`“${slot.key}” is merged in with <<. Remove it where it is written.`);
  if (!moved) edit.drop(node);
  if (owner.shape === "arguments" && owner.slot && (slot.bare || owner.node?.entries.length === 1)) return clear(edit, owner.slot, true);
  if (slot.key === owner.callee && slot.shape === "arguments" && owner.node?.entries.length === 1) rewrite(edit, owner, slot.key);
  else if (!entry || slot.key === owner.callee || (slot.required && !slot.parameter))
    edit.replace(node, !slot.item || !slot.required ? null : slot.named ? {} : []);
  else if (owner.shape === "state" && owner.node?.entries.length === 1) rewrite(edit, owner, null);
  else edit.remove(entry, true);
}

export function remove(edit: Edit, part: Part, moved = false): void {
  const { slot, entry } = part;
  if (!slot) return;
  if (entry && slot.parts.length > 1) edit.remove(entry, moved);
  else if (slot.bare && slot.owner.word)
    remove(edit, slot.owner, moved); // a plain list goes with its last item
  else clear(edit, slot, moved);
}

/** Returns a name like the one given, which none of some others is. */
export function unused(name: string, taken: string[]): string {
  const stem = name.replace(/ \d+$/, "");
  for (let n = 2; taken.includes(name); n++) name = `${stem} ${n}`;
  return name;
}

/** Adds a part. One that joins a single behaviour, or a single item, makes a list with it. */
export function add(edit: Edit, { slot, index }: Spot, data: Data, name: string | Node = "", moved?: Entry | null): Node {
  const { node, parts, item = slot.shape } = slot;
  const pair = new Map([[typeof name === "string" ? name : name.text, data]]);
  if (!node || parts.length === 0) {
    if (slot.named) return last(put(edit, slot, pair));
    return !slot.item || (typeof data === "string" && brief.has(item)) ? put(edit, slot, data) : last(put(edit, slot, [data]));
  }
  const before = parts[index]?.entry;
  const found = node.entries.findIndex((entry) => entry === before || entry.value === before?.parent);
  const at = found < 0 ? node.entries.length : found;
  if (slot.named) return node.kind === "list" ? last(edit.insert(node, at, null, pair, moved)) : edit.insert(node, at, name, data, moved);
  if (slot.item && node.kind === "list") return edit.insert(node, at, null, data, moved);
  const both = index === 0 ? [data, node] : [node, data];
  return edit.replace(node, item === "consideration" ? both : styled(item, both)).items[Math.min(index, 1)];
}
