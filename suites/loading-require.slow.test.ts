import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";
import { statesIn } from "./support/states.js";

const counting = (imports: string, top = "top") => `${imports}
  const rules = { initial: () => 0, actions: (n) => (n < ${top} ? ["up"] : []), apply: (n) => n + 1 };
  export default { scenarios: { first: { rules }, second: { rules } } };`;
/** A CommonJS project, whose config requires what it imports. */
const requiring = (file: string) => ({
  "package.json": "{}",
  "rulegate.config.ts": counting(`import { top } from "${file}";`),
});
const importingLater = (top?: string) => ({
  "early.cjs": 'require("./level.mjs");',
  "rulegate.config.mts": counting('import "./early.cjs"; const game = await import("./game.mjs");', top ?? "game.top"),
});

async function expectFourStates(files) {
  expect(await statesIn(new TempProject(files), "--jobs", "1")).toEqual([4, 4]);
}

const DIRNAME = `import { dirname } from "node:path"; import { fileURLToPath } from "node:url";
  const __filename = fileURLToPath(import.meta.url); let __dirname = dirname(__filename);
  export const top = __filename.startsWith(__dirname) ? 3 : 0;`;

const MIXED = {
  "bonus.js": "export let bonus = 0; export const raise = () => { bonus++; }; export default { jab: 1, smash: 2 };",
  "game.mjs": `import cards, { bonus, raise } from "./bonus.js";
    raise(); export const top = Object.keys(cards).length + bonus;`,
};
const REGISTRY = {
  "node_modules/registry/package.json": '{ "exports": { "import": "./a.mjs", "require": "./a.cjs" } }',
  "node_modules/registry/a.mjs": "export const cards = [];",
  "node_modules/registry/a.cjs": "exports.cards = [];",
};

