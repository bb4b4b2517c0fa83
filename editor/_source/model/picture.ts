// The parts that are drawn, as an outline for the debugger's diagram. Each use of a subtree has that beneath it.

import type { Edge, Node as Drawn, Outline } from "../../../debugger/page/types.js";
import { shown } from "../text/spell";
import { machineOf, stateNamed } from "./gestures";
import type { Model, Part, Slot } from "./model";

/** A card or a box. A hole has no part of its own, and has the one that lacks something. */
export interface Figure extends Drawn {
  id: number;
  /** The id after those of its descendants. */
  end: number;
  part: Part;
  hole?: Slot;
  sort: string;
  /** How many uses of subtrees it is inside. */
  depth: number;
}

export interface Picture extends Outline {
  nodes: Figure[];
  edges: (Edge & { part: Part })[];
}

const roles: Record<string, Drawn["role"] | undefined> = {
  behaviour: "behaviour",
  state: "state",
  option: "option",
  action: "step",
  goal: "goal",
  choice: "option",
  case: "option",
  "last case": "option",
  definition: "behaviour",
  patch: "option",
};
/** Past this, a use of a subtree is drawn without what is in it. */
const mostFigures = 3000;

export function isDrawn(part: Part): boolean {
  return roles[part.shape] !== undefined;
}

export function sortOfWord(form: { shape: string }[]): string {
  const shapes = form.map(({ shape }) => shape);
  if (["machine", "reasoner", "planner"].includes(shapes[0])) return shapes[0];
  if (["children", "choices", "cases", "test"].includes(shapes[0])) return "composite";
  return shapes.includes("behaviour") ? "decorator" : "leaf";
}

function sortOf(model: Model, part: Part): string {
  if (part.shape !== "behaviour")
    return { option: "reasoner", action: "planner", goal: "planner", state: "state", definition: "subtree" }[part.shape] ?? "composite";
  if (model.subtree(part)) return "subtree";
  return part.word && part.callee === undefined ? sortOfWord(part.word.form) : "game";
}

/** Says what makes a transition fire. */
export function triggerOf(transition: Part): string {
  const said = ["when", "on", "after", "if"].flatMap((key) => (transition.get(key)?.parts.length ? `${key} ${shown(transition.get(key)?.node ?? null)}` : []));
  return said.join(" ") || (transition.get("eventless")?.node ? "at once" : "no trigger");
}

function holdsDrawn({ shape, item }: Slot): boolean {
  return roles[item ?? shape] !== undefined;
}

function wordingOf(model: Model, part: Part): Pick<Drawn, "kind" | "name" | "params"> {
  const settings = (slots: Slot[]) =>
    slots.flatMap((slot): [string, string][] => {
      if (slot.shape === "arguments") return settings(slot.parts[0].slots);
      const plain =
        slot.node && !holdsDrawn(slot) && !slot.named && !slot.parts.some(isDrawn) && !["name", "about", "transitions", "initial"].includes(slot.key);
      return !plain || slot.key === "consider" ? [] : [[slot.key, shown(slot.node)]];
    });
  const params = settings(part.body.slots);
  const via = part.slot?.owner.shape === "transition" ? triggerOf(part.slot.owner) : (part.slot?.key ?? "");
  const place: [string, string][] =
    ["if", "while", "then", "else", "with", "fallback", "meanwhile", "service"].includes(via) || part.parent?.shape === "transition" ? [[via, "true"]] : [];
  if (part.key) {
    const kind = part.shape === "definition" ? "subtree" : part.get("regions")?.node ? "parallel" : part.shape === "action" ? "step" : part.shape;
    return { kind, name: part.name, params: model.patchesOf(part).length > 0 ? [["patched", "true"]] : params };
  }
  if (part.callee !== undefined || (part.shape === "behaviour" && !part.word)) {
    const [callee, name] = [part.callee ?? shown(part.node), part.text("name")];
    return {
      kind: name ? callee : model.subtree(part) && params.length + place.length === 0 ? "subtree" : "action",
      name: name || callee,
      params: [...place, ...params.filter(([key]) => key !== part.kind || !part.word)],
    };
  }
  // A keyword reads as one phrase with its own value, as in "repeat 3".
  const own = params[0] && (!part.word || params[0][0] === part.kind) ? params.shift() : undefined;
  return { kind: own?.join(" ") ?? (part.shape === "last case" ? "else" : part.kind), name: part.text("name"), params: [...place, ...params] };
}

