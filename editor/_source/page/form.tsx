// A form for any part, made from the shapes of its slots.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { labelOf, machineOf, nameFor, place, sample, sampleOf, stateNamed, statesOf } from "../model/gestures";
import { nameOf } from "../model/language";
import type { Part, Slot } from "../model/model";
import { namesFor } from "../model/names";
import { isDrawn, triggerOf } from "../model/picture";
import { rename } from "../model/rename";
import { add, clear, put, remove, rewrite } from "../model/slots";
import type { Edit } from "../text/edit";
import { Flow, shown, typed, type Data } from "../text/spell";
import { addPiece, deletePart, shift } from "./commands";
import { Field, focusField } from "./field";
import { IconButton } from "./icons";
import { openMenu } from "./menu";
import { openPalette } from "./palette";
import { perform, select, state } from "./state";
import { warnOfTests } from "./tests";

const hints: Record<string, string | undefined> = {
  duration: "duration",
  time: "duration",
  delay: "duration, or success",
  count: "whole number",
  turns: "whole number",
  number: "number",
  input: "number or expression",
  condition: "condition",
  "two durations": "[1s, 30s]",
  "two numbers": "[low, high]",
  range: "[from, to]",
  variable: "variable",
  list: "variable",
  effect: "effect",
  filter: "condition",
  clause: "fact",
  curve: "linear",
  type: "inferred",
};
/** The shapes of the parts that are added whole, and not from the palette. */
const carriers = ["state", "option", "action", "goal", "choice", "case"];
/** A form with more keys than this shows only those that are given. */
const mostRows = 16;

/** Writes a part, or if there is none, its slot. Null takes it away. */
function write(edit: Edit, slot: Slot, part: Part | undefined, data: Data): void {
  if (data === null && part?.key) rewrite(edit, part, null);
  else if (data === null) return part ? remove(edit, part) : clear(edit, slot);
  else if (part) rewrite(edit, part, data);
  else put(edit, slot, data);
}

function problemsIn(part: Part | undefined) {
  return state.problems.filter((problem) => part && problem.part === part);
}

function Text({ slot, part, label }: { slot: Slot; part?: Part; label: string }) {
  const shape = part?.shape ?? slot.item ?? slot.shape;
  const { parameter, owner } = slot;
  // Of a use of one of the game's names, this is the name, and the parameters have rows of their own.
  const head = part?.callee !== undefined && part.head !== part.node ? part.head : undefined;
  return (
    <Field
      label={label}
      value={head?.text ?? shown(part?.node ?? null)}
      problems={[...problemsIn(part), ...(part?.short ? problemsIn(part.get(part.short)?.parts[0]) : [])]}
      hint={parameter ? [parameter.key && "variable of", parameter.default || parameter.type].filter(Boolean).join(" ") : hints[shape]}
      names={(text) => namesFor(state.model, owner, slot.key, parameter?.key ? "variable" : shape === "fact" ? "condition" : shape, text)}
      write={(edit, text) => (head && text ? edit.respell(new Map([[head, text]])) : write(edit, slot, part, text === "" ? null : typed(text)))}
    />
  );
}

export function Select({ label, value, options, choose }: { label: string; value: string; options: string[]; choose: (option: string) => unknown }) {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => choose(currentTarget.value)}>
      {[...new Set([...options, value])].map((option) => (
        <option key={option} value={option}>
          {option || "—"}
        </option>
      ))}
    </select>
  );
}

/** Chooses a curve, keeping what stretches it. */
export function CurveKind({ slot, label }: { slot: Slot; label: string }) {
  const words = state.model.language.grammar.words.curve ?? [];
  const [part] = slot.parts;
  const between = part?.get("between")?.node;
  return (
    <Select
      label={label}
      value={part?.word ? part.kind : shown(part?.node ?? null)}
      options={["", ...words.map(nameOf)]}
      choose={(name) =>
        perform((edit, model) => {
          const word = model.word("curve", name);
          write(
            edit,
            slot,
            part,
            word
              ? new Flow({ ...sampleOf(model, word.form), ...(name === "inverse" && part?.node && { inverse: part.node }), ...(between && { between }) })
              : null,
          );
        })
      }
    />
  );
}

