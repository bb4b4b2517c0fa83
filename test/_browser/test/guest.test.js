import { test } from "node:test";
import { launch } from "./harness.js";

test("a guest unfolds beneath the node that runs it", async (t) => {
  const browser = await launch("../smith");
  const { node, tell, select, shows, close } = await browser.open();
  t.after(async () => {
    await close();
    await browser.close();
  });
  await node("wander", ".running").waitFor();
  await tell("anvil");
  await node("strike", ".running").waitFor();
  await tell("bed");
  await node("snore", ".running").waitFor();
  await select("snore");
  await shows(".why", "$using names it");
});
