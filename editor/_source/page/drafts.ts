// Keeping unsaved work in the browser. Each tab has its own, and is offered what others have left.

import { complain } from "../../../debugger/page/api.js";
import type { File } from "../model/workspace";
import { session, update, workspace } from "./state";

export interface Draft {
  key: string;
  time: number;
  files: Record<string, { text: string; base: File }>;
}

const prefix = `wits draft ${JSON.stringify(session.path)} `;
/** New at each load, since a tab that is duplicated gets a copy of its session storage. */
const own = prefix + Math.random().toString(36).slice(2);
let kept = "";
let warned = false;

function stored(): Draft[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix) && key !== own)
    .map((key) => ({ ...(JSON.parse(localStorage.getItem(key) ?? "") as Draft), key }));
}

/** Those that were there when this page loaded. */
export let others: Draft[] = [];

export function discard(draft: Draft): void {
  localStorage.removeItem(draft.key);
  others = others.filter((other) => other !== draft);
  update();
}

export function restore(draft: Draft): void {
  for (const [name, { text, base }] of Object.entries(draft.files)) workspace.restore(name, text, base);
  if (keep()) discard(draft);
}

/** Stores the unsaved work, and reports whether it could. */
export function keep(): boolean {
  const files = Object.fromEntries(Object.entries(workspace.drafts).map(([name, text]) => [name, { text, base: workspace.bases.get(name) }]));
  const now = JSON.stringify(files);
  try {
    if (now === "{}") localStorage.removeItem(own);
    else if (now !== kept || !(own in localStorage)) localStorage.setItem(own, `{"time":${Date.now()},"files":${now}}`);
    [kept, warned] = [now, false];
  } catch {
    if (!warned) complain("The browser has no room to keep unsaved work. Save before you close this page.");
    warned = true;
  }
  return !warned;
}

export function resume(): void {
  const previous = sessionStorage.getItem(prefix);
  sessionStorage.setItem(prefix, own);
  others = stored();
  const mine = others.find(({ key }) => key === previous);
  if (mine) restore(mine);
  // Another tab may take this one's work for abandoned, and remove it.
  addEventListener("storage", ({ key }) => {
    if (key === own) keep();
    if (!others.some((draft) => draft.key === key)) return;
    others = stored().filter((draft) => others.some((offered) => offered.key === draft.key));
    update();
  });
  addEventListener("beforeunload", (event) => keep() || event.preventDefault());
}
