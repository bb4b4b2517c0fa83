// The debugger on a brain file that is edited as it runs, under "wits debug".

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./harness.js";

let browser;
before(async () => (browser = await launch("../../../cmd/wits")));
after(() => browser.close());

/** Runs a test on a brain file of its own, given without its first line. */
function scenario(name, brain, body, viewport) {
  test(name, async (t) => {
    const session = await browser.debug(`wits: 1\n${brain}`, viewport);
    t.after(session.close);
    const { page, press, shows, tab } = session;
    await page.locator(".node.running").first().waitFor();
    await body({
      ...session,
      /** Saves the file with some texts replaced, each by the one after it. */
      edit: (...texts) => session.save(`wits: 1\n${texts.reduce((text, old, i) => (i % 2 ? text : text.replace(old, texts[i + 1])), brain)}`),
      async set(variable, value) {
        await tab("Blackboard");
        await page.getByLabel(variable, { exact: true }).fill(value);
        await page.keyboard.press("Enter");
        await page.locator(`input[aria-label="${variable}"][title="${value}"]`).waitFor();
      },
      async send(event) {
        await page.getByLabel("Event", { exact: true }).fill(event);
        await press("Send");
      },
      /** Pauses, and returns the frame. */
      async pause() {
        await press("Pause");
        await shows("#mode", "Paused");
        return Number(await page.textContent("#clock b"));
      },
    });
  });
}

const thief = `
variables: {door open: false, has key: true}
brain:
  machine:
    states:
      burgle:
        do:
          planner:
            facts: {inside: false, rich: false}
            actions:
              unlock: {if: has key, gives: inside, do: {name: fiddle, wait until: door open}}
              loot: {needs: inside, gives: rich, do: {name: rummage, wait: 1h}}
              beg: {gives: rich, cost: 50, do: {name: kneel, wait: 1h}}
            goals:
              profit: {wants: rich}
        transitions: [{on: alarm, go to: hide}]
      hide:
        do: {name: crouch, wait: 1h}
`;

scenario("why says that a step is done", thief, async (s) => {
  await s.set("door open", "true");
  await s.node("rummage", ".running").waitFor();
  await s.tab("Why");
  await s.select("unlock");
  await s.shows(".why > ul > li:first-child", "unlock succeeded");
  assert.doesNotMatch(await s.page.textContent(".why"), /does without it/);
});

scenario("why says that a step is switched off, and lifting that brings it back", thief, async (s) => {
  await s.select("unlock");
  await s.press("switch off");
  await s.node("kneel", ".running").waitFor();
  await s.shows(".why", "unlock is switched off");
  assert.doesNotMatch(await s.page.textContent(".why"), /failed/);
  await s.press("switch off");
  await s.node("fiddle", ".running").waitFor();
});

scenario("why says that a condition is forced", thief, async (s) => {
  await s.select("unlock");
  await s.press("false");
  await s.node("kneel", ".running").waitFor();
  await s.shows(".why", "has key is forced to be false");
});

scenario("lifting brings back a state's behaviour, and past frames keep their own marks", thief, async (s) => {
  await s.send("alarm");
  await s.node("crouch", ".running").waitFor();
  await s.select("hide");
  const before = (await s.pause()) - 1;
  await s.press("switch off");
  await s.node("crouch", ".off").waitFor();
  const during = Number(await s.page.textContent("#clock b"));
  await s.press("Resume");
  await s.node("crouch", ".off.aborted").waitFor();
  await s.page.fill("#frame", String(before));
  await s.shows("#clock", `frame ${before} `);
  assert.equal(await s.page.locator(".node.off").count(), 0);

  await s.press("Latest");
  await s.press("switch off");
  await s.node("crouch", ".running:not(.off)").waitFor();
  await s.page.fill("#frame", String(during));
  await s.node("crouch", ".off").waitFor();
});

scenario("the plan of a stopped planner is not shown as running", thief, async (s) => {
  await s.select("planner");
  await s.tab("Plan");
  await s.shows(".steps .running", "unlock");
  await s.send("alarm");
  await s.shows(".age", "Not running");
  await s.shows(".steps .aborted", "unlock");
  assert.equal(await s.page.locator(".steps .running").count(), 0);
  assert.doesNotMatch(await s.page.textContent("#panel"), /being pursued/);
});

const archer = `
variables: {arrows: 2, range: 8}
brain:
  parallel:
    - reasoner:
        options:
          shoot: {if: arrows > 0, consider: [{input: range, range: [0, 10]}], do: {name: loose, wait: 1h}}
          punch: {consider: [{input: range, range: [10, 0]}], do: {name: jab, wait: 1h}}
    - planner:
        facts: {fed: false}
        actions:
          eat: {gives: fed, do: {name: chew, wait: 1h}}
        goals:
          live: {wants: fed}
`;

scenario("a vetoed option shows no old input", archer, async (s) => {
  await s.set("arrows", "0");
  await s.set("range", "3");
  await s.tab("Scores");
  await s.shows(".option.chosen", "3 → 0.7");
  await s.shows(".option", "vetoed");
  assert.equal(await s.page.locator(".measure").count(), 1);
});

