// Random gestures on every brain file of the repository. Each is also done to a plain tree, which knows nothing of text.

import fc from "fast-check";
import assert from "node:assert/strict";
import { test } from "node:test";
import { around, canMove, extract, move, pieceOf, place, spotFor, unwrap } from "../model/gestures";
import type { Word } from "../model/language";
import type { Model, Part, Slot } from "../model/model";
import { rename } from "../model/rename";
import { put, remove, rewrite } from "../model/slots";
import { Workspace } from "../model/workspace";
import { Refusal, type Edit } from "../text/edit";
import type { Span } from "../text/syntax";
import { edited, everyBrain, mistakesIn, modelOf, type Files } from "./server";

const awkward = `# Written in as many ways as there are.
---
wits: 1   # the version

constants: { reach: 2, 'far': "9" }

subtrees:
    # above a subtree
    combo:   # beside its name
        # above its first item
        - swing: {damage: 3}   # beside an item

        - [roar, wait: 1s, {check: "a # b"}]
        -   name: odd
            repeat: 2
            do:   idle   # beside a value
        # after its last

    spread: [
        roar,   # beside the first
        # above the second
        {wait: 2s},
        idle,
    ]
    compact:
    - - roar
      - idle # deep
    - invert: {succeed: [idle]}
    - about: |
        A note # that is no comment
      guard: >-
        hp < 1
        and ready
      do: roar

brain:
    Machine:
        states:
            - first: combo   # short
            - second:
                  do: [spread, compact]
                  Transitions: {after: 1s, go_to: first}
            - third:
            # the last
            - "fourth: quoted":
                  states: {a: idle, b: {do: roar, transitions: [{on: x, go to: a}]}}`;

/** What a part means, however it is spelt. */
interface Tree {
  part?: Part;
  kind: string;
  name: string;
  slots: Record<string, Tree[]>;
}

function treeOf(part: Part): Tree {
  const kind =
    part.short === "sequence"
      ? "list"
      : part.slots.length > 0 || part.shape === "arguments"
        ? part.kind
        : JSON.stringify(part.node?.items.map((item) => item.text || item.items.map(({ text }) => text)));
  return { part, kind, name: part.name, slots: Object.fromEntries(part.slots.map((slot) => [slot.key, slot.parts.map(treeOf)])) };
}

/** A plain list is its items, and a key with nothing in it is no key. */
function plain({ kind, name, slots }: Tree): Tree[] {
  if (kind === "list") return slots.sequence.flatMap(plain);
  const given = Object.entries(slots)
    .map(([key, trees]) => [key, trees.flatMap(plain)] as const)
    .filter(([, trees]) => trees.length > 0);
  return kind === "arguments" && given.length === 0 ? [] : [{ kind, name, slots: Object.fromEntries(given) }];
}

function all(tree: Tree): Tree[] {
  return [tree, ...Object.values(tree.slots).flat().flatMap(all)];
}

interface Gesture {
  name: string;
  run: (edit: Edit) => unknown;
  /** The parts whose lines may change, and the slots that gain something. */
  touches: (Part | Slot)[];
  deleted?: Part;
  oneLine?: boolean;
  /** The brain loads afterwards if it did before. */
  loads?: boolean;
}

const leaf = (text: string): Tree => ({ kind: JSON.stringify([text]), name: "", slots: {} });

