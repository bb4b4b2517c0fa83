import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./harness.js";

const megaera = readFileSync(new URL("../../../examples/megaera/megaera.yaml", import.meta.url), "utf8");

// She stands still until she is sent an event: "kill" ends the fight, and "threaten" begins a long wind-up.
const puppet = `wits: 1
brain:
  machine:
    states:
      phase 1:
        do: {pose: {doing: stands, for: 1h, shielded: true}}
        transitions:
          - {on: kill, go to: killing}
          - {on: threaten, go to: threatening}
      killing:
        do: {strike: {move: doom, wind up: 50ms, hit: 1s, range: 30, arc: -1, damage: 1}}
      threatening:
        do: {strike: {move: threat, wind up: 1h, range: 5, arc: -1}}
        transitions:
          - {on: relent, go to: phase 1}
`;

let browser;
before(async () => (browser = await launch("../../../examples/megaera")));
after(() => browser.close());

/**
 * Opens a fight in its first phase. The brain is the one in Go, unless the text of a file is given.
 * Only the puppet's fight runs by the clock. A real one would be over before a slow machine had looked, so it is paused.
 */
async function fight(t, brain) {
  const folder = mkdtempSync(join(tmpdir(), "wits-megaera-"));
  const file = join(folder, "megaera.yaml");
  if (brain) writeFileSync(file, brain);
  const session = await browser.fight(brain ? ["-file", file] : [], undefined, brain === puppet ? undefined : holdAtFirstAttack);
  t.after(session.close);
  t.after(() => rmSync(folder, { recursive: true }));
  const { page, mind, shows } = session;
  await shows("fieldset.now", "phase 1");
  const steer = (name) => mind.getByRole("button", { name, exact: true }).click();
  const mode = (text) => mind.locator("#mode").filter({ hasText: text }).waitFor();
  return {
    ...session, steer, mode,
    save: (text) => writeFileSync(file, text),
    async step() {
      const { Frame } = await until(page, (view) => view.Paused);
      await stepUntil(session.url, (view) => view.Frame > Frame);
    },
    async pause() {
      await steer("Pause");
      await mode("Paused");
      await shows("#clock", "paused");
    },
    async rewind() {
      await until(page, (view) => view.Frame > 40);
      await mind.locator("#frame").fill("30");
      await shows("#clock", /rewound · seed \d+ · 0.5 s/);
    },
    async send(event) {
      await mind.getByLabel("Event", { exact: true }).fill(event);
      await steer("Send");
    },
    async takeOver() {
      await session.press("Take over");
      await shows("#player-hp", "You");
    },
  };
}

const running = (mind, name) => mind.locator(`.node.running[data-name=${JSON.stringify(name)}]`).first().waitFor();

/** Yields the game's views. They are read here, so a slow page loses none. */
async function* views(url) {
  const { body } = await fetch(new URL("views", url), { signal: AbortSignal.timeout(120_000) });
  let rest = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const events = (rest + text).split("\n\n");
    rest = events.pop();
    yield* events.map((event) => JSON.parse(event.replace("data: ", "")));
  }
  assert.fail("the game has gone");
}

/** Returns the first view that passes a test. It is already watching when it calls act, so a passing moment is not missed. */
async function until(page, passes, act) {
  for await (const view of views(page.url())) {
    await act?.();
    act = undefined;
    if (passes(view)) return view;
  }
}

/** Gives the debugger a command at once, without moving its timeline. */
async function order(url, command) {
  const response = await fetch(new URL("debugger/_wits/command", url), { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) });
  assert.ok(response.ok);
}

/** Runs a paused game, a few frames at a time, until it stands at a view that passes a test. */
async function stepUntil(url, passes) {
  const stride = 6;
  let goal = 0;
  for await (const view of views(url)) {
    if (!view.Paused || view.Frame < goal) continue;
    if (passes(view)) return;
    goal = view.Frame + stride;
    await Promise.all(Array.from({ length: stride }, () => order(url, { do: "step" })));
  }
}

/** Pauses a fight before it begins, and steps to the wind-up of her first attack. */
async function holdAtFirstAttack(url) {
  await order(url, { do: "pause" });
  await stepUntil(url, (view) => view.Boss.Attack.Stage === "wind-up");
}

/** Waits until both halves stand at the same frame, and agree on whether it is a past one. */
function agree(page) {
  return page.waitForFunction(() => {
    const mind = document.querySelector("iframe").contentDocument;
    const clock = document.getElementById("clock");
    return clock.title === `Frame ${mind.querySelector("#clock b")?.textContent}` &&
      clock.textContent.includes("rewound") === mind.getElementById("mode").textContent.includes("Rewound");
  });
}

/** Counts the pixels that have the pink of her body and her attacks. */
function pink(page) {
  return page.locator("#arena").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, i) => i % 4 === 0 && red > data[i + 1] && data[i + 2] > data[i + 1]).length;
  });
}