/** A condition or an effect: a line of text, or a keyword with its own form. */
function Call({ slot, part, label }: { slot: Slot; part?: Part; label: string }) {
  const shape = part?.shape ?? slot.item ?? slot.shape;
  const choose = (data: Data) => () => perform((edit) => write(edit, slot, part, data));
  const choices = () => [
    part?.word ? [{ label: shape === "effect" ? "Nothing" : "An expression", action: choose(shape === "effect" ? null : "true") }] : [],
    (state.model.language.grammar.words[shape] ?? []).map((word) => {
      const inner = part?.node &&
        ["condition", "conditions"].includes(word.form[0].shape) && { [nameOf(word)]: word.form[0].shape === "condition" ? part.node : [part.node] };
      return { label: nameOf(word), help: word.help, action: choose(new Flow({ ...sampleOf(state.model, word.form), ...inner })) };
    }),
  ];
  return (
    <div class="stack">
      <div class="inline">
        {part?.word ? <span class="keyword">{part.kind}</span> : <Text slot={slot} part={part} label={label} />}
        <IconButton icon="braces" label={`Choose a form of ${label}`} action={(event) => openMenu(event, choices())} />
      </div>
      {part && (part.word || part.slots.some(({ parts }) => parts[0]?.slots.length)) && (
        <div class="nested">
          <Rows part={part} prefix={`${label} `} />
        </div>
      )}
    </div>
  );
}

/** A fact or a variable: its value, until the user wants its other keys. */
function Brief({ slot, part, label }: { slot: Slot; part: Part; label: string }) {
  const [wanted, setWanted] = useState(false);
  const long = part.slots.some(({ entry }) => entry);
  return (
    <div class="stack">
      {!long && (
        <div class="inline">
          <Text slot={slot} part={part} label={label} />
          <IconButton icon={wanted ? "up" : "down"} label={`All the keys of ${label}`} action={part.slots.length > 0 && (() => setWanted(!wanted))} />
        </div>
      )}
      {(long || wanted) && (
        <div class="nested">
          <Rows part={part} prefix={`${label} `} />
        </div>
      )}
    </div>
  );
}

export function Value({ slot, part, label }: { slot: Slot; part?: Part; label: string }) {
  const { grammar, catalogue } = state.model.language;
  const shape = part?.shape ?? slot.item ?? slot.shape;
  const text = shown(part?.node ?? null);
  const choose = (option: string) => perform((edit) => write(edit, slot, part, option || null));
  const isFlag = shape === "flag" || (!slot.parameter?.key && catalogue.types.find(({ name }) => name === slot.parameter?.type)?.kind === "bool");
  if (isFlag && /^(|true|false)$/.test(text)) {
    const usual = slot.parameter?.default === "true";
    return (
      <input
        type="checkbox"
        aria-label={label}
        checked={text ? text === "true" : usual}
        onChange={({ currentTarget: { checked } }) => choose(checked === usual && !slot.required ? "" : String(checked))}
      />
    );
  }
  if (grammar.choices[shape]) return <Select label={label} value={text} options={["", ...grammar.choices[shape]]} choose={choose} />;
  const machine = machineOf(slot.owner);
  if (machine && (shape === "state name" || (shape === "initial" && !part))) {
    const isStart = shape === "initial" || slot.owner.shape === "start";
    const host = shape === "initial" ? slot.owner : slot.owner.parent;
    const near = isStart || host === machine ? host : host?.parent;
    const lost = text && !stateNamed(machine, text, near) && problemsIn(part)[0];
    return (
      <div class="field" data-problem={lost ? "error" : undefined}>
        <Select
          label={label}
          value={text}
          options={["", ...statesOf(isStart ? (host ?? machine) : machine).map((state) => nameFor(state, near))]}
          choose={choose}
        />
        {lost && <p class="flawed">{lost.text}</p>}
      </div>
    );
  }
  if (shape === "curve")
    return (
      <div class="stack">
        <CurveKind slot={slot} label={label} />
        {part?.word && (
          <div class="nested">
            <Rows part={part} prefix={`${label} `} />
          </div>
        )}
      </div>
    );
  if (shape === "condition" || shape === "effect" || shape === "test") return <Call slot={slot} part={part} label={label} />;
  if (part && (shape === "fact" || shape === "declaration")) return <Brief slot={slot} part={part} label={label} />;
  if (part?.slots.length && !isDrawn(part))
    return (
      <div class="nested">
        <Rows part={part} prefix={`${label} `} />
      </div>
    );
  return <Text slot={slot} part={part} label={label} />;
}

