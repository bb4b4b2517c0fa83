// What each value of the files is, by the grammar. Nothing is resolved away, and nothing needs to be right.

import { fold, type Entry, type Node, type Source, type Span } from "../text/syntax";
import { nameOf, type Field, type Language, type Offer, type Parameter, type Word } from "./language";

/** A key that a part can have, and what it holds. */
export interface Slot extends Field {
  owner: Part;
  /** Its pair. It has none if it is not given, or if it is `bare`: the whole of its owner, written short. */
  entry: Entry | null;
  bare: boolean;
  node: Node | null;
  parts: Part[];
  /** The shape of each part, if there can be several, and whether they have names. */
  item?: string;
  named: boolean;
  parameter?: Parameter;
}

/** A behaviour, a state, a transition, a number or anything else that has a shape. */
export class Part implements Span {
  slots: Slot[] = [];
  /** Its keyword, or else the name of the game's or the file's that it uses, and where that is written. */
  word?: Word;
  callee?: string;
  head?: Node;
  /** The key that it stands for when it is not a mapping. */
  short?: string;

  /** `entry` is its place among its slot's other parts, and `key` its name. Arguments that are not given have no node. */
  constructor(
    public shape: string,
    readonly node: Node | null,
    readonly slot: Slot | null,
    readonly entry: Entry | null = null,
    readonly key: Node | null = null,
  ) {}

  get name(): string {
    return this.key?.text ?? "";
  }

  get kind(): string {
    return this.word ? nameOf(this.word) : (this.callee ?? this.shape);
  }

  get parent(): Part | null {
    return this.slot?.owner ?? null;
  }

  /** Itself, and all that it is in, from the inside out. */
  get lineage(): Part[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  get file(): string {
    return (this.key ?? this.node)?.source.name ?? this.parent?.file ?? "";
  }

  get from(): number {
    return (this.key ?? this.node)?.from ?? this.parent?.from ?? 0;
  }

  get to(): number {
    return (this.node ?? this.key)?.to ?? this.from;
  }

  /** What has its settings: for a machine, a reasoner or a planner, the mapping under the keyword. */
  get body(): Part {
    const inner = this.word && this.slots[0].parts[0];
    return inner?.shape === this.kind ? inner : this;
  }

  get(key: string): Slot | undefined {
    return this.slots.find((slot) => slot.key === key);
  }

  all(key: string): Part[] {
    return this.get(key)?.parts ?? [];
  }

  text(key: string): string {
    return this.get(key)?.node?.text ?? "";
  }
}

/** The mappings of named things whose order does not matter, which the table therefore leaves out. */
const sections: Record<string, string | undefined> = {
  constants: "anything",
  variables: "declaration",
  "named conditions": "condition",
  subtrees: "definition",
  patches: "patch",
};
const shortKeys: Record<string, string | undefined> = {
  state: "do",
  consideration: "input",
  start: "go to",
  declaration: "value",
  definition: "do",
  fact: "sense",
};
const companions = ["name", "about", "do", "variables", "with"];
const [name, about]: Field[] = [
  { key: "name", shape: "name" },
  { key: "about", shape: "note" },
];
/** Aliases can make a short text stand for a great deal. */
const mostParts = 500_000;

export class Model {
  /** The top of each file, the main one first. */
  files: Part[] = [];
  parts: Part[] = [];
  readonly #offers: Map<string, Offer>;
  readonly #words = new Map<string, Word>();
  readonly #defined = new Map<string, Node>();
  /** The shapes in which parameters and constants are used, as in `do: $finish`, and so in which they are read. */
  readonly #uses = new Map<string, string>();