test.each<[string, Record<string, string>]>([
  [
    "shows a later import that its export changed",
    {
      "level.mjs": "export let cards; export const load = () => { cards = [1, 2, 3]; };",
      "game.mjs": 'import { cards, load } from "./level.mjs"; load(); export const top = cards.length;',
      ...importingLater(),
    },
  ],
  [
    "shows a later import an export that changes only during a move",
    {
      "level.mjs": `export let bonus = 0;
        export function withBonus(read) { bonus = 2; try { return read(); } finally { bonus = 0; } }`,
      "game.mjs":
        'import { bonus, withBonus } from "./level.mjs"; export const top = () => withBonus(() => 1 + bonus);',
      ...importingLater("game.top()"),
    },
  ],
  [
    "gets the build of a package that is for `import`",
    {
      ...REGISTRY,
      "expansion.mjs": 'import { cards } from "registry"; cards.push(1, 2, 3);',
      "plugins.cjs": 'require("./expansion.mjs");',
      "rulegate.config.mts": counting('import { cards } from "registry"; import "./plugins.cjs";', "cards.length"),
    },
  ],
  [
    "imports a package that is only for `import`",
    {
      "node_modules/dice/package.json": '{ "type": "module", "exports": { "import": "./index.js" } }',
      "node_modules/dice/index.js": "export const top = 3;",
      "game.mjs": 'export { top } from "dice";',
      ...requiring("./game.mjs"),
    },
  ],
  [
    "gets `module.exports` as the default export of CommonJS",
    {
      "built.cjs": "exports.__esModule = true; exports.default = 3;",
      "game.mjs": 'import built from "./built.cjs"; export const top = built.default;',
      ...requiring("./game.mjs"),
    },
  ],
  [
    "gets `module.exports` as the default export of CommonJS, although it has to run as CommonJS",
    {
      "built.cjs": "exports.__esModule = true; exports.default = 1; exports.more = 1;",
      "one.ts": "export default 1;",
      "game.mjs": `import built, { more } from "./built.cjs"; import one from "./one.js";
        export const top = built.default + more + one;`,
      ...requiring("./game.mjs"),
    },
  ],
  ...["", 'import "./empty.js";'].map((imports): [string, Record<string, string>] => [
    `has \`__esModule\` only beside a default export${imports && ", although it has to run as CommonJS"}`,
    {
      "empty.ts": "export {};",
      "named.mjs": `${imports} export const one = 1;`,
      "whole.mjs": `${imports} export default 1;`,
      "built.cjs": `const unwrap = (exports) => (exports.__esModule ? exports.default : exports);
        exports.two = unwrap(require("./named.mjs")).one + unwrap(require("./whole.mjs"));`,
      "game.ts": `import { two } from "./built.cjs"; import * as named from "./named.mjs";
        export const top = two + Object.keys(named).length;`,
      ...requiring("./game"),
    },
  ]),
  ...["js", "mjs"].map((extension): [string, Record<string, string>] => [
    `named .${extension} sees the variables of TypeScript, under a config that is an ES module`,
    {
      "package.json": "{}",
      "state.ts": "export let bonus = 0; export const raise = () => { bonus++; }; export default { base: 1 };",
      [`helper.${extension}`]: `import tuning, { bonus, raise } from "./state.js";
        export let top; export const start = () => { raise(); top = tuning.base + bonus; };`,
      "game.ts": `import { start, top } from "./helper.${extension}"; start(); export const first = top;`,
      "rulegate.config.mts": counting(
        `import { first } from "./game.js"; const later = await import("./helper.${extension}"); later.start();`,
        "first * later.top / 2",
      ),
    },
  ]),
  ["declares its own `__dirname`", { "game.mjs": DIRNAME, ...requiring("./game.mjs") }],
  ["declares its own `__dirname`, in a CommonJS folder", { "game.js": DIRNAME, ...requiring("./game.js") }],
  [
    "is strict in a CommonJS folder too",
    {
      "game.js": "export let top = 0; try { Object.freeze({ hp: 1 }).hp = 2; } catch { top = 3; }",
      ...requiring("./game.js"),
    },
  ],
  [
    "is required again by a file that it imports",
    {
      "game.mjs": 'import { read } from "./card.cjs"; export const base = 3; export const top = read();',
      "card.cjs": 'const game = require("./game.mjs"); exports.read = () => game.base;',
      ...requiring("./game.mjs"),
    },
  ],
  [
    "imports the module whose evaluation required it",
    {
      "game.mjs": 'import { read } from "./card.cjs"; export const base = 3; export const top = read();',
      "card.cjs": 'exports.read = require("./reader.mjs").read;',
      "reader.mjs": 'import { base } from "./game.mjs"; export const read = () => base;',
      "rulegate.config.mts": counting('import { top } from "./game.mjs";'),
    },
  ],
  [
    "passes on a type, as only a compiler allows",
    {
      "engine/package.json": '{ "type": "module" }',
      "engine/index.ts": 'export { top } from "./cards";',
      "engine/cards.ts": 'export { Card, top } from "./types";',
      "engine/types.ts": "export interface Card {} export const top = 3;",
      ...requiring("./engine"),
    },
  ],
  [
    "imports rulegate and rulegate/fast-check",
    {
      "game.mjs": `import { ILLEGAL } from "rulegate"; import * as more from "rulegate/fast-check";
        export const top = ILLEGAL && Object.keys(more).length > 0 ? 3 : 0;`,
      ...requiring("./game.mjs"),
    },
  ],
  [
    "sees the default export and the variables of a file that runs as CommonJS",
    { ...MIXED, ...requiring("./game.mjs") },
  ],
  [
    "shares a package's build for `import`, although it has to run as CommonJS",
    {
      ...REGISTRY,
      "game.mts": `import { cards } from "registry"; import { count } from "./count.mjs";
        export { Card } from "./count.mjs"; cards.push(1, 2, 3); export const top = count();`,
      "count.mts":
        'import { cards } from "registry"; export interface Card {} export const count = () => cards.length;',
      ...requiring("./game.mjs"),
    },
  ],
  [
    "is in a circle with TypeScript that runs as CommonJS",
    {
      "index.mts": 'export { top } from "./game.js";',
      "game.ts": 'import { read } from "./cards.mjs"; export const base = 3; export const top = read();',
      "cards.mts": 'import { base } from "./game.js"; export const read = () => base;',
      ...requiring("./index.mjs"),
    },
  ],
  [
    "is in a circle with CommonJS that was imported",
    {
      "game.cjs": 'exports.base = 3; exports.read = require("./cards.mjs").read;',
      "cards.mjs": 'import { base } from "./game.cjs"; export const read = () => base;',
      "rulegate.config.mts": counting('import { read } from "./game.cjs";', "read()"),
    },
  ],
  [
    "says what its `module.exports` is",
    {
      "roll.mjs": 'const roll = () => 3; export { roll as "module.exports" };',
      "game.cjs": 'exports.top = require("./roll.mjs")();',
      ...requiring("./game.cjs"),
    },
  ],
])("a required ES module %s", (_what, files) => expectFourStates(files));

