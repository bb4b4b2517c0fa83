// Editing, by mouse, by form and by keyboard.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { editorTests, launchEditor, sample } from "./editing.js";

const editing = editorTests();

const megaera = { "megaera.yaml": sample("examples/megaera/megaera.yaml"), "phases.test.yaml": sample("examples/megaera/phases.test.yaml") };
const brain = (body) => `wits: 1\nbrain:\n${body}`;

editing("a three-phase boss is built from nothing with the mouse and forms", { "boss.yaml": null }, async (e) => {
  const { page, select, add, fill, press, choose, drag } = e;
  await page.getByRole("button", { name: "Nothing" }).click();
  await add("machine");
  await select("idle");
  await fill("name", "phase 1");
  for (const name of ["phase 2", "phase 3"]) {
    await add("state");
    await fill("name", name);
  }
  for (const [from, to, when] of [["phase 1", "phase 2", "hp < 0.66"], ["phase 2", "phase 3", "hp < 0.33"]]) {
    await select(from);
    await drag(page.locator(".port"), e.title(to));
    await fill("Trigger", when);
  }

  await select("phase 1");
  for (const name of ["forever", "sequence", "swing"]) await add(name);
  await page.fill("#search", "wait");
  await drag(e.entry("wait"), e.title("sequence"));
  await fill("wait", "400ms");

  await select("phase 2");
  await press("Reasoner");
  for (const [name, range] of [["lunge", "[8, 1]"], ["hurl", "[2, 9]"]]) {
    await select("reasoner");
    await add(name);
    await press(`Add a consideration to ${name}`);
    await fill("consider 1 input", "distance");
    await fill("consider 1 range", range);
  }
  await choose("Curve of hurl distance", "logistic");

  await select("phase 3");
  await press("Planner");
  for (const name of ["approach", "smash"]) {
    await select("planner");
    await add(name);
  }
  for (const [name, value] of [["near", "distance < 3"], ["blows", "0"]]) {
    await press("Add a fact");
    await e.field("name of fact").last().fill(name);
    await e.field("name of fact").last().blur();
    await fill(name, value);
  }
  await press("Add a goal");
  await fill("name", "win");
  await press("approach gives near: nothing");
  await press("smash needs near: nothing");
  await fill("smash gives blows", "+= 1");
  await fill("win wants blows", ">= 2");
  await page.getByRole("switch", { name: "Suppose near" }).uncheck();
  await e.shows(".answer ol", "approachsmashsmash");

  await e.save();
  assert.equal(e.read(), brain(`  machine:
    states:
      phase 1:
        do:
          forever:
            sequence:
              - swing
              - wait: 400ms
        transitions:
          - when: hp < 0.66
            go to: phase 2
      phase 2:
        do:
          reasoner:
            options:
              lunge:
                do: lunge
                consider:
                  - {input: distance, range: [8, 1]}
              hurl:
                do: hurl
                consider:
                  - {input: distance, range: [2, 9], curve: {logistic: {steepness: 10, midpoint: 0.5}}}
        transitions:
          - when: hp < 0.33
            go to: phase 3
      phase 3:
        do:
          planner:
            facts:
              near: distance < 3
              blows: 0
            actions:
              approach:
                do: approach
                gives: near
              smash:
                do: smash
                needs: near
                gives: blows += 1
            goals:
              win:
                wants: blows >= 2
`));
  const { status, stdout, stderr } = e.command("check", "--stub", "--strict", "boss.yaml");
  assert.equal(status, 0, stdout + stderr);
});

for (const file of ["boss.yaml", "boss.json"]) {
  editing(`each template for ${file} passes a strict check`, { [file]: null }, async (e) => {
    for (const name of ["Tree", "Machine", "Boss"]) {
      await e.page.locator("#welcome").getByRole("button", { name: new RegExp(`^${name}`) }).click();
      await e.save();
      const { status, stdout, stderr } = e.command("check", "--stub", "--strict", file);
      assert.equal(status, 0, stdout + stderr);
      await e.press("Undo");
    }
  });
}