/** Chooses a gesture, and does it to the trees. */
function gestureOn(model: Model, trees: Tree[], [which, first, second, third]: number[]): Gesture | undefined {
  const every = trees.flatMap(all);
  const treeFor = (part: Part) => every.find((tree) => tree.part === part) as Tree;
  const listOf = (slot: Slot) => treeFor(slot.owner).slots[slot.key];
  const swap = (part: Part, ...others: Tree[]) => listOf(part.slot as Slot).splice(listOf(part.slot as Slot).indexOf(treeFor(part)), 1, ...others);
  const uses = new Map<object | null, number>();
  for (const { node, slots } of model.parts)
    if (slots.length > 0) uses.set(node?.aliased ?? node, (uses.get(node?.aliased ?? node) ?? 0) + (slots.some(({ bare }) => bare) ? 0 : 1));
  // What an alias repeats changes in each place.
  const own = model.parts.filter((part) => part.node && part.lineage.every(({ node }) => !node?.aliased && !node?.properties && (uses.get(node) ?? 0) < 2));
  const pick = (holds: (part: Part) => unknown, n = first) => own.filter(holds)[n % own.filter(holds).length] as Part | undefined;
  const isWhole = (part: Part) =>
    ["behaviour", "state", "option", "action", "goal", "transition", "consideration"].includes(part.shape) &&
    part.short !== "sequence" &&
    !part.lineage.some(({ shape }) => shape === "arguments") &&
    !part.node?.text.startsWith("$") &&
    !["constants", "parameters", "if", "while"].includes(part.slot?.key ?? "");
  const part = pick(isWhole);
  const behaviour = pick((part) => isWhole(part) && part.shape === "behaviour");
  if (!part || !behaviour) return undefined;
  const hostsAlways = (part: Part) =>
    !(part.parent?.callee && part.slot?.parts.length === 1) && !(part.parent?.short === "sequence" && part.slot?.parts.length === 1);
  switch (which % 9) {
    case 0: {
      const number = pick(
        ({ node, slots }) => slots.length === 0 && node?.kind === "scalar" && /^\d[\d.]*$/.test(node.text) && !["1", "7013"].includes(node.text),
      );
      if (!number) return undefined;
      treeFor(number).kind = leaf("7013").kind;
      return { name: "set a number", run: (edit) => rewrite(edit, number, "7013"), touches: [number], oneLine: true };
    }
    case 1:
      // What a parameter is depends on how it is used.
      if (!hostsAlways(part) || all(treeFor(part)).some(({ part }) => part?.shape !== "anything" && part?.node?.text.startsWith("$"))) return undefined;
      swap(part);
      return { name: "delete", run: (edit) => remove(edit, part), touches: [part], deleted: part };
    case 2: {
      const spot = spotFor(behaviour, second % 2 ? "after" : "before", "behaviour");
      if (!spot) return undefined;
      listOf(spot.slot).splice(spot.index, 0, treeFor(behaviour));
      return { name: "duplicate", run: (edit) => place(edit, model, spot, pieceOf(behaviour)), touches: [spot.slot] };
    }
    case 3:
    case 4: {
      const target = pick((other) => isWhole(other) && (other.shape === part.shape || third % 3 === 0), second);
      const spot = target && spotFor(target, (["into", "before", "after"] as const)[third % 3], part.shape);
      if (!spot || !canMove(part, spot) || !hostsAlways(part) || (spot.slot.item ?? spot.slot.shape) !== part.shape || ["if", "while"].includes(spot.slot.key))
        return undefined;
      if (spot.slot !== part.slot && part.key && spot.slot.parts.some(({ name }) => name === part.name)) return undefined;
      const moved = { ...treeFor(part) };
      listOf(spot.slot).splice(spot.index, 0, moved);
      swap(part);
      return { name: "move", run: (edit) => move(edit, model, part, spot), touches: [part, spot.slot] };
    }
    case 5: {
      const [word, slots] = second % 2 ? ["succeed", { succeed: [treeFor(behaviour)] }] : ["timeout", { timeout: [leaf("1s")], do: [treeFor(behaviour)] }];
      swap(behaviour, { kind: word, name: "", slots });
      return {
        name: "wrap",
        run: (edit) => rewrite(edit, behaviour, around(model, model.word("behaviour", word) as Word, [pieceOf(behaviour)])),
        touches: [behaviour],
        loads: second % 2 === 1,
      };
    }
    case 6: {
      const host = pick((part) => isWhole(part) && ["sequence", "selector", "forever", "commit", "repeat", "guard", "invert"].includes(part.kind) && part.word);
      const children = host?.slots.flatMap(({ parts }) => parts).filter(({ shape }) => shape === "behaviour") ?? [];
      if (!host || children.length === 0) return undefined;
      swap(host, ...children.map(treeFor));
      return { name: "unwrap", run: (edit) => unwrap(edit, host), touches: [host] };
    }
    case 7: {
      const slot = part.get("about");
      const note = ["plain", "a: b, #c", "- [x", "null", 'it\'s "so"'][second % 5];
      if (!slot) return undefined;
      treeFor(part).slots.about = [leaf(note)];
      return { name: "give a key", run: (edit) => put(edit, slot, note), touches: [slot] };
    }
    default: {
      const slot = behaviour.lineage[behaviour.lineage.length - 1].get("subtrees") as Slot;
      if (behaviour.text("name") || model.section("subtrees").some(({ name }) => name === "new subtree")) return undefined;
      swap(behaviour, { kind: "new subtree", name: "", slots: {} });
      listOf(slot).push({ kind: "definition", name: "new subtree", slots: { do: [treeFor(behaviour)] } });
      return { name: "extract", run: (edit) => extract(edit, model, behaviour), touches: [behaviour, slot] };
    }
  }
}

/** Returns the text that a gesture may rewrite. A slot that has a list or a mapping to add to needs none but the line beside. */
function spanOf(touched: Part | Slot): Span & { file: string } {
  if (!("owner" in touched)) {
    const { slot, entry, node, file } = touched;
    const whole = slot?.parts.length === 1 ? slot : null;
    const from =
      (whole?.bare ? whole.owner.node?.entry : whole?.owner.node?.entries.length === 1 ? whole.owner.node.entry : whole?.entry) ?? entry ?? node?.entry;
    const next = from?.parent.entries[from.parent.entries.indexOf(from) + 1];
    // A first key shares its line with a dash, which the next key then takes.
    return { file, from: from?.from ?? touched.from, to: next && !next.parent.source.beginsLine(from.from) ? next.from : Math.max(touched.to, from?.to ?? 0) };
  }
  const { owner, node, entry, named, item } = touched;
  const grows = (held: typeof node) =>
    held !== null && held.entries.length > 0 && (held.source.json || !held.flow) && held.entries.every(({ from }) => held.source.beginsLine(from));
  if (node && item && grows(node) && (named || node.kind === "list")) return { file: "", from: 0, to: 0 };
  if (entry) return { file: owner.file, from: entry.from, to: entry.to };
  return !owner.short && grows(owner.node) ? { file: "", from: 0, to: 0 } : { file: owner.file, from: owner.node?.entry?.from ?? 0, to: owner.to };
}

