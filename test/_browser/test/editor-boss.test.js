// Reshaping a boss, and trying it with tests that are written in another program.

import assert from "node:assert/strict";
import { editorTests, sample } from "./editing.js";

const editing = editorTests();
const boss = `wits: 1
brain:
  machine:
    states:
      fight:
        states:
          calm:
            do: swing
            transitions:
              - {when: hp < 0.5, go to: angry}
          angry:
      dead: {final: success}
`;

editing("a group offers its arrow while a state within it is selected", { "a.yaml": boss }, async (e) => {
  await e.select("calm");
  await e.title("fight").hover();
  await e.drag(e.page.locator(".port"), e.title("dead"));
  assert.match(await e.text(), /fight:\n +transitions:\n +- when: false\n +go to: dead/);
});

editing("a stun is made as the manual says", { "a.yaml": boss }, async (e) => {
  await e.select("fight");
  await e.page.keyboard.press("t");
  await e.choose("Kind of trigger", "on");
  await e.fill("Trigger", "stunned");
  await e.press("Add to interrupt");
  await e.page.keyboard.type("reel\n");
  await e.node("reel", ".selected").waitFor();
  assert.match(await e.text(), /transitions:\n +- on: stunned\n +interrupt: reel\n +states:/);
});

editing("the keys work after a button that has gone", { "a.yaml": null }, async (e) => {
  await e.page.getByRole("button", { name: "Nothing" }).click();
  await e.page.keyboard.type("amachine\n");
  await e.select("idle");
  await e.press("Tree");
  await e.page.keyboard.type("aswing\n");
  assert.match(await e.text(), /selector:\n +- swing/);
});

editing("a state that is deleted takes the ways into it, and one that is cut does not", { "a.yaml": boss }, async (e) => {
  await e.select("angry");
  await e.page.keyboard.press("Delete");
  await e.shows("#toast", "The transition into “angry” went with it.");
  assert.equal(await e.text(), boss.replace(/ +transitions:[^]*angry:\n/, ""));
  await e.press("Undo");
  assert.equal(await e.text(), boss);
  await e.select("angry");
  await e.page.keyboard.press("Control+x");
  assert.equal(await e.text(), boss.replace(/ +angry:\n/, ""));
});

editing("the list of tests follows the disk, and a result is not taken for that of a changed test", { "a.yaml": boss }, async (e) => {
  await e.tab("Tests");
  await e.shows("#tool", "No test names this brain");
  e.write("a.test.yaml", "brain: a.yaml\ninputs: {hp: [1]}\nnever: [angry]\n");
  await e.press("Explore");
  await e.shows(".trial .good", /^Proved, in all \d+ states$/);
  e.write("a.test.yaml", "brain: a.yaml\ninputs: {hp: [1, 0]}\nnever: [angry]\n");
  await e.shows(".trial [role=status].muted", "before the test changed");
});

editing("a rename names the tests that it leaves behind", { "a.yaml": boss, "a.test.yaml": "brain: a.yaml\nnever: [angry]\n", "b.test.yaml": "brain: a.yaml\nnever: [dead]\n" }, async (e) => {
  await e.select("angry");
  await e.fill("name", "cross");
  await e.shows("#toast", "“angry” is still in a.test.yaml. ");
});

editing("a boss that starts again keeps the inputs that it was given, and forgets what it set itself", { "a.yaml": boss.replace("angry:\n", "angry: {enter: {set: grudge, to: 7}}\n") }, async (e) => {
  await e.node("angry", ".running").waitFor();
  await e.tab("Debug");
  await e.tab("Blackboard");
  const holds = (name, value) => e.page.waitForFunction(([name, value]) => document.querySelector(`#debug input[aria-label=${name}]`)?.value === value, [name, value]);
  await holds("grudge", "7");
  await e.field("hp").fill("1");
  // The input must be set in an earlier frame than the restart.
  await Promise.all([e.page.waitForResponse(/\/command$/), e.page.keyboard.press("Enter")]);
  await e.press("Start the brain again");
  await e.node("calm", ".running").waitFor();
  await holds("grudge", "");
  await holds("hp", "1");
});

editing("the curves open at the option that is selected", { "a.yaml": sample("examples/megaera/megaera.yaml") }, async (e) => {
  await e.tab("Problems");
  await e.press("judgement");
  await e.select("take cover");
  await e.tab("Curves");
  const [card, panel] = await Promise.all([".scored.selected", ".options"].map((selector) => e.page.locator(selector).boundingBox()));
  assert.ok(card.x + card.width <= panel.x + panel.width && card.y >= panel.y && card.y + card.height <= panel.y + panel.height);
}, { viewport: { width: 1280, height: 720 } });

editing("a conflict is scrolled into view", { "a.yaml": `${"# a note\n".repeat(300)}${boss}` }, async (e) => {
  await e.select("angry");
  await e.fill("name", "cross");
  await e.page.locator("#code .cm-content").press("Control+Home");
  e.write("a.yaml", e.read().replace("0.5", "0.4"));
  await e.shows("#code .cm-deletedChunk", "hp < 0.4");
});
