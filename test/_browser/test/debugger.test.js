import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./harness.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Runs a test on a page of its own, which must report no error. */
function scenario(name, body, options) {
  test(name, async (t) => {
    const session = await browser.open(options);
    t.after(session.close);
    await session.node("stalk", ".running").waitFor();
    await body(session);
  });
}

/** Returns the frame at which the game stands, having checked that it does. */
async function stoppedAt({ tell }) {
  await sleep(100);
  const frame = await tell("frame");
  await sleep(200);
  assert.equal(await tell("frame"), frame);
  return frame;
}

const transform = (page) => page.getAttribute("#scene", "transform");

scenario("it follows a phase change", async ({ node, tell, shows, tab }) => {
  await node("phase 1", ".running").waitFor();
  await tell("hp 0.5");
  await node("phase 2", ".running").waitFor();
  assert.equal(await node("phase 1", ".aborted").locator("> use").getAttribute("href"), "#i-aborted");
  await shows(".why", "the transition from phase 1 to phase 2 (when hp below 66%) was taken");
  await tab("Log");
  await shows(".news", "phase 1 → phase 2, when hp below 66%");
});

scenario("it stops at a breakpoint, steps and resumes", async (s) => {
  await s.select("swing");
  await s.press("start");
  await s.node("swing", ".breaks").waitFor();
  await s.tell("distance 1");
  await s.shows("#mode", "Breakpoint: swing started");
  await s.node("swing", ".running").waitFor();
  const frame = await stoppedAt(s);
  await s.shows("#clock", `frame ${frame} `);

  await s.press("Step");
  await s.shows("#clock", `frame ${frame + 1} `);
  assert.equal(await stoppedAt(s), frame + 1);

  await s.press("start");
  await s.press("success");
  await s.page.getByRole("button", { name: "success", pressed: true }).waitFor();
  await s.press("Resume");
  await s.shows("#mode", "Breakpoint: swing succeeded");
  assert.equal(await stoppedAt(s), frame + 19);
});

scenario("another agent's breakpoint is announced, and takes neither the page nor what is being typed", async (s) => {
  await s.select("swing");
  await s.press("start");
  await s.node("swing", ".breaks").waitFor();
  await s.choose("sentry");
  await s.page.getByLabel("Event", { exact: true }).fill("tir");
  await s.tell("distance 1");
  await s.shows(".notice", "warden has paused the game at a breakpoint: swing started");
  await s.shows("#mode", /^Paused$/);
  await s.page.keyboard.type("ed\n");
  await s.node("sit", ".running").waitFor();
  await s.press("Show it");
  await s.shows("#mode", "Breakpoint: swing started");
  await s.node("swing", ".selected").waitFor();
  assert.equal(await s.page.locator(".notice").count(), 0);
});

scenario("an event that is sent during a rewind is seen to arrive", async (s) => {
  await s.press("Previous frame");
  await s.shows("#mode", "Rewound");
  await s.page.getByLabel("Event", { exact: true }).fill("killed");
  await s.press("Send");
  await s.node("dead", ".running").waitFor();
});

scenario("a game that has gone is not offered to be scrubbed, saved or paused", async (s) => {
  await s.tell("detach");
  await s.shows(".notice", "can still be scrubbed and saved");
  s.quit();
  await s.shows("#notices", /^The game cannot be reached[^]*again…$/);
  assert.equal(await s.page.locator("#transport, #download").locator("visible=true").count(), 0);
});

scenario("all of the header and the timeline can be read, at any width", async ({ page, press, shows }) => {
  await press("Previous frame");
  await shows("#mode", "Rewound; the game goes on");
  // With no more answers, only the change of size can draw the timeline again.
  await Promise.all([page.waitForRequest(/_wits\/state/), page.route(/_wits\/state/, () => {})]);
  for (const width of [320, 380, 599, 700, 1280]) {
    await page.setViewportSize({ width, height: 720 });
    await page.waitForFunction((canvas) => canvas.width === canvas.clientWidth, await page.locator("#timeline").elementHandle());
    const clipped = await page.locator("#agent .name, #transport, #mode, #clock, #download").evaluateAll((all) =>
      all.filter((e) => !e.clientWidth || e.scrollWidth > e.clientWidth || e.getBoundingClientRect().right > innerWidth).map((e) => e.id || e.className));
    assert.deepEqual(clipped, [], `at ${width}`);
  }
});

