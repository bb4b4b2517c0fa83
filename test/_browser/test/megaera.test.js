import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./harness.js";

let browser;
before(async () => (browser = await launch("../../../examples/megaera")));
after(() => browser.close());

async function fight(t, args) {
  const session = await browser.fight(args);
  t.after(session.close);
  await session.shows("fieldset.now", "phase 1");
  return session;
}

const running = (mind, name) => mind.locator(`.node.running[data-name=${JSON.stringify(name)}]`).first().waitFor();

test("a phase's paradigm changes from the page, and the debugger follows", async (t) => {
  const { page, mind, shows } = await fight(t);
  await running(mind, "pattern A");
  await page.locator("fieldset.now").getByRole("button", { name: "planner" }).click();
  await shows("fieldset.now [aria-pressed=true]", "planner");
  await running(mind, "wound the player");
});

test("the keyboard takes over from the bot", async (t) => {
  const { page, press, shows } = await fight(t);
  await press("Take over");
  await shows("#player-hp", "You");
  await page.keyboard.down("KeyW");
  const reached = page.evaluate(() => new Promise((resolve) => {
    new EventSource("views").addEventListener("message", (event) => {
      if (JSON.parse(event.data).Player.Position.Y < 1) resolve(true);
    });
  }));
  assert.ok(await reached, "the player walks to the wall");
});

test("the arena rewinds with the timeline", async (t) => {
  const { mind, shows } = await fight(t);
  await mind.getByRole("button", { name: "Pause", exact: true }).click();
  await mind.locator("#frame").fill("30");
  await shows("#clock", "rewound · seed 1 · 0.5 s");
  await shows("#doing", "waits");
  await mind.getByRole("button", { name: "Latest" }).click();
  await shows("fieldset.now", "phase 1");
});

test("saving the brain's file changes the fight", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "wits-megaera-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "megaera.yaml");
  const text = readFileSync(new URL("../../../examples/megaera/megaera.yaml", import.meta.url), "utf8");
  writeFileSync(file, text);
  const { mind, shows } = await fight(t, ["-file", file]);

  writeFileSync(file, text.replace("do: patterns", "do: <b>paterns</b>"));
  await shows("#notice", "<b>paterns</b>");
  writeFileSync(file, text.replace("do: patterns", "do: cunning"));
  await shows("fieldset.now [aria-pressed=true]", "planner");
  await running(mind, "wound the player");
});
