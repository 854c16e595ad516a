import { describe, expect, test } from "vitest";
import { TempProject } from "./support/project.js";
import { statesIn } from "./support/states.js";

// A package with two builds, each with its own list. Each game has four states if three cards reach the list that it reads.

const REGISTRY = {
  "package.json": "{}",
  "node_modules/registry/package.json": '{ "exports": { "import": "./a.mjs", "require": "./a.cjs" } }',
  "node_modules/registry/a.mjs": 'export const cards = []; export default "import";',
  "node_modules/registry/a.cjs": 'exports.__esModule = true; exports.cards = []; exports.default = "require";',
  "node_modules/plugin/package.json": '{ "type": "module", "main": "index.js" }',
  "node_modules/plugin/index.js": 'import { cards } from "registry"; cards.push(1, 2, 3);',
};
const ADDS = 'import { cards } from "registry"; cards.push(1, 2, 3);';
const READS = 'import { cards } from "registry"; export const top = () => cards.length;';
const RULES = '{ initial: () => 0, actions: (n) => (n < game.top() ? ["up"] : []), apply: (n) => n + 1 }';
const CONFIG = `{ scenarios: { first: { rules: ${RULES} }, second: { rules: ${RULES} } } }`;

/** Loads the files in their order. The one named `game` has `top`. */
function loading(config: string, ...files: string[]) {
  const isGame = (file) => file.includes("game");
  const lines = config.endsWith(".cjs")
    ? files.map((file) => `${isGame(file) ? "const game = " : ""}require("${file}");`)
    : files.map((file) => `import ${isGame(file) ? "* as game from " : ""}"${file}";`);
  return {
    [config]: `${lines.join("\n")}\n${config.endsWith(".cjs") ? "module.exports =" : "export default"} ${CONFIG};`,
  };
}

/** A CommonJS config whose games begin with an `import()`. */
const awaiting = (file: string) => `import { mutable } from "rulegate";
  const rules = mutable({
    create: async () => ({ n: 0, top: await (await import("${file}")).top() }),
    actions: ({ n, top }) => (n < top ? ["up"] : []),
    play: (game) => { game.n++; },
  });
  export default { scenarios: { first: { rules }, second: { rules } } };`;

async function expectFourStates(files) {
  expect(await statesIn(new TempProject({ ...REGISTRY, ...files }), "--jobs", "1")).toEqual([4, 4]);
}

test.each([
  ["./game.js", "./cards.mjs"],
  ["./cards.mjs", "./game.js"],
  ["./cards.mjs", "./game.ts"],
  ["./game.mjs", "./cards.ts"],
  ["./game.ts", "plugin"],
  ["plugin", "./game.ts"],
  ["plugin", "./game.mjs"],
])("under a CommonJS config, %s and then %s share one build of a package", (...names) =>
  expectFourStates({
    ...Object.fromEntries(
      names.filter((name) => name !== "plugin").map((name) => [name, name.includes("game") ? READS : ADDS]),
    ),
    ...loading("rulegate.config.cjs", ...names),
  }),
);

describe.each([
  ["an ES module", ""],
  ["one that runs as CommonJS", 'import "./empty.js";'],
])("of the build for `require`, %s", (_who, imports) => {
  test.each([
    ["its default export", "exports.__esModule = true; exports.default = { sides: 2 }; exports.more = 1;"],
    ["`module.exports`", "module.exports = { sides: 2, more: 1 };"],
    ["all of it, if it has no default export", "exports.__esModule = true; exports.sides = 2; exports.more = 1;"],
    ["names that cannot be read off it", "((out) => { out.sides = 2; out.more = 1; })(exports);"],
  ])("gets %s", (_what, code) =>
    expectFourStates({
      "node_modules/registry/a.mjs": "export default {}; export const more = 0;",
      "node_modules/registry/a.cjs": code,
      "empty.ts": "export {};",
      "game.mjs": `${imports} import dice, { more } from "registry"; export const top = () => dice.sides + more;`,
      ...loading("rulegate.config.ts", "./game.mjs"),
    }),
  );
});