editing("every command works from the keyboard, and undoing them all gives back the text", { "a.yaml": brain("  selector:\n    # first\n    - roar # loudly\n    - idle\n") }, async (e) => {
  const { keyboard } = e.page;
  const original = await e.text();
  const does = async (keys, want) => {
    for (const key of keys) await (key.startsWith("=") ? keyboard.type(key.slice(1)) : keyboard.press(key));
    assert.equal((await e.text()).replace(brain("  selector:\n"), ""), want, keys.join(" "));
  };
  await e.page.locator("#stage").focus();
  await does(["Home", "ArrowDown", "Alt+ArrowDown"], "    - idle\n    # first\n    - roar # loudly\n");
  await does(["ArrowUp", "w", "=invert", "Enter"], "    - invert: idle\n    # first\n    - roar # loudly\n");
  await does(["u", "a", "=sequence", "Enter", "ArrowDown", "ArrowDown", "Alt+ArrowRight"], "    - idle\n    - sequence:\n        # first\n        - roar # loudly\n");
  await does(["Control+d"], "    - idle\n    - sequence:\n        # first\n        - roar # loudly\n        - roar\n");
  await does(["Alt+ArrowLeft", "Home", "ArrowDown", "Control+x", "End", "Control+v"], "    - sequence:\n        # first\n        - roar # loudly\n    - roar\n    - idle\n");
  await does(["Delete", "Home", "ArrowDown", "e", "=cry", "Enter"], "wits: 1\nsubtrees:\n  cry:\n    sequence:\n      # first\n      - roar # loudly\nbrain:\n  selector:\n    - cry\n    - roar\n");
  await keyboard.press("Shift+F10");
  await e.shows("#menu", "Open the subtree");
  await keyboard.press("Escape");
  while (await e.page.getByRole("button", { name: "Undo" }).isEnabled()) await keyboard.press("Control+z");
  assert.equal(await e.text(), original);
});

editing("a drag reorders and re-parents", { "a.yaml": brain("  selector:\n    - a\n    - sequence: [b]\n    - c\n") }, async (e) => {
  const { x, y } = await e.node("a").locator(".body").boundingBox();
  await e.drag(e.title("c"), [x + 20, y + 2]);
  await e.drag(e.title("a"), e.title("sequence"));
  assert.equal(await e.text(), brain("  selector:\n    - c\n    - sequence: [b, a]\n"));
  await e.drag(e.title("sequence"), e.title("b"));
  assert.equal(await e.text(), brain("  selector:\n    - c\n    - sequence: [b, a]\n"), "nothing can go inside itself");
});

const states = "  machine:\n    states:\n      a:\n        transitions:\n          - {on: x, go to: b}\n          - {on: y, go to: b}\n      b: [roar, bite]\n";

editing("a machine's transitions are ordered, and its states grouped, chosen and given another paradigm", { "a.yaml": brain(states) }, async (e) => {
  await e.select("a");
  await e.press("Move transitions 2 earlier");
  await e.page.locator(".route text").filter({ hasText: "on y" }).click();
  await e.page.getByRole("checkbox", { name: "force" }).check();
  await e.choose("Kind of trigger", "after");
  await e.title("b").click({ button: "right" });
  await e.page.getByRole("menuitem", { name: "Make initial" }).click();
  await e.press("Reasoner");
  await e.select("a");
  await e.press("Wrap in…");
  await e.entry("regions").click();
  assert.equal(await e.text(), brain(`  machine:
    states:
      group:
        regions:
          a:
            transitions:
              - {after: 1s, go to: b, force: true}
              - {on: x, go to: b}
      b:
        do:
          reasoner:
            options:
              roar:
                do: roar
              bite:
                do: bite
    initial: b
`));
});

editing("a click in the palette fills a new group, and YAML is pasted from anywhere", { "a.yaml": brain("  machine:\n    states:\n      a:\n") }, async (e) => {
  await e.select("a");
  for (const name of ["regions", "state", "final"]) await e.add(name);
  await e.select("state");
  await e.page.evaluate(() => navigator.clipboard.writeText("# from a friend\ntimeout: 2s\ndo: roar # loudly\n"));
  await e.page.keyboard.press("Control+v");
  await e.node("timeout 2s", ".selected").waitFor();
  assert.equal(await e.text(), brain(`  machine:
    states:
      a:
      regions:
        regions:
          state:
            do:
              # from a friend
              timeout: 2s
              do: roar # loudly
          final:
            final: success
`));
});