function Order({ part, label }: { part: Part; label: string }) {
  const keeping = (move: ReturnType<typeof shift>) =>
    move &&
    (() => {
      const before = state.selected;
      move();
      // The list stays in view, in place of the item that was moved.
      if (before && state.selected !== before)
        select(state.selected?.lineage.find(({ shape, from }) => shape === before.shape && from === before.from) ?? state.selected);
    });
  return (
    <span class="order">
      {(part.slot?.parts.length ?? 0) > 1 && <IconButton icon="up" label={`Move ${label} earlier`} action={keeping(shift(part, -1))} />}
      {(part.slot?.parts.length ?? 0) > 1 && <IconButton icon="down" label={`Move ${label} later`} action={keeping(shift(part, 1))} />}
      <IconButton icon="close" label={`Remove ${label}`} action={() => deletePart(part)} />
    </span>
  );
}

export function NameField({ part, label }: { part: Part; label: string }) {
  const { model } = state;
  return <Field label={label} value={part.name} atEnd write={(edit, name) => (rename(edit, model, part, name), warnOfTests(part.name))} />;
}

/** Adds to a list or a section, and puts the focus in what is new. */
export function append(slot: Slot, within = "#properties"): void {
  const { item = slot.shape, parts } = slot;
  const spot = { slot, index: parts.length };
  if (item === "behaviour")
    return openPalette({ spot: !slot.item && parts[0]?.short ? { slot: parts[0].slots[0], index: parts[0].slots[0].parts.length } : spot });
  const piece = { shape: item, name: slot.key === "patch" ? "path" : slot.key.replace(/s$/, ""), data: sample(state.model, item) };
  if (carriers.includes(item) || ["transition", "definition", "patch"].includes(item))
    return void (addPiece(piece, spot) && focusField(slot.named ? "name" : ""));
  if (perform((edit, model) => void (slot.named ? place(edit, model, spot, piece) : add(edit, spot, piece.data)))) {
    focusField(
      slot.named
        ? `name of ${piece.name}`
        : item === "consideration"
          ? `${slot.key} ${parts.length + 1} input`
          : parts.length > 0
            ? `${slot.key} ${parts.length + 1}`
            : slot.key,
      within,
      true,
    );
  }
}

export function Section({ slot, title = slot.key, within, children }: { slot: Slot; title?: string; within?: string; children?: ComponentChildren }) {
  const noun = slot.key.replace(/s$/, "");
  return (
    <section class="section">
      <div class="heading">
        <h3>{title}</h3>
        <IconButton icon="plus" label={`Add to ${title}`} action={() => append(slot, within)} />
      </div>
      {slot.parts.map((part, i) => {
        const label = part.name || `${slot.key} ${i + 1}`;
        if (isDrawn(part) || part.shape === "transition") {
          const target =
            part
              .all("go to")
              .map(({ node }) => node?.text)
              .join(", ") ||
            (part.all("interrupt").length > 0 && `interrupt with ${labelOf(part.all("interrupt")[0])}`);
          return (
            <div class="item listed" key={i}>
              <button class="link" onClick={() => select(part)}>
                {isDrawn(part) ? labelOf(part) : triggerOf(part)}
                {target && <span class="muted"> → {target}</span>}
              </button>
              <Order part={part} label={label} />
            </div>
          );
        }
        return slot.named ? (
          <div class="item named" key={i}>
            <NameField part={part} label={`name of ${noun}`} />
            <Value slot={slot} part={part} label={label} />
            <IconButton icon="close" label={`Remove ${label}`} action={() => deletePart(part)} />
          </div>
        ) : (
          <div class="item card" key={i}>
            <Rows part={part} prefix={`${label} `} />
            <Order part={part} label={label} />
          </div>
        );
      })}
      {children}
    </section>
  );
}

