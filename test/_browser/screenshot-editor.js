// Takes the manual's picture of the editor, in Megaera's second phase: node screenshot-editor.js

import { fileURLToPath } from "node:url";
import { launchEditor, sample } from "./test/editing.js";

const game = await launchEditor("examples/megaera");
const e = await game.edit({ "megaera.yaml": sample("examples/megaera/megaera.yaml") }, { viewport: { width: 1920, height: 1080 } });
try {
  await e.page.fill("#find", "take cover");
  await e.page.keyboard.press("Enter");
  await e.page.fill("#find", "");
  await e.page.locator(".scores [data-option=tail]").click();
  await e.press("Fit");
  await e.page.waitForFunction(() => Number(document.querySelector(".scores .running[data-option=tail] b")?.textContent) > 0.5, null, { timeout: 300_000 });
  await e.press("Pause");
  await e.shows("#mode", "Paused");
  await e.page.mouse.move(0, 0);
  await e.page.screenshot({ path: fileURLToPath(new URL("../../docs/editor.png", import.meta.url)) });
} finally {
  await e.close();
  await game.close();
}
