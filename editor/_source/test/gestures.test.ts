// Gestures on the files that are hardest to keep.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Outline } from "../../../debugger/page/types.js";
import { cellOf, setCell } from "../model/clauses";
import { around, connect, convert, erase, extract, machineOf, move, nearOf, pieceOf, place, sample, sampleOf, spotFor, stateNamed } from "../model/gestures";
import { nameOf, type Word } from "../model/language";
import { link, locator } from "../model/link";
import type { Model, Part, Slot } from "../model/model";
import { pictureOf } from "../model/picture";
import { rename } from "../model/rename";
import { put, remove, rewrite, type Spot } from "../model/slots";
import { Refusal, type Edit } from "../text/edit";
import { shown, typed } from "../text/spell";
import { edited, everyBrain, find, language, mistakesIn, modelOf, outlineOf } from "./server";

type Gesture = (edit: Edit, part: (name: string, shape?: string) => Part, model: Model) => unknown;

function after(text: string, gesture: Gesture): string {
  const model = modelOf({ "a.yaml": text });
  return edited(model, (edit) => gesture(edit, (name, shape) => find(model, name, shape), model))["a.yaml"];
}

const renaming =
  (old: string, name: string, shape?: string): Gesture =>
  (edit, part, model) =>
    rename(edit, model, part(old, shape), name);
const giving =
  (owner: string, key: string, text: string): Gesture =>
  (edit, part) =>
    put(edit, part(owner).get(key) as Slot, typed(text));
