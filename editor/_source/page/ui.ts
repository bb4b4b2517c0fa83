// Which panels are open.

import { update } from "./state";

export const ui = { side: "Properties", dock: "Timeline", dockOpen: true, text: true };

export function showSide(name: string): void {
  if (ui.side === name) return;
  ui.side = name;
  update();
}

export function showDock(name: string): void {
  [ui.dock, ui.dockOpen] = [name, true];
  update();
}