editing("a variant patches what it includes, and leaves that file alone", { "v.yaml": "wits: 1\ninclude: megaera.yaml\n", ...megaera }, async (e) => {
  await e.select("phase 1");
  await e.page.keyboard.press("p");
  await e.choose("key to change", "enter");
  await e.fill("enter", "roar");
  await e.shows("#verdict", "No problems");
  await e.save();
  assert.equal(e.read(), "wits: 1\ninclude: megaera.yaml\npatch:\n  fight/phase 1:\n    enter: roar\n");
  assert.equal(e.read("megaera.yaml"), megaera["megaera.yaml"]);
  await e.press("v");
  await e.node("phase 1").getByText("patched").waitFor();
});

editing("a subtree runs alone, with a slider for its input", megaera, async (e) => {
  await e.press("judgement");
  await e.press("Run alone");
  await e.select("reasoner");
  await e.page.locator(".scores .running[data-option='take cover']").waitFor();
  await e.page.getByRole("slider", { name: "Set distance" }).first().press("End");
  await e.shows(".scored .axis", /^29 → 0\.39$/);
});

editing("a subtree that is drawn alone shows whichever use is running", { "a.yaml": `subtrees: {nap: [{wait: 1h}, doze]}\n${brain("  selector: [{guard: false, do: nap}, nap]\n")}` }, async (e) => {
  await e.press("nap");
  await e.node("wait 1h", ".running").waitFor();
});

editing("the manual's first brain", { "guard.yaml": null }, async (e) => {
  const { page } = e;
  await page.getByRole("button", { name: "Nothing" }).click();
  await e.entry("machine").click();
  await e.entry("state").click();
  await page.keyboard.press("F2");
  await page.keyboard.type("angry\n");
  await page.fill("#search", "chase");
  await page.keyboard.press("Enter");
  await e.title("idle").hover();
  await e.drag(page.locator(".port"), e.title("angry"));
  await page.keyboard.type("sees player");
  await e.tab("Debug");
  await e.tab("Blackboard");
  await e.node("idle", ".running").waitFor();
  await e.field("sees player").fill("true");
  await page.keyboard.press("Enter");
  await e.node("chase", ":is(.running, .success)").waitFor();
  await e.save();
  assert.equal(e.read(), brain("  machine:\n    states:\n      idle:\n        transitions:\n          - when: sees player\n            go to: angry\n      angry:\n        do: chase\n"));
});

editing("a rename reaches the included file, and is one step to undo", {
  "a.yaml": "wits: 1\ninclude: parts/b.yaml\nbrain: {guard: hp < low, do: nap}\n", "parts/b.yaml": "wits: 1\r\nconstants: {low: 0.3}\r\nsubtrees:\r\n  nap: {chance: $low, do: doze}\r\n",
}, async (e) => {
  await e.select("nap");
  await e.fill("subtree name", "rest");
  await e.tab("Data");
  await e.fill("name of constant", "weak");
  await e.press("Undo");
  await e.press("Redo");
  await e.save();
  assert.equal(e.read(), "wits: 1\ninclude: parts/b.yaml\nbrain: {guard: hp < weak, do: rest}\n");
  assert.equal(e.read("parts/b.yaml"), "wits: 1\r\nconstants: {weak: 0.3}\r\nsubtrees:\r\n  rest: {chance: $weak, do: doze}\r\n");
});

const catalogue = JSON.stringify({
  wits: 1, agent: [{ name: "Stamina", type: "number" }], variables: [], types: [{ name: "number", kind: "number" }, { name: "bool", kind: "bool" }],
  entries: [{ name: "swing", role: "action", help: "Hit whoever is near.", parameters: [{ name: "damage", type: "number", default: "3" }, { name: "heavy", type: "bool" }] }],
});

