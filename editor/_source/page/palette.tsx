// The brain's subtrees, and the palette of all that can be added.

import { around, group, hosts, labelOf, pieceOf, sample, sampleOf, spotFor, type Piece } from "../model/gestures";
import { nameOf, type Word } from "../model/language";
import type { Part } from "../model/model";
import { sortOfWord } from "../model/picture";
import { rewrite, type Spot } from "../model/slots";
import { Flow, type Data } from "../text/spell";
import { fold } from "../text/syntax";
import { addPiece, stage } from "./commands";
import { dragPiece } from "./drag";
import { append } from "./form";
import { IconButton } from "./icons";
import { perform, session, showRoot, state, update } from "./state";

interface Entry {
  label: string;
  heading: string;
  sort: string;
  help: string;
  also?: string;
  piece: Piece;
  /** Puts a part inside it. */
  wrap?: (part: Part) => void;
}

/** What a choice will do, if not add by the selection. It lapses when the files change. */
interface Aim {
  spot?: Spot;
  after?: Part;
  wrap?: Part;
}

const palette = { query: "", active: 0, aim: {} as Aim, model: state.model };
const headings: Record<string, string> = {
  machine: "Machines",
  reasoner: "Reasoners",
  planner: "Planners",
  composite: "Composites",
  decorator: "Decorators",
  leaf: "Leaves",
};
const order = ["The game's", "Subtrees", "Machines", "Reasoners", "Planners", "Composites", "Decorators", "Leaves"];

const isPlainest = ({ label }: Entry) => label === "sequence" || label === "selector";

export function openPalette(aim: Aim): void {
  Object.assign(palette, { query: "", active: 0, aim, model: state.model });
  update();
  document.getElementById("search")?.focus();
}

function ofWord(word: Word): Entry {
  const [label, sort] = [nameOf(word), sortOfWord(word.form)];
  return {
    label,
    heading: headings[sort],
    sort,
    help: word.help,
    also: word.also,
    piece: { shape: "behaviour", name: label, data: sampleOf(state.model, word.form) },
    wrap: hosts(word) ? (part) => perform((edit, model) => rewrite(edit, part, around(model, word, [pieceOf(part)]))) : undefined,
  };
}

function ofName(label: string, heading: string, help: string, role = "", required: [string, Data][] = []): Entry {
  const parameters = required.length > 0 ? new Flow(new Map(required)) : null;
  const isHost = role === "composite" || role === "decorator";
  // The long form says that a name is not the keyword that it looks like.
  const head = state.model.word("behaviour", label)
    ? new Map<string, Data>([["run", label], ...(parameters ? [["with", parameters] as [string, Data]] : [])])
    : new Map([[label, parameters]]);
  const host = (child: Data): Data => new Map<string, Data>([...head, ["do", role === "composite" ? (child ? [child] : []) : child]]);
  return {
    label,
    heading,
    help,
    sort: heading === "Subtrees" ? "subtree" : "game",
    piece: { shape: "behaviour", name: label, data: isHost ? host(null) : parameters || head.has("run") ? head : label },
    wrap: isHost ? (part) => perform((edit) => rewrite(edit, part, host(part.node))) : undefined,
  };
}

function entriesOf(query: string): Entry[] {
  const { model } = state;
  const { grammar, catalogue, stubs } = model.language;
  const part = (label: string, sort: string, shape: string, help: string, data = sample(model, shape), key = ""): Entry => ({
    label,
    heading: headings[sort],
    sort,
    help,
    piece: { shape, name: label, data },
    wrap: key ? (inner) => perform((edit) => group(edit, inner, key)) : undefined,
  });
  const subtrees = new Map(
    model
      .section("subtrees")
      .toReversed()
      .map((definition) => [definition.name, definition]),
  );
  const stubbed = new Set(
    stubs
      ? model.parts.flatMap(({ shape, callee, word }) =>
          shape === "behaviour" && callee && !word && !subtrees.has(callee) && !model.offer(callee) ? [callee] : [],
        )
      : [],
  );
  const all = [
    ...catalogue.entries
      .filter(({ role }) => ["action", "effect", "condition", "composite", "decorator"].includes(role))
      .map(({ name, role, help, parameters = [] }) =>
        ofName(
          name,
          "The game's",
          help ?? `The game's ${role}.`,
          role,
          parameters.filter(({ required }) => required).map(({ name }) => [name, null]),
        ),
      ),
    ...[...stubbed].sort().map((name) => ofName(name, "The game's", "A stub stands in for it.")),
    ...[...subtrees.values()].reverse().map((definition) =>
      ofName(
        definition.name,
        "Subtrees",
        definition.text("about") || `A subtree of ${definition.file}.`,
        "",
        definition
          .all("parameters")
          .filter(({ node }) => node?.kind === "null")
          .map(({ name }) => [name, null]),
      ),
    ),
    ...(grammar.words.behaviour ?? []).map(ofWord).sort((a, b) => Number(isPlainest(b)) - Number(isPlainest(a))),
    part("state", "machine", "state", "A state of a machine."),
    part("group", "machine", "state", "A state that is in one of its own states at a time.", { states: {} }, "states"),
    part("regions", "machine", "state", "A state that is in all of its own states at once.", { regions: {} }, "regions"),
    part("final", "machine", "state", "A state that finishes its group.", { final: "success" }),
    part("history", "machine", "state", "A way back to where its group was.", { history: "shallow" }),
    part("option", "reasoner", "option", "One of the things that a reasoner scores."),
    part("action", "planner", "action", "A step that a plan can take."),
    part("goal", "planner", "goal", "What a planner wants to be true."),
    part("else", "composite", "last case", "The last case of a switch."),
  ].sort((a, b) => order.indexOf(a.heading) - order.indexOf(b.heading));
  const { wrap } = palette.aim;
  const wanted = fold(query);
  const rank = ({ label, help, also = "" }: Entry) =>
    [
      fold(label) === wanted,
      fold(label).startsWith(wanted),
      ` ${label.toLowerCase()}`.includes(` ${query.toLowerCase()}`),
      fold(label).includes(wanted),
      ` ${also}`.includes(` ${wanted}`),
      ` ${help.toLowerCase()}`.includes(` ${query.toLowerCase()}`),
    ].indexOf(true);
  const fitting = all.filter((entry) => (!wrap || (entry.wrap && entry.piece.shape === wrap.shape)) && (!query || rank(entry) >= 0));
  if (!query) return fitting;
  const fresh =
    stubs && !wrap && !all.some(({ label }) => label === query) ? [{ ...ofName(query, "", "A new action, for the game to register."), also: "new" }] : [];
  const sorted = fitting.sort((a, b) => rank(a) - rank(b));
  return [...sorted.filter((entry) => rank(entry) < 3), ...fresh, ...sorted.filter((entry) => rank(entry) >= 3)].map((entry) => ({
    ...entry,
    heading: entry.also === "new" ? "New" : "",
  }));
}

