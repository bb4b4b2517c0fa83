// The four changes that every gesture is made of: replace, insert, remove and respell.
// Each rewrites as little of the text as it can.

import { indent, pathIn, Speller, type Data } from "./spell";
import { Node, Source, type Entry, type Span } from "./syntax";

/** What cannot be done, in words for the user. Nothing has changed. */
export class Refusal extends Error {}

/** One gesture's changes to some files. It follows each node through them, so it takes nodes from before any. */
export class Edit {
  readonly #before: ReadonlyMap<string, Source>;
  readonly #sources: Map<string, Source>;
  /** Comments that go with what was deleted. */
  readonly #dropped: string[] = [];
  /** The text that each one became, and where that put its nodes. */
  readonly #next = new Map<Source, { source: Source; shift: Shift }>();
  #last: { name: string; at: number } | null = null;

  constructor(sources: ReadonlyMap<string, Source>) {
    this.#before = sources;
    this.#sources = new Map(sources);
  }

  get sources(): ReadonlyMap<string, Source> {
    return this.#sources;
  }

  now(node: Node): Node {
    return this.#at(node, this.#pathNow(node));
  }

  /** Returns what has a node's place, or else the nearest that was around it. */
  survivor(node: Node): Node {
    let at = this.#sourceOf(node).root;
    for (const i of this.#pathNow(node)) {
      if (!at.entries[i]) break;
      at = at.entries[i].value;
    }
    return at;
  }

  #pathNow({ source, path }: Node): number[] {
    for (let next = this.#next.get(source); next; next = this.#next.get(source)) [source, path] = [next.source, next.shift(path)];
    if (source !== this.#sources.get(source.name)) throw new Refusal(`${source.name} changed meanwhile. Try that again.`);
    return path;
  }

  #at(inFileOf: Node, path: number[]): Node {
    return path.reduce((above, i) => above.entries[i].value, this.#sourceOf(inFileOf).root);
  }

  #sourceOf({ source: { name } }: Node): Source {
    const source = this.#sources.get(name);
    if (!source) throw new Refusal(`${name} cannot be changed here.`);
    if (source.error) throw new Refusal(`${name} is not valid at line ${source.lineOf(source.error.at)}. Mend that in the text first.`);
    return source;
  }

