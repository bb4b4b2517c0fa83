// The texts of the brain's files, which are the only truth; what they were on disk; and one history for them all.

import { diff } from "@codemirror/merge";
import { carrier, type Place, type Texts } from "./link";

/** A file as it is on disk. Its version is empty if it does not exist. */
export interface File {
  text: string;
  version: string;
  locked?: string;
  foreign?: boolean;
}

interface Step {
  texts: Texts;
  cursor: Place;
}

const mostSteps = 500;

export class Workspace {
  texts: Texts = new Map();
  cursor: Place = { file: "", at: -1 };
  /** What each text began from. */
  readonly bases = new Map<string, File>();
  /** What is on disk now, where that is another version and the user has yet to choose. */
  readonly conflicts = new Map<string, File>();
  readonly past: Step[] = [];
  future: Step[] = [];
  /** Changes that come with the same gesture, one after another, are one step. */
  gesture: object | null = null;

  get drafts(): Record<string, string> {
    return Object.fromEntries([...this.texts].filter(([name, text]) => text !== this.bases.get(name)?.text));
  }

  get saved(): Texts {
    return new Map([...this.bases].map(([name, { text }]) => [name, text]));
  }

  change(texts: Iterable<[string, string]>, gesture: object | null = null): void {
    const next = new Map([...this.texts, ...texts]);
    if ([...next].every(([name, text]) => text === this.texts.get(name))) return;
    if (!gesture || gesture !== this.gesture) this.past.push({ texts: this.texts, cursor: this.cursor });
    if (this.past.length > mostSteps) this.past.shift();
    [this.texts, this.future, this.gesture] = [next, [], gesture];
  }

  undo(): void {
    this.#travel(this.past, this.future);
  }

  redo(): void {
    this.#travel(this.future, this.past);
  }

  #travel(from: Step[], to: Step[]): void {
    const step = from.pop();
    if (!step) return;
    to.push({ texts: this.texts, cursor: this.cursor });
    [this.texts, this.cursor, this.gesture] = [new Map([...this.texts, ...step.texts]), step.cursor, null];
  }

  /** Takes up unsaved work from an earlier page. */
  restore(name: string, text: string, base: File): void {
    const onDisk = this.conflicts.get(name) ?? this.bases.get(name);
    if (!onDisk) this.texts = new Map([...this.texts, [name, base.text]]);
    this.bases.set(name, base);
    this.change([[name, text]]);
    if (onDisk) this.arrive(name, onDisk);
  }

  /** Takes news from the disk. A text with no changes follows it, unless the file has gone. */
  arrive(name: string, file: File): void {
    const [base, text] = [this.bases.get(name), this.texts.get(name)];
    this.conflicts.delete(name);
    if (!base) this.texts = new Map([...this.texts, [name, file.text]]);
    else if (file.version === base.version || text === file.text || (file.version && file.text === base.text)) this.gesture = null;
    else if (text === base.text && file.version) this.#replace(name, file.text);
    else this.conflicts.set(name, file);
    if (!this.conflicts.has(name)) this.bases.set(name, file);
  }

  /** Ends a conflict with some text, which can be undone like any change. */
  resolve(name: string, text: string): void {
    const file = this.conflicts.get(name);
    if (!file) return;
    this.conflicts.delete(name);
    this.bases.set(name, file);
    this.#replace(name, text);
  }

  /** Changes a text, and keeps the cursor on what it was on. */
  #replace(name: string, text: string): void {
    const { file, at } = this.cursor;
    const cursor = file === name ? { file, at: carrier(this.texts.get(name) ?? "", text)(at) } : this.cursor;
    this.change([[name, text]]);
    this.cursor = cursor;
  }

  /** Returns a conflict's text with the changes of both sides, unless they touch the same line. */
  merged(name: string): string | null {
    const base = this.bases.get(name)?.text ?? "";
    const changes = [this.texts.get(name) ?? "", this.conflicts.get(name)?.text ?? ""]
      .flatMap((side, who) =>
        diff(base, side, { scanLimit: 2000 }).map(({ fromA, toA, fromB, toB }) => ({ who, from: fromA, to: toA, text: side.slice(fromB, toB) })),
      )
      .sort((a, b) => a.from - b.from);
    const clash = changes.some((a, i) => changes.slice(i + 1).some((b) => a.who !== b.who && !base.slice(a.to, Math.max(a.to, b.from)).includes("\n")));
    return clash ? null : changes.reduceRight((text, change) => text.slice(0, change.from) + change.text + text.slice(change.to), base);
  }
}
