// The properties of what is selected, and the file's constants and variables.

import { around, convert, kinsOf, labelOf, rekey, retype, sample, wayToChooser } from "../model/gestures";
import { nameOf } from "../model/language";
import type { Part, Slot } from "../model/model";
import { namesFor } from "../model/names";
import { isDrawn } from "../model/picture";
import { put, rewrite } from "../model/slots";
import { commands, stage, subject } from "./commands";
import { Field } from "./field";
import { NameField, Row, Rows, Section, Select, SlotRow, Value } from "./form";
import { IconButton } from "./icons";
import { openMenu, type Choice } from "./menu";
import { isSelectable, perform, select, session, state } from "./state";

const triggers = ["when", "on", "after", "eventless"];
const paradigms = { Tree: "selector", Machine: "machine", Reasoner: "reasoner", Planner: "planner" };
const helps: Record<string, string | undefined> = {
  state: "Runs its behaviour until a transition leads out of it.",
  transition: "Transitions are tested in order, and the first that fires is taken.",
  option: "Its score comes of its considerations and its weight.",
  action: "A step that a plan can take, when what it needs holds.",
  goal: "The planner pursues the best goal that it can reach.",
  definition: "A behaviour under a name, for use anywhere.",
  patch: "Changes what its path names in an included brain.",
};

export function menuFor(part: Part): Choice[][] {
  return commands.map((group) =>
    group.flatMap(({ label, keys, on }) => {
      const action = on(part);
      return action ? [{ label, keys, action }] : [];
    }),
  );
}