editing("forms are typed from the catalogue, complete names, and show a mistake in all three places", { "a.yaml": brain("  guard: true\n  do:\n"), "game.json": catalogue }, async (e) => {
  await e.page.fill("#search", "whoever");
  await e.shows("#entries", "swingHit whoever is near.");
  await e.page.keyboard.press("Enter");
  await e.shows("#properties .cm-placeholder", "3");
  await e.page.getByRole("checkbox", { name: "heavy" }).check();
  await e.field("damage").pressSequentially("12");
  await e.page.keyboard.press("ArrowUp");
  await e.select("guard true");
  await e.field("guard").fill("");
  await e.page.keyboard.type("stam");
  await e.shows(".field .flawed", "stam");
  await e.page.locator(".node[data-problem=error]").waitFor();
  await e.page.locator("#code .cm-lintRange-error").waitFor();
  await e.page.locator("#tips li").filter({ hasText: "stamina" }).click();
  await e.page.keyboard.type(" > 5");
  await e.shows("#verdict", "No problems");
  assert.equal(await e.text(), brain("  guard: stamina > 5\n  do:\n    swing: {damage: 13, heavy: true}\n"));
  await e.press("Undo");
  assert.match(await e.text(), /guard: true/, "what was typed in one field is one step");
}, { flags: ["--catalogue", "game.json"] });

editing("the text and the picture follow each other, and share one history", { "a.yaml": brain("  - roar\n  - wait: 1s\n") }, async (e) => {
  await e.select("wait 1s");
  await e.shows("#code .chosen", "wait: 1s");
  await e.fill("wait", "2s");
  await e.page.locator("#code .cm-line").filter({ hasText: "roar" }).click();
  await e.node("roar", ".selected").waitFor();
  await e.page.keyboard.insertText("s");
  await e.node("roars", ".selected").waitFor();
  await e.page.keyboard.press("Control+z");
  await e.node("roar").waitFor();
  await e.page.keyboard.press("Control+z");
  await e.node("wait 1s").waitFor();
  await e.page.keyboard.press("Control+Shift+z");
  assert.equal(await e.text(), brain("  - roar\n  - wait: 2s\n"));
});

const curves = ["{linear: {slope: 0.5, intercept: 0.2}}", "{polynomial: 2}", "{logistic: {steepness: 8, midpoint: $middle}}", "{logit: {steepness: 9, midpoint: 0.4}}", "{bell: {centre: 0.4, width: 0.2}}",
  "{reciprocal: 0.3}", "{step: 0.2}", "{piecewise: [[0, 0.1], [0.5, 0.9], [1, 0.3]]}", "{inverse: {polynomial: 3}, between: [0.2, 0.9]}"];

editing("each curve is drawn as the engine has it, before and after its handles are moved", {
  "a.yaml": `wits: 1\nconstants: {middle: 0.6}\nvariables: {x: 3.0}\nbrain:\n  reasoner:\n    options:\n      o:\n        combine: sum\n        do: a\n        consider:\n${curves.map((curve, i) => `          - {name: c${i}, input: x, range: [10, 0], curve: ${curve}}\n`).join("")}`,
}, async (e) => {
  const agree = () => e.page.waitForFunction((count) => {
    const dots = [...document.querySelectorAll("circle.now")];
    return dots.length === count && dots.every(({ dataset }) => Math.abs(dataset.output - dataset.live) < 1e-6);
  }, curves.length);
  await e.select("o");
  await agree();
  const before = (await e.text()).split("\n");
  for (const plot of await e.page.locator(".plot").all()) {
    await plot.locator(".handle").last().press("Shift+ArrowLeft");
    await e.page.keyboard.press("Shift+ArrowDown");
  }
  await agree();
  assert.equal((await e.text()).split("\n").filter((line, i) => line !== before[i]).length, curves.length);
  await e.page.getByRole("slider", { name: "midpoint of o c2" }).press("Shift+ArrowRight");
  assert.match(await e.text(), /constants: \{middle: 0\.5\}/);
});

editing("the planner's table gives the plan for the facts that are supposed, or why there is none", megaera, async (e) => {
  await e.press("cunning");
  await e.select("planner");
  await e.fill("Suppose stamina", "100");
  await e.page.getByRole("switch", { name: "Suppose near" }).uncheck();
  await e.shows(".answer ol", /^wavewave$/);
  for (const action of ["rod", "tail", "wave"]) await e.fill(`${action} gives damage`, "");
  await e.shows(".answer", /No plan.*wound the player.*damage/);
});

