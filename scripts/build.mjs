// Builds dist/. Types are made apart, by tsc, as only the published package needs them.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { licencesOf } from "./licences.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = `${root}dist`;
const manifest = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
// Every run needs these, and Node loads one file far sooner than a hundred, so they are built in.
const BUILT_IN = [
  "zod",
  "diff",
  "commander",
  "@exodus/bytes",
  "jsonc-parser",
  "get-tsconfig",
  "@jridgewell/trace-mapping",
  "fast-string-width",
  "error-stack-parser-es",
];
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => !BUILT_IN.includes(name),
);

for (const name of existsSync(dist) ? readdirSync(dist) : []) {
  if (!name.startsWith("types")) rmSync(`${dist}/${name}`, { recursive: true });
}
// Not esbuild: it turns a top-level `const` into `var`, which V8 cannot fold, and that slows the search by a tenth.
const { output } = await build({
  cwd: root,
  // The output is one flat folder, since the entries find each other by name.
  input: {
    index: "engine/index.ts",
    cli: "engine/cli/main.ts",
    vitest: "engine/vitest/gate.ts",
    "fast-check": "engine/fuzz/playthroughs.ts",
    child: "engine/runner/child/main.ts",
    thread: "engine/runner/child/thread.ts",
  },
  platform: "node",
  // jsonc-parser's `main` is a UMD file, whose imports a bundler cannot follow.
  resolve: { mainFields: ["module", "main"] },
  external: (id) => packages.some((name) => id === name || id.startsWith(`${name}/`)),
  output: { dir: dist, format: "esm", comments: false },
});
chmodSync(`${dist}/cli.js`, 0o755);
// Node can require an ES module, but TypeScript gives CommonJS its types only from a CommonJS file.
for (const name of ["index", "vitest", "fast-check"])
  writeFileSync(`${dist}/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
writeFileSync(`${dist}/LICENSES.txt`, licencesOf(output.flatMap(({ moduleIds = [] }) => moduleIds)));
