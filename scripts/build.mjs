// Builds dist/. Types are made apart, by tsc, as only the published package needs them.
import { chmodSync, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = `${root}dist`;
const manifest = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
// zod takes a tenth of a second to load as its hundred files, in each of two processes, so it is built in.
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => name !== "zod",
);

for (const name of existsSync(dist) ? readdirSync(dist) : []) {
  if (!name.startsWith("types")) rmSync(`${dist}/${name}`, { recursive: true });
}
// Not esbuild: it turns a top-level `const` into `var`, which V8 cannot fold, and that slows the search by a tenth.
await build({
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
  external: (id) => packages.some((name) => id === name || id.startsWith(`${name}/`)),
  output: { dir: dist, format: "esm", comments: false },
});
chmodSync(`${dist}/cli.js`, 0o755);
// Node can require an ES module, but TypeScript gives CommonJS its types only from a CommonJS file.
for (const name of ["index", "vitest", "fast-check"])
  writeFileSync(`${dist}/${name}.cjs`, `module.exports = require("./${name}.js");\n`);
copyFileSync(`${root}node_modules/zod/LICENSE`, `${dist}/zod.LICENSE`);
