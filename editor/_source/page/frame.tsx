// The bars and the tabs around the panels.

import { complain } from "../../../debugger/page/api.js";
import { labelOf } from "../../../debugger/page/text.js";
import type { Figure } from "../model/picture";
import { fit, foldAll } from "./canvas";
import { save, saving, unsaved } from "./disk";
import { IconButton } from "./icons";
import { Planner } from "./planner";
import { Reasoner } from "./reasoner";
import { ask, reasonOf } from "./server";
import { goTo, selectFigure, session, state, update, workspace } from "./state";
import { Tests } from "./tests";
import { showDock, showSide, ui } from "./ui";

export function travel(way: "undo" | "redo"): void {
  workspace[way]();
  update();
}

export function FileBar() {
  return (
    <>
      <h1 class="name" title={session.path}>
        {session.file}
      </h1>
      <div class="group">
        <IconButton icon="undo" label="Undo" keys="Ctrl+Z" action={workspace.past.length > 0 && (() => travel("undo"))} />
        <IconButton icon="redo" label="Redo" keys="Ctrl+Shift+Z" action={workspace.future.length > 0 && (() => travel("redo"))} />
      </div>
    </>
  );
}

export function SaveBar() {
  const errors = state.problems.filter(({ warning }) => !warning).length;
  const warnings = state.problems.length - errors;
  const isSaved = unsaved().length === 0;
  const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;
  return (
    <>
      {session.previews && (
        <IconButton icon="restart" label="Start the brain again" action={() => ask("restart", {}).catch((error: unknown) => complain(reasonOf(error)))} />
      )}
      <button
        id="verdict"
        data-problem={errors > 0 ? "error" : warnings > 0 ? "warning" : undefined}
        data-checked={state.verdict.texts === workspace.texts}
        title={errors > 0 ? "The last version that loaded is still running" : undefined}
        onClick={() => showDock("Problems")}
      >
        {errors > 0 ? count(errors, "error") : warnings > 0 ? count(warnings, "warning") : "No problems"}
      </button>
      {!session.previews && (
        <label title="Save each change that loads, so that the game takes it up at once">
          <input
            type="checkbox"
            role="switch"
            checked={saving.automatic}
            onChange={({ currentTarget: { checked } }) => ((saving.automatic = checked), checked && errors === 0 ? void save() : update())}
          />
          Save as I edit
        </label>
      )}
      <IconButton icon="code" label="Show the text" pressed={ui.text} action={() => ((ui.text = !ui.text), update())} />
      <button id="save" class={isSaved ? "" : "primary"} disabled={isSaved} title="Save (Ctrl+S)" onClick={() => void save()}>
        {isSaved && workspace.bases.get(session.file)?.version ? "Saved" : "Save"}
      </button>
    </>
  );
}

function find({ key, currentTarget }: KeyboardEvent): void {
  const wanted = (currentTarget as HTMLInputElement).value.trim().toLowerCase();
  const matches = state.picture.nodes.filter((figure) => labelOf(figure).toLowerCase().includes(wanted));
  if (key === "Enter" && matches.length === 0) complain(`No node's name contains “${wanted}”.`);
  else if (key === "Enter") selectFigure(matches.find(({ id }) => id > (state.figure?.id ?? -1)) ?? matches[0]);
}

export function Tools() {
  return (
    <>
      <input id="find" type="search" placeholder="Find a node" aria-label="Find a node; Enter goes to the next match" onKeyDown={find} />
      <div class="group">
        {session.previews && state.root?.shape === "definition" && (
          <button aria-pressed={state.alone} title="Run this subtree in place of the brain" onClick={() => ((state.alone = !state.alone), update())}>
            Run alone
          </button>
        )}
        <button title="Show all of it (F)" onClick={fit}>
          Fit
        </button>
        <button onClick={() => foldAll(true)}>Fold all</button>
        <button onClick={() => foldAll(false)}>Unfold</button>
      </div>
    </>
  );
}

function Tabs({
  label,
  names,
  open,
  choose,
  note,
}: {
  label: string;
  names: string[];
  open: string;
  choose: (name: string) => void;
  note?: (name: string) => string | number | false;
}) {
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!by) return;
    choose(names.at((names.indexOf(open) + by) % names.length) ?? open);
    (currentTarget as Element).querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {names.map((name) => (
        <button key={name} role="tab" aria-selected={name === open} tabIndex={name === open ? 0 : -1} onClick={() => choose(name)}>
          {name}
          {note?.(name) && <small>{note(name)}</small>}
        </button>
      ))}
    </div>
  );
}

export function SideTabs() {
  return <Tabs label="Panels" names={["Properties", "Data", "Debug"]} open={ui.side} choose={showSide} />;
}

export function FileTabs() {
  const names = state.files.filter((name) => workspace.texts.has(name));
  return (
    <Tabs
      label="Files"
      names={names}
      open={names.includes(workspace.cursor.file) ? workspace.cursor.file : names[0]}
      choose={(file) => goTo({ file, at: -1 })}
      note={(name) => name in workspace.drafts && "unsaved"}
    />
  );
}

/** Returns the reasoner or the planner that the selection is in, or else the first in the selection or in the picture. */
function hostOf(sort: string, anywhere: boolean): Figure | undefined {
  const {
    picture: { nodes },
    figure,
  } = state;
  const hosts = nodes.filter(({ part, hole }) => !hole && part.word && part.kind === sort);
  const around = figure ? hosts.findLast(({ id, end }) => id <= figure.id && figure.id < end) : undefined;
  return around ?? (anywhere ? (hosts.find(({ id }) => id > (figure?.id ?? 0)) ?? hosts[0]) : undefined);
}

let entered = "";

/** Opens the panel of a reasoner or a planner when the selection comes into it. */
export function followHost(): void {
  const host = [hostOf("reasoner", false), hostOf("planner", false)].reduce((a, b) => (a && (!b || a.id > b.id) ? a : b));
  if (host && host.key !== entered && ["Timeline", "Curves", "Actions"].includes(ui.dock)) ui.dock = host.sort === "reasoner" ? "Curves" : "Actions";
  entered = host?.key ?? "";
}

export function DockTabs() {
  return (
    <>
      <Tabs
        label="Tools"
        names={["Timeline", "Curves", "Actions", "Tests", "Problems"]}
        open={ui.dock}
        choose={showDock}
        note={(name) => name === "Problems" && (state.problems.length || false)}
      />
      <IconButton
        icon={ui.dockOpen ? "down" : "up"}
        label={ui.dockOpen ? "Hide the panel" : "Show the panel"}
        action={() => ((ui.dockOpen = !ui.dockOpen), update())}
      />
    </>
  );
}

export function Dock() {
  if (ui.dock === "Tests") return <Tests />;
  if (ui.dock === "Problems") {
    return state.problems.length === 0 ? (
      <p class="hint">There are no mistakes and no warnings.</p>
    ) : (
      state.problems.map(({ source, text, warning, place }) => (
        <button class="problem" data-problem={warning ? "warning" : "error"} onClick={() => place && goTo(place)}>
          <span>{text}</span>
          <span class="muted">{source}</span>
        </button>
      ))
    );
  }
  const sort = ui.dock === "Curves" ? "reasoner" : "planner";
  const host = hostOf(sort, true);
  if (!host) return <p class="hint">There is no {sort} in this picture. Add one from the palette, or select a state and change its paradigm.</p>;
  return sort === "reasoner" ? <Reasoner host={host} /> : <Planner key={host.key} host={host} />;
}