const cases: [string, string, Gesture, string][] = [
  ["a value keeps its quotation marks", "brain: {guard: 'a', do: x} # c", giving("guard", "guard", "it's"), "brain: {guard: 'it''s', do: x} # c"],
  ["a value gets those that it needs", "brain: {guard: a, do: x}", giving("guard", "guard", "min(a, b) > 1"), 'brain: {guard: "min(a, b) > 1", do: x}'],
  ["a pair in a list gets braces", "brain: [wait: 1s, x]", giving("wait", "name", "nap"), "brain: [{name: nap, wait: 1s}, x]"],
  [
    "a merged key is overridden, not changed",
    "constants: {c: &c {wait: 1s}}\nbrain:\n  <<: *c\n",
    giving("wait", "wait", "2s"),
    "constants: {c: &c {wait: 1s}}\nbrain:\n  <<: *c\n  wait: 2s\n",
  ],
  [
    "an anchor stays with its place",
    "brain:\n  - &a roar\n  - *a\n",
    (edit, part, model) => rewrite(edit, part("roar"), around(model, model.word("behaviour", "invert") as Word, [pieceOf(part("roar"))])),
    "brain:\n  - &a\n    invert: roar\n  - *a\n",
  ],
  [
    "comments that go between brackets are put above",
    "brain:\n  - selector: [a]\n  - invert: # why\n      b # what\n",
    (edit, part, model) => move(edit, model, part("invert"), spotFor(part("a"), "after", "behaviour") as Spot),
    "brain:\n  # why\n  # what\n  - selector: [a, {invert: b}]\n",
  ],
  [
    "states that are set apart stay so",
    "brain:\n  machine:\n    states:\n      a: x\n\n      b: y\n",
    (edit, part, model) => place(edit, model, spotFor(part("a"), "after", "state") as Spot, pieceOf(part("b"))),
    "brain:\n  machine:\n    states:\n      a: x\n\n      b 2: y\n\n      b: y\n",
  ],
  [
    "a transition says which state of a name",
    "brain: {machine: {states: {a: x, g: {states: {a: y}}, h: {states: {b: z}}}}}",
    (edit, part) => connect(edit, part("b"), part("g").all("states")[0]),
    "brain: {machine: {states: {a: x, g: {states: {a: y}}, h: {states: {b: {do: z, transitions: [{when: false, go to: g/a}]}}}}}}",
  ],
  [
    "a paradigm finds the moves through a subtree",
    "subtrees: {s: {forever: {selector: [a, b]}}}\nbrain: s",
    (edit, part, model) => convert(edit, model, part("s", "behaviour"), model.word("behaviour", "machine") as Word),
    "subtrees: {s: {forever: {selector: [a, b]}}}\nbrain:\n  machine:\n    states:\n      a:\n        do: a\n      b:\n        do: b",
  ],
  [
    "a paradigm keeps what comes before it and around it",
    "brain: [intro, forever: {reasoner: {options: {x: {do: a}, y: {do: [b, c]}}}}]",
    (edit, part, model) => convert(edit, model, part("sequence"), model.word("behaviour", "selector") as Word),
    "brain: [intro, forever: {selector: [a, [b, c]]}]",
  ],
  [
    "a file may have empty documents around it",
    "# a\n---\n---\nbrain: {wait: 1s}\n---\n",
    giving("wait", "wait", "2s"),
    "# a\n---\n---\nbrain: {wait: 2s}\n---\n",
  ],
  [
    "a state is renamed in paths, tests and times",
    "brain: {machine: {initial: g/a, states: {g: {states: {a: {transitions: {when: time_in('g') > 1s, if: {in state: g}, go to: g/a}}}}, gg: g}}}",
    renaming("g", "h", "state"),
    "brain: {machine: {initial: h/a, states: {h: {states: {a: {transitions: {when: time_in('h') > 1s, if: {in state: h}, go to: h/a}}}}, gg: g}}}",
  ],
  [
    "a constant is renamed only where it is meant",
    "constants: {low: 1}\nsubtrees: {s: {parameters: {low: 2}, do: {repeat: $low, do: x}}}\nbrain: {guard: \"low < too low and t.low > low_ and s == 'low'\", do: {say: low, name: $$low}}",
    renaming("low", "in 2"),
    "constants: {in 2: 1}\nsubtrees: {s: {parameters: {low: 2}, do: {repeat: $low, do: x}}}\nbrain: {guard: \"in_2 < too low and t.low > low_ and s == 'low'\", do: {say: low, name: $$low}}",
  ],
  [
    "a parameter is renamed at each use",
    "subtrees: {s: {parameters: {n: 2}, do: {repeat: $(n + 1), do: x}}}\nbrain: [s: {n: 3}, x: {n: 4}]",
    renaming("n", "m"),
    "subtrees: {s: {parameters: {m: 2}, do: {repeat: $(m + 1), do: x}}}\nbrain: [s: {m: 3}, x: {n: 4}]",
  ],
  [
    "a subtree is renamed where it is passed, and not where it means the game's action",
    "subtrees: {s: {s: {n: 1}}, t: {parameters: {f: }, do: $f}}\nbrain: [t: {f: s}, run: s]",
    renaming("s", "z"),
    "subtrees: {z: {s: {n: 1}}, t: {parameters: {f: }, do: $f}}\nbrain: [t: {f: z}, run: z]",
  ],
  [
    "a fact is renamed in clauses, and not in its sensor",
    "brain: {planner: {facts: {near: near}, actions: {a: {needs: not near, if: near, do: x}}, goals: {g: {wants: [near]}}}}",
    renaming("near", "close", "fact"),
    "brain: {planner: {facts: {close: near}, actions: {a: {needs: not close, if: near, do: x}}, goals: {g: {wants: [close]}}}}",
  ],
  [
    "the ways into a state, and into those within it, are deleted with it",
    "brain: {machine: {initial: b, states: {a: {transitions: [{on: x, go to: b}, {on: y, go to: b/c}]}, b: {states: {c: }}, d: {do: z, transitions: [{on: x, go to: c}, {on: y, go to: a}]}}, transitions: [{on: z, go to: b}]}}",
    (edit, part, model) => erase(edit, model, part("b", "state")),
    "brain: {machine: {states: {a: ~, d: {do: z, transitions: [{on: y, go to: a}]}}}}",
  ],
  [
    "a way into several states keeps the others, and one into a namesake stays",
    "brain: {machine: {states: {a: {transitions: [{on: x, go to: [l, r]}]}, b: {regions: {p: {states: {l: x, m: x}}, q: {states: {r: {machine: {states: {l: x}, transitions: [{on: y, go to: l}]}}}}}}}}}",
    (edit, part, model) => erase(edit, model, part("l", "state")),
    "brain: {machine: {states: {a: {transitions: [{on: x, go to: [r]}]}, b: {regions: {p: {states: {m: x}}, q: {states: {r: {machine: {states: {l: x}, transitions: [{on: y, go to: l}]}}}}}}}}}",
  ],
  [
    "a transition that is given an interruption no longer goes to a state",
    "brain: {machine: {states: {a: {transitions: [{on: x, go to: a}]}}}}",
    (edit, part, model) => place(edit, model, { slot: part("a").all("transitions")[0].get("interrupt") as Slot, index: 0 }, { shape: "behaviour", name: "", data: "reel" }),
    "brain: {machine: {states: {a: {transitions: [{on: x, interrupt: reel}]}}}}",
  ],
  [
    "a cell changes only its fact's clauses",
    "brain: {planner: {actions: {a: {needs: [ammo box, ammo > 1]}}}}",
    (edit, part) => setCell(edit, part("a").get("needs") as Slot, "ammo", "> 2, 9"),
    "brain: {planner: {actions: {a: {needs: [ammo box, ammo > 2, ammo == 9]}}}}",
  ],
];

for (const [name, text, gesture, want] of cases) test(name, () => assert.equal(after(text, gesture), want));

test("what would lose something is refused", () => {
  assert.throws(() => after("brain:\n  - &a roar\n  - *a\n", (edit, part) => remove(edit, part("roar"))), Refusal);
  assert.throws(() => after("brain: [a, b", (edit, part) => remove(edit, part("a"))), /not valid at line 1/);
  assert.throws(() => after("constants: {a: 1, b: 2}", renaming("a", "b")), /already/);
});