scenario("a paused game can be resumed when its agents have gone", async (s) => {
  await s.press("Pause");
  const frame = await stoppedAt(s);
  await s.tell("detach");
  await s.shows("#mode", "Gone; the game is paused");
  await s.press("Resume");
  await s.shows("#mode", /^Gone$/);
  await sleep(100);
  assert.ok((await s.tell("frame")) > frame);
});

scenario("an agent that is removed keeps its frames, and no other gets its event", async (s) => {
  await s.choose("sentry");
  await s.node("stand", ".running").waitFor();
  await s.page.getByLabel("Event", { exact: true }).fill("killed");
  await s.tell("play 50");
  await s.tell("detach 5");
  await s.shows(".notice", "sentry has gone");
  await s.page.keyboard.press("Enter");
  assert.equal(await s.page.locator("#send").isVisible(), false);
  await s.press("Previous frame");
  await s.shows("#clock", `frame ${Number(await s.page.getAttribute("#frame", "max")) - 1} `);
  await s.node("stand", ".running").waitFor();
  const [download] = await Promise.all([s.page.waitForEvent("download"), s.page.click("#download")]);
  assert.equal(download.suggestedFilename(), "recording.rec");
  assert.match(readFileSync(await download.path(), "utf8"), /"name":"stand"/);

  await s.choose("warden");
  await s.node("stalk", ".running").waitFor();
  assert.equal(await s.page.getByLabel("Event", { exact: true }).inputValue(), "");
});

scenario("the keys work after a click", async (s) => {
  await s.press("Fit");
  await s.page.keyboard.press(" ");
  await s.shows("#mode", "Paused");
  await s.tell("play 100");
  await s.page.click("#frame");
  await s.shows("#mode", "Rewound");
  await s.page.keyboard.press("End");
  await s.shows("#mode", "Paused");
  await s.page.keyboard.press(" ");
  await s.shows("#mode", "Live");
});

scenario("the list goes back when its page empties, and Enter chooses a match", async (s) => {
  await s.page.click("#agent");
  await s.press("Next");
  await s.shows(".pager", "51–100");
  await s.tell("detach 30");
  await s.shows(".pager", "1–30 of 30");
  await s.page.fill("#agent-filter", "sent");
  await s.page.keyboard.press("Enter");
  await s.shows("#agent", "sentry");
});

scenario("it scrubs back", async (s) => {
  await s.press("Pause");
  const change = (await stoppedAt(s)) + 1;
  await s.tell("hp 0.5");
  await s.shows("#clock", `frame ${await s.tell("play 400")} `);
  await s.node("phase 2", ".running").waitFor();

  await s.page.locator(".why").getByRole("button", { name: `frame ${change}`, exact: true }).click();
  await s.shows("#clock", `frame ${change} `);
  await s.press("Previous frame");
  await s.node("stalk", ".running").waitFor();
  await s.shows("#mode", "Rewound");
  await s.press("Latest");
  await s.node("phase 2", ".running").waitFor();

  const { x, y, width } = await s.page.locator("#timeline").boundingBox();
  await s.page.mouse.move(x + width - 40, y + 30);
  await s.page.mouse.down();
  await s.page.mouse.move(x + 5, y + 30, { steps: 5 });
  await s.page.mouse.up();
  await s.node("phase 2", ".running").waitFor({ state: "detached" });
});

scenario("the timeline hatches a suspension, and names it", async (s) => {
  await s.press("Pause");
  await stoppedAt(s);
  const from = await s.tell("play 225");
  await s.tell("suspend");
  const to = await s.tell("play 450");
  await s.tell("resume");
  await s.shows("#clock", `frame ${await s.tell("play 225")} `);

  // The suspension is the middle half of the 900 frames shown, and the first lane is at y = 34.
  const timeline = s.page.locator("#timeline");
  const { width } = await timeline.boundingBox();
  await s.page.waitForFunction((element) => {
    const shades = (share) => new Set(new Uint32Array(element.getContext("2d").getImageData(element.width * share, 34, 20, 1).data.buffer)).size;
    return shades(0.5) > 1 && shades(0.2) === 1 && shades(0.9) === 1;
  }, await timeline.elementHandle());
  await timeline.hover({ position: { x: width / 2, y: 34 } });
  assert.equal(await timeline.getAttribute("title"), `fight: suspended from frame ${from} to ${to}`);
  await timeline.hover({ position: { x: width * 0.9, y: 34 } });
  assert.match(await timeline.getAttribute("title"), /^fight: frames \d+ to \d+, running$/);
});