describe("an ES module sees a variable of the build for `require` change", () => {
  const FILES = {
    "node_modules/registry/a.mjs": "export let size = 1; export const grow = () => { size = 3; };",
    "node_modules/registry/a.cjs": "exports.size = 1; exports.grow = () => { exports.size = 3; };",
    "hand.mjs": 'export { size, grow } from "registry";',
    "game.mjs": 'import { size, grow } from "./hand.mjs"; grow(); export const top = () => size;',
  };

  test("if it is required", () => expectFourStates({ ...FILES, ...loading("rulegate.config.ts", "./game.mjs") }));

  test("if `import()` loads it", () =>
    expectFourStates({
      ...FILES,
      "rulegate.config.ts": awaiting("./game.mjs"),
    }));

  test("and a name that is not exported is still an error", async () => {
    const files = { ...REGISTRY, ...FILES, "hand.mjs": 'export { grow } from "registry";' };
    const result = await new TempProject({ ...files, ...loading("rulegate.config.ts", "./game.mjs") }).rulegate(
      "check",
    );
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/export named 'size'/) });
  });
});

test("`import()` with a query gives an instance of its own, also of an ES module that runs as CommonJS", () =>
  expectFourStates({
    "hand.mjs": 'import "registry"; export const hand = [];',
    "rulegate.config.ts": awaiting("./game.cjs"),
    "game.cjs": `const hands = ["", "?a", "?a", "?b", ""].map((query) => import("./hand.mjs" + query));
      exports.top = async () => new Set((await Promise.all(hands)).map(({ hand }) => hand)).size;`,
  }));

test("an ES module that waits for another may import a package with two builds", () =>
  expectFourStates({
    "data.mjs": "export const data = await 0;",
    "cards.mjs": `import "./data.mjs"; ${ADDS}`,
    "game.mjs": `import "./cards.mjs"; ${READS}`,
    "rulegate.config.ts": awaiting("./game.mjs"),
  }));

test.each(["./game.ts", "./game.mjs"])("%s imports CommonJS that its package declares to be an ES module", (game) =>
  expectFourStates({
    "node_modules/dice/package.json":
      '{ "type": "module", "exports": { "import": "./esm.js", "require": "./cjs.js" } }',
    "node_modules/dice/esm.js": "export const top = () => 3;",
    "node_modules/dice/cjs.js": '"use strict";\nexports.top = () => require("./sides.js").sides;',
    "node_modules/dice/sides.js": "((out) => { out.sides = 3; })(typeof exports === 'object' ? exports : {});",
    [game]: 'export { top } from "dice";',
    ...loading("rulegate.config.ts", game),
  }),
);

test.each([
  ["makes its own", "const one = 1, { dirname: __dirname } = import.meta;"],
  ["only declares", "declare const __dirname: string;"],
  ["is given", ""],
])("a converted file %s `__dirname`", (_how, code) =>
  expectFourStates({
    "duel/game.ts": `${code} export const top = () => (__dirname.endsWith("duel") ? 3 : 0);`,
    ...loading("rulegate.config.ts", "./duel/game"),
  }),
);

test.each([
  ["CommonJS", "exports.top = () => SIDES;", "{}"],
  ["a converted file", 'export const top = () => (__filename.endsWith("game.js") ? SIDES : 0);', "{}"],
  ["an ES module", "export const top = () => SIDES;", '{ "type": "module" }'],
])("a hook on `require` rewrites %s, once for each scenario", (_what, code, manifest) =>
  expectFourStates({
    "hook.cjs": `const load = require.extensions[".js"];
      require.extensions[".js"] = (module, path) => {
        const compile = module._compile;
        module._compile = (code, path) => compile.call(module, code.replace("SIDES", "1 + SIDES") + "\\nvar SIDES = 2;", path);
        load(module, path);
      };`,
    "package.json": manifest,
    "game.js": code,
    ...loading("rulegate.config.cjs", "./hook.cjs", "./game.js"),
  }),
);

