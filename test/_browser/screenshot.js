// Takes the manual's picture of the debugger: node screenshot.js FILE [WIDTH HEIGHT]

import { launch } from "./test/harness.js";

const [path, width = 1280, height = 720] = process.argv.slice(2);
if (!path) {
  console.error("usage: node screenshot.js FILE [WIDTH HEIGHT]");
  process.exit(2);
}
const browser = await launch();
const { page, tell, press, select, shows, close } = await browser.open({ width: Number(width), height: Number(height) });
await press("Pause");
await shows("#mode", "Paused");
await tell("restart");
await shows("#clock", "frame 0 ");
await tell("circle");
await tell("play 380");
await tell("hp 0.6");
await shows("#clock", `frame ${await tell("play 340")} `);
await select("rod");
await shows(".why h2", "rod");
await page.mouse.move(0, 0);
await page.screenshot({ path });
await close();
await browser.close();