async function secondTab(t, { page, url }) {
  const other = await page.context().browser().newPage();
  t.after(() => other.close());
  await other.goto(url);
  return other;
}

test("a phase's paradigm changes from the page, and the debugger follows", async (t) => {
  const { page, mind, shows, step } = await fight(t);
  await running(mind, "pattern A");
  await page.locator("fieldset.now").getByRole("button", { name: "planner" }).click();
  await shows("fieldset.now [aria-pressed=true]", "planner");
  await step();
  await running(mind, "wound the player");
});

test("the arena rewinds with the timeline", async (t) => {
  const { page, shows, steer, rewind } = await fight(t);
  await rewind();
  await shows("#doing", "waits");
  assert.equal(await page.locator("fieldset.now").count(), 0);
  await agree(page);
  await steer("Latest");
  await shows("fieldset.now", "phase");
  await agree(page);
});

test("the next fight ends a rewind, whichever tab asks for it", async (t) => {
  const session = await fight(t, puppet);
  const { page, press, shows, mode, rewind, pause } = session;
  await rewind();
  await press("Next fight");
  await shows("#clock", /^seed 2 /);
  await mode("Live");

  await rewind();
  const other = await secondTab(t, session);
  await other.getByRole("button", { name: "Next fight" }).click();
  await shows("#clock", /^seed 3 /);
  await pause();
  await agree(page);

  await press("Next fight");
  await shows("#clock", "seed 4 · 0.0 s");
  await agree(page);
});

test("a fight that ends during a rewind is kept, with its result", async (t) => {
  const { page, shows, steer, rewind } = await fight(t, puppet);
  await rewind();
  await order(page.url(), { do: "send", agent: 1, name: "kill" });
  await until(page, (view) => view.Winner);
  await page.waitForTimeout(5000);
  await shows("#clock", "rewound · seed 1 · 0.5 s");
  await agree(page);
  assert.ok(await page.locator("#banner").isHidden());
  await steer("Latest");
  await shows("#banner", "Megaera wins");
  await agree(page);
});

test("taking over ends a rewind", async (t) => {
  const { shows, mode, rewind, takeOver } = await fight(t, puppet);
  await rewind();
  await takeOver();
  await mode("Live");
  await shows("#clock", /^seed 1 /);
  await rewind();
  await shows("#player-hp", "Bot");
});

test("the phase buttons rewind, and a click on one changes the present", async (t) => {
  const { page, shows, mode, rewind } = await fight(t);
  const choose = (phase, name) => page.getByRole("group", { name: phase }).getByRole("button", { name }).click();
  const chosen = () => page.locator("fieldset [aria-pressed=true]").allTextContents();
  await choose("phase 1", "planner");
  await shows("fieldset:first-child [aria-pressed=true]", "planner");
  await rewind();
  assert.deepEqual(await chosen(), ["tree", "utility", "planner"]);

  await choose("phase 3", "tree");
  await mode("Paused");
  await shows("fieldset:last-child [aria-pressed=true]", "tree");
  assert.deepEqual(await chosen(), ["planner", "utility", "tree"]);
});

test("the keyboard takes over from the bot", async (t) => {
  const { page, takeOver } = await fight(t, puppet);
  await takeOver();
  await page.keyboard.down("KeyW");
  await until(page, (view) => view.Player.Position.Y < 1);
});

test("a key pressed during the banner does nothing in the next fight", async (t) => {
  const { page, press, shows, send, takeOver } = await fight(t, puppet);
  await takeOver();
  await send("kill");
  await shows("#banner", "Megaera wins");
  await page.click("#banner");
  await Promise.all([page.waitForResponse(/\/input/), page.keyboard.press("KeyK")]);
  const view = await until(page, (view) => view.Seed === "2" && view.Frame > 5, () => press("Next fight"));
  assert.equal(view.Player.HeavyIn, 0);
});

test("the keys are the player's while the fight runs, and the debugger's while it is paused", async (t) => {
  const { page, mind, shows, steer, mode, pause, takeOver } = await fight(t, puppet);
  await takeOver();
  await pause();
  await page.keyboard.press("KeyK");
  await steer("Resume");
  await mode("Live");
  await shows("#clock", /^seed/);
  const dodged = await until(page, (view) => view.Player.DodgeIn > 0, () => page.keyboard.press("Space"));
  assert.equal(dodged.Player.HeavyIn, 0, "a key from the pause is dropped");

  await mind.getByRole("tab", { name: "Log" }).click();
  await page.keyboard.down("ArrowUp");
  await until(page, (view) => view.Player.Position.Y < 1);
  await page.keyboard.up("ArrowUp");
  await mode("Live");

  await mind.getByLabel("Event", { exact: true }).pressSequentially("was jk");
  assert.equal(await mind.getByLabel("Event", { exact: true }).inputValue(), "was jk");
  await pause();
  await page.keyboard.press("ArrowLeft");
  await mode("Rewound");
  await agree(page);
});