  constructor(
    readonly language: Language,
    readonly sources: ReadonlyMap<string, Source>,
  ) {
    this.#offers = new Map(language.catalogue.entries.map((offer) => [offer.name, offer]));
    for (const [shape, words] of Object.entries(language.grammar.words))
      for (const word of words ?? []) this.#words.set(`${shape} ${fold(nameOf(word))}`, word);
    for (const { root } of [...sources.values()].reverse()) {
      for (const key of ["conditions", "subtrees"])
        for (const pair of pairsOf(root.pair(key)?.value)) this.#defined.set(`${key} ${pair.key?.text}`, pair.value);
    }
    this.#readFiles();
    for (const { shape, node } of this.parts) if (language.grammar.words[shape] && node?.text.startsWith("$")) this.#uses.set(node.text.slice(1), shape);
    if (this.#uses.size > 0) this.#readFiles();
  }

  #readFiles(): void {
    this.parts = [];
    this.files = [...this.sources.values()].map(({ root }) => this.#read(new Part("file", root, null)));
  }

  /** Returns those of a section of every file. One comes before any that it replaces. */
  section(key: string): Part[] {
    return this.files.flatMap((file) => file.all(key));
  }

  subtree(use: Part): Part | undefined {
    if (use.shape !== "behaviour" || !this.#defined.has(`subtrees ${use.callee}`)) return undefined;
    const all = this.section("subtrees").filter((definition) => definition.name === use.callee);
    // Inside a subtree, its own name means the one that it replaces, or the game's action.
    return all[all.findIndex((definition) => use.lineage.includes(definition)) + 1];
  }

  /** Returns the patches whose paths end with a part's name. */
  patchesOf(part: Part): Part[] {
    return part.key && part.shape !== "definition"
      ? this.section("patch").filter(({ name, file }) => file !== part.file && `/${name}`.endsWith(`/${part.name}`))
      : [];
  }

  offer(name: string | undefined): Offer | undefined {
    return this.#offers.get(name ?? "");
  }

  word(shape: string, key: string): Word | undefined {
    return this.#words.get(`${shape} ${fold(key)}`);
  }

  #defines(name: string): boolean {
    return this.#offers.has(name) || this.#defined.has(`subtrees ${name}`) || this.#defined.has(`conditions ${name}`);
  }

  #keyword(shape: string, key: string): Word | undefined {
    const word = this.word(shape, key);
    return word && this.#defines(key) && (word.yields || key !== nameOf(word)) ? undefined : word;
  }

  #read(part: Part): Part {
    const { node } = part;
    if (this.parts.push(part) > mostParts || !node) return part;
    if (part.shape === "test") part.shape = this.#isCondition(node) ? "condition" : "behaviour";
    if (part.shape === "initial") part.shape = "start";
    if (part.shape === "case" && node.pair("else")) part.shape = "last case";
    const form = this.language.grammar.forms[part.shape];
    if (this.language.grammar.words[part.shape]) this.#readCall(part, node);
    else if (form && !node.text.startsWith("$")) this.#readForm(part, node, form);
    else if (form && shortKeys[part.shape]) this.#readForm(part, node, form);
    return part;
  }

  #isCondition(node: Node): boolean {
    if (node.kind === "scalar") return !this.#defined.has(`subtrees ${node.text}`) && (this.offer(node.text)?.role ?? "condition") === "condition";
    return node.pairs.some(({ key }) => key?.text !== "check" && this.#keyword("condition", key?.text ?? ""));
  }

