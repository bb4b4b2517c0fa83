// A file as scalars, lists and mappings, each with its place in the text. JSON is read as the YAML that it also is.

import { isAlias, isMap, isScalar, isSeq, parseAllDocuments, type ParsedNode } from "yaml";

export interface Span {
  from: number;
  to: number;
}

/** An item of a list, or a pair of a mapping. It begins at its dash or its key. */
export interface Entry extends Span {
  parent: Node;
  key: Node | null;
  value: Node;
  /** Where the dash or the colon ends. An entry with neither has its value's start. */
  mark: number;
}

export class Node implements Span {
  kind: "null" | "scalar" | "list" | "map" = "null";
  text = "";
  quote = "";
  /** It is written within brackets, or is a pair that stands alone within those of a list. */
  flow = false;
  /** Its anchor or its tag, which comes before `from`. */
  properties = "";
  /** An alias has the kind, the text and the entries of what it stands for. */
  aliased: Node | null = null;
  entries: Entry[] = [];
  entry: Entry | null = null;

  constructor(
    readonly source: Source,
    public from: number,
    public to: number,
  ) {}

  get raw(): string {
    return this.source.text.slice(this.from, this.to);
  }

  get isBlock(): boolean {
    return (this.kind === "list" || this.kind === "map") && !this.flow && !this.aliased;
  }

  /** The pairs of a mapping, with those that `<<` brings in. */
  get pairs(): Entry[] {
    if (this.kind !== "map") return [];
    const isMerge = (entry: Entry) => entry.key?.text === "<<" && !entry.key.quote;
    if (!this.entries.some(isMerge)) return this.entries;
    const byKey = new Map<string | undefined, Entry>();
    for (const entry of this.entries) {
      if (!isMerge(entry)) byKey.set(entry.key?.text, entry);
      else for (const pair of entry.value.items.flatMap((map) => map.pairs)) if (!byKey.has(pair.key?.text)) byKey.set(pair.key?.text, pair);
    }
    return [...byKey.values()];
  }

  /** The items of a list, or one value alone. */
  get items(): Node[] {
    return this.kind === "list" ? this.entries.map(({ value }) => value) : this.kind === "null" ? [] : [this];
  }

  /** Finds a pair as keywords are found, in any spelling. */
  pair(key: string): Entry | null {
    const folded = fold(key);
    return this.pairs.find((entry) => fold(entry.key?.text ?? "") === folded) ?? null;
  }

  /** The indexes of the entries that lead to it. */
  get path(): number[] {
    return this.entry ? [...this.entry.parent.path, this.entry.parent.entries.indexOf(this.entry)] : [];
  }
}

const folded = new Map<string, string>();

export function fold(word: string): string {
  if (!folded.has(word)) folded.set(word, word.toLowerCase().replace(/[\s_-]/g, ""));
  return folded.get(word) ?? word;
}

export class Source {
  readonly root: Node;
  readonly json: boolean;
  /** The first place at which the text is not YAML. What was read of it is then not to be trusted. */
  error: { at: number; text: string } | null = null;
  #scalars: Span[] = [];
  #anchors = new Map<string, Node>();

