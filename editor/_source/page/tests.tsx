// Running and exploring the brain's test files, against what has not been saved yet.

import { complain } from "../../../debugger/page/api.js";
import { useEffect } from "preact/hooks";
import type { Texts } from "../model/link";
import type { File } from "../model/workspace";
import { openReplay } from "./live";
import { ask, coalesced, reasonOf } from "./server";
import { session, update, workspace } from "./state";
import { showDock } from "./ui";

interface Outcome {
  summary: string;
  failures?: { source: string; text: string; detail: string; replay: { test: string } }[];
  notes?: string[];
}

interface Trial {
  texts: Texts;
  /** That of the test's own file. */
  version?: string;
  /** It is set while the server is at work. */
  stop?: AbortController;
  outcome?: Outcome;
  error?: string;
}

const listInterval = 1500;

/** Each test's version on disk, by its name. */
let versions: Record<string, string | undefined> | null = null;
const trials = new Map<string, Trial>();

async function versionsOf(names: string[]): Promise<Record<string, string>> {
  const files = await ask<Record<string, File>>("files", Object.fromEntries(names.map((name) => [name, null])));
  return Object.fromEntries(names.map((name) => [name, files[name].version]));
}

/** Tests are written in another program, while the panel is open. */
const list = coalesced(async () => {
  const now = await ask<string[]>("tests", {})
    .then(versionsOf)
    .catch(() => versions);
  if (JSON.stringify(now) === JSON.stringify(versions)) return;
  versions = now;
  update();
});

/** The editor writes no tests, so it says which of them a rename has left behind. */
export function warnOfTests(old: string): void {
  ask<string[]>("tests", { mentioning: old }).then(
    (names) => names.length > 0 && complain(`“${old}” is still in ${names.join(", ")}. The editor does not change tests, so rename it there too.`),
    () => undefined, // a notice says that the server has gone
  );
}

async function begin(how: "test" | "explore", test: string): Promise<void> {
  trials.get(test)?.stop?.abort();
  const stop = new AbortController();
  const trial: Trial = { texts: workspace.texts, stop };
  trials.set(test, trial);
  update();
  try {
    trial.version = (await versionsOf([test]))[test];
    versions = { ...versions, [test]: trial.version };
    trial.outcome = await ask<Outcome>(how, { drafts: workspace.drafts, test }, stop.signal);
  } catch (error) {
    trial.error = stop.signal.aborted ? "Stopped." : reasonOf(error);
  }
  trial.stop = undefined;
  update();
}

function show(replay: { test: string }): void {
  openReplay(replay).then(
    () => showDock("Timeline"),
    (error: unknown) => complain(reasonOf(error)),
  );
}

export function Tests() {
  useEffect(() => {
    list();
    const timer = setInterval(list, listInterval);
    return () => clearInterval(timer);
  }, []);
  const names = versions && Object.keys(versions);
  if (!names?.length) {
    const base = session.file.replace(/^.*\//, "");
    return (
      <p class="hint">
        {names
          ? `No test names this brain. Put one beside it, such as ${base.replace(/\.\w+$/, "")}.test.yaml, that begins “brain: ${base}”.`
          : "Looking for tests…"}
      </p>
    );
  }
  return names.map((name) => {
    const { texts, version, stop, outcome, error } = trials.get(name) ?? {};
    const tone = error || outcome?.failures ? "bad" : outcome?.summary.startsWith("Not") ? "unsure" : "good";
    const since = version !== versions?.[name] ? "the test changed" : texts !== workspace.texts && "the last edit";
    return (
      <section key={name} class="trial" aria-label={name}>
        <div class="line">
          <b>{name}</b>
          <span role="status" class={stop || since ? "muted" : tone}>
            {stop ? "Running…" : outcome?.summary}
            {outcome && since && `, before ${since}`}
          </span>
          <div class="group">
            {stop && <button onClick={() => stop.abort()}>Stop</button>}
            <button title="Play its steps, and check its claims" onClick={() => begin("test", name)}>
              Run
            </button>
            <button title="Try every order of its inputs and events" onClick={() => begin("explore", name)}>
              Explore
            </button>
            <button title="Open its steps in the timeline" onClick={() => show({ test: name })}>
              Replay
            </button>
          </div>
        </div>
        {error && <pre class="bad">{error}</pre>}
        {outcome?.failures?.map(({ source, text, detail, replay }) => (
          <div class="failure">
            <p>
              <span class="muted">{source}</span> {text}{" "}
              <button class="link frame" onClick={() => show(replay)}>
                Open in the timeline
              </button>
            </p>
            {detail && <pre>{detail}</pre>}
          </div>
        ))}
        {outcome?.notes && (
          <ul class="notes">
            {outcome.notes.map((note) => (
              <li>{note}</li>
            ))}
          </ul>
        )}
      </section>
    );
  });
}
