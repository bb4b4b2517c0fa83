// The running brain: the debugger's own header, panels and timeline, and its news in terms of the picture.

import "../../../debugger/page/agents.js";
import { get } from "../../../debugger/page/api.js";
import { drawHeader } from "../../../debugger/page/header.js";
import { drawInspector } from "../../../debugger/page/inspector.js";
import { drawNotices } from "../../../debugger/page/notices.js";
import { currentView, focus, known, look, run } from "../../../debugger/page/session.js";
import { drawTimeline } from "../../../debugger/page/timeline.js";
import type { AgentList, Outline, Reading, View } from "../../../debugger/page/types.js";
import { link, locator, type Texts } from "../model/link";
import type { Figure, Picture } from "../model/picture";
import { ask } from "./server";
import { state, workspace } from "./state";

let view: View | null = null;
let linked: { picture?: Picture; outline?: Outline; texts?: Texts; uses: number[][] } = { uses: [] };
/** Of a subtree that is drawn alone, the use that ran last. */
let use = 0;

/** A run that the server has recorded, the texts that it was of, and the agent that was shown before it. */
let replay: { agent: number; texts: Texts; before: number } | null = null;

function links(): number[] {
  const [{ picture, model }, outline] = [state, view?.outline];
  const texts = replay && view?.agent.id === replay.agent ? replay.texts : state.running;
  if (linked.picture !== picture || linked.outline !== outline || linked.texts !== texts) {
    const now = new Map([...model.sources].map(([name, { text }]) => [name, text]));
    linked = { picture, outline, texts, uses: outline ? link(picture, outline, locator(texts, now)) : [] };
  }
  const running = linked.uses.findIndex(([top]) => view?.statuses[top] === "running");
  if (running >= 0) use = running;
  return linked.uses[use] ?? linked.uses[0] ?? [];
}

/** Returns the frame as the diagram wants it, with the picture in place of the running outline. */
export function viewOfPicture(): View {
  const { nodes } = state.picture;
  const of = links();
  const each = <T extends { node: number }>(list: T[] = []): T[] => {
    const byNode = new Map(list.map((item) => [item.node, item]));
    return of.flatMap((node, id) => (byNode.has(node) ? [{ ...(byNode.get(node) as T), node: id }] : []));
  };
  const keyOf = (id: number) => view?.outline.nodes[of[id]]?.key ?? "";
  const agent = view?.agent;
  return {
    outline: state.picture,
    news: [],
    selected: state.figure?.id ?? -1,
    statuses: nodes.map(({ id }) => view?.statuses[of[id]] ?? "idle"),
    agent: {
      id: 0,
      name: "",
      live: false,
      gone: false,
      conditions: {},
      breakpoints: (agent?.breakpoints ?? []).flatMap(({ node, on }) => nodes.filter(({ id }) => keyOf(id) === node).map(({ key }) => ({ node: key, on }))),
      results: Object.fromEntries(nodes.flatMap(({ id, key }) => (agent?.results[keyOf(id)] ? [[key, agent.results[keyOf(id)]]] : []))),
    },
    moment: {
      first: 0,
      last: 0,
      seconds: 0,
      truncated: false,
      outlineId: "",
      variables: [],
      why: [],
      frame: view?.moment.frame ?? 0,
      statuses: each(view?.moment.statuses),
      readings: each(view?.moment.readings),
    },
  };
}

export function readingOf({ id }: Figure): { reading?: Reading; running: boolean } {
  const node = links()[id];
  return {
    reading: view?.moment.readings.find((reading) => reading.node === node),
    running:
      view?.moment.statuses.some((s) => s.node === node && (s.status === "running" || (s.status !== "aborted" && s.frame === view?.moment.frame))) ?? false,
  };
}

/** Returns a variable that the page can set, such as the stand-in for an input. */
export function settable(name: string): { agent: number; variable: number; name: string } | null {
  const variable = view?.outline.variables.findIndex((v) => v.name === name && v.editable && v.scope < 0) ?? -1;
  return view?.agent.live && variable >= 0 ? { agent: view.agent.id, variable, name } : null;
}

export function figureOf(key: string): Figure | undefined {
  return state.picture.nodes[links().findIndex((node) => view?.outline.nodes[node]?.key === key)];
}

let followed = "";

/** Has the debugger's panels explain what is selected. */
export function followSelection(): void {
  const node = (state.figure && view?.outline.nodes[links()[state.figure.id]]?.key) ?? "";
  if (node !== followed) look({ node });
  followed = node;
}

export function drawTime(): void {
  drawTimeline(view);
}

export async function openReplay(request: { drafts?: Record<string, string>; test: string }): Promise<void> {
  const { texts, drafts } = workspace;
  const name = await ask<string>("replay", { ...request, drafts: { ...drafts, ...request.drafts } });
  const { rows } = await get<AgentList>("agents", { filter: name });
  replay = { agent: rows[rows.length - 1].id, texts, before: isReplaying() ? (replay?.before ?? 0) : focus.agent };
  look({ agent: replay.agent });
}

export function isReplaying(): boolean {
  return known.state?.agent?.name.startsWith("replay of ") ?? false;
}

export function closeReplay(): void {
  look({ agent: replay?.before ?? 0 });
}

export function watch(draw: () => void): void {
  void run(() => {
    view = currentView();
    drawHeader();
    drawNotices();
    drawTime();
    drawInspector(view);
    followSelection();
    draw();
  });
}
