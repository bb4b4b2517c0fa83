// The names that a value of some shape could use.

import type { Completion } from "@codemirror/autocomplete";
import { machineOf, nameFor, statesOf } from "./gestures";
import { nameOf, type Parameter } from "./language";
import type { Model, Part } from "./model";
import { expressions } from "./rename";

const rolesOf: Record<string, string[] | undefined> = {
  behaviour: ["action", "effect", "condition", "composite", "decorator"],
  effect: ["effect"],
  "job name": ["job"],
  "pool name": ["pool"],
  "library name": ["library"],
};

/** The agent's `MaxHP` is `max_hp`. */
function snake(name: string): string {
  return name.replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2").toLowerCase();
}

function fieldsOf(model: Model, prefix: string, fields: Parameter[], depth = 1): Completion[] {
  return fields.flatMap(({ name, type }) => [
    { label: prefix + snake(name), type: "property", detail: type },
    ...(depth > 0 ? fieldsOf(model, `${prefix}${snake(name)}.`, model.language.catalogue.types.find((t) => t.name === type)?.fields ?? [], depth - 1) : []),
  ]);
}

/** `key` is the one whose value is being typed, in `owner`. Text that begins with `$` is an expression, whatever its shape. */
export function namesFor(model: Model, owner: Part, key: string, shape: string, text: string): Completion[] {
  const { grammar, catalogue, stubs } = model.language;
  const listed = (names: string[], type: string, detail?: string) => names.map((label): Completion => ({ label, type, detail }));
  const declared = (section: string, type: string, detail: string) =>
    [...owner.lineage.flatMap((above) => (above.shape === "file" ? [] : above.all(section))), ...model.section(section)].map(({ name, node }): Completion => ({
      label: name,
      type,
      detail: section === "constants" && node?.text ? node.text : detail,
    }));
  const offered = (roles: string[]) =>
    catalogue.entries
      .filter(({ role }) => roles.includes(role))
      .map(({ name, role, help }): Completion => ({ label: name, type: "function", detail: role, info: help }));
  const written = (holds: (part: Part) => boolean) =>
    model.parts.filter((part) => holds(part) && part.node?.kind === "scalar" && part.node.text !== text).map(({ node }) => node?.text ?? "");
  const variables = [
    ...declared("variables", "variable", "variable"),
    ...declared("parameters", "variable", "parameter"),
    ...fieldsOf(model, "", catalogue.variables, 0),
  ];
  const isEvent = (key?: string) => ["on", "send", "wait for event", "keep events", "cancel send"].includes(key ?? "");
  let all: Completion[];
  if (shape === "clause") {
    all = listed(
      owner.lineage.flatMap((above) => above.all("facts")).map(({ name }) => name),
      "variable",
      "fact",
    );
  } else if (shape === "variable" || shape === "list") {
    all = variables;
  } else if (text.startsWith("$") || expressions.has(shape)) {
    // With stubs, the names that the brain reads already are all that is known of the game's.
    const guessed = stubs
      ? written((part) => ["condition", "input"].includes(part.shape)).flatMap((text) => /^(?:not )?([\p{L}_][\p{L}\d_.]*)/u.exec(text)?.[1] ?? [])
      : [];
    all = [
      ...listed(shape === "delay" ? (grammar.choices.ending ?? []) : [], "keyword"),
      ...declared("constants", "constant", "constant"),
      ...variables,
      ...declared("conditions", "function", "condition"),
      ...offered(["condition", "input", "target input", "target condition"]),
      ...fieldsOf(model, "", catalogue.agent),
      ...listed([...grammar.functions, "now", "time_in"], "function", "built in"),
      ...listed(guessed, "property", "stub"),
    ];
  } else if (shape === "state name") {
    all = listed(
      statesOf(machineOf(owner)).map((state) => nameFor(state)),
      "class",
      "state",
    );
  } else if (isEvent(key)) {
    all = listed([...(catalogue.events ?? []), ...written(({ slot }) => isEvent(slot?.key))], "text", "event");
  } else if (shape === "type") {
    all = listed(
      catalogue.types.filter(({ variable }) => variable).flatMap(({ name }) => [name, `list of ${name}`]),
      "type",
    );
  } else {
    all = [
      ...offered(rolesOf[shape] ?? (key === "in" || key === "holds" ? ["targets", "pool"] : [])),
      ...listed(grammar.choices[shape] ?? [], "keyword"),
      ...(shape === "behaviour" ? declared("subtrees", "class", "subtree") : []),
      ...listed(stubs && grammar.words[shape] ? written((part) => part.shape === shape) : [], "function"),
    ];
  }
  return all.filter(({ label }, i) => all.findIndex((other) => other.label === label) === i);
}

/** The keys that could be typed in a part's text. */
export function keysFor(model: Model, part: Part): Completion[] {
  const words = model.language.grammar.words[part.shape] ?? [];
  return [
    ...part.slots.filter(({ node }) => !node).map(({ key }): Completion => ({ label: key, apply: `${key}: `, type: "property" })),
    ...(part.word ? [] : words).map((word): Completion => ({ label: nameOf(word), apply: `${nameOf(word)}: `, type: "keyword", info: word.help })),
  ];
}
