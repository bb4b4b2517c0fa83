// Keeping up with the server: its verdict on each edit, the files on disk, and saving.

import { complain } from "../../../debugger/page/api.js";
import type { File } from "../model/workspace";
import { ask, coalesced, Declined, reasonOf } from "./server";
import { session, state, update, workspace, type Report } from "./state";

const pollInterval = 500;

export const saving = { automatic: false };

/** Reading and saving take turns, or a page could take its own save for another's. */
let turn: Promise<unknown> = Promise.resolve();

function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = turn.then(task);
  turn = result.catch(() => undefined);
  return result;
}

/** Takes up whatever has changed on disk. */
export function read(): Promise<void> {
  return inTurn(async () => {
    const names = new Set([...state.files, ...Object.keys(workspace.drafts)]);
    const known = [...names].map((name) => [name, workspace.conflicts.get(name) ?? workspace.bases.get(name)] as const);
    const changed = await ask<Record<string, File>>(
      "files",
      Object.fromEntries(known.map(([name, file]) => [name, file ? { version: file.version, locked: file.locked } : null])),
    );
    for (const [name, file] of Object.entries(changed)) workspace.arrive(name, file);
    if (Object.keys(changed).length === 0) return;
    checked = null; // a file that the page cannot edit may be part of the brain
    update();
  });
}

let checked: { texts: object; subtree: string } | null = null;

export const check = coalesced(async () => {
  const [{ texts, drafts, saved }, subtree] = [
    workspace,
    state.root?.shape === "definition" && (state.alone || state.model.section("brain").length === 0) ? state.root.name : "",
  ];
  if (checked?.texts === texts && checked.subtree === subtree) return;
  try {
    const { files, problems = [] } = await ask<{ files: string[]; problems?: Report[] }>("check", { drafts, subtree });
    const loads = problems.every(({ warning }) => warning);
    checked = { texts, subtree };
    // The includes of a file that is not YAML are not known, and have not gone.
    state.files = state.broken ? [...new Set([...state.files, ...files])] : files;
    state.verdict = { texts, reports: problems };
    if (loads && (session.previews || Object.keys(drafts).length === 0)) state.running = texts;
    else if (!files.every((name) => state.running.has(name))) state.running = new Map([...saved, ...state.running]);
    if (!files.every((name) => texts.has(name))) await read();
    update();
    if (saving.automatic && loads && texts === workspace.texts && workspace.conflicts.size === 0) saving.automatic = await save();
  } catch {
    // Polling says that the server has gone, and checks again when it is back.
  }
});

/** The unsaved files that are still part of the brain. */
export function unsaved(): string[] {
  return Object.keys(workspace.drafts).filter((name) => state.files.includes(name));
}

/** Reports whether all is now saved. */
export async function save(): Promise<boolean> {
  try {
    await inTurn(async () => {
      const edited = Object.fromEntries(unsaved().map((name) => [name, { text: workspace.drafts[name], version: workspace.bases.get(name)?.version }]));
      if (Object.keys(edited).length === 0) return;
      for (const [name, version] of Object.entries(await ask<Record<string, string>>("save", edited)))
        workspace.bases.set(name, { text: edited[name].text, version });
      checked = null;
    });
    update();
    return true;
  } catch (error) {
    complain(reasonOf(error));
    if (error instanceof Declined) await read().catch(() => undefined);
    return false;
  }
}

export async function poll(): Promise<never> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pollInterval));
    const offline = await read().then(
      () => false,
      () => true,
    );
    if (offline === state.offline) continue;
    // A server that has been started again has yet to see the draft.
    [state.offline, checked] = [offline, null];
    update();
  }
}