export function Row({ name, required, help, children }: { name: string; required?: boolean; help?: string; children: ComponentChildren }) {
  return (
    <div class="row">
      <span class={required ? "key required" : "key"} title={help ?? name}>
        {name}
      </span>
      {children}
    </div>
  );
}

function Arguments({ slot, prefix }: { slot: Slot; prefix: string }) {
  const [part] = slot.parts;
  const isKnown = state.model.offer(slot.owner.callee) ?? state.model.subtree(slot.owner);
  return (
    <>
      <Rows part={part} prefix={prefix} />
      {!isKnown && state.model.language.stubs && !prefix && (
        <Row name="parameter" key={part.slots.length}>
          <Field
            label="new parameter"
            value=""
            hint="a name to add"
            atEnd
            write={(edit, key) => put(edit, { key, shape: "anything", owner: part, entry: null, bare: false, node: null, parts: [], named: false }, "0")}
          />
        </Row>
      )}
    </>
  );
}

export function SlotRow({ slot, prefix = "" }: { slot: Slot; prefix?: string }) {
  const { key, parts, item, shape, owner } = slot;
  const label = prefix + key;
  if (shape === "arguments") return <Arguments slot={slot} prefix={prefix} />;
  if (parts[0]?.shape === owner.kind && owner.word) return <Rows part={parts[0]} prefix={prefix} />;
  if (parts[0]?.shape === "start" && parts[0].short)
    return (
      <Row name={key}>
        <Value slot={parts[0].slots[0]} part={parts[0].slots[0].parts[0]} label={label} />
      </Row>
    );
  if (slot.named || ["transition", "consideration", "behaviour", ...carriers].includes(item ?? ""))
    return <Section slot={slot} title={slot.key === owner.kind ? "children" : key} />;
  if (shape === "behaviour" || parts[0]?.shape === "behaviour") {
    return (
      <Row name={key} required={slot.required}>
        <div class="inline">
          {parts[0] ? (
            <button class="chip" onClick={() => select(parts[0])}>
              {labelOf(parts[0])}
            </button>
          ) : (
            <span class="muted grow">nothing</span>
          )}
          <IconButton icon="plus" label={`Add to ${label}`} action={() => append({ ...slot, shape: "behaviour" })} />
        </div>
      </Row>
    );
  }
  return (
    <Row name={key} required={slot.required} help={slot.parameter?.type && `${key}: ${slot.parameter.type}`}>
      <div class="stack">
        {(parts.length > 0 ? parts : [undefined]).map((part, i) => (
          <div class="inline" key={i}>
            <Value slot={slot} part={part} label={i > 0 ? `${label} ${i + 1}` : label} />
            {item &&
              part &&
              (i > 0 ? (
                <IconButton icon="close" label={`Remove ${label} ${i + 1}`} action={() => deletePart(part)} />
              ) : (
                <IconButton icon="plus" label={`Add to ${label}`} action={() => append(slot)} />
              ))}
          </div>
        ))}
      </div>
    </Row>
  );
}

export function Rows({ part, prefix = "", without = [] }: { part: Part; prefix?: string; without?: string[] }) {
  const [added, setAdded] = useState<string[]>([]);
  const offered = part.slots.filter(({ key, node }) => !without.includes(key) && (key !== "about" || node || !prefix));
  const isLong = offered.length > mostRows && part.shape === "patch";
  const slots = offered.filter(({ key, node }) => !isLong || node || added.includes(key));
  return (
    <>
      {slots.map((slot) => (
        <SlotRow key={slot.shape === "arguments" ? "arguments" : slot.key} slot={slot} prefix={prefix} />
      ))}
      {isLong && (
        <Row name="change">
          <Select
            label={`${prefix}key to change`}
            value=""
            options={["", ...offered.filter((slot) => !slots.includes(slot)).map(({ key }) => key)]}
            choose={(key) => {
              if (key.startsWith("add")) perform((edit) => void put(edit, part.get(key) as Slot, {}));
              setAdded([...added, key]);
            }}
          />
        </Row>
      )}
    </>
  );
}
