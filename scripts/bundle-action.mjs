// Builds the GitHub Action into action/, or into `--out DIR`. With `--check`, only says whether that folder is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { licencesOf } from "./licences.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values } = parseArgs({ options: { check: { type: "boolean" }, out: { type: "string" } } });
const out = resolve(values.out ?? join(root, "action"));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["engine/github/main.ts"],
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // jsonc-parser's `main` is a UMD file, whose imports a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // Paths then read the same wherever node_modules really lies.
  preserveSymlinks: true,
  minify: true,
  lineLimit: 200,
  legalComments: "eof",
  banner: {
    js: [
      "// Made by `npm run bundle` from engine/github/. The bundled packages' licences are in LICENSES.txt.",
      'import { createRequire as makeRequire } from "node:module";',
      "const require = makeRequire(import.meta.url);",
      "const __filename = import.meta.filename;",
    ].join("\n"),
  },
  metafile: true,
  write: false,
  logLevel: "warning",
});

const bundled = Object.keys(Object.values(metafile.outputs)[0].inputs);
const files = Object.entries({
  "index.mjs": outputFiles[0].text,
  "LICENSES.txt": licencesOf(bundled.map((path) => join(root, path))),
}).map(([name, text]) => [join(out, name), text]);

if (values.check) {
  const stale = files.filter(([path, text]) => !existsSync(path) || readFileSync(path, "utf8") !== text);
  for (const [path] of stale) console.error(`${path} is stale. Run \`npm run bundle\` and commit the result.`);
  process.exitCode = stale.length > 0 ? 1 : 0;
} else {
  mkdirSync(out, { recursive: true });
  for (const [path, text] of files) writeFileSync(path, text);
}
