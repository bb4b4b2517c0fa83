import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "./harness.js";

test("a profile is shown as heat", async (t) => {
  const browser = await launch("../patrol");
  const { page, node, press, select, choose, shows, close } = await browser.open();
  t.after(async () => {
    await close();
    await browser.close();
  });
  const heatOf = async (name) => Number(await node(name).locator("> .heat").getAttribute("opacity"));
  const hottest = (name) => node(name).locator("> .heat[opacity='1.00']").waitFor();

  // Searching takes three quarters of the time.
  await node("search").locator("> .share").filter({ hasText: /^[6-8]\d%$/ }).waitFor();
  await hottest("search");
  assert.ok((await heatOf("sees player")) > (await heatOf("mutter")));
  assert.ok((await heatOf("hunt")) < 0.2, "a host is coloured by its own time");
  await select("search");
  await shows("#heat", /^search: [\d.]+ [µm]s a frame, .* of its own, in [\d.]+ calls/);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await select("shout");
  await shows("#heat", "no sample has met it");

  await press("Fold all");
  await hottest("hunt");

  await press("Heat");
  await node("hunt").locator("> .heat").waitFor({ state: "hidden" });
  await press("Heat");
  await hottest("hunt");

  await choose("recruit");
  await page.getByRole("button", { name: "Heat" }).waitFor({ state: "hidden" });
  assert.equal(await page.locator("#heat:visible, .heat:visible").count(), 0);
});