  /** Changes are in order, and do not overlap. */
  #splice(source: Source, changes: (Span & { text: string })[], shift: Shift = (path) => path): void {
    const text = changes.reduceRight((text, change) => text.slice(0, change.from) + change.text + text.slice(change.to), source.text);
    const next = new Source(source.name, text);
    if (next.error) throw new Refusal(`That would break ${source.name}: ${next.error.text}. Make the change in the text.`);
    this.#sources.set(source.name, next);
    this.#next.set(source, { source: next, shift });
    this.#last = { name: source.name, at: changes[0].from };
  }

  /** Returns the new value, which may have the old one inside it. An anchor stays where it is. */
  replace(old: Node, data: Data): Node {
    const node = this.now(old);
    const { source, entry, path } = node;
    const spell = new Speller(source, old);
    let change = { ...span(node), text: "" };
    if (!entry) {
      change.text = node.raw ? spell.whole(data).trimEnd() : (source.column(node.from) > 0 ? "\n" : "") + spell.whole(data);
    } else if (entry.parent.flow || (!spell.isBlock(data) && !node.isBlock && node.raw && data !== null)) {
      const inFlow = entry.parent.flow;
      const value = typeof data === "string" ? spell.scalar(data, inFlow, keptQuote(node)) : spell.inline(data, inFlow, isSpread(entry.parent));
      change.text = (node.raw ? "" : source.text[entry.mark - 1] === ":" ? " " : ": ") + indent(value, marginOf(entry));
    } else {
      const text = withComment(spell.after(data, !entry.key, node.properties ? `${node.properties} ` : undefined), commentBeside(entry));
      change = { from: entry.mark, to: node.to + source.commentAfter(node.to).length, text: indent(text, marginOf(entry)) };
    }
    this.#splice(
      source,
      [change],
      below(path, (rest) => [...(pathIn(data, old) ?? []), ...rest]),
    );
    return this.#at(node, path);
  }

  /**
   * Adds an entry, whose key is null in a list, and returns its value.
   * One that is being moved brings the comments above it and beside it.
   */
  insert(into: Node, index: number, key: string | Node | null, data: Data, moved?: Entry | null): Node {
    let parent = this.now(into.aliased ?? into);
    const spell = new Speller(parent.source);
    if (parent.entries.length === 0) {
      const whole = key === null ? [data] : new Map([[key instanceof Node ? key.text : key, data]]);
      return this.replace(parent, whole).entries[0].value;
    }
    if (parent.flow && parent.entries[0].from === parent.from) {
      this.#splice(parent.source, [{ ...span(parent), text: `{${parent.raw}}` }]);
      parent = this.now(parent);
    }
    const { source, entries } = parent;
    const [previous, next] = [entries[index - 1], entries[index]];
    const margin = marginOf(next ?? previous);
    let at: number, text: string;
    if (parent.flow) {
      const gap = entries.length > 1 ? source.text.slice(entries[0].to, entries[1].from) : "";
      const comma = source.beginsLine((next ?? previous).from) ? `,\n${margin}` : /^, *$/.test(gap) ? gap : ", ";
      const entry = indent(spell.flowEntry(key, data, isSpread(parent)), margin);
      [at, text] = next ? [next.from, entry + comma] : [previous.to, comma + entry];
    } else {
      const above = moved
        ? commentsAbove(moved)
            .map((line) => `${line.trim()}\n`)
            .join("")
        : "";
      const entry = indent(above + withComment(spell.blockEntry(key, data), moved ? commentBeside(moved) : ""), margin);
      // Entries that are all set apart by blank lines stay so.
      const blank = entries.length > 1 && entries.slice(1).every((entry) => followsBlank(entry)) ? "\n" : "";
      if (previous) [at, text] = [source.lineEnd(previous.to), `\n${blank}${margin}${entry}`];
      else if (source.beginsLine(next.from)) [at, text] = [startOf(next), `${margin}${entry}\n${blank}`];
      else [at, text] = [next.from, `${entry}\n${margin}`];
    }
    this.#splice(source, [{ from: at, to: at, text }], renumber(parent, index, 1));
    return this.now(parent).entries[index].value;
  }

  /** The comments above an entry stay, unless it is being moved. */
  remove(old: Entry, moved = false): void {
    const entry = this.now(old.value).entry ?? old;
    const { parent } = entry;
    const { source, entries } = parent;
    const index = entries.indexOf(entry);
    const [previous, next] = [entries[index - 1], entries[index + 1]];
    const cut = (from: number, to: number) => this.#splice(source, [{ from, to, text: "" }], renumber(parent, index + 1, -1));
    if (!moved) this.drop(entry.value);
    if (entries.length === 1) {
      this.replace(parent, parent.kind === "list" ? [] : {});
    } else if (parent.flow) {
      // The comments of its neighbours stay beside them.
      const lastOfLine = /^\s*,?(\s+#.*)?$/.test(source.text.slice(entry.to, source.lineEnd(entry.to)));
      if (next && lastOfLine && source.beginsLine(entry.from)) cut(source.lineStart(entry.from), source.lineEnd(entry.to) + 1);
      else cut(next ? entry.from : previous.to, next ? next.from : entry.to);
    } else if (!source.beginsLine(entry.from)) {
      cut(entry.from, startOf(next) + marginOf(next).length);
    } else {
      let [from, to] = [moved ? startOf(entry) : source.lineStart(entry.from), Math.min(source.text.length, source.lineEnd(entry.to) + 1)];
      // Of the blank lines on both sides, one is enough.
      const blankBefore = source.text[from - 2] === "\n";
      if (source.text[to] === "\n" && (blankBefore || !previous)) to++;
      else if (blankBefore && to === source.text.length) from--;
      if (source.text[to - 1] !== "\n") from--;
      cut(from, to);
    }
  }

  /** Lets the comments within and beside a value go when it does. */
  drop(node: Node): void {
    const { source, entry } = node;
    const to = node.to + source.commentAfter(node.to).length;
    for (const comment of source.comments) if (comment.from >= (entry ?? node).from && comment.from < to) this.#dropped.push(comment.text);
  }

  /** Gives scalars and keys other texts, in the quotation marks that they have. It must come before any other change. */
  respell(texts: ReadonlyMap<Node, string>): void {
    for (const source of new Set([...texts.keys()].map((node) => this.now(node).source))) {
      const spell = new Speller(source);
      const keys = new Map<Node, boolean>();
      const collect = (node: Node): void => node.entries.forEach(({ key, value }) => (key && keys.set(key, node.flow), value.aliased || collect(value)));
      collect(source.root);
      const changes = [...texts]
        .filter(([node]) => node.source === source)
        .map(([node, text]) => ({
          ...span(node),
          text: keys.has(node)
            ? spell.key(text, keys.get(node) ?? false, keptQuote(node))
            : spell.scalar(text, node.entry?.parent.flow ?? false, keptQuote(node)),
        }));
      this.#splice(
        source,
        changes.sort((a, b) => a.from - b.from),
      );
    }
  }

  /** Returns the files. A comment that lost its place, as between brackets, is put by the gesture's result, or else by its last change. */
  finish(result?: Node | null): Map<string, Source> {
    const changed = [...this.#sources.values()].filter((source) => source !== this.#before.get(source.name));
    const kept = [...this.#dropped, ...changed.flatMap((source) => source.comments.map(({ text }) => text))];
    const lost = changed
      .flatMap(({ name }) => this.#before.get(name)?.comments ?? [])
      .filter(({ text }) => {
        const i = kept.indexOf(text);
        return i < 0 || !kept.splice(i, 1);
      });
    const entry = result && lost.length > 0 ? this.survivor(result).entry : null;
    const source = entry?.parent.source ?? this.#sources.get(this.#last?.name ?? "");
    if (lost.length === 0 || !source) return this.#sources;
    if (source.json) throw new Refusal(`That has comments, which ${source.name} cannot hold. Remove them first.`);
    const at = source.lineStart(entry?.from ?? this.#last?.at ?? 0);
    const staysBeside = entry && !lost[lost.length - 1].alone && entry.to === source.lineEnd(at) && !entry.value.isBlock;
    const beside = staysBeside ? lost.splice(-1).map(({ text }) => ({ from: entry.to, to: entry.to, text: ` ${text}` })) : [];
    this.#splice(source, [{ from: at, to: at, text: lost.map(({ text }) => `${source.margin(at)}${text}\n`).join("") }, ...beside]);
    return this.#sources;
  }
}

type Shift = (path: number[]) => number[];

/** Changes the rest of each path that begins with another. */
function below(start: number[], shift: Shift): Shift {
  return (path) => (start.every((i, depth) => path[depth] === i) ? [...start, ...shift(path.slice(start.length))] : path);
}

function renumber(parent: Node, first: number, by: number): Shift {
  return below(parent.path, (rest) => rest.map((i, depth) => (depth === 0 && i >= first ? i + by : i)));
}

function span({ from, to }: Span): Span {
  return { from, to };
}

/** A number was quoted to make it text, and what replaces it is taken as it is typed. */
function keptQuote({ quote, text }: Node): string {
  return `"'`.includes(quote) && !Number.isFinite(Number(text || "text")) ? quote : "";
}

/** The indentation that an entry's later lines are counted from. */
function marginOf({ parent: { source, flow }, from }: Entry): string {
  return flow ? source.margin(from) : " ".repeat(source.column(from));
}

function isSpread({ source, entries }: Node): boolean {
  return source.json && entries.every(({ from }) => source.beginsLine(from));
}

function commentsAbove({ parent: { source, flow }, from }: Entry): string[] {
  const lines: string[] = [];
  for (let end = source.lineStart(from) - 1; !flow && end > 0 && source.beginsLine(from); end = source.lineStart(end) - 1) {
    const line = source.text.slice(source.lineStart(end), end);
    if (!line.startsWith(`${source.margin(from)}#`)) break;
    lines.unshift(line);
  }
  return lines;
}

/** Where the lines of an entry begin, counting the comments above it. */
function startOf(entry: Entry): number {
  return commentsAbove(entry).reduce((at, line) => at - line.length - 1, entry.parent.source.lineStart(entry.from));
}

function followsBlank(entry: Entry): boolean {
  return entry.parent.source.text[startOf(entry) - 2] === "\n";
}

/** Returns the comment on an entry's first line, unless that is part of its value. */
function commentBeside({ parent: { source }, mark, value }: Entry): string {
  return source.commentAfter(mark) || (value.isBlock ? "" : source.commentAfter(value.to));
}

/** Ends the first line with a comment, if that line is a whole one. */
function withComment(text: string, comment: string): string {
  const [first, ...rest] = text.split("\n");
  return first.includes(" #") || (rest.length > 0 && !/(^|:)$/.test(first)) ? text : [first + comment, ...rest].join("\n");
}
