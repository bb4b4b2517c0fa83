// A planner as a table of its actions and goals against its facts, with the plan for the facts that the user assumes.

import { useEffect, useState } from "preact/hooks";
import { cellOf, clausesOn, setCell } from "../model/clauses";
import { isMerged, sourceOf } from "../model/link";
import type { Part, Slot } from "../model/model";
import type { Figure } from "../model/picture";
import { clear, put } from "../model/slots";
import { shown, typed } from "../text/spell";
import { append } from "./form";
import { ask, reasonOf } from "./server";
import { perform, selectFigure, state, workspace } from "./state";

interface Answer {
  facts: Record<string, string | undefined>;
  goal: string;
  steps?: string[];
  cost: number;
  declined?: [string, string][];
}

/** A plain input, since a table has many. It is written on Enter, or when the focus leaves. */
function Input({ label, value, hint, flawed, write }: { label: string; value: string; hint?: string; flawed?: string; write: (text: string) => unknown }) {
  const [draft, setDraft] = useState<string | null>(null);
  const finish = () => {
    if (draft !== null && draft.trim() !== value) write(draft.trim());
    setDraft(null);
  };
  return (
    <input
      aria-label={label}
      title={flawed ?? label}
      aria-invalid={Boolean(flawed)}
      placeholder={hint}
      value={draft ?? value}
      size={Math.max(3, (draft ?? value).length)}
      autocomplete="off"
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onBlur={finish}
      onKeyDown={({ key }) => (key === "Enter" ? finish() : key === "Escape" && setDraft(null))}
    />
  );
}

function Cell({ slot, fact, isFlag }: { slot?: Slot; fact: string; isFlag: boolean }) {
  if (!slot) return null;
  const value = cellOf(slot, fact);
  const label = `${slot.owner.name} ${slot.key} ${fact}`;
  const flawed = state.problems.find(({ part }) => clausesOn(slot, fact).some((clause) => clause === part))?.text;
  const write = (text: string) => perform((edit) => setCell(edit, slot, fact, text));
  const next = { "": "yes", yes: "no", no: "" }[value];
  return (
    <span class={`cell ${slot.key}`} data-value={value}>
      {isFlag && next !== undefined ? (
        <button aria-label={`${label}: ${value || "nothing"}`} title={flawed ?? label} onClick={() => write(next)}>
          {value}
        </button>
      ) : (
        <Input label={label} value={value} flawed={flawed} write={write} />
      )}
    </span>
  );
}