function checkText(model: Model, after: Files, { touches, deleted, oneLine }: Gesture): void {
  const comments = (of: Model, kept: (comment: Span, file: string) => boolean = () => true) =>
    [...of.sources.values()].flatMap((source) => source.comments.filter((span) => kept(span, source.name)).map(({ text }) => text));
  const gone = deleted && spanOf(deleted);
  const now = comments(modelOf(after));
  for (const comment of comments(model, ({ from }, file) => file !== gone?.file || from < gone.from || from > (model.sources.get(file)?.lineEnd(gone.to) ?? 0)))
    assert.ok(now.includes(comment), `${comment} was lost`);
  for (const source of model.sources.values()) {
    const [old, lines] = [source.text, after[source.name]].map((text) => text.split("\n").map((line) => line.replace(/,$/, "")));
    const spans = touches
      .map(spanOf)
      .filter(({ file }) => file === source.name)
      .map(({ from, to }) => [source.lineOf(from), source.lineOf(to)]);
    let at = 0;
    old.forEach((line, i) => {
      if (/^\s*(#|$)/.test(line) || spans.some(([first, last]) => first <= i + 1 && i + 1 <= last)) return;
      at = lines.indexOf(line, at) + 1;
      assert.ok(at > 0, `line ${i + 1} of ${source.name} has changed: ${line}`);
    });
    if (oneLine) assert.deepEqual([lines.length, lines.filter((line, i) => line !== old[i]).length], [old.length, spans.length]);
  }
}

const [seed, numRuns] = [Number(process.env.SEED ?? 1), Number(process.env.RUNS ?? 25)];
const brains = [{ "awkward.yaml": awkward }, ...everyBrain()];

test("the repository has brains in both formats", () => {
  assert.ok(brains.length > 15);
  assert.ok(brains.some((files) => Object.keys(files)[0].endsWith(".json")));
});

for (const original of brains) {
  const [main] = Object.keys(original);

  test(`random edits to ${main} mean what they should, change nothing else, and can be undone`, async () => {
    const gestures = fc.array(fc.array(fc.noBias(fc.nat(9999)), { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 3 });
    const loaded = (await mistakesIn(original)).length === 0;
    await fc.assert(
      fc.asyncProperty(gestures, async (choices) => {
        const workspace = new Workspace();
        for (const [name, text] of Object.entries(original)) workspace.arrive(name, { text, version: "1" });
        let loads = loaded;
        for (const choice of choices) {
          const model = modelOf(Object.fromEntries(workspace.texts));
          const trees = model.files.map(treeOf);
          const gesture = gestureOn(model, trees, choice);
          if (!gesture) continue;
          try {
            const after = edited(model, gesture.run);
            workspace.change(Object.entries(after));
            assert.deepEqual(modelOf(after).files.map(treeOf).map(plain), trees.map(plain));
            checkText(model, after, gesture);
            if ((loads &&= gesture.loads ?? false)) assert.deepEqual(await mistakesIn(after), []);
          } catch (error) {
            if (error instanceof Refusal && error.message.includes("no anchor")) break;
            assert.fail(
              `${gesture.name}, at ${gesture.touches
                .map(spanOf)
                .map(({ file, from }) => `${file}:${model.sources.get(file)?.lineOf(from)}`)
                .join(" and ")}: ${String(error)}`,
            );
          }
        }
        while (workspace.past.length > 0) workspace.undo();
        assert.deepEqual(Object.fromEntries(workspace.texts), original);
      }),
      { seed, numRuns: main === "awkward.yaml" ? 10 * numRuns : numRuns, endOnFailure: true },
    );
  });

  test(`anything in ${main} can be renamed, and the brain still loads`, async () => {
    const model = modelOf(original);
    const named = model.parts.filter(({ key, shape }) => key && shape !== "patch");
    if (named.length === 0 || (await mistakesIn(original)).length > 0) return;
    for (const part of fc.sample(fc.shuffledSubarray(named, { minLength: Math.min(named.length, numRuns), maxLength: Math.min(named.length, numRuns) }), {
      seed,
      numRuns: 1,
    })[0]) {
      const after = edited(model, (edit) => rename(edit, model, part, "zq name"));
      assert.deepEqual(await mistakesIn(after), [], `${part.shape} ${part.name}`);
      const renamed = modelOf(after);
      const back = edited(renamed, (edit) => rename(edit, renamed, renamed.parts[model.parts.indexOf(part)], part.name));
      const loosely = (files: Files) =>
        Object.values(files)
          .join()
          .replace(/[_"]/g, (mark) => (mark === "_" ? " " : ""));
      assert.equal(loosely(back), loosely(original), `${part.shape} ${part.name}`);
    }
  });
}