editing("tests and the explorer run on what is not saved, and a counterexample opens in the timeline", {
  "a.yaml": brain("  machine:\n    states:\n      calm: {transitions: [{on: hit, go to: angry}]}\n      angry: {transitions: [{when: hp < 0.5, go to: fled}]}\n      fled: {}\n"),
  "a.test.yaml": "brain: a.yaml\nevents: [hit]\ninputs: {hp: [1, 0.6]}\nnever: [fled]\nsteps: [{at: 0s, set: {hp: 1}}, {at: 1s, send: hit, expect: angry}]\n",
}, async (e) => {
  await e.node("calm", ".running").waitFor();
  await e.tab("Tests");
  await e.press("Explore");
  await e.shows(".trial", "Proved");
  await e.page.locator(".route text").filter({ hasText: "when hp" }).click();
  await e.fill("Trigger", "hp < 0.7");
  await e.press("Run");
  await e.shows(".trial", "Passed");
  await e.press("Explore");
  await e.press("Open in the timeline");
  await e.node("fled", ".running").waitFor();
  await e.page.locator("#frame").press("Home");
  await e.node("fled", ":not(.running)").waitFor();
  await e.press("Back to the live brain");
  await e.node("calm", ".running").waitFor();
});

editing("axe finds nothing serious in any panel", megaera, async (e) => {
  await e.page.evaluate(readFileSync(new URL("../node_modules/axe-core/axe.min.js", import.meta.url), "utf8"));
  const audit = async (where) => {
    const { violations, passes } = await e.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    assert.ok(passes.length > 10);
    assert.deepEqual(violations.filter(({ impact }) => ["serious", "critical"].includes(impact)).map(({ id, nodes }) => `${id}: ${nodes.slice(0, 4).map(({ html, failureSummary }) => `${html} ${failureSummary}`)}`), [], where);
  };
  await e.select("phase 1");
  await e.title("phase 1").click({ button: "right" });
  await audit("a state and its menu");
  await e.press("judgement");
  await e.select("tail");
  await e.fill("cooldown", "2");
  await e.shows("#verdict", "1 error");
  await audit("a reasoner with a mistake");
  await e.press("Undo");
  await e.press("cunning");
  await e.select("planner");
  await e.tab("Data");
  await e.page.fill("#search", "se");
  await audit("a planner, the data and a search");
  await e.tab("Debug");
  await e.tab("Tests");
  await e.press("Run");
  await e.shows(".trial", "Passed");
  await audit("the tests and the debugger");
}, { viewport: { width: 1280, height: 720 } });

test("a curve that is dragged during a fight changes Megaera's choice", async () => {
  const game = await launchEditor("examples/megaera");
  // She is in her second phase from the first blow, and nothing ends that.
  const text = megaera["megaera.yaml"].replace("wounded: 0.66", "wounded: 2").replace("desperate: 0.33", "desperate: -1").replace("go to: dead", "go to: dead\n            if: hp > 1")
    .replace("range: [25, 0]}", "range: [1000, 0], curve: {linear: {slope: 0, intercept: 0}}}").replace("weight: 0.5", "weight: 5");
  const e = await game.edit({ ...megaera, "megaera.yaml": text });
  try {
    const option = (name, marks = "") => e.page.locator(`.scores [data-option=${name}]${marks}`);
    await e.press("judgement");
    await e.select("reasoner");
    await e.page.locator(".scores .running:not([data-option=rest])").waitFor();
    // The fight must not end while a slow machine is at the curve.
    await e.press("Pause");
    assert.equal(await option("rest").locator("b").textContent(), "0");
    await option("rest").click();
    const handle = e.page.getByRole("slider", { name: "end of rest stamina" });
    await handle.scrollIntoViewIfNeeded();
    const [x, y] = await e.middle(handle);
    await e.drag([x, y], [x - 10, y - 250]);
    await e.save();
    await e.press("Resume");
    await option("rest", ".running").waitFor();
    await e.press("Pause");
    assert.equal(e.read(), text.replace("slope: 0,", "slope: 1,"));

    await e.page.getByRole("switch", { name: "Save as I edit" }).check();
    await e.press("Undo");
    await e.press("Resume");
    await option("rest").locator("b").filter({ hasText: /^0$/ }).waitFor();
    assert.equal(e.read(), text);

    // Her own tests pass with stand-ins that are made from her registry.
    e.write("megaera.yaml", megaera["megaera.yaml"]);
    await e.tab("Data");
    await e.shows("#data", "0.66");
    await e.tab("Tests");
    await e.press("Run");
    await e.shows(".trial", "Passed");
  } finally {
    await e.close();
    await game.close();
  }
});