test("an `import()` in a file that a hook has rewritten gets the scenario's own modules", () =>
  expectFourStates({
    "cards.mjs": "export const cards = [];",
    "hooked.js": 'exports.top = async () => (await import("./cards.mjs")).cards.length;',
    "game.cjs": `require("./cards.mjs").cards.push(1, 2, 3);
      const load = require.extensions[".js"];
      require.extensions[".js"] = (module, path) => load(Object.assign(module, { _compile: module._compile }), path);
      exports.top = require("./hooked.js").top;
      require.extensions[".js"] = load;`,
    "rulegate.config.ts": awaiting("./game.cjs"),
  }));

test("a converted file finds its query in `import.meta.url`", () =>
  expectFourStates({
    "game.mjs": 'import "registry"; export const top = () => Number(new URL(import.meta.url).searchParams.get("top"));',
    "rulegate.config.ts": awaiting("./game.mjs?top=3"),
  }));

test("under an ES module config, a package that works with or without `exports` sets its global", () =>
  expectFourStates({
    "node_modules/dice/package.json": '{ "type": "module", "main": "index.js" }',
    "node_modules/dice/index.js": '(typeof exports === "object" ? exports : globalThis).SIDES = 3;',
    "game.mjs": 'import "dice"; export const top = () => SIDES;',
    ...loading("rulegate.config.mts", "./game.mjs"),
  }));

test("under an ES module config, each file gets the build that Node would give it", () =>
  expectFourStates({
    "first.ts": 'import build from "registry"; export const first = build;',
    "game.mjs": `import { first } from "./first.js"; import build from "registry";
      export const top = () => (first === "require" && build === "import" ? 3 : 0);`,
    ...loading("rulegate.config.mts", "./game.mjs"),
  }));

test("TypeScript imports a package that is only for `import`, and not the source beside it", () =>
  expectFourStates({
    "node_modules/dice/package.json": '{ "type": "module", "exports": { "import": "./index.js" } }',
    "node_modules/dice/index.js": "export const top = () => 3;",
    "node_modules/dice/index.ts": "export const top = () => 1;",
    "game.ts": 'export { top } from "dice";',
    ...loading("rulegate.config.ts", "./game"),
  }));

test.each<[string, Record<string, string>]>([
  [
    "lists its names in the order of an ES module",
    {
      "index.js": 'export * from "./arms.js"; export * from "registry"; export const boots = 1;',
      "arms.js": "export const sword = 1, axe = 1; export default 1;",
      "game.js": `import * as all from "./index.js";
        export const top = () => (Object.keys(all).join() === "axe,boots,cards,sword" && all.cards ? 3 : 0);`,
    },
  ],
  [
    "has the names of later files for one that imports it in a circle",
    {
      "index.js": 'export * from "./early.js"; export * from "./late.js";',
      "early.js": 'import * as all from "./index.js"; export const top = () => all.crit?.() ?? 1;',
      "late.js": "export const crit = () => 3;",
      "game.js": 'export { top } from "./index.js";',
    },
  ],
  [
    "takes files with any letters in their names",
    {
      "würfel.js": "export const one = 1;",
      "卡🃏.js": "export const two = 2;",
      "index.js": 'export * from "registry"; export * from "./würfel.js"; export * from "./卡🃏.js";',
      "game.js": 'import { one, two } from "./index.js"; export const top = () => one + two;',
    },
  ],
  [
    "passes on a file that is still being loaded",
    {
      "index.js": 'export * from "./inner.js";',
      "inner.js": 'export * from "./early.js"; export * from "./late.js";',
      "early.js": 'import { ARMOUR } from "./index.js"; export const top = () => ARMOUR ?? 1;',
      "late.js": "export const ARMOUR = 3;",
      "game.js": 'export { top } from "./inner.js";',
    },
  ],
])("an `export *` that runs as CommonJS %s", (_what, files) =>
  expectFourStates({ ...files, ...loading("rulegate.config.ts", "./game.js") }),
);
