// What an action or a goal says of one fact, as a cell of a table has it: "yes", "no", ">= 10" or "(item) = at".

import type { Edit } from "../text/edit";
import { Flow } from "../text/spell";
import type { Part, Slot } from "./model";
import { add, clear, put, remove, rewrite } from "./slots";

function cellOfClause({ node }: Part, fact: string): string | null {
  const [, not, rest] = /^(not |!)?\s*(.*)$/s.exec(node?.text ?? "") ?? [];
  if (!rest.replaceAll("_", " ").startsWith(fact.replaceAll("_", " "))) return null;
  const tail = rest.slice(fact.length).trim();
  if (/^[^(<>=!+-]/.test(tail)) return null; // the name of another fact begins with this one's
  return /[<>=]/.test(tail) ? tail : `${not ? "no" : "yes"} ${tail}`.trim();
}

function clauseOf(fact: string, cell: string): string {
  const [, truth, target = ""] = /^(yes|no|true|false)\s*(\(.*\))?$/.exec(cell) ?? [];
  if (truth) return `${/^(no|false)$/.test(truth) ? "not " : ""}${fact}${target}`;
  return cell.startsWith("(") ? fact + cell : `${fact} ${cell}`;
}

export function clausesOn(slot: Slot, fact: string): Part[] {
  return slot.parts.filter((clause) => cellOfClause(clause, fact) !== null);
}

export function cellOf(slot: Slot, fact: string): string {
  return clausesOn(slot, fact)
    .map((clause) => cellOfClause(clause, fact))
    .join(", ");
}

/** A value alone is one to equal, or to be set to. */
export function setCell(edit: Edit, slot: Slot, fact: string, text: string): void {
  const cells = text
    .split(",")
    .map((cell) => cell.trim())
    .filter(Boolean);
  const clauses = cells.map((cell) =>
    clauseOf(fact, /^([(<>=!]|[+-]=|(yes|no|true|false)\b)/.test(cell) ? cell : `${slot.key === "gives" ? "=" : "=="} ${cell}`),
  );
  const old = clausesOn(slot, fact);
  const others = slot.parts.filter((clause) => !old.includes(clause));
  if (others.length + clauses.length === 0) return clear(edit, slot);
  if (slot.node?.kind !== "list" && clauses.length > 1) return void put(edit, slot, new Flow([...others.map(({ node }) => node), ...clauses]));
  clauses.forEach((clause, i) => (old[i] ? rewrite(edit, old[i], clause) : add(edit, { slot, index: slot.parts.length }, clause)));
  for (const clause of old.slice(clauses.length)) remove(edit, clause);
}
