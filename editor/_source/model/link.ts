// Tying what the server says, by line and column, to the parts and the picture.

import { diff } from "@codemirror/merge";
import type { Outline } from "../../../debugger/page/types.js";
import type { Model } from "./model";
import type { Picture } from "./picture";

export interface Place {
  file: string;
  at: number;
}

export type Texts = ReadonlyMap<string, string>;

/** Returns a function from each place in a text to where that is in another. */
export function carrier(then: string, now: string): (at: number) => number {
  const changes = diff(then, now, { scanLimit: 2000 });
  return (at) => {
    const change = changes.findLast(({ fromA }) => fromA <= at);
    return !change ? at : at < change.toA ? change.fromB : at - change.toA + change.toB;
  };
}

/** Returns a function from a source such as "brains/boss.yaml:3:5", in some earlier texts, to the place in the present ones. */
export function locator(then: Texts, now: Texts): (source: string | undefined) => Place | null {
  const files = new Map(
    [...then].map(([file, text]) => {
      const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
      return [file, { text, starts, carry: carrier(text, now.get(file) ?? "") }];
    }),
  );
  const names = [...files.keys()].sort((a, b) => b.length - a.length);
  return (source) => {
    const [, label = source ?? "", line = "1", column = "1"] = /^(.*):(\d+):(\d+)$/.exec(source ?? "") ?? [];
    // A game may call a file by its whole path.
    const file = names.find((name) => `/${label.replaceAll("\\", "/")}`.endsWith(`/${name}`));
    const known = files.get(file ?? "");
    if (!file || !known) return null;
    const { text, starts, carry } = known;
    const start = starts[Number(line) - 1] ?? text.length;
    const at = start + [...text.slice(start, start + 2 * Number(column))].slice(0, Number(column) - 1).join("").length;
    return { file, at: carry(at) };
  };
}

/** Spells a place as the server does. */
export function sourceOf(model: Model, { file, at }: Place): string {
  const source = model.sources.get(file);
  return source ? `${file}:${source.lineOf(at)}:${[...source.text.slice(source.lineStart(at), at)].length + 1}` : file;
}

/** Whether a figure and its parent are one node when they run. */
export function isMerged({ nodes }: Picture, id: number): boolean {
  if (nodes[id].parent < 0) return false;
  const { part, children, sort } = nodes[nodes[id].parent];
  // A subtree's body comes after any behaviours that are passed to it.
  if (sort === "subtree") return id === children.at(-1);
  return children.length === 1 && (Boolean(part.word?.wraps) || part.short === "sequence" || ["choice", "case", "last case"].includes(part.shape));
}

/** Returns for each figure the running node that it shows, or -1. A subtree that is drawn alone has such a list for each of its uses. */
export function link(picture: Picture, running: Outline, locate: (source: string | undefined) => Place | null): number[][] {
  const { nodes } = picture;
  const byPlace = new Map<string, number[]>();
  for (const { id, part, hole } of nodes) {
    const node = part.key ?? part.node?.aliased ?? part.node;
    if (hole || !node) continue;
    const anchor = node.properties ? node.source.text.lastIndexOf(node.properties, node.from) : node.from;
    const key = `${node.source.name} ${anchor}`;
    if (!byPlace.get(key)?.push(id)) byPlace.set(key, [id]);
  }
  const found = running.nodes.map(({ source }) => locate(source)).map((place) => byPlace.get(`${place?.file} ${place?.at}`) ?? []);
  const merged = nodes.filter(({ id }) => isMerged(picture, id));
  const isTop = (id: number): boolean => id === 0 || (isMerged(picture, id) && isTop(nodes[id].parent));
  const starts = (i: number): number[] => (found[i].some(isTop) ? [i] : running.nodes[i].children.flatMap(starts));
  const uses = nodes[0]?.part.shape === "definition" ? starts(0) : [];
  return (uses.length > 0 ? uses : [0]).map((start) => {
    const links = nodes.map(() => -1);
    // Each use of a subtree has the same places, and is told from the others by what it is in.
    const visit = (i: number, above: number): void => {
      const free = found[i].filter((id) => links[id] < 0 && id < nodes[above].end);
      const id = free.find((id) => id >= above) ?? free.findLast((id) => nodes[id].part.lineage.some(({ shape }) => shape === "arguments"));
      if (id !== undefined) links[id] = i;
      for (const child of running.nodes[i].children) visit(child, id ?? above);
    };
    visit(start, 0);
    for (const { id, parent } of merged.toReversed()) if (links[parent] < 0) links[parent] = links[id];
    for (const { id, parent } of merged) if (links[id] < 0) links[id] = links[parent];
    return links;
  });
}