function Paradigm({ slot, part }: { slot?: Slot; part?: Part }) {
  const chooser = part && wayToChooser(state.model, part).at(-1);
  const now = chooser && chooser.body !== chooser ? chooser.kind : part && "selector";
  const change = (key: string) =>
    perform((edit, model) => {
      const word = model.word("behaviour", key);
      return word && (part ? convert(edit, model, part, word) : slot && put(edit, slot, around(model, word, [])));
    });
  return (
    <div class="group paradigms" role="group" aria-label="Paradigm">
      {Object.entries(paradigms).map(([label, key]) => (
        <button
          key={key}
          data-sort={key === "selector" ? "composite" : key}
          aria-pressed={now === key}
          title={`Have a ${label.toLowerCase()} choose among the same moves`}
          onClick={() => (stage.focus(), now === key || change(key))}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function Trigger({ part }: { part: Part }) {
  const slot = triggers.map((key) => part.get(key)).find((slot) => slot?.entry);
  const choose = (key: string) =>
    perform((edit, model) => {
      const [next] = part.slots.filter((other) => other.key === key);
      const data = key === "when" ? "false" : sample(model, next.shape);
      if (slot) rekey(edit, slot, key, data);
      else put(edit, next, data);
    });
  return (
    <div class="row trigger">
      <Select label="Kind of trigger" value={slot?.key ?? ""} options={triggers} choose={choose} />
      {slot && <Value key={slot.key} slot={slot} part={slot.parts.length > 1 ? undefined : slot.parts[0]} label="Trigger" />}
    </div>
  );
}

/** The keys of a state that do not go with those that it has. */
function unfitFor(part: Part): string[] {
  const sorts = ["states", "regions", "final", "history"];
  const given = sorts.find((key) => part.get(key)?.entry);
  const unfit = given ? sorts.filter((key) => key !== given) : ["states", "regions"];
  return [...unfit, ...(given === "states" ? [] : ["initial"])].filter((key) => !part.get(key)?.entry);
}

function Subject({ part }: { part: Part }) {
  const { model } = state;
  const definition = model.subtree(part);
  const kins = kinsOf(model, part).map(nameOf);
  const help = part.word?.help ?? model.offer(part.callee)?.help ?? definition?.text("about") ?? helps[part.shape];
  const [inner, name] = [part.get("states")?.entry ? part.get("states") : part.get("regions"), part.get("name")];
  const manyEvents = part.all("on").length > 1;
  const without =
    part.shape === "state"
      ? unfitFor(part)
      : part.shape === "transition"
        ? triggers.filter((key) => !(manyEvents && key === "on"))
        : ["name", ...(definition && !part.get("variables")?.node ? ["variables"] : []), ...(part.body === part ? [] : ["about"])];
  return (
    <>
      <div class="title" data-sort={part.shape === "transition" ? "state" : state.figure?.sort}>
        <h2>{part.shape === "transition" ? "transition" : labelOf(part)}</h2>
        <div class="tools">
          {commands
            .flat()
            .filter(({ icon }) => icon)
            .map(({ icon = "", label, keys, on }) => {
              const action = on(part);
              return action && <IconButton key={label} icon={icon} label={label} keys={keys} action={() => (stage.focus(), action())} />;
            })}
          <IconButton icon="more" label="All commands" action={(event) => openMenu(event, menuFor(part))} />
        </div>
      </div>
      {help && <p class="help">{help}</p>}
      {state.problems
        .filter((problem) => problem.subject === part && (problem.part === part || problem.part?.slots.length))
        .map(({ text, warning }) => (
          <p class="flawed banner" data-problem={warning ? "warning" : "error"}>
            {text}
          </p>
        ))}
      {model.patchesOf(part).map((patch) => (
        <p class="help">
          <button class="link elsewhere" onClick={() => select(patch)}>
            {patch.file} patches it
          </button>
        </p>
      ))}
      {part.shape === "state" && !part.get("final")?.entry && !part.get("history")?.entry && !inner?.entry && (
        <Paradigm slot={part.get("do")} part={part.all("do")[0]} />
      )}
      {part.shape === "behaviour" && (part.body !== part || part.slots[0]?.item) && <Paradigm part={part} />}
      {part.key && (
        <Row name={part.shape === "patch" ? "path" : "name"}>
          <NameField part={part} label="name" />
        </Row>
      )}
      {definition && (
        <Row name="subtree">
          <NameField part={definition} label="subtree name" />
        </Row>
      )}
      {!part.word && !definition && part.shape === "behaviour" && (
        <Row name="runs">
          <Field
            label="runs"
            value={part.head?.text ?? part.node?.text ?? ""}
            atEnd
            names={(text) => namesFor(model, part, "", "behaviour", text)}
            write={(edit, text) => text && (part.head ? edit.respell(new Map([[part.head, text]])) : rewrite(edit, part, text))}
          />
        </Row>
      )}
      {kins.length > 1 && (
        <Row name="kind">
          <Select
            label="kind"
            value={part.kind}
            options={kins}
            choose={(kind) => perform((edit) => retype(edit, part, model.word("behaviour", kind) ?? kinsOf(model, part)[0]))}
          />
        </Row>
      )}
      {name && <SlotRow slot={name} />}
      {part.shape === "state" && inner?.entry && (
        <Row name="inside">
          <Select label="inside" value={inner.key} options={["states", "regions"]} choose={(key) => perform((edit) => rekey(edit, inner, key))} />
        </Row>
      )}
      {part.shape === "transition" && !manyEvents && <Trigger part={part} />}
      <Rows part={part} without={without} />
    </>
  );
}

export function Properties() {
  const part = subject();
  if (!part) {
    return (
      <div class="vacant">
        <h2>{state.figure?.hole ? "Something goes here" : "Nothing is selected"}</h2>
        <p>{state.figure?.hole ? "Choose it from the palette, or drag it here." : "Click a node or an arrow, or put the cursor in the text."}</p>
        <dl>
          {[
            ["A", "add a node"],
            ["↑ ↓ ← →", "move about"],
            ["Enter", "edit the properties"],
            ["Space", "fold"],
            ["F", "fit"],
            ["Shift+F10", "all commands"],
          ].map(([keys, what]) => (
            <>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{what}</dd>
            </>
          ))}
        </dl>
      </div>
    );
  }
  const trail = part.lineage
    .slice(1)
    .filter((above) => isSelectable(above) && (above.key || above === part.parent || !isDrawn(above)))
    .reverse();
  return (
    <>
      <nav class="trail" aria-label="Path">
        {part.file !== session.file && <span class="elsewhere">{part.file}</span>}
        {trail.map((above) => (
          <button class="link" onClick={() => select(above)}>
            {labelOf(above)}
          </button>
        ))}
      </nav>
      <Subject key={part.shape} part={part} />
    </>
  );
}

export function Data() {
  return state.model.files.map((file) => (
    <div key={file.file} data-file={file.file}>
      {state.model.files.length > 1 && <h2 class="file">{file.file}</h2>}
      {file.slots
        .filter(({ key }) => ["constants", "variables", "conditions"].includes(key))
        .map((slot) => (
          <Section key={slot.key} slot={slot} within={`#data [data-file=${JSON.stringify(file.file)}]`} />
        ))}
      <section class="section">
        {file.slots
          .filter(({ key }) => key === "include" || key === "about")
          .map((slot) => (
            <SlotRow key={slot.key} slot={slot} />
          ))}
      </section>
    </div>
  ));
}
