import { readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALIASES, counting, rulesTo } from "./support/counting.js";
import { TempProject } from "./support/project.js";
import { statesIn } from "./support/states.js";

/** Counts to 1 + 2 + 4 + 8, with each term from another kind of import. */
const TYPESCRIPT = {
  "src/limits.json": '{ "top": 1 }',
  "src/parts/index.ts": "export enum Part { Two = 2 }",
  "src/four.ts": "export default 4 as number;",
  "src/eight.ts": "export const eight: number = 8;",
  "src/rules.ts": `import { defineRules } from "rulegate";
    import four from "@/four";
    import { eight } from "./eight.js";
    import limits from "./limits.json";
    import { Part } from "./parts";
    export default defineRules(${rulesTo("limits.top + Part.Two + four + eight")});`,
  "rulegate.config.ts": `import { defineConfig } from "rulegate";
    import rules from "@/rules";
    export default defineConfig({ scenarios: { first: { rules }, second: { rules } } });`,
};

test.each([
  ["module", { "tsconfig.json": ALIASES }],
  ["commonjs", { "tsconfig.json": '{ "references": [{ "path": "./app.json" }] }', "app.json": ALIASES }],
])("TypeScript loads in a %s project, from a subfolder of a path with spaces and Chinese", async (type, tsconfigs) => {
  const files = { "package.json": JSON.stringify({ type }), ...TYPESCRIPT, ...tsconfigs };
  expect(await statesIn(new TempProject(files, "我的 游戏 100%"), { cwd: "src/parts" })).toEqual([16, 16]);
});

const ESM = `import { defineConfig } from "rulegate";
  import { rules } from "./rules";
  export default defineConfig({ scenarios: { game: { rules } } });`;
const COMMONJS = `const { defineConfig } = require("rulegate");
  module.exports = defineConfig({ scenarios: { game: require("./rules") } });`;

test.each([
  ["rulegate.config.js", "rules.js", "module", ESM, `export const rules = ${rulesTo(3)};`],
  ["rulegate.config.js", "rules.js", "commonjs", COMMONJS, `exports.rules = ${rulesTo(3)};`],
  ["rulegate.config.mjs", "rules.js", "commonjs", ESM, `exports.rules = ${rulesTo(3)};`],
  ["rulegate.config.mts", "rules.ts", "commonjs", `await 0; ${ESM}`, `export const rules = ${rulesTo(3)};`],
])("%s loads %s in a %s project", async (configName, rulesName, type, config, rules) => {
  const files = { "package.json": JSON.stringify({ type }), [configName]: config, [rulesName]: rules };
  expect(await statesIn(new TempProject(files))).toEqual([4]);
});

test("an `import = require` is dropped if only its types are used, as TypeScript drops it", async () => {
  const config = `import Database = require("not-installed");
    import limits = require("limits");
    /*
    import limits = require("limits");
    */
    const saved: Database.Row = "Database";
    export default { scenarios: { game: { rules: ${rulesTo("limits.top")} } } };`;
  const files = {
    "package.json": "{}",
    "rulegate.config.ts": config,
    "node_modules/limits/index.js": "exports.top = 3;",
  };
  expect(await statesIn(new TempProject(files))).toEqual([4]);
});

const configWith = (options) => `export default { scenarios: { climb: { rules: ${rulesTo(3)}, ${options} } } };`;

test.each([
  ["a misspelt key", configWith("maxDeph: 2"), /rulegate.config.ts: scenarios.climb: .*"maxDeph".*"maxDepth"/],
  ["a syntax error", "\nexport default {;", /could not be loaded.*rulegate.config.ts:2:/s],
  ["UTF-16", Buffer.from("\uFEFFexport default {};", "utf16le"), /may be in UTF-16. Save it as UTF-8/],
  ["a missing module", 'import "./gone";', /could not be loaded. Cannot find module .*gone/],
  ["an error on import", '\n\nthrow new Error("no spec");', /no spec\s+at rulegate.config.ts:3:/],
  ["an unknown scenario", configWith(""), /no scenario "clim".*The scenarios are: climb/],
])("%s is exit 2, with its cause", async (_what, config, message) => {
  const { code, stderr, json } = await new TempProject({ "rulegate.config.ts": config }).rulegate(
    "check",
    "clim",
    "--json",
  );
  expect(stderr).toMatch(message);
  expect(json()).toEqual({ passed: false, error: expect.stringMatching(message) });
  expect(code).toBe(2);
});