test("CommonJS that is imported outlasts a garbage collection before it runs", () =>
  expectFourStates({
    "first.cjs": 'require("node:v8").setFlagsFromString("--expose-gc"); require("node:vm").runInNewContext("gc")();',
    "game.cjs": "exports.top = 3;",
    "rulegate.config.mts": counting('import "./first.cjs"; import { top } from "./game.cjs";'),
  }));

test("under a config that is an ES module, a `.js` file is told by its syntax, as in Node", () =>
  expectFourStates({
    ...MIXED,
    "package.json": "{}",
    "rulegate.config.mts": counting('import { top } from "./game.mjs";'),
  }));

test("with `allowJs`, a `.js` file is CommonJS like the TypeScript beside it, under any config", () =>
  expectFourStates({
    "package.json": "{}",
    "tsconfig.json": '{ "compilerOptions": { "allowJs": true } }',
    "one.json": "1",
    "state.ts": "export let bonus = 0; export const raise = () => { bonus++; }; export default { base: 1 };",
    "helper.js": `import tuning, { bonus, raise } from "./state.js";
      raise(); export const top = tuning.base + bonus + require("./one.json");`,
    "game.ts": 'export { top } from "./helper.js";',
    "rulegate.config.mts": counting('import { top } from "./game.js";'),
  }));

test("under a CommonJS config, an `import()` in a move shares the required files, and sees their variables change", () =>
  expectFourStates({
    ...MIXED,
    "package.json": "{}",
    "rulegate.config.ts": `import { mutable } from "rulegate"; import { bonus } from "./bonus.js";
      const play = async (game) => {
        const [same, { top }] = [await import("./bonus.js"), await import("./game.mjs")];
        if (top === 3 && bonus === 1 && same.bonus === 1) game.n++;
      };
      const rules = mutable({ create: () => ({ n: 0 }), actions: ({ n }) => (n < 3 ? ["up"] : []), play });
      export default { scenarios: { first: { rules }, second: { rules } } };`,
  }));

test.each<[string, Record<string, string>, RegExp]>([
  ["awaits", { "game.mjs": "export const top = await 3;" }, /game.mjs: it has to be awaited.\nName the config/],
  ["imports what only Node can", { "game.mjs": 'export * from "data:text/javascript,";' }, /it has to be awaited/],
  ["throws", { "game.mjs": '\nthrow new Error("no spec");' }, /no spec\s+at game.mjs:2:/],
  ["imports a missing file", { "game.mjs": 'import "./gone.mjs";' }, /Cannot find module .*gone.mjs/],
  [
    "imports a file that requires a missing package",
    { "game.mjs": 'import "./store.cjs";', "store.cjs": 'require("no-such-database");' },
    /Cannot find module 'no-such-database' imported from store.cjs$/m,
  ],
  [
    "imports a name that is not exported",
    { "game.mjs": 'import { BONUS } from "./cards.mjs"; export const top = BONUS ?? 3;', "cards.mjs": "export {};" },
    /export named 'BONUS'/,
  ],
  ["has a syntax error", { "game.mjs": "\nexport {;" }, /Cannot compile game.mjs:2:/],
  [
    "imports the file that requires it",
    {
      "game.mjs": 'import "./a.cjs";',
      "a.cjs": 'require("./b.cjs");',
      "b.cjs": 'require("./c.mjs");',
      "c.mjs": 'import "./b.cjs";',
    },
    /Cannot import b.cjs from an ES module that it requires/,
  ],
])("a required ES module that %s is exit 2, with its cause", async (_what, files, message) => {
  const result = await new TempProject({ ...files, ...requiring("./game.mjs") }).rulegate("check");
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