scenario("a dot leads only to an initial state, and a tag stands for any state", async ({ page, node, choose }) => {
  await choose("sentry");
  await node("stand", ".running").waitFor();
  const routes = await page.locator(".route > path").evaluateAll((paths) => paths.map((path) => {
    const touching = (selector, length) => {
      const { x, y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
      const shape = [...path.ownerDocument.querySelectorAll(selector)].findLast((element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        return x > left - 3 && x < right + 3 && y > top - 3 && y < bottom + 3;
      });
      return shape.dataset.name ?? shape.querySelector("title").textContent;
    };
    return `${touching(".node, .start, .anywhere", 0)} > ${touching(".node", path.getTotalLength())}`;
  }));
  assert.deepEqual(routes.sort(), [
    "From anywhere in duty > reel", "From anywhere in duty > stand", "From anywhere in machine > asleep",
    "Where duty begins > stand", "Where machine begins > duty", "stand > sit",
  ]);
});

scenario("it switches a branch off, and on again", async ({ node, tell, select, press, shows }) => {
  await tell("distance 1");
  await node("melee", ".running").waitFor();
  await select("melee");
  await press("switch off");
  await node("stalk", ".running").waitFor();
  assert.equal(await node("melee", ".off").locator(".badge").textContent(), "off");
  await shows(".why", "melee is switched off");
  await press("Clear the selection");
  await shows(".changes", "melee is switched off");
  await press("Lift all");
  await node("melee", ".running").waitFor();
});

scenario("it answers a why-not, and forces the condition", async ({ node, select, press, shows }) => {
  await select("swing");
  await shows(".why", "swing is not running");
  await shows(".why", "in reach was false");
  await select("in reach");
  await press("true");
  await node("melee", ".running").waitFor();
});

scenario("it survives a reload of the definition", async ({ page, node, tell, select, press, shows, tab }) => {
  await select("swing");
  await press("start");
  await node("swing", ".breaks").waitFor();
  const before = (await tell("reload prowl")) - 1;
  await node("prowl", ".running").waitFor();
  assert.equal(await node("stalk").count(), 0);
  await node("swing", ".selected.breaks").waitFor();
  await tab("Log");
  await shows(".news", "a new definition");

  await page.fill("#frame", String(before));
  await node("stalk", ".running").waitFor();
  await tell("distance 1");
  await shows("#mode", "Breakpoint: swing started");
  await node("prowl", ".aborted").waitFor();
});

scenario("it shows <script> in a name as text", async ({ page, choose, shows, tab }) => {
  const script = "<script>window.ran=1</script>";
  await choose(script);
  await shows("#scene .title", script);
  await shows(".why h2", script);
  await page.locator(".node.box.running .title").nth(1).click();
  await shows(".controls", script);
  for (const name of ["Scores", "Blackboard"]) {
    await tab(name);
    await shows("#panel", script);
  }
  assert.equal(await page.locator("body script, img").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

scenario("it shows scores with their curves, and the plan with its facts", async ({ page, tell, shows, tab }) => {
  await tell("hp 0.5");
  await tab("Scores");
  await shows(".option.chosen", "8 → 0.64");
  assert.equal(await page.locator(".curve polyline").count(), 4);
  assert.equal(await page.locator(".option.chosen .curve circle").getAttribute("cx"), String(4 + 0.8 * 56));
  await tell("hp 0.1");
  await tab("Plan");
  await shows("#panel", "1 of 3 done");
  await shows(".steps .running", "aim");
  await shows("#panel dl", "chargedtrue");
});

scenario("it edits a variable and sends an event", async ({ page, node, press, shows, tab }) => {
  await tab("Blackboard");
  const rage = page.getByLabel("rage", { exact: true });
  await rage.fill("lots");
  await rage.press("Enter");
  await shows("#toast", '"lots" is not a value of type int');
  await rage.fill("7");
  await rage.press("Enter");
  await page.locator('input[aria-label="rage"][title="7"]').waitFor();
  await press("Clear rage");
  await page.locator('input[aria-label="rage"][placeholder="not set"]').waitFor();

  assert.equal(await page.locator("#events option").getAttribute("value"), "killed");
  await page.getByLabel("Event", { exact: true }).fill("killed");
  await press("Send");
  await node("dead", ".running").waitFor();
});

scenario("find goes first to the node of that very name, and then to the rest", async ({ page, node }) => {
  await page.fill("#find", "win");
  for (const name of ["win", "wind up", "swing", "win"]) {
    await page.press("#find", "Enter");
    await node(name, ".selected").waitFor();
  }
});

scenario("it pans, zooms and folds", async ({ page, node }) => {
  const fitted = await transform(page);
  await page.mouse.move(500, 300);
  await page.mouse.wheel(0, -200);
  await page.waitForFunction((old) => document.getElementById("scene").getAttribute("transform") !== old, fitted);
  const zoomed = await transform(page);
  await page.mouse.down();
  await page.mouse.move(560, 330, { steps: 3 });
  await page.mouse.up();
  assert.notEqual(await transform(page), zoomed);
  assert.equal(await page.locator(".selected").count(), 0, "a drag is not a click");

  await page.keyboard.press("f");
  await node("phase 1").locator(".fold").click();
  await node("stalk").waitFor({ state: "detached" });
  await node("phase 1").locator(".fold").click();
  await node("stalk").waitFor();
});

scenario("it stays usable with a thousand nodes and thousands of agents", async ({ page, node, choose, press, shows }) => {
  await page.click("#agent");
  await shows(".pager", "1–50 of 3,006");
  await press("Next");
  await shows(".pager", "51–100 of 3,006");
  await page.click("#agent");

  await choose("forest");
  await page.locator('.running[data-name^="leaf"]').waitFor();
  assert.ok((await page.locator(".node").count()) < 200);
  await page.fill("#find", "leaf 987");
  await page.press("#find", "Enter");
  await shows(".why", "leaf 987 is not running");
  const { y } = await node("leaf 987", ".selected").boundingBox();
  assert.ok(y > 44 && y < 760, `it is in view, at ${y}`);
  await press("Unfold");
  assert.equal(await page.locator(".node").count(), 1111);

  await choose("maze");
  await node("room 999").waitFor({ state: "attached" });
  await page.getByLabel("Event", { exact: true }).fill("jump");
  await press("Send");
  await page.getByRole("tab", { name: "Log" }).click();
  await shows(".news", "on jump");
});

scenario("it shows a recording, and saves it", async ({ page, node, choose, shows }) => {
  await choose("yesterday");
  await shows("#mode", "Recording");
  await node("phase 3", ".running").waitFor();
  assert.equal(await page.locator("#transport, #send").locator("visible=true").count(), 0);
  await page.fill("#frame", "150");
  await node("phase 2", ".running").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.match(readFileSync(await download.path(), "utf8"), /^{"format":"wits recording"[^]*"frame":300,/);
});

scenario("a page that goes away lets a paused game go on", async (s) => {
  await s.press("Pause");
  const frame = await stoppedAt(s);
  await sleep(5500);
  assert.equal(await s.tell("frame"), frame, "an open page keeps it paused");
  await s.page.goto("about:blank");
  for (let tries = 0; (await s.tell("frame")) === frame; tries++) {
    assert.ok(tries < 200, "the game is still paused");
    await sleep(100);
  }
}, { patience: "5s" });

scenario("it fits in a frame of the same site, and says when the game has gone", async ({ page, url, quit }) => {
  await page.goto(new URL("/framed", url).href);
  const frame = page.frameLocator("iframe");
  await frame.locator('.running[data-name="stalk"]').waitFor();
  await frame.locator('.folded[data-name="melee"]').waitFor({ state: "attached" });
  assert.ok(await frame.locator("header").evaluate((header) => header.scrollWidth <= header.clientWidth));
  quit();
  await frame.getByText("Disconnected").waitFor();
});