  constructor(
    readonly name: string,
    readonly text: string,
  ) {
    this.json = /\.json$/i.test(name) || isJSON(text);
    const documents = parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false, keepSourceTokens: true, prettyErrors: false });
    const [error] = documents.flatMap(({ errors }) => errors);
    if (error) this.error = { at: error.pos[0], text: error.message };
    this.root = this.#read(documents.find(({ contents }) => contents && contents.range[0] < contents.range[1])?.contents ?? null, text.length);
  }

  /** `otherwise` is the place of a value that was left out. */
  #read(parsed: ParsedNode | null, otherwise: number): Node {
    const empty = !parsed || (isScalar(parsed) && parsed.range[0] === parsed.range[1]);
    const node = empty ? new Node(this, otherwise, otherwise) : new Node(this, parsed.range[0], parsed.range[1]);
    if (isAlias(parsed)) {
      const target = this.#anchors.get(parsed.source);
      if (!target) this.error ??= { at: node.from, text: `no anchor &${parsed.source} comes before its alias` };
      else Object.assign(node, { kind: target.kind, text: target.text, quote: target.quote, entries: target.entries, aliased: target });
      return node;
    }
    if (isScalar(parsed) && !empty) {
      node.to = node.from + node.raw.trimEnd().length;
      node.quote = parsed.type === "PLAIN" ? "" : this.text[node.from];
      if (node.quote || !/^(~|null|Null|NULL)$/.test(node.raw)) Object.assign(node, { kind: "scalar", text: String(parsed.value) });
      this.#scalars.push(node);
    } else if (isMap(parsed)) {
      Object.assign(node, { kind: "map", flow: Boolean(parsed.flow) });
      for (const pair of parsed.items) {
        const key = this.#read(pair.key, node.from);
        const colon = /\s*:/y;
        colon.lastIndex = key.to;
        const mark = colon.test(this.text) ? colon.lastIndex : key.to;
        this.#add(node, key, this.#read(pair.value, mark), this.#startOf(key), mark);
      }
    } else if (isSeq(parsed)) {
      Object.assign(node, { kind: "list", flow: Boolean(parsed.flow) });
      const token = parsed.srcToken;
      const dashes = token?.type === "block-seq" ? token.items.flatMap(({ start }) => start.filter(({ type }) => type === "seq-item-ind")) : [];
      parsed.items.forEach((item, i) => {
        const dash = dashes[i]?.offset;
        const value = this.#read(item, dash === undefined ? node.from : dash + 1);
        this.#add(node, null, value, dash ?? this.#startOf(value), dash === undefined ? value.from : dash + 1);
      });
    }
    if (node.entries.length > 0 && !(node.flow && "[{".includes(this.text[node.from]) && node.entries[0].from > node.from)) {
      node.from = node.entries[0].from;
      node.to = node.entries[node.entries.length - 1].to;
      if (!node.flow) node.to += this.commentAfter(node.to).length;
    }
    node.properties = [parsed?.anchor && `&${parsed.anchor}`, parsed?.tag?.replace("tag:yaml.org,2002:", "!!")].filter(Boolean).join(" ");
    if (parsed?.anchor) this.#anchors.set(parsed.anchor, node);
    return node;
  }

  #startOf(node: Node): number {
    return node.properties ? this.text.lastIndexOf(node.properties.split(" ")[0], node.from) : node.from;
  }

  #add(parent: Node, key: Node | null, value: Node, from: number, mark: number): void {
    if (value.properties && value.from === value.to) value.from = value.to = this.text.indexOf(value.properties, mark) + value.properties.length;
    value.entry = { parent, key, value, from, mark, to: value.to };
    parent.entries.push(value.entry);
  }

  /** Returns the comment that ends a line, with the spaces before it, if nothing else is left of the line. */
  commentAfter(at: number): string {
    return /^[ \t]+#.*/.exec(this.text.slice(at, this.lineEnd(at)))?.[0] ?? "";
  }

  /** One that is `alone` has its line to itself. */
  get comments(): (Span & { text: string; alone: boolean })[] {
    if (!this.text.includes("#")) return [];
    const found = [];
    let start = 0;
    for (const { from, to } of [...this.#scalars, { from: this.text.length, to: 0 }]) {
      for (const match of this.text.slice(start, from).matchAll(/#.*/g)) {
        found.push({
          from: start + match.index,
          to: start + match.index + match[0].length,
          text: match[0].trimEnd(),
          alone: this.beginsLine(start + match.index),
        });
      }
      start = to;
    }
    return found;
  }

  lineStart(at: number): number {
    return at === 0 ? 0 : this.text.lastIndexOf("\n", at - 1) + 1;
  }

  lineEnd(at: number): number {
    const end = this.text.indexOf("\n", at);
    return end < 0 ? this.text.length : end;
  }

  column(at: number): number {
    return at - this.lineStart(at);
  }

  /** The indentation of the line that holds a place. */
  margin(at: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.lineStart(at), this.lineEnd(at)))?.[0] ?? "";
  }

  beginsLine(at: number): boolean {
    return this.margin(at).length === this.column(at);
  }

  lineOf(at: number): number {
    return this.text.slice(0, at).split("\n").length;
  }

  /** One level of indentation, as the file has it. */
  get step(): string {
    const inner = this.json ? this.root : this.root.entries.find(({ value }) => value.isBlock && value.kind === "map")?.value;
    return (inner?.entries[0] && this.margin(inner.entries[0].from)) || "  ";
  }
}

function isJSON(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