function choose(entry: Entry | undefined): void {
  if (!entry) return;
  const { spot, after, wrap } = palette.aim;
  Object.assign(palette, { query: "", active: 0, aim: {} });
  stage.focus();
  if (wrap) entry.wrap?.(wrap);
  else addPiece(entry.piece, after ? spotFor(after, "after", entry.piece.shape) : entry.piece.shape === "behaviour" ? spot : undefined);
  update();
}

function change(changes: Partial<typeof palette>): void {
  Object.assign(palette, changes);
  update();
  document.querySelector("#entries [aria-selected=true]")?.scrollIntoView({ block: "nearest" });
}

export function Palette() {
  if (palette.model !== state.model) Object.assign(palette, { aim: {}, model: state.model });
  const {
    query,
    active,
    aim: { wrap, spot, after },
  } = palette;
  const entries = entriesOf(query.trim());
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) change({ active: (active + by + entries.length) % entries.length });
    else if (event.key === "Enter") choose(entries[active]);
    else if (event.key === "Escape") change({ query: "", active: 0, aim: {} });
    else return;
    if (event.key === "Escape") stage.focus();
    event.preventDefault();
  };
  return (
    <>
      <input
        id="search"
        role="combobox"
        aria-label="Search the palette"
        aria-controls="entries"
        aria-expanded="true"
        aria-activedescendant={entries[active] && `entry-${active}`}
        autocomplete="off"
        class={wrap || spot || after ? "aimed" : ""}
        placeholder={wrap ? `Wrap ${labelOf(wrap)} in…` : after ? `Add after ${labelOf(after)}…` : spot ? `Add to ${spot.slot.key}…` : "Add a node…"}
        value={query}
        onInput={({ currentTarget }) => change({ query: currentTarget.value, active: 0 })}
        onKeyDown={onKeyDown}
      />
      <div
        id="entries"
        role="listbox"
        aria-label="Palette"
        aria-activedescendant={entries[active] && `entry-${active}`}
        tabIndex={0}
        class={query ? "found" : ""}
        onKeyDown={onKeyDown}
      >
        {entries.map((entry, i) => (
          <div
            key={`${entry.sort} ${entry.label}`}
            id={`entry-${i}`}
            role="option"
            data-label={entry.label}
            aria-selected={i === active}
            title={entry.help}
            data-sort={entry.sort}
            data-heading={entry.heading !== entries[i - 1]?.heading && entry.heading ? entry.heading : undefined}
            onClick={() => choose(entry)}
            onPointerDown={(event) => event.button === 0 && dragPiece(event, entry.label, entry.piece)}
          >
            <span>{entry.label}</span>
            {query && <small>{entry.help}</small>}
          </div>
        ))}
      </div>
    </>
  );
}

export function Roots() {
  const { model, root } = state;
  const [subtrees, patches] = [model.files[0]?.get("subtrees"), model.files.length > 1 && model.files[0].get("patch")];
  const all = [...model.section("subtrees"), ...model.section("patch")].filter(
    (part, i, all) => all.findIndex(({ shape, name }) => shape === part.shape && name === part.name) === i,
  );
  const flawOf = (holds: (part: Part) => boolean) => {
    const found = state.problems.filter(({ part }) => part?.lineage.some(holds));
    return found.length === 0 ? undefined : found.every(({ warning }) => warning) ? "warning" : "error";
  };
  return (
    <>
      <div class="heading">
        <h2>Brain</h2>
        {patches && <IconButton icon="braces" label="Add a patch" action={() => append(patches)} />}
        <IconButton icon="plus" label="Add a subtree" action={subtrees && (() => append(subtrees))} />
      </div>
      <div class="roots">
        <button data-sort="machine" aria-current={!root} data-problem={flawOf(({ slot }) => slot?.key === "brain")} onClick={() => showRoot(null)}>
          {session.file.replace(/^.*\/|\.\w+$/g, "")}
        </button>
        {all.map((part) => (
          <button
            key={`${part.shape} ${part.name}`}
            class="inner"
            data-sort={part.shape === "patch" ? "decorator" : "subtree"}
            title={`A ${part.shape === "patch" ? "patch" : "subtree"} of ${part.file}`}
            aria-current={root?.shape === part.shape && root.name === part.name}
            data-problem={flawOf((above) => above === part)}
            onClick={() => showRoot(part)}
          >
            {part.name}
          </button>
        ))}
      </div>
    </>
  );
}