test("an ES module imports CommonJS, and a circular import calls a function early that declares a class", async () => {
  const project = new TempProject({
    "top.cjs": "module.exports = { top: require('./two.cjs') };",
    "two.cjs": "module.exports = 2;",
    "a.ts":
      'import { early } from "./b.js";\nexport function make() { class Card {} return Card.name; }\nexport const name = early;',
    "b.ts": 'import { make } from "./a.js";\nexport const early = make();',
    "rulegate.config.ts": `import limits from "./top.cjs";\nimport { name } from "./a.js";
      export default { scenarios: { game: { rules: ${rulesTo('limits.top + (name === "Card" ? 4 : 0)')} } } };`,
  });
  expect(await statesIn(project)).toEqual([7]);
  expect((await project.rulegate("check", "--coverage", "--json")).json().coverage.map(({ file }) => file)).toContain(
    "top.cjs",
  );
});

test.each([
  ["module", 'import "./hero.png";', /"\.\/hero\.png" in rules\.ts: only a bundler/],
  ["commonjs", 'import "./hero.png";', /"\.\/hero\.png" in rules\.ts: only a bundler/],
  ["module", 'import "./package.json?raw";', /"\.\/package\.json\?raw" in rules\.ts: only a bundler/],
  [
    "module",
    "export const top = import.meta.env.VITE_TOP;",
    /rules\.ts:1:\d+ uses import\.meta\.env, which only a bundler/,
  ],
])("without Vite, a %s project with `%s` is told the file and the fix", async (type, code, message) => {
  const files = {
    "package.json": JSON.stringify({ type }),
    "hero.png": "<picture>",
    "rules.ts": code,
    "rulegate.config.ts": 'import "./rules";',
  };
  expect(await new TempProject(files).rulegate("check")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("classes and functions keep the names that they were written with", async () => {
  const project = new TempProject({
    "shadowed.ts": `class Card {} const hit = () => Card;
      export function names() { class Card {} const hit = () => 1; return [Card.name, hit.name]; }
      export { hit };`,
    "nameless.cts": "export default class {}",
    "decorated.ts": "const marked = (made) => made;\n@marked export class Relic { static own = () => Relic; }",
    "rulegate.config.ts": `import { names } from "./shadowed"; import nameless from "./nameless.cts"; import { Relic } from "./decorated";
      throw new Error([...names(), nameless.default.name, Relic.name].join());`,
  });
  expect((await project.rulegate("check")).stderr).toContain("Card,hit,default,Relic\n");
});

test("a module reads a file beside it, and `import.meta` is as Node's, in both kinds of module", async () => {
  const reader = `import { readFileSync } from "node:fs";
    const places = [new URL("top.txt", import.meta.url), import.meta.dirname + "/top.txt", new URL(import.meta.resolve("./top.txt"))];
    export const top = places.reduce((total, place) => total + Number(readFileSync(place, "utf8")), 0);`;
  const project = new TempProject({
    "my cards/top.txt": "2",
    "my cards/a.mts": reader,
    "my cards/b.cts": reader,
    "my cards/later.cts": "export default 1;",
    "rulegate.config.ts": `import * as a from "./my cards/a.mjs"; import * as b from "./my cards/b.cjs";
      const { default: later } = await import("./my cards/later.cjs");
      export default { scenarios: { game: { rules: ${rulesTo("a.top + b.top + later")} } } };`,
  });
  expect(await statesIn(project)).toEqual([14]);
});

test("a native addon loads, for each scenario", async () => {
  const project = new TempProject({
    "rulegate.config.ts": `import Database from "libsql";
      const { top } = new Database(":memory:").prepare("select 3 as top").get();
      export default { scenarios: { a: { rules: ${rulesTo("top")} }, b: { rules: ${rulesTo("top + 1")} } } };`,
  }).install("libsql");
  expect(await statesIn(project, "--jobs", "1")).toEqual([4, 5]);
});

test("compiled code is kept by its content, and a damaged entry is compiled again", async () => {
  const temp = new TempProject().root;
  const env = { TMPDIR: temp };
  // Bytecode is kept too, for a file of this size.
  const padding = `export const lore = "${"x".repeat(30_000)}";`;
  const project = new TempProject({ "rulegate.config.ts": `${padding}\n${configWith("")}` });
  const entries = () => {
    const folder = join(temp, `rulegate-cache-${process.getuid()}`);
    return readdirSync(folder).map((name) => join(folder, name));
  };
  expect(await statesIn(project, { env })).toEqual([4]);
  const written = entries().map((path) => statSync(path).mtimeMs);
  expect(await statesIn(project, { env })).toEqual([4]);
  expect(written.length).toBeGreaterThanOrEqual(2);
  expect(entries().map((path) => statSync(path).mtimeMs)).toEqual(written);
  for (const path of entries()) truncateSync(path, 10_000);
  expect(await statesIn(project, { env })).toEqual([4]);
  expect(await statesIn(project.edit("rulegate.config.ts", "n < 3", "n < 5"), { env })).toEqual([6]);
});

test("an ES module imports a package's folder by its `main`, and a package without a manifest as CommonJS", async () => {
  const project = new TempProject({
    "node_modules/kit/package.json": "{}",
    "node_modules/kit/core/package.json": '{ "main": "../dist/core.js" }',
    "node_modules/kit/dist/core.js": "exports.one = 1;",
    "node_modules/bare/index.js": "exports.two = 2;",
    "rulegate.config.ts": `import { one } from "kit/core"; import { two } from "bare";
      export default { scenarios: { game: { rules: ${rulesTo("one + two")} } } };`,
  });
  expect(await statesIn(project)).toEqual([4]);
});

test.each<[string, Record<string, string>]>([
  [
    "an alias wins over a module of Node's with that name",
    {
      "package.json": "{}",
      "tsconfig.json": '{ "compilerOptions": { "baseUrl": "src" } }',
      "src/constants.ts": "export const top = 3;",
      "rulegate.config.ts": counting('import { top } from "constants";'),
    },
  ],
  [
    "a file that is declared as neither kind has one instance, for `import` and for `require`",
    {
      "package.json": "{}",
      "registry.js": "export const all = [];",
      "cards.js": 'import { all } from "./registry.js"; all.push(1, 2, 3);',
      "game.ts": 'import { all } from "./registry.js"; export const top = all.length;',
      "rulegate.config.mts": counting('import "./cards.js"; import { top } from "./game.js";'),
    },
  ],
  [
    "with `allowJs`, JavaScript too imports the source and not a stale build",
    {
      "tsconfig.json": '{ "compilerOptions": { "allowJs": true } }',
      "top.ts": "export const top: number = 3;",
      "top.js": "export const top = 9;",
      "rulegate.config.js": counting('import { top } from "./top.js";'),
    },
  ],
  [
    "a package's main file is TypeScript",
    {
      "node_modules/core/package.json": '{ "type": "module", "main": "src/index.js" }',
      "node_modules/core/src/index.ts": "export const top: number = 3;",
      "rulegate.config.ts": counting('import { top } from "core";'),
    },
  ],
  ...Object.entries({
    "imported, and then required": 'import { deck } from "./deck.mjs"; import "./card.cjs";',
    "required while its import waits": 'import "./card.cjs"; import { deck } from "./deck.mjs";',
    "required, and then imported": 'import "./card.cjs"; const { deck } = await import("./deck.mjs");',
  }).map(([how, imports]) => [
    `an ES module that is ${how} has one instance`,
    {
      "deck.mjs": 'export const deck = ["strike"]; export default deck;',
      "card.cjs": 'require("./deck.mjs").deck.push("bomb"); require("./other.mjs");',
      "other.mjs": 'import deck from "./deck.mjs"; deck.push("heal");',
      "rulegate.config.ts": counting(`${imports} const top = deck.length;`),
    },
  ]),
  [
    "`import()` gives the default export of what was compiled to CommonJS",
    {
      "built.cjs": "exports.__esModule = true; exports.default = 3;",
      "rulegate.config.ts": counting('const { default: top } = await import("./built.cjs");'),
    },
  ],
])("%s", async (_what, files) => {
  expect(await statesIn(new TempProject(files))).toEqual([4]);
});

test("a missing export names the file that asks for it", async () => {
  const project = new TempProject({
    "src/types.ts": "export interface Card {}",
    "src/index.ts": 'export { Card } from "./types";',
    "rulegate.config.ts": 'import "./src";',
  });
  expect((await project.rulegate("check")).stderr).toMatch(/export named 'Card'\s+at src.index\.ts/);
});
