// What the user must know or decide: conflicts, work left by another tab, and how to begin.

import { complain } from "../../../debugger/page/api.js";
import { Speller, type Data, Flow } from "../text/spell";
import { discard, others, restore } from "./drafts";
import { closeReplay, isReplaying } from "./live";
import { ask, reasonOf } from "./server";
import { goTo, session, state, update, workspace } from "./state";

const consider = (input: string, range: string[]) => [new Flow({ input, range })];
const tree = { "reactive selector": [{ guard: "sees player", do: "attack" }, "patrol"] };
const reasoner = {
  reasoner: {
    options: { swing: { do: "swing", consider: consider("distance", ["6", "1"]) }, throw: { do: "throw", consider: consider("distance", ["2", "10"]) } },
  },
};
const planner = {
  planner: {
    facts: { near: "distance < 3", blows: "0" },
    actions: { "close in": { gives: "near", do: "approach" }, strike: { needs: "near", gives: "blows += 1", do: "swing" } },
    goals: { win: { wants: "blows >= 3" } },
    fallback: "taunt",
  },
};
const phase = (behaviour: Data, when: string, next: string) => ({ do: { forever: behaviour }, transitions: [{ when, "go to": next }] });

const templates: [string, string, string, Data][] = [
  ["Nothing", "leaf", "Begin with an empty brain.", null],
  ["Tree", "composite", "A guard who patrols, and attacks on sight.", tree],
  [
    "Machine",
    "machine",
    "Two states, and the ways between them.",
    { machine: { states: { calm: phase("patrol", "sees player", "angry"), angry: phase("attack", "not sees player", "calm") } } },
  ],
  [
    "Boss",
    "reasoner",
    "Three phases: a tree, a reasoner and a planner.",
    {
      machine: {
        states: { "phase 1": phase(tree, "hp < 0.66", "phase 2"), "phase 2": phase(reasoner, "hp < 0.33", "phase 3"), "phase 3": { do: { forever: planner } } },
      },
    },
  ],
];

function begin(brain: Data): void {
  workspace.change([[session.file, new Speller({ json: /\.json$/i.test(session.file), step: "  " }).whole({ wits: "1", brain })]]);
  update();
}

function convert(): void {
  ask<string>("convert", {}).then(
    () => location.reload(),
    (error: unknown) => complain(reasonOf(error)),
  );
}

/** Returns what covers the picture, if there can be none yet. */
export function welcome() {
  const base = workspace.bases.get(session.file);
  const isEmpty = workspace.texts.get(session.file)?.trim() === "";
  if (base?.foreign) {
    return (
      <div>
        <h2>{session.file} is in another tool's format</h2>
        <p>
          The editor works on YAML and JSON. It can write this brain as {session.file.replace(/\.\w+$/, "")}.yaml and go on with that. The original stays as it
          is.
        </p>
        <button class="primary" onClick={convert}>
          Convert to YAML
        </button>
      </div>
    );
  }
  if (base?.locked && isEmpty)
    return (
      <div>
        <h2>{session.file} cannot be edited</h2>
        <p>The reason is that {base.locked}.</p>
      </div>
    );
  return (
    base &&
    isEmpty && (
      <div>
        <h2>Begin {session.file}</h2>
        <p>Nothing is written until you save.</p>
        <div class="templates">
          {templates.map(([name, sort, help, brain]) => (
            <button data-sort={sort} onClick={() => begin(brain)}>
              <b>{name}</b>
              <span>{help}</span>
            </button>
          ))}
        </div>
      </div>
    )
  );
}

function resolve(name: string, text: string): void {
  workspace.resolve(name, text);
  update();
}

export function Notices() {
  const { offline, files } = state;
  return (
    <>
      {offline && (
        <div class="notice broken">
          <p>
            <b>The editor's server cannot be reached.</b> Your work is kept in this browser, and can be saved when it is back.
          </p>
        </div>
      )}
      {[...workspace.conflicts].map(([name, { text, version }]) => {
        const merged = version ? workspace.merged(name) : null;
        return (
          <div class="notice gone" key={name}>
            <p>
              <b>
                {name} has {version ? "changed on disk" : "been deleted"}
              </b>
              {version ? ", and you have changes of your own. The text shows how yours differs." : ". This page still has it."}
            </p>
            {merged !== null && <button onClick={() => resolve(name, merged)}>Keep both</button>}
            <button onClick={() => resolve(name, workspace.texts.get(name) ?? "")}>Keep mine</button>
            {version && <button onClick={() => resolve(name, text)}>Take the disk's</button>}
          </div>
        );
      })}
      {others.map((draft) => (
        <div class="notice gone" key={draft.key}>
          <p>
            <b>Another tab has unsaved work</b> on {Object.keys(draft.files).join(", ")}, from {new Date(draft.time).toLocaleString()}.
          </p>
          <button onClick={() => restore(draft)}>Restore it</button>
          <button onClick={() => discard(draft)}>Discard it</button>
        </div>
      ))}
      {files
        .filter((name) => workspace.bases.get(name)?.locked && name in workspace.drafts)
        .map((name) => (
          <div class="notice broken" key={name}>
            <p>
              <b>{name} cannot be saved:</b> {workspace.bases.get(name)?.locked}.
            </p>
          </div>
        ))}
      {state.verdict.texts === workspace.texts &&
        Object.keys(workspace.drafts)
          .filter((name) => !files.includes(name))
          .map((name) => (
            <div class="notice gone" key={name}>
              <p>
                <b>{name} is no longer included,</b> so its changes are not being saved.
              </p>
              <button onClick={() => (workspace.change([[name, workspace.bases.get(name)?.text ?? ""]]), update())}>Discard them</button>
            </div>
          ))}
      {isReplaying() && (
        <div class="notice gone">
          <p>
            <b>This is a replay.</b> Drag the timeline to see each frame.
          </p>
          <button onClick={closeReplay}>Back to the live brain</button>
        </div>
      )}
    </>
  );
}

/** Says why the picture is not following the text. */
export function Stale() {
  const { broken } = state;
  const at = broken?.error?.at ?? 0;
  return (
    broken && (
      <button class="stale" onClick={() => goTo({ file: broken.name, at })}>
        {broken.name} is not valid at line {broken.lineOf(at)}, so the picture waits. <span class="muted">{broken.error?.text}</span>
      </button>
    )
  );
}