test("a rename reaches a variant's patches and what it replaces", () => {
  const model = modelOf({
    "v.yaml": "include: a.yaml\nconstants: {c: $(c * 2)}\npatch: {s/to s: {force: true}, reasoner/s: {weight: 2}}",
    "a.yaml": "constants: {c: 1}\nbrain: {machine: {states: {s: x}}}",
  });
  assert.match(edited(model, (edit) => rename(edit, model, find(model, "s", "state"), "t"))["v.yaml"], /t\/to t:/);
  const renamed = edited(model, (edit) => rename(edit, model, find(model, "c"), "d"));
  assert.deepEqual([renamed["v.yaml"].includes("{d: $(d * 2)}"), renamed["a.yaml"].includes("{d: 1}")], [true, true]);
});

test("a form gives back what it shows", () => {
  for (const written of ["a, b", '"-1"', "'[x]'", "[1s, 2s]", "{x: 1}", "\"'keep'\"", '"a\\nb"']) {
    const model = modelOf({ "a.yaml": `brain:\n  set: v\n  to: ${written}` });
    const slot = find(model, "set").get("to") as Slot;
    const now = find(modelOf(edited(model, (edit) => put(edit, slot, typed(shown(slot.node))))), "set").get("to")?.node;
    assert.deepEqual([now?.kind, now?.text, Boolean(now?.quote)], [slot.node?.kind, slot.node?.text, Boolean(slot.node?.quote)], written);
  }
  assert.equal(cellOf(find(modelOf({ a: "brain: {planner: {goals: {g: {wants: not down(all)}}}}" }), "g").get("wants") as Slot, "down"), "no (all)");
});

for (const file of ["a.yaml", "a.json"]) {
  test(`every keyword of the palette loads in ${file}, once its holes are filled`, async () => {
    for (const word of language.grammar.words.behaviour ?? []) {
      let model = modelOf({ [file]: '{"wits": 1, "variables": {"item": 0, "items": [1]}, "brain": "x"}' + (file === "a.yaml" ? " # not JSON" : "") });
      model = modelOf(edited(model, (edit) => rewrite(edit, model.section("brain")[0], sampleOf(model, word.form))));
      for (let hole; (hole = pictureOf(model, model.section("brain")[0]).nodes.find(({ hole }) => hole)?.hole);) {
        const piece =
          hole.item === "goal" ? { shape: "goal", name: "g", data: sample(model, "goal") } : { shape: "behaviour", name: "x", data: { wait: "1s" } };
        const spot = { slot: hole, index: 0 };
        model = modelOf(edited(model, (edit) => place(edit, model, spot, piece)));
      }
      const mistakes = await mistakesIn({ [file]: model.sources.get(file)?.text ?? "" });
      // These need a fact and a hook, which only the user can give.
      assert.equal(mistakes.length > 0, ["planner", "with hooks"].includes(nameOf(word)), `${nameOf(word)}: ${mistakes.join()}`);
    }
  });
}

test("an extracted subtree takes its comments with it", () => {
  assert.equal(
    after("wits: 1\nbrain:\n  forever:\n    # one\n    - a # two\n", (edit, part, model) => extract(edit, model, part("sequence"))),
    "wits: 1\nsubtrees:\n  new subtree:\n    # one\n    - a # two\nbrain:\n  forever: new subtree\n",
  );
});

test("the page reads each brain of the repository as the loader does", async () => {
  let compared = 0;
  for (const files of everyBrain()) {
    const model = modelOf(files);
    const [root] = model.section("brain");
    if (!root || model.section("patch").length > 0 || (await mistakesIn(files)).length > 0) continue;
    const running: Outline = await outlineOf(files);
    const [picture, texts] = [pictureOf(model, root), new Map(Object.entries(files))];
    const [links] = link(picture, running, locator(texts, texts));
    // What is passed as a parameter is drawn where it is written, and runs where it is used.
    const isPassed = (part: Part) => part.node?.text.startsWith("$") || part.lineage.some(({ shape }) => shape === "arguments");
    const lost = picture.nodes.filter(
      ({ id, part, hole }) => hole || (links[id] < 0 && !isPassed(part) && !["case", "last case", "choice"].includes(part.shape)),
    );
    assert.deepEqual(
      lost.map(({ key }) => key),
      [],
      Object.keys(files)[0],
    );
    for (const { id, name, role } of picture.nodes) if (["state", "step", "goal"].includes(role)) assert.equal(running.nodes[links[id]].name, name);
    compared++;
  }
  assert.ok(compared > 10);
});

test("no state of the repository's brains is deleted without the ways into it", () => {
  const lost = ({ parts }: Model) =>
    parts.filter((use) => use.slot?.key === "go to" && machineOf(use) && !stateNamed(machineOf(use), use.node?.text ?? "", nearOf(use))).length;
  let deleted = 0;
  for (const model of everyBrain().map(modelOf)) {
    for (const state of model.parts.filter(({ shape }) => shape === "state")) {
      assert.ok(lost(modelOf(edited(model, (edit) => erase(edit, model, state)))) <= lost(model), `${state.file}: ${state.name}`);
      deleted++;
    }
  }
  assert.ok(deleted > 30);
});
