// Takes the README's picture of the arena: node screenshot-megaera.js FILE [WIDTH HEIGHT]

import { launch } from "./test/harness.js";

const [path, width = 1280, height = 720] = process.argv.slice(2);
if (!path) {
  console.error("usage: node screenshot-megaera.js FILE [WIDTH HEIGHT]");
  process.exit(2);
}
const browser = await launch("../../../examples/megaera");
const { page, mind, close } = await browser.fight([], { width: Number(width), height: Number(height) });

// It waits for a wave in the second phase, and goes back to the middle of that.
const frame = await page.evaluate(() => new Promise((resolve) => {
  let middle = 0;
  new EventSource("views").addEventListener("message", (event) => {
    const { Phase, Frame, Boss: { Attack } } = JSON.parse(event.data);
    if (Phase === "phase 2" && Attack.Name === "wave" && Attack.Stage === "hit" && Attack.Progress < 0.4) middle = Frame;
    if (middle && Frame > middle + 150) resolve(middle);
  });
}));
await mind.getByRole("button", { name: "Pause", exact: true }).click();
await mind.getByRole("tab", { name: "Scores" }).click();
await mind.locator("#frame").fill(String(frame));
await page.locator("#clock").filter({ hasText: "rewound" }).waitFor();
await page.mouse.move(0, 0);
await page.waitForTimeout(1500); // for the camera and the health bars to settle
await page.screenshot({ path });
await close();
await browser.close();