/** `root` is a behaviour, a definition or a patch, or the slot of a brain that is not there. */
export function pictureOf(model: Model, root: Part | Slot): Picture {
  const picture: Picture = { nodes: [], edges: [], variables: [], warnings: [] };
  const { nodes } = picture;
  const keys = new Map<string, number>();

  function figure(part: Part, parent: number, depth: number, wording: Pick<Drawn, "kind" | "name" | "params">, hole?: Slot): Figure {
    // A key does not change with a setting, so what is folded stays so.
    const stem = `${nodes[parent]?.key ?? ""}/${hole ? "?" : wording.name || part.kind}`;
    keys.set(stem, (keys.get(stem) ?? 0) + 1);
    const isState = !hole && part.shape === "state";
    const role =
      isState && wording.kind === "parallel"
        ? "parallel"
        : isState && part.text("history")
          ? "history"
          : !hole && part.kind === "check"
            ? "condition"
            : (roles[part.shape] ?? "behaviour");
    const id = nodes.length;
    nodes.push({
      ...wording,
      id,
      end: id + 1,
      key: `${stem}#${keys.get(stem)}`,
      role,
      parent,
      children: [],
      conditions: [],
      state: isState,
      part,
      hole,
      depth,
      sort: hole ? "hole" : sortOf(model, part),
    });
    nodes[parent]?.children.push(id);
    return nodes[id];
  }

  function fill(slot: Slot, parent: number, depth: number, using: Part[]): void {
    if (slot.parts.length === 0 && holdsDrawn(slot) && (slot.required || parent < 0 || (slot.named && slot.entry))) {
      const wanted = !slot.item || slot.item === "behaviour" ? "a node" : `${/^[aeiou]/.test(slot.item) ? "an" : "a"} ${slot.item}`;
      figure(
        slot.owner,
        parent,
        depth,
        { kind: `add ${wanted}`, name: "", params: ["then", "else", "with"].includes(slot.key) ? [[slot.key, "true"]] : [] },
        slot,
      );
    }
    for (const part of slot.parts) {
      if (isDrawn(part)) draw(part, parent, depth, using);
      else if (["transition", "arguments"].includes(part.shape)) for (const inner of part.slots) fill(inner, parent, depth, using);
    }
  }

  function draw(part: Part, parent: number, depth: number, using: Part[]): void {
    const self = figure(part, parent, depth, wordingOf(model, part));
    for (const slot of part.body.slots) fill(slot, self.id, depth, using);
    const definition = model.subtree(part);
    const body = definition?.get("do");
    if (definition && body && !using.includes(definition) && nodes.length < mostFigures) fill(body, self.id, depth + 1, [...using, definition]);
    self.end = nodes.length;
    if (part.kind === "machine" && part.word) addEdges(self);
  }

  function addEdges(host: Figure): void {
    const machine = host.part.body;
    const members = nodes
      .slice(host.id, host.end)
      .filter(({ part, hole }) => !hole && (part === host.part || (part.shape === "state" && machineOf(part) === machine)));
    for (const {
      id: from,
      part: { body },
    } of members) {
      for (const part of [...body.all("initial"), ...body.all("transitions")]) {
        const initial = part.shape === "start";
        const near = initial || body === machine ? body : body.parent;
        const targets = part.all("go to").map(({ node }) => stateNamed(machine, node?.text ?? "", near));
        for (const target of targets.length > 0 || initial ? targets : [undefined]) {
          const to = members.find((member) => member.part === target)?.id ?? from;
          picture.edges.push({ host: host.id, from, to, label: initial ? "" : triggerOf(part), forced: part.text("force") === "true", initial, part });
        }
      }
    }
  }

  if ("owner" in root) fill(root, -1, 0, []);
  else draw(root, -1, 0, [root]);
  return picture;
}