test("the bot takes the player back when the playing tab closes", async (t) => {
  const session = await fight(t, puppet);
  const other = await secondTab(t, session);
  await other.getByRole("button", { name: "Take over" }).click();
  await until(session.page, (view) => view.Human);
  await other.close();
  await until(session.page, (view) => !view.Human);
  await session.shows("#player-hp", "Bot");
});

test("a change of paradigm while paused takes the attack off the picture", async (t) => {
  const { page, shows } = await fight(t);
  await agree(page);
  const before = await pink(page);
  await page.locator("fieldset.now").getByRole("button", { name: "planner" }).click();
  await shows("fieldset.now [aria-pressed=true]", "planner");
  assert.ok(await pink(page) < before);
  await shows("#doing", "thinks again");
});

test("so do an event and a saved file, even with the timeline on the last frame", async (t) => {
  const { page, mind, shows, steer, mode, send, save, pause } = await fight(t, puppet);
  for (const relent of [() => order(page.url(), { do: "send", agent: 1, name: "relent" }), () => save(puppet.replace(/do: .strike: .move: threat.*/, "do: {wait: 1h}"))]) {
    await send("threaten");
    await shows("#doing", "threat");
    await pause();
    await mind.getByRole("button", { name: "Previous frame" }).click();
    await mind.getByRole("button", { name: "Next frame" }).click();
    await agree(page);
    const before = await pink(page);
    await relent();
    await until(page, (view) => !view.Boss.Attack.Name);
    for (let looks = 0; await pink(page) >= before / 2; looks++) {
      assert.ok(looks < 300, "the attack is still drawn");
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    await steer("Resume");
    await mode("Live");
  }
});

test("a fight is played again by its seed", async (t) => {
  const { page, press, shows } = await fight(t, puppet);
  const seed = page.getByLabel("Seed");
  await seed.fill("18446744073709551615");
  await seed.press("Enter");
  await shows("#clock", "seed 18446744073709551615");
  await press("Next fight");
  await shows("#clock", "seed 0");
  assert.equal(await seed.inputValue(), "0");
  await seed.fill("seven");
  await press("Replay");
  await shows("#notice.failed", '"seven" is not a seed');
});

test("the stun shows its cooldown", async (t) => {
  const { page, shows, takeOver } = await fight(t, puppet);
  await takeOver();
  await shows("#stun", "Stun ready");
  await until(page, (view) => view.Player.HeavyIn > 0, () => page.keyboard.press("KeyK"));
  await order(page.url(), { do: "pause" });
  await shows("#stun", /Stun in \d\.\d s/);
});

test("saving the brain's file changes the fight, and a notice in view says how it went", async (t) => {
  const { page, mind, shows, save, step } = await fight(t, megaera);
  save(megaera.replace("do: patterns", "do: <b>paterns</b>"));
  await shows("#notice", "<b>paterns</b>");
  for (const [width, height] of [[380, 500], [1280, 560]]) {
    await page.setViewportSize({ width, height });
    const box = await page.locator("#notice").boundingBox();
    assert.ok(box.y >= 0 && box.y + box.height <= height, `it is in view at ${width}`);
  }
  await shows("#notice.failed", "<b>paterns</b>");

  // Good news clears itself, so the page keeps what it has shown.
  const said = await page.locator("#notice").evaluateHandle((notice) => {
    const texts = [];
    new MutationObserver(() => notice.matches(":not(.failed, [hidden])") && texts.push(notice.textContent)).observe(notice, { subtree: true, childList: true, attributes: true });
    return texts;
  });
  save(megaera.replace("do: patterns", "do: cunning"));
  await page.waitForFunction((texts) => texts.some((text) => text.includes("Reloaded")), said);
  await shows("fieldset.now [aria-pressed=true]", "planner");
  await step();
  await running(mind, "wound the player");
  await page.locator("#notice").waitFor({ state: "hidden" });
});

test("nothing overflows, at any width", async (t) => {
  const { page } = await fight(t);
  for (const width of [320, 380, 900, 901, 1000, 1280, 1920]) {
    await page.setViewportSize({ width, height: 720 });
    const overflowing = await page.locator("html, main, header, fieldset, fieldset button, #controls").evaluateAll((all) =>
      all.filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.name || e.localName));
    assert.deepEqual(overflowing, [], `at ${width}`);
  }
});

test("a game that has gone is said to have, in plain words", async (t) => {
  const { page, shows, kill } = await fight(t);
  kill();
  await shows("#notice", "The game cannot be reached");
  await page.getByRole("button", { name: "Next fight" }).click({ force: true });
  await page.waitForTimeout(200);
  assert.match(await page.locator("#notice").textContent(), /The game cannot be reached/);
});
