// Nothing is lost: not to the disk, another tab, a reload, a restart or a mistake.

import assert from "node:assert/strict";
import { readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { editorTests } from "./editing.js";

const editing = editorTests();
const text = (wait = "1s", last = "roar") => `wits: 1\nbrain:\n  - wait: ${wait}\n  - idle\n  - ${last}\n`;

async function change(tab, to, from = "1s") {
  await tab.select(`wait ${from}`);
  await tab.fill("wait", to);
}

editing("a save replaces the file in one step, and leaves nothing beside it", { "a.yaml": `\ufeff${text().replaceAll("\n", "\r\n")}` }, async (e) => {
  const before = statSync(join(e.folder, "a.yaml")).ino;
  await change(e, "2s");
  await e.page.keyboard.press("Control+s");
  await e.shows("#save", "Saved");
  assert.equal(e.read(), `\ufeff${text("2s").replaceAll("\n", "\r\n")}`);
  assert.notEqual(statSync(join(e.folder, "a.yaml")).ino, before);
  assert.deepEqual(readdirSync(e.folder), ["a.yaml"]);
});

editing("a page with no changes follows the disk, and one with changes asks", { "a.yaml": text() }, async (e) => {
  await e.select("idle");
  e.write("a.yaml", `# a new first line\n${text()}`);
  await e.shows("#code", "a new first line");
  await e.node("idle", ".selected").waitFor();
  e.write("a.yaml", text("1s", "bite"));
  await e.node("bite").waitFor();

  await change(e, "2s");
  e.write("a.yaml", text("3s", "bite"));
  await e.shows("#alerts", "a.yaml has changed on disk");
  await e.shows("#code .cm-deletedChunk", "wait: 3s");
  await e.press("Save");
  await e.shows("#toast", "a.yaml was not saved");
  assert.equal(e.read(), text("3s", "bite"));
  assert.equal(await e.page.getByRole("button", { name: "Keep both" }).count(), 0);
  await e.press("Take the disk's");
  await e.node("wait 3s").waitFor();
  await e.press("Undo");
  await e.node("wait 2s").waitFor();

  e.write("a.yaml", text("3s", "claw"));
  await e.press("Keep both");
  await e.save();
  assert.equal(e.read(), text("2s", "claw"));

  rmSync(join(e.folder, "a.yaml"));
  await e.shows("#alerts", "has been deleted");
  await e.press("Keep mine");
  await e.save();
  assert.equal(e.read(), text("2s", "claw"));
});

editing("two tabs never overwrite each other silently", { "a.yaml": text() }, async (e) => {
  const other = await e.another();
  await change(other, "2s");
  await other.save();
  await e.page.bringToFront();
  await change(e, "3s", "2s");
  await other.page.bringToFront();
  await change(other, "4s", "2s");
  await other.save();
  await e.page.bringToFront();
  await e.shows("#alerts", "changed on disk");
  assert.equal(e.read(), text("4s"));
  await e.press("Keep mine");
  await e.save();
  await other.node("wait 3s").waitFor();
});

editing("unsaved work survives a reload, a restart and the closing of its tab", { "a.yaml": text() }, async (e) => {
  await change(e, "2s");
  await e.page.reload();
  await change(e, "3s", "2s");

  await e.stop();
  await e.shows("#alerts", "cannot be reached");
  await change(e, "4s", "3s");
  e.write("a.yaml", text("1s", "bite"));
  await e.start();
  await e.page.reload();
  await e.node("wait 4s").waitFor();
  await e.shows("#alerts", "changed on disk");

  await e.page.close();
  const next = await e.another();
  await next.node("bite").waitFor();
  await next.press("Restore it");
  await next.press("Keep both");
  await next.save();
  assert.equal(e.read(), text("4s", "bite"));
  await next.page.reload();
  await next.checked();
  assert.equal(await next.page.locator("#alerts").textContent(), "");
});

editing("a file with mistakes is edited and saved, and the last good version runs", { "a.yaml": "wits: 1\nbrain:\n  - wait: 1\n  - {idle: , odd key: kept}\n" }, async (e) => {
  await e.shows("#verdict", "2 errors");
  await change(e, "1h", "1");
  await e.save();
  assert.equal(e.read(), "wits: 1\nbrain:\n  - wait: 1h\n  - {idle: , odd key: kept}\n");

  e.write("a.yaml", text("1h"));
  await e.node("wait 1h", ".running").waitFor();
  await change(e, "soon", "1h");
  await e.shows("#verdict", "1 error");
  await e.node("wait soon", ".running").waitFor();

  await e.page.locator("#code .cm-line").filter({ hasText: "idle" }).click();
  await e.page.keyboard.insertText(': "');
  await e.shows("#stale button", "a.yaml is not valid at line");
  await e.save();
  await e.page.reload();
  await e.shows("#stale button", "a.yaml is not valid at line");
  assert.match(await e.text(), /- idle: "\n/);
});

editing("a file that a link puts outside the folder is not written", { "brains/a.yaml": text(), "b.yaml": "wits: 1\nsubtrees: {nap: {wait: 9s}}\n" }, async (e) => {
  symlinkSync("../b.yaml", join(e.folder, "brains/b.yaml"));
  e.write("brains/a.yaml", "wits: 1\ninclude: b.yaml\nbrain: nap\n");
  await change(e, "2s", "9s");
  await e.shows("#alerts", "b.yaml cannot be saved: a link puts it outside the folder");
  await e.press("Save");
  await e.shows("#toast", "b.yaml was not saved");
  assert.match(e.read("b.yaml"), /9s/);
});

const markup = "<img src=x onerror=alert(1)>";

editing("names stay text", { "a.yaml": `wits: 1\nsubtrees: {"${markup}": {name: "${markup}", wait: "${markup}"}}\nbrain: "${markup}"\n` }, async (e) => {
  await e.select(markup);
  await e.tab("Problems");
  await e.shows("#tool", markup);
  await e.shows("#properties h2", markup);
  assert.equal(await e.page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});

const json = (...children) => `${JSON.stringify({ wits: 1, brain: { selector: children } }, null, "\t")}\n`;

editing("JSON stays JSON, as it was laid out", { "a.json": json("roar", { wait: "1s" }) }, async (e) => {
  await change(e, "2s");
  await e.add("repeat");
  await e.add("bite");
  await e.save();
  assert.equal(e.read(), json("roar", { wait: "2s" }, { repeat: 2, do: "bite" }));
});

const xml = '<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><Roar/></Sequence></BehaviorTree></root>';

editing("a foreign format is offered a conversion", { "a.xml": xml }, async (e) => {
  await e.press("Convert to YAML");
  await e.node("Roar").waitFor();
  await e.shows("#file", "a.yaml");
  assert.match(e.read("a.yaml"), /sequence:/);
  assert.equal(e.read("a.xml"), xml);
});
