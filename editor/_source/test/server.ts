// The real server, for the grammar and for its verdict on what an edit has written.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Outline, State } from "../../../debugger/page/types.js";
import type { Language } from "../model/language";
import { Model, type Part } from "../model/model";
import { Edit } from "../text/edit";
import { Node, Source } from "../text/syntax";

const repository = resolve("../..");
const folder = mkdtempSync(join(tmpdir(), "wits-editor-"));
execFileSync("go", ["build", "-o", join(folder, "wits"), "./cmd/wits"], { cwd: repository, stdio: "inherit" });
const server = spawn(join(folder, "wits"), ["edit", "main.yaml", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
const [url] = /http:\S+\//.exec(String(await once(createInterface(server.stdout), "line"))) ?? [];
after(() => {
  server.kill();
  rmSync(folder, { recursive: true });
});

async function ask<Answer>(name: string, request: object): Promise<Answer> {
  const headers = { "Content-Type": "application/json", Connection: "close" };
  return (await fetch(`${url}_wits/editor/${name}`, { method: "POST", headers, body: JSON.stringify(request) })).json() as Promise<Answer>;
}

export const language = await ask<Language>("session", {});

/** Texts by their files' names, the main one first. */
export type Files = Record<string, string>;

export function modelOf(files: Files): Model {
  return new Model(language, new Map(Object.entries(files).map(([name, text]) => [name, new Source(name, text)])));
}

/** Returns what the loader finds wrong. */
export async function mistakesIn(files: Files): Promise<string[]> {
  const drafts = { "main.yaml": `{wits: 1, include: ${JSON.stringify(Object.keys(files)[0])}}`, ...files };
  const { problems = [] } = await ask<{ problems?: { source: string; text: string; warning?: boolean }[] }>("check", { drafts });
  return problems.filter(({ warning }) => !warning).map(({ source, text }) => `${source}: ${text}`);
}

/** Returns the outline of the brain that the server runs, once that is of some files which load. */
export async function outlineOf(files: Files): Promise<Outline> {
  await mistakesIn(files);
  for (;;) {
    const { moment } = (await (await fetch(`${url}_wits/state`, { headers: { Connection: "close" } })).json()) as State;
    if (moment?.outline && Object.keys(files).some((name) => moment.outline?.nodes[0].source?.startsWith(name))) return moment.outline;
    await setTimeout(50);
  }
}

export function edited(model: Model, gesture: (edit: Edit) => unknown): Files {
  const edit = new Edit(model.sources);
  const result = gesture(edit);
  return Object.fromEntries([...edit.finish(result instanceof Node ? result : null)].map(([name, { text }]) => [name, text]));
}

/** Finds a part by its name, or else by its keyword or what it uses. */
export function find(model: Model, name: string, shape?: string): Part {
  const found = model.parts.find((part) => (part.name || part.kind) === name && (!shape || part.shape === shape));
  if (!found) throw new Error(`there is no ${name}`);
  return found;
}

function withIncludes(name: string): Files {
  const text = readFileSync(join(repository, name), "utf8")
    .replace(/^\ufeff/, "")
    .replace(/\r\n/g, "\n");
  const includes = new Source(name, text).root.pair("include")?.value.items ?? [];
  return Object.assign({ [name]: text }, ...includes.map(({ text }) => withIncludes(posix.join(posix.dirname(name), text)))) as Files;
}

export function everyBrain(): Files[] {
  const names = execFileSync("git", ["grep", "-lE", '^ *"?(brain|subtrees|patch)"? *:', "--", "*.yaml", "*.yml", "*.json"], {
    cwd: repository,
    encoding: "utf8",
  })
    .trim()
    .split("\n");
  return names.filter((name) => new Source(name, readFileSync(join(repository, name), "utf8")).root.pair("wits")).map(withIncludes);
}