/** Guesses from its value, or else from how it is written, whether a fact is true or false. */
function isFlag(planner: Part, fact: Part, value: string | undefined): boolean {
  if (["holds", "for each", "values"].some((key) => fact.get(key)?.node)) return false;
  const cells = [...planner.all("actions"), ...planner.all("goals")].flatMap(({ slots }) =>
    slots.filter(({ item }) => item === "clause").map((slot) => cellOf(slot, fact.name)),
  );
  return (
    !cells.some((cell) => /[<>=]/.test(cell)) && (value ? /^(true|false)$/.test(value) : !/^(-?\d+$|int\()/.test(fact.text("value") || fact.text("sense")))
  );
}

export function Planner({ host }: { host: Figure }) {
  const { model, picture, root } = state;
  const planner = host.part.body;
  const facts = planner.all("facts");
  const [assumed, setAssumed] = useState<Record<string, string>>({});
  const [answer, setAnswer] = useState<Answer | string>("Planning…");
  const [values, setValues] = useState<Answer["facts"]>({});
  useEffect(() => {
    const stop = new AbortController();
    const wrappers = [host];
    while (isMerged(picture, wrappers[0].id)) wrappers.unshift(picture.nodes[wrappers[0].parent]);
    const sources = wrappers.map(({ part }) => sourceOf(model, { file: part.file, at: part.from }));
    const given = Object.fromEntries(Object.entries(assumed).filter(([name, value]) => value && facts.some((fact) => fact.name === name)));
    ask<Answer>("plan", { drafts: workspace.drafts, sources, subtree: root?.shape === "definition" ? root.name : "", facts: given }, stop.signal).then(
      (answer) => (setAnswer(answer), setValues(answer.facts)),
      (error: unknown) => stop.signal.aborted || setAnswer(reasonOf(error)),
    );
    return () => stop.abort();
  }, [model, assumed]);

  const flags = facts.map((fact) => isFlag(planner, fact, values[fact.name]));
  const steps = typeof answer === "string" ? [] : (answer.steps ?? []);
  const rowOf = (figure: Figure, keys: string[], last: string) => {
    const { part } = figure;
    const slot = part.get(last);
    const order = steps.flatMap((step, i) => (part.shape === "action" && (step === part.name || step.startsWith(`${part.name}(`)) ? [i + 1] : []));
    return (
      <tr key={figure.key} class={state.figure === figure ? "selected" : ""}>
        <th scope="row">
          <button class="link" onClick={() => selectFigure(figure)}>
            {part.name}
          </button>
          {order.length > 0 && (
            <span class="step" title="Its places in the plan">
              {order.join(" ")}
            </span>
          )}
        </th>
        {facts.map(({ name }, i) => (
          <td key={name}>
            <div>
              {keys.map((key) => (
                <Cell key={key} slot={part.get(key)} fact={name} isFlag={flags[i]} />
              ))}
            </div>
          </td>
        ))}
        <td>
          {slot && (
            <span class="cell">
              <Input
                label={`${last} of ${part.name}`}
                value={shown(slot.node)}
                hint={last === "cost" ? "1" : "0"}
                write={(text) => perform((edit) => void (text ? put(edit, slot, typed(text)) : clear(edit, slot)))}
              />
            </span>
          )}
        </td>
      </tr>
    );
  };
  const rows = (shape: string) => host.children.map((id) => picture.nodes[id]).filter(({ part, hole }) => !hole && part.shape === shape);
  const adder = (key: string, label: string) => (
    <button onClick={() => (selectFigure(host), append(planner.get(key) as Slot))} disabled={!planner.get(key)}>
      {label}
    </button>
  );
  return (
    <div class="planner">
      <div class="sheet">
        <table>
          <thead>
            <tr>
              <th scope="col" class="corner">
                <i class="needs">needs</i>
                <i class="gives">gives</i>
              </th>
              {facts.map(({ name }) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
              <th scope="col">cost</th>
            </tr>
            <tr class="assumed">
              <th scope="row">Suppose</th>
              {facts.map(({ name }, i) => {
                const value = assumed[name] || (values[name] ?? "");
                return (
                  <td key={name}>
                    {flags[i] ? (
                      <input
                        type="checkbox"
                        role="switch"
                        aria-label={`Suppose ${name}`}
                        checked={value === "true"}
                        onChange={({ currentTarget: { checked } }) => setAssumed({ ...assumed, [name]: String(checked) })}
                      />
                    ) : (
                      <Input label={`Suppose ${name}`} value={value} write={(text) => setAssumed({ ...assumed, [name]: text })} />
                    )}
                  </td>
                );
              })}
              <td />
            </tr>
          </thead>
          <tbody>{rows("action").map((figure) => rowOf(figure, ["needs", "gives"], "cost"))}</tbody>
          <tbody class="goals">
            <tr>
              <th scope="colgroup" colSpan={facts.length + 1}>
                Goals
              </th>
              <th scope="col">priority</th>
            </tr>
            {rows("goal").map((figure) => rowOf(figure, ["wants"], "priority"))}
          </tbody>
        </table>
        <div class="adders">
          {adder("facts", "Add a fact")}
          {adder("actions", "Add an action")}
          {adder("goals", "Add a goal")}
        </div>
      </div>
      <section class="answer" aria-label="Plan" aria-live="polite" tabIndex={0}>
        <h3>{steps.length > 0 ? "Plan" : "No plan"}</h3>
        {typeof answer === "string" ? (
          <p class="hint">{answer.split("\n")[0]}</p>
        ) : (
          <>
            {steps.length > 0 && (
              <p>
                To <b>{answer.goal}</b>, at a cost of {answer.cost}
              </p>
            )}
            {steps.length > 0 && (
              <ol>
                {steps.map((step) => (
                  <li>{step}</li>
                ))}
              </ol>
            )}
            {answer.declined?.map(([goal, why]) => (
              <p class="why-not">
                <b>{goal}</b>: {why}
              </p>
            ))}
          </>
        )}
      </section>
    </div>
  );
}
