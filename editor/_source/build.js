// Bundles the page into ../page, with the licences of what is in it, or with --tests the tests.

import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

/** The debugger serves its own modules, one folder up, so the two pages share one copy of them. */
const debuggerModules = {
  name: "debugger",
  setup: (bundler) => bundler.onResolve({ filter: /\/debugger\/page\// }, ({ path }) => ({ path: `../${basename(path)}`, external: true })),
};

if (process.argv.includes("--tests")) {
  await build({
    entryPoints: ["test/*.test.ts"],
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    sourcemap: "inline",
    outdir: "node_modules/.cache/tests",
  });
} else {
  const { metafile } = await build({
    entryPoints: { editor: "page/main.tsx" },
    outdir: "../page",
    bundle: true,
    format: "esm",
    target: "es2023",
    minify: true,
    lineLimit: 400,
    metafile: true,
    banner: { js: "// Built from editor/_source. licences.txt has the licences of the libraries in it." },
    legalComments: "none",
    plugins: [debuggerModules],
  });
  const folders = new Set(Object.keys(metafile.inputs).flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  writeFileSync(
    "../page/licences.txt",
    [...folders]
      .sort()
      .map((folder) => {
        const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
        const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
        return `${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
      })
      .join("\n\n"),
  );
}
