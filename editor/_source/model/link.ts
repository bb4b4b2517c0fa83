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

/** Returns a function from a source such as "brains/boss.yaml:3:5", in some earlier texts, to the place in the present ones. */
export function locator(then: Texts, now: Texts): (source: string | undefined) => Place | null {
  const files = new Map([...then].map(([file, text]) => {
    const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
    return [file, { text, starts, changes: diff(text, now.get(file) ?? "", { scanLimit: 2000 }) }];
  }));
  const names = [...files.keys()].sort((a, b) => b.length - a.length);
  return (source) => {
    const [, label = source ?? "", line = "1", column = "1"] = /^(.*):(\d+):(\d+)$/.exec(source ?? "") ?? [];
    // A game may call a file by its whole path.
    const file = names.find((name) => `/${label.replaceAll("\\", "/")}`.endsWith(`/${name}`));
    const known = files.get(file ?? "");
    if (!file || !known) return null;
    const { text, starts, changes } = known;
    const start = starts[Number(line) - 1] ?? text.length;
    const at = start + [...text.slice(start, start + 2 * Number(column))].slice(0, Number(column) - 1).join("").length;
    const change = changes.findLast(({ fromA }) => fromA <= at);
    return { file, at: !change ? at : at < change.toA ? change.fromB : at - change.toA + change.toB };
  };
}

/** Spells a place as the server does. */
export function sourceOf(model: Model, { file, at }: Place): string {
  const source = model.sources.get(file);
  return source ? `${file}:${source.lineOf(at)}:${[...source.text.slice(source.lineStart(at), at)].length + 1}` : file;
}

/** Whether a figure and its only child are one node when they run. */
export function isMerged({ nodes }: Picture, id: number): boolean {
  const { part, children, sort } = nodes[id];
  return children.length === 1 && (sort === "subtree" || Boolean(part.word?.wraps) || part.short === "sequence" || ["choice", "case", "last case"].includes(part.shape));
}

/** Returns for each figure the running node that it shows, or -1. */
export function link(picture: Picture, running: Outline, locate: (source: string | undefined) => Place | null): number[] {
  const { nodes } = picture;
  const byPlace = new Map<string, number[]>();
  for (const { id, part, hole } of nodes) {
    const node = part.key ?? part.node?.aliased ?? part.node;
    if (hole || !node) continue;
    const anchor = node.properties ? node.source.text.lastIndexOf(node.properties, node.from) : node.from;
    const key = `${node.source.name} ${anchor}`;
    if (!byPlace.get(key)?.push(id)) byPlace.set(key, [id]);
  }
  const links = nodes.map(() => -1);
  // Each use of a subtree has the same places, and is told from the others by what it is in.
  const within: number[] = [];
  running.nodes.forEach((node, i) => {
    const [place, above] = [locate(node.source), within[node.parent] ?? 0];
    const id = byPlace.get(`${place?.file} ${place?.at}`)?.find((id) => id >= above && id < nodes[above].end && links[id] < 0);
    if (id !== undefined) links[id] = i;
    within[i] = id ?? above;
  });
  for (const { id, children } of nodes.toReversed()) if (links[id] < 0 && isMerged(picture, id)) links[id] = links[children[0]];
  for (const { id, parent } of nodes) if (links[id] < 0 && parent >= 0 && isMerged(picture, parent)) links[id] = links[parent];
  return links;
}
