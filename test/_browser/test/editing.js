// Gives each test of the editor its own folder, server and browser storage.
// Set SHOTS to a folder to get a picture of each that fails.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { startBrowser } from "./harness.js";

const repository = fileURLToPath(new URL("../../..", import.meta.url));

/** Returns a file of the repository. */
export function sample(path) {
  return readFileSync(join(repository, path), "utf8");
}

/** Returns a function that declares a test of some files, under "wits edit". */
export function editorTests() {
  let wits;
  before(async () => (wits = await launchEditor()));
  after(() => wits.close());
  return (name, files, body, options) => test(name, async () => {
    const editor = await wits.edit(files, options);
    try {
      await body(editor);
    } catch (error) {
      if (process.env.SHOTS) await editor.page.screenshot({ path: join(process.env.SHOTS, `${name.slice(0, 20).replace(/\W/g, "-")}.png`) });
      throw error;
    } finally {
      await editor.close();
    }
  });
}

/** Builds a program of the repository and starts the browser. The result must be closed. */
export async function launchEditor(source = "cmd/wits") {
  const top = mkdtempSync(join(tmpdir(), "wits-editor-"));
  const program = join(top, "program");
  execFileSync("go", ["build", "-o", program, `./${source}`], { cwd: repository, stdio: "inherit" });
  const browser = await startBrowser();
  return {
    /** Edits the first of some files. One whose text is null does not exist. */
    async edit(files, { flags = [], viewport = { width: 1600, height: 900 } } = {}) {
      const folder = mkdtempSync(join(top, "brain-"));
      const [main] = Object.keys(files);
      const write = (name, text) => {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
      };
      for (const [name, text] of Object.entries(files)) if (text !== null) write(name, text);
      let server, url;
      async function start(port = url ? new URL(url).port : "0") {
        const args = source === "cmd/wits" ? ["edit", main, "--port", port] : ["-file", main, "-web", `127.0.0.1:${port}`];
        server = spawn(program, [...args, ...flags], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
        [url] = (await once(createInterface(server.stdout), "line"))[0].match(/http:\S+\//);
      }
      const stop = () => Promise.all([once(server, "exit"), server.kill()]);
      await start();
      const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
      const problems = [];
      const another = () => openTab(context, source === "cmd/wits" ? url : `${url}editor/`, problems);
      const first = await another().catch((error) => {
        server.kill();
        throw error;
      });
      return {
        ...first, another, start, stop, write, folder, url,
        read: (name = main) => readFileSync(join(folder, name), "utf8"),
        command: (...args) => spawnSync(program, args, { cwd: folder, encoding: "utf8" }),
        async close() {
          await context.close();
          server.kill();
          assert.deepEqual(problems, []);
        },
      };
    },
    async close() {
      await browser.close();
      rmSync(top, { recursive: true });
    },
  };
}

async function openTab(context, url, problems) {
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (message) => message.type() === "error" && !message.text().startsWith("Failed to load") && problems.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && problems.push(`it asked for ${request.url()}`));
  await page.goto(url);
  const checked = () => page.locator("#verdict[data-checked=true]").waitFor();
  await checked();

  const node = (name, marks = "") => page.locator(`.node${marks}[data-name=${JSON.stringify(name)}]`);
  const title = (name) => node(name).locator("> .title").first();
  const entry = (name) => page.locator(`#entries [data-label=${JSON.stringify(name)}]`).first();
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
  const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
  const middle = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  return {
    page, node, title, entry, field, press, shows, checked, middle,
    tab: (name) => page.getByRole("tab", { name }).click(),
    select: (name) => title(name).click(),
    choose: (name, option) => page.getByRole("combobox", { name, exact: true }).selectOption(option),
    /** The whole of the file that is shown, since CodeMirror draws only a part. */
    text: () => page.locator("#code .cm-content").evaluate((content) => content.cmTile.root.view.state.doc.toString()),
    async fill(name, text) {
      await field(name).fill(text);
      await field(name).blur();
    },
    /** Clicks an entry of the palette. */
    async add(name) {
      await page.fill("#search", name);
      await entry(name).click();
    },
    /** Each end is a locator or a point. */
    async drag(from, to) {
      await (Array.isArray(from) ? page.mouse.move(...from) : from.hover());
      await page.mouse.down();
      await page.mouse.move(...(Array.isArray(to) ? to : await middle(to)), { steps: 3 });
      await page.mouse.up();
    },
    async save() {
      await press("Save");
      await shows("#save", "Saved");
    },
  };
}
