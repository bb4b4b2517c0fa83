// Times the editor's answer to an edit of a 500-node brain: node bench-editor.js

import { launchEditor } from "./test/editing.js";

const [states, moves, rounds] = [10, 12, 11];
const move = (s, m) => `            - guard: hp < 0.${m + 10}\n              do:\n                - wait: ${1000 + 100 * s + m}ms\n                - swing: {damage: ${m}}\n`;
const state = (s) => `      state ${s}:\n        transitions: [{on: next, go to: state ${(s + 1) % states}}]\n        do:\n          selector:\n${Array.from({ length: moves }, (_, m) => move(s, m)).join("")}`;
const text = `wits: 1\nbrain:\n  machine:\n    states:\n${Array.from({ length: states }, (_, s) => state(s)).join("")}`;

/** Runs in the page. The clock starts at a key's event, and stops after the frame that shows each answer. */
function listen() {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const verdict = document.getElementById("verdict");
  addEventListener("keydown", ({ timeStamp, key }) => {
    if (key === "Control") return;
    const checked = new Promise((resolve) => new MutationObserver((_, observer) => {
      if (verdict.dataset.checked === "true") resolve(observer.disconnect());
    }).observe(verdict, { attributes: true }));
    const since = () => performance.now() - timeStamp;
    window.times = Promise.all([painted().then(since), checked.then(painted).then(since)]);
  }, { capture: true });
}

const wits = await launchEditor();
const e = await wits.edit({ "big.yaml": text }, { viewport: { width: 1920, height: 1080 } });
try {
  await e.page.fill("#find", "wait 1505ms");
  await e.page.keyboard.press("Enter");
  await e.page.evaluate(listen);
  console.log(`${await e.page.locator(".node").count()} nodes are drawn. Median ms to show the edit, and then the loader's verdict:`);
  for (const [name, focus, key] of [["change a number", e.field("wait"), "ArrowUp"], ["add a node", e.page.locator("#stage"), "Control+d"], ["delete a node", e.page.locator("#stage"), "Delete"]]) {
    await focus.focus();
    const times = [];
    for (let i = 0; i < rounds; i++) {
      await e.page.keyboard.press(key);
      times.push(await e.page.evaluate(() => window.times));
      await e.page.waitForTimeout(250);
    }
    console.log(name.padEnd(16), ...[0, 1].map((i) => times.map((pair) => pair[i]).sort((a, b) => a - b)[(rounds - 1) / 2].toFixed(0).padStart(5)));
  }
} finally {
  await e.close();
  await wits.close();
}