  #readForm(part: Part, node: Node, form: Field[]): void {
    const has = (key: string) => node.pair(key) !== null;
    const long =
      part.shape === "definition" ? isLongDefinition(node) : node.kind === "map" && (part.shape !== "declaration" || form.some(({ key }) => has(key)));
    if (!long && node.kind !== "null") part.short = part.shape === "fact" && /^(true|false|-?[\d.]+)$/i.test(node.text) ? "value" : shortKeys[part.shape];
    for (const field of [...form, about]) this.#slot(part, field);
  }

  #readCall(part: Part, node: Node): void {
    const { shape } = part;
    if (node.kind === "list") {
      part.word = this.word(shape, shape === "behaviour" ? "sequence" : "all");
      part.short = part.word && nameOf(part.word);
    } else if (node.kind === "map") {
      const keys = node.pairs.flatMap(({ key }) => key ?? []);
      part.head =
        keys.find(({ text }) => this.#keyword(shape, text)) ??
        keys.find(({ text }) => this.#defines(text) && !companions.includes(text)) ??
        keys.find(({ text }) => !companions.includes(fold(text))) ??
        keys.find(({ text }) => this.#defines(text));
      part.word = this.#keyword(shape, part.head?.text ?? "");
    } else if (node.kind === "scalar" && !node.text.startsWith("$") && shape !== "curve" && (shape !== "condition" || this.#defines(node.text))) {
      part.head = node;
    }
    if (part.word) {
      const first = node.pair(part.kind)?.value;
      const isArguments = ({ key, shape }: Field) => key === "with" && shape === "anything";
      // A check is of any condition, unless it is the long form of a name.
      if (part.word.form.some(isArguments) && first?.kind === "scalar" && (part.kind !== "check" || node.pair("with")))
        [part.head, part.callee] = [first, first.text];
      for (const field of part.word.form) {
        if (!isArguments(field))
          this.#slot(part, field.key === "do" && this.offer(part.callee)?.role === "composite" ? { ...field, shape: "children" } : field);
        else if (part.callee !== undefined) this.#readArguments(part, "with");
      }
    } else if (part.head) {
      this.#readUse(part, node, part.head.text);
    }
    if (shape === "behaviour" && (part.word || part.head)) for (const field of [name, about]) this.#slot(part, field);
  }

  #readUse(part: Part, node: Node, callee: string): void {
    part.callee = callee;
    const isSubtree = part.shape === "behaviour" && this.#defined.has(`subtrees ${callee}`);
    const guess = !isSubtree && (node.pair("do") || node.pair(callee)?.value.kind === "list") && "composite";
    const role = part.shape === "behaviour" && !isSubtree ? (this.offer(callee)?.role ?? guess) : "";
    const children = role === "composite" ? "children" : role === "decorator" ? "behaviour" : "";
    const short = children && !node.pair("do") && (node.pair(callee)?.value.kind ?? "null") !== "null";
    if (!short) this.#readArguments(part, callee);
    if (children) this.#slot(part, { key: short ? callee : "do", shape: children, required: true });
    if (isSubtree) this.#slot(part, { key: "variables", shape: "variables" });
  }

  #readArguments(owner: Part, key: string): void {
    const slot = this.#slot(owner, { key, shape: "arguments" });
    const part = (slot.parts[0] ??= new Part("arguments", slot.node, slot));
    const definition = owner.shape === "behaviour" ? this.#defined.get(`subtrees ${owner.callee}`) : undefined;
    const declared = pairsOf(definition?.pair("parameters")?.value).map(({ key, value }): Parameter => ({
      name: key?.text ?? "",
      type: "",
      default: value.text,
      required: value.kind === "null",
    }));
    const parameters = [...(declared.length > 0 ? declared : (this.offer(owner.callee)?.parameters ?? []))];
    for (const { key } of part.node?.pairs ?? [])
      if (key && !parameters.some(({ name }) => fold(name) === fold(key.text))) parameters.push({ name: key.text, type: "" });
    if (part.node && part.node.kind !== "map" && part.node.kind !== "null") part.short = (parameters[0] ??= { name: "value", type: "" }).name;
    for (const parameter of parameters) {
      const shape = (definition && this.#uses.get(parameter.name)) || "anything";
      this.#slot(part, { key: parameter.name, shape, required: parameter.required }).parameter = parameter;
    }
  }

  #slot(owner: Part, field: Field): Slot {
    const { items, entries } = this.language.grammar;
    const bare = owner.short === field.key;
    const entry = owner.short ? null : (owner.node?.pair(field.key) ?? null);
    const node = bare ? owner.node : (entry?.value ?? null);
    const named = entries[field.shape] ?? sections[field.shape];
    const slot: Slot = { ...field, owner, entry, bare, node, parts: [], item: named ?? items[field.shape], named: Boolean(named) };
    owner.slots.push(slot);
    const add = (shape: string, ...rest: [Node | null, Entry | null, Node | null]) =>
      slot.parts.push(this.#read(new Part(shape, rest[0], slot, rest[1], rest[2])));
    for (const item of slot.item ? (node?.items ?? []) : node && node.kind !== "null" ? [node] : []) {
      const place = item === node ? null : item.entry;
      if (!named) add(slot.item ?? field.shape, item, place, null);
      else if (item.kind === "scalar" && place) add(named, null, place, item);
      for (const pair of named ? item.pairs : []) {
        add(
          (field.shape === "constants" && this.#uses.get(pair.key?.text ?? "")) || named || "",
          pair.value,
          place && item.pairs.length === 1 ? place : pair,
          pair.key,
        );
      }
    }
    return slot;
  }
}

function pairsOf(node: Node | undefined): Entry[] {
  return node?.items.flatMap((item) => item.pairs) ?? [];
}

function isLongDefinition(node: Node): boolean {
  return (
    node.pair("parameters") !== null ||
    (node.pair("do") !== null && node.pairs.every(({ key }) => ["do", "variables", "about"].includes(fold(key?.text ?? ""))))
  );
}
