// Writing values as YAML or JSON. Every text here is as if its entry began in the first column.

import { Node, Source } from "./syntax";

/** A value to write. A string is a scalar as a person would type it, and a Node keeps its own text wherever that is allowed. */
export type Data = null | string | Node | Flow | Data[] | Map<string, Data> | { [key: string]: Data };

/** A value that is to be on one line. */
export class Flow {
  constructor(readonly data: Data) {}
}

const jsonLiteral = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false)$/;
// eslint-disable-next-line no-control-regex -- these are what YAML cannot have unquoted
const notPlain = /^$|^[\s?:,[\]{}#&*!|>'"%@`]|^-(\s|$|--)|^\.\.\.|:(\s|$)|\s#|\s$|[\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff]|^(~|null|Null|NULL|<<)$/;

export function indent(text: string, by: string): string {
  return text.replace(/\n(?=[^\n])/g, `\n${by}`);
}

function dedent(text: string, by: number): string {
  return text.replace(new RegExp(`\n[ \t]{0,${by}}`, "g"), "\n");
}

/** Returns the entries of a list or a mapping, with null for a list's keys, or else nothing. */
function entriesOf(data: Data): [string | Node | null, Data][] | undefined {
  if (data === null || typeof data === "string") return undefined;
  if (data instanceof Flow) return entriesOf(data.data);
  if (data instanceof Node) return data.kind === "list" || data.kind === "map" ? data.entries.map(({ key, value }) => [key, value]) : undefined;
  return Array.isArray(data) ? data.map((item) => [null, item]) : data instanceof Map ? [...data] : Object.entries(data);
}

/** Returns the indexes that lead to a node in new data, if it is there. */
export function pathIn(data: Data, node: Node): number[] | undefined {
  if (data instanceof Flow) return pathIn(data.data, node);
  if (data instanceof Node) return data === node ? [] : undefined;
  return entriesOf(data)
    ?.map(([, value], i) => pathIn(value, node)?.toSpliced(0, 0, i))
    .find(Boolean);
}

export function isMapping(data: Data): boolean {
  if (data instanceof Flow) return isMapping(data.data);
  return data instanceof Node ? data.kind === "map" : entriesOf(data) !== undefined && !Array.isArray(data);
}

/** Writes for one file. */
export class Speller {
  readonly json: boolean;
  readonly step: string;

  /** `replaced` leaves its anchor behind, if it is written again. */
  constructor(
    source: Pick<Source, "json" | "step">,
    readonly replaced?: Node,
  ) {
    ({ json: this.json, step: this.step } = source);
  }

  /** Quotes only what needs it, unless it is given a mark to keep. */
  scalar(text: string, inFlow: boolean, quote = ""): string {
    if (this.json) return jsonLiteral.test(text) ? text : JSON.stringify(text);
    if (quote === "'" && !text.includes("\n")) return `'${text.replaceAll("'", "''")}'`;
    return quote || notPlain.test(text) || (inFlow && /[,[\]{}?]/.test(text)) ? JSON.stringify(text) : text;
  }

  key(key: string | Node, inFlow: boolean, quote = ""): string {
    if (key instanceof Node && !this.json && !key.source.json) return this.inline(key, inFlow);
    const text = key instanceof Node ? key.text : key;
    return this.json ? JSON.stringify(text) : this.scalar(text, inFlow, quote);
  }

  /** `spread` gives each entry of new JSON a line of its own. */
  inline(data: Data, inFlow: boolean, spread = false): string {
    if (data instanceof Flow) return this.inline(data.data, inFlow);
    if (typeof data === "string") return this.scalar(data, inFlow);
    if (data === null || (data instanceof Node && data.kind === "null")) return this.json ? "null" : inFlow ? "~" : "";
    if (data instanceof Node) {
      const { entry, source, raw } = data;
      const closed = data.flow ? "[{".includes(raw[0]) && data.entries[0]?.from !== data.from : data.aliased || data.quote === '"' || data.quote === "'";
      if (source.json === this.json && (closed || (data.kind === "scalar" && !inFlow))) {
        return dedent(raw, !entry ? 0 : entry.parent.flow ? source.margin(entry.from).length : source.column(entry.from));
      }
      if (data.kind === "scalar") return data.quote && (this.json || jsonLiteral.test(data.text)) ? JSON.stringify(data.text) : this.scalar(data.text, inFlow);
    }
    const [open, close] = isMapping(data) ? "{}" : "[]";
    const entries =
      this.json && data instanceof Node && data.kind === "map" ? data.pairs.map(({ key, value }) => [key, value] as const) : (entriesOf(data) ?? []);
    const texts = entries.map(([key, value]) => this.flowEntry(key, value, spread));
    return spread && texts.length > 0 ? `${open}${indent(`\n${texts.join(",\n")}`, this.step)}\n${close}` : open + texts.join(", ") + close;
  }

  flowEntry(key: string | Node | null, data: Data, spread: boolean): string {
    return (key === null ? "" : `${this.key(key, true)}: `) + this.#propertiesOf(data) + this.inline(data, true, spread);
  }

  #propertiesOf(data: Data): string {
    return data instanceof Node && data.properties && data !== this.replaced && !this.json ? `${data.properties} ` : "";
  }

  isBlock(data: Data): boolean {
    if (this.json || data instanceof Flow) return false;
    return data instanceof Node && !data.source.json ? data.isBlock : Boolean(entriesOf(data)?.length);
  }

  /** A node brings the comments that are above its first entry. */
  block(data: Data): string {
    if (!(data instanceof Node) || data.source.json) return (entriesOf(data) ?? []).map(([key, value]) => this.blockEntry(key, value)).join("\n");
    const { source, entry, from } = data;
    const above = source.text.slice(entry ? Math.min(from, source.lineEnd(entry.mark)) : 0, from).replace(/^(%|---).*\n/gm, "");
    return dedent(`${above.includes("#") ? above : ""}${data.raw}`, source.column(from)).trimStart();
  }

  blockEntry(key: string | Node | null, data: Data): string {
    return (key === null ? "-" : `${this.key(key, false)}:`) + this.after(data, key === null);
  }

  /** Returns what follows a dash or a colon. */
  after(data: Data, inList: boolean, properties = this.#propertiesOf(data)): string {
    if (!this.isBlock(data)) return ` ${properties}${this.inline(data, false)}`.trimEnd();
    if (inList && !properties) return ` ${indent(this.block(data), "  ")}`;
    return ` ${properties}`.trimEnd() + indent(`\n${this.block(data)}`, inList ? "  " : this.step);
  }

  /** Returns a whole file, or what goes on the clipboard. */
  whole(data: Data): string {
    return `${this.isBlock(data) ? this.block(data) : this.inline(data, false, this.json)}\n`;
  }
}

export const yaml = new Speller({ json: false, step: "  " });

/** Returns a value as a form shows it. [typed] reads it back. */
export function shown(node: Node | null): string {
  if (!node) return "";
  const value = node.aliased ?? node;
  if (value.kind !== "scalar") return yaml.inline(value, false).replace(/\s*\n\s*/g, " ");
  return typed(value.text) === value.text && !value.text.includes("\n") && !(value.quote && jsonLiteral.test(value.text))
    ? value.text
    : JSON.stringify(value.text);
}

/** Reads what was typed in a form. It is text, unless it is a whole list, mapping or quotation. */
export function typed(text: string): Data {
  if (!/^(\[.*\]|\{.*\}|".*")$/s.test(text)) return text;
  const { root, error } = new Source("", `- ${text}`);
  return error ? text : root.items[0];
}