scenario("a lasting fault is one line of the log", archer.replace("range: 8", "range: 8.5"), async (s) => {
  await s.set("arrows", "0");
  await s.set("range", "NaN");
  await s.tab("Log");
  await s.shows(".news.fault", /, in each frame to \d+$/);
  assert.equal(await s.page.locator(".news.fault").count(), 1);
});

scenario("saving while paused keeps the scores and the plan", archer, async (s) => {
  await s.pause();
  s.edit("name: jab", "name: hook");
  await s.node("hook").waitFor();
  await s.tab("Scores");
  await s.shows(".option.chosen", "8 → 0.8");
  await s.shows(".age", "before the reload");
  await s.tab("Plan");
  await s.shows(".steps .running", "eat");
});

const guard = `
variables: {mood: calm, rank: private}
brain:
  machine:
    states:
      duty:
        do:
          reactive selector:
            - sequence: [{check: noise}, {timeout: 1h, do: {name: search, wait: 1h}}]
            - {name: stand, wait: 1h}
`;

scenario("the selection and a breakpoint stay on their node when a sibling is inserted", guard, async (s) => {
  await s.select("sequence");
  await s.press("success");
  await s.node("sequence", ".breaks").waitFor();
  s.edit("            - sequence", "            - sequence: [{check: fire}, {name: flee, wait: 1h}]\n            - sequence");
  await s.node("flee").waitFor();
  await s.shows(".why", "noise was false");
  const marks = await s.node("sequence").evaluateAll((all) => all.map((node) => node.matches(".selected.breaks")));
  assert.deepEqual(marks, [false, true]);
  assert.equal(await s.page.locator(".selected, .breaks").count(), 1);
});

scenario("they outlast a state's new name and a changed decorator, and say when their node has gone", guard, async (s) => {
  await s.select("search");
  await s.press("start");
  await s.node("search", ".breaks").waitFor();
  s.edit("duty:", "watch:", "timeout: 1h", "cooldown: 1s");
  await s.node("cooldown").waitFor();
  await s.node("search", ".selected.breaks").waitFor();
  s.edit("name: search", "name: shrug");
  await s.shows("#panel", "search is not in this frame's definition");
  assert.equal(await s.page.locator(".selected, .breaks").count(), 0);
});

scenario("a half-typed value stays with its variable", guard, async (s) => {
  await s.tab("Blackboard");
  await s.page.getByLabel("mood", { exact: true }).fill("ang");
  s.edit("{mood: calm", "{alias: none, mood: calm");
  await s.page.getByLabel("alias", { exact: true }).waitFor();
  await s.page.keyboard.type("ry\n");
  await s.page.locator('input[aria-label="mood"][title="angry"]').waitFor();

  await s.page.getByLabel("mood", { exact: true }).fill("gone");
  s.edit("mood: calm, ", "");
  await s.page.getByLabel("mood", { exact: true }).waitFor({ state: "detached" });
  assert.equal(await s.page.locator(".variable input:focus").count(), 0);
  assert.equal(await s.page.getByLabel("rank", { exact: true }).inputValue(), "private");
});

scenario("a broken edit is shown with its line until it is mended", guard, async (s) => {
  s.edit("stand, wait: 1h", "stand, wait: soon");
  await s.shows(".notice", /The last version that did is still running.*brain\.yaml:11:/s);
  await s.shows("#mode", "Running an old version");
  s.edit("name: stand", "name: sit");
  await s.node("sit", ".running").waitFor();
  await s.shows("#mode", "Live");
  assert.equal(await s.page.locator(".notice").count(), 0);
});

const rooms = Array.from({ length: 30 }, (_, i) => `
      the room ${i}:
        do: {forever: {selector: [[{check: a}, {name: x${i}, wait: 1s}], [{check: b}, {name: y${i}, wait: 1s}], {name: z${i}, wait: 1s}]}}
        transitions: [{on: next, go to: the room ${(i + 1) % 30}}, {on: jump, go to: the room ${(i * 7 + 3) % 30}}]`);

scenario("the names of thirty states can be read at once", `brain:\n  machine:\n    states:${rooms.join("")}\n`, async ({ page, node, press }) => {
  const legible = async () => {
    await page.waitForFunction(() => document.querySelectorAll(".node").length === 31);
    const stage = await page.locator("#diagram").boundingBox();
    const titles = await page.locator(".folded > .title").evaluateAll((all) => all.map((title) => ({ ...title.getBoundingClientRect().toJSON(), size: 13 * title.getScreenCTM().a })));
    assert.equal(titles.filter(({ left, top, right, bottom, size }) =>
      size >= 11 && left > stage.x && top > stage.y && right < stage.x + stage.width && bottom < stage.y + stage.height).length, 30);
  };
  await legible();
  const zoomOut = async () => {
    await page.mouse.move(400, 300);
    await page.mouse.wheel(0, 600);
  };
  for (const fold of [() => press("Fit"), () => press("Fold all"), zoomOut]) {
    await press("Unfold");
    await node("z29").waitFor({ state: "attached" });
    await fold();
    await legible();
  }
  await node("the room 8").locator("> .title").hover();
  await page.mouse.wheel(0, -500);
  await page.locator('.node[data-name="the room 8"]:not(.folded)').waitFor();
}, { width: 1280, height: 800 });
