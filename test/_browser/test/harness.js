// Builds the game, and gives each test its own game and its own page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const flags = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
];

function findBrowser() {
  const found = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  assert.ok(found, "chromium is not on the PATH; install it, or set CHROMIUM");
  return found;
}

export function startBrowser() {
  return chromium.launch({ executablePath: findBrowser(), args: flags });
}

/** Builds a program and starts the browser. The result opens pages, and must be closed. */
export async function launch(source = "../game") {
  const folder = mkdtempSync(join(tmpdir(), "wits-browser-"));
  const program = join(folder, "game");
  execFileSync("go", ["build", "-o", program, "."], { cwd: fileURLToPath(new URL(source, import.meta.url)), stdio: "inherit" });
  const browser = await startBrowser();
  return {
    open: ({ width = 1600, height = 900, patience = "1m" } = {}) => open(browser, [program, "-patience", patience], { width, height }),
    /** Opens the arena, if the program is Megaera. Before that, prepare is given its address. */
    async fight(args = [], viewport = { width: 1280, height: 720 }, prepare = undefined) {
      const session = await open(browser, [program, "-web", "127.0.0.1:0", ...args], viewport, prepare);
      return { ...session, mind: session.page.frameLocator("#debugger") };
    },
    /** Debugs a brain file, if the program is wits. */
    async debug(text, viewport = { width: 1600, height: 900 }) {
      const file = join(mkdtempSync(join(folder, "brain-")), "brain.yaml");
      const save = (text) => writeFileSync(file, text);
      save(text);
      return { ...(await open(browser, [program, "debug", file, "--port", "0"], viewport)), save };
    },
    async close() {
      await browser.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string[]} command
 * @param {{width: number, height: number}} viewport
 * @param {(url: string) => Promise<void>} [prepare]
 */
async function open(browser, command, viewport, prepare) {
  const game = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(game.stdout)[Symbol.asyncIterator]();
  const [url] = (await answers.next()).value.match(/http:\S+\//);
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(30_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load") && problems.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && problems.push(`it asked for ${request.url()}`));
  await prepare?.(url);
  await page.goto(url);

  const node = (name, marks = "") => page.locator(`.node${marks}[data-name=${JSON.stringify(name)}]`);
  return {
    page, url, node,
    /** Gives the game an order, and returns its frame. */
    async tell(line) {
      game.stdin.write(`${line}\n`);
      return Number((await answers.next()).value);
    },
    shows: (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor(),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    tab: (name) => page.getByRole("tab", { name }).click(),
    select: (name) => node(name).locator("> .title").click(),
    async choose(name) {
      await page.click("#agent");
      await page.fill("#agent-filter", name);
      await page.locator("#agents .rows button:only-child").filter({ hasText: name }).click();
      await page.locator("#agent").filter({ hasText: name }).waitFor();
    },
    quit: () => game.stdin.end(),
    kill: () => game.kill(),
    async close() {
      await page.close();
      game.kill();
      assert.deepEqual(problems, []);
    },
  };
}
