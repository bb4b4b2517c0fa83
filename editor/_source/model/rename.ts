// Renaming a thing and every reference to it, in all the brain's files.

import { Refusal, type Edit } from "../text/edit";
import type { Node } from "../text/syntax";
import { machineOf, nearOf, pathOf, stateNamed } from "./gestures";
import type { Model, Part } from "./model";

const operator = "(?:and|or|not|in|contains|startsWith|endsWith|true|false|nil)(?![\\p{L}\\p{N}_])";
const word = `(?!${operator})[\\p{L}_][\\p{L}\\p{N}_]*`;
/** A quotation, a number, a member, an operator, or in its group a name, which keeps its spaces. */
const tokens = new RegExp(`"(?:\\\\.|[^"])*"|'[^']*'|\\d[\\p{L}\\d.]*|(?<!\\.)\\.${word}|${operator}|(${word}(?: ${word})*)`, "gu");
const phrase = new RegExp(`^${word}(?: ${word})*$`, "u");

/** The shapes whose text is an expression even with no `$`. */
export const expressions = new Set(["condition", "input", "filter", "clause", "time", "turns", "delay", "variable", "list"]);

function inExpression(text: string, old: string, name: string): string {
  if (text === old || text === `not ${old}` || text === `$${old}`) return text.slice(0, -old.length) + name;
  const spelt = phrase.test(name) ? name : name.replaceAll(" ", "_");
  return text.replace(tokens, (token, found?: string) => (found?.replaceAll(" ", "_") === old.replaceAll(" ", "_") ? spelt : token));
}

function scalarsOf(node: Node | null): Node[] {
  return !node || node.aliased ? [] : node.kind === "scalar" ? [node] : node.entries.flatMap(({ value }) => scalarsOf(value));
}

/** The parts that a thing's name is a step towards, in a path. */
function namesAround(part: Part, model: Model): string[] {
  return model.parts.filter((other) => other.key && (other.lineage.includes(part) || part.lineage.includes(other))).map(({ name }) => name);
}

class Renaming {
  readonly texts = new Map<Node, string>();
  readonly old: string;

  constructor(
    readonly model: Model,
    readonly part: Part,
    readonly name: string,
  ) {
    this.old = part.name;
  }

  change(written: Node | null | undefined, to: (text: string) => string): void {
    const node = written?.aliased ?? written;
    if (node?.kind === "scalar" && to(node.text) !== node.text) this.texts.set(node, to(node.text));
  }

  /** Changes the name in the expressions of some parts. */
  expressions(within: (part: Part) => boolean): void {
    for (const part of this.model.parts) {
      if (part.word || (part.slots.length > 0 && part.head !== part.node) || !within(part)) continue;
      for (const node of scalarsOf(part.node)) {
        if (expressions.has(part.shape) || /^\$(?!\$)/.test(node.text)) this.change(node, (text) => inExpression(text, this.old, this.name));
      }
    }
  }

  state(): void {
    const { model, part, old, name } = this;
    for (const use of model.parts) {
      if (use.shape === "state name") {
        const machines = [...use.lineage.filter(({ shape }) => shape === "machine"), machineOf(part)];
        const meant = machines.map((machine) => stateNamed(machine, use.node?.text ?? "", nearOf(use))).find(Boolean);
        if (!meant?.lineage.includes(part) || machineOf(meant) !== machineOf(part)) continue;
        const after = pathOf(meant)
          .slice(pathOf(part).length)
          .map((step) => `/${step}`)
          .join("");
        this.change(use.node, (text) => (`/${text}`.endsWith(`/${old}${after}`) ? text.slice(0, -(old + after).length) + name + after : text));
      } else if (use.slots.length === 0) {
        this.change(use.node, (text) =>
          text.replace(/(time_?in\(\s*(["']))(.*?)(?=\2)/gi, (call, start: string, _, state) => (state === old ? start + name : call)),
        );
      }
    }
  }

  /** A path in a patch can leave steps out, so of things with one name it is taken to mean the one that it says most about. */
  patches(): void {
    const { model, part, old, name } = this;
    for (const { key } of model.section("patch")) {
      const steps = key?.text.split("/") ?? [];
      if (!steps.some((step) => step === old || step === `to ${old}`)) continue;
      const fit = (candidate: Part) =>
        steps.filter((step) => namesAround(candidate, model).includes(step)).length - (candidate.shape === "definition" && steps.at(-1) === old ? 1 : 0);
      const rivals = model.parts.filter((other) => other.name === old && ["state", "option", "action", "goal", "fact", "definition"].includes(other.shape));
      if (rivals.some((rival) => fit(rival) > fit(part))) continue;
      this.change(key, () => steps.map((step) => (step === old ? name : step === `to ${old}` && part.shape === "state" ? `to ${name}` : step)).join("/"));
    }
  }

  uses(holds: (use: Part) => boolean): void {
    for (const use of this.model.parts) if (use.callee === this.old && holds(use)) this.change(use.head, () => this.name);
  }

  /** A constant, a variable, a parameter or a condition, which one of a subtree's own can hide. */
  value(): void {
    const { model, part, old } = this;
    const declares = (scope: Part) => scope.shape !== "file" && [...scope.all("parameters"), ...scope.all("variables")].some(({ name }) => name === old);
    const owner = part.parent?.shape === "file" ? undefined : part.parent;
    const hidden = owner && ["constants", "variables", "conditions"].some((key) => model.section(key).some(({ name }) => name === old));
    const isFact = (use: Part) => use.shape === "clause" && use.lineage.some((above) => above.all("facts").some(({ name }) => name === old));
    this.expressions((use) => !isFact(use) && (use.lineage.find(declares) ?? (hidden ? null : owner)) === owner);
    if (part.slot?.key === "conditions") this.uses(() => true);
    for (const use of owner ? model.parts : []) {
      if (model.subtree(use) === owner) this.change(use.slots.find(({ shape }) => shape === "arguments")?.parts[0].node?.pair(old)?.key, () => this.name);
    }
  }
}

export function rename(edit: Edit, model: Model, part: Part, name: string): void {
  const { slot, key } = part;
  if (!slot || !key || name === part.name) return;
  const isGlobal = slot.owner.shape === "file" && slot.key !== "patch";
  const peers = isGlobal ? model.section(slot.key) : slot.parts;
  if (name.trim() === "" || name.startsWith("$")) throw new Refusal("Give a name, with no leading $.");
  if (peers.some((peer) => peer.name === name)) throw new Refusal(`There is a “${name}” there already.`);
  const renaming = new Renaming(model, part, name);
  // A file that replaces an included definition must go on replacing it.
  for (const peer of peers) if (peer.name === part.name) renaming.change(peer.key, () => name);
  if (part.shape === "state") renaming.state();
  if (part.shape === "definition") renaming.uses((use) => model.subtree(use) !== undefined);
  if (part.shape === "fact")
    renaming.expressions((use) => use.lineage.includes(slot.owner) && (use.shape === "clause" || (use.slot?.key === "cost" && part.text("holds") !== "")));
  if (["constants", "variables", "parameters", "conditions"].includes(slot.key)) renaming.value();
  else if (part.shape !== "patch") renaming.patches();
  edit.respell(renaming.texts);
}
