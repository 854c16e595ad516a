import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";
import { statesIn } from "./support/states.js";

// A package with two builds, each with its own list. Each game has four states if three cards reach the list that it reads.

const REGISTRY = {
  "package.json": "{}",
  "node_modules/registry/package.json": JSON.stringify({
    exports: {
      ".": { import: "./a.mjs", require: "./a.cjs" },
      "./more": { import: "./more.mjs", require: "./more.cjs" },
    },
  }),
  "node_modules/registry/a.mjs": 'export const cards = []; export default "import";',
  "node_modules/registry/a.cjs": 'exports.__esModule = true; exports.cards = []; exports.default = "require";',
  "node_modules/registry/more.mjs": 'export { cards } from "./a.mjs";',
  "node_modules/registry/more.cjs": 'exports.cards = require("./a.cjs").cards;',
  "node_modules/plugin/package.json": '{ "type": "module" }',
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

async function expectFourStates(files) {
  expect(await statesIn(new TempProject({ ...REGISTRY, ...files }), "--jobs", "1")).toEqual([4, 4]);
}

test.each([
  ["game.js", "cards.mjs"],
  ["cards.mjs", "game.js"],
  ["game.ts", "cards.mjs"],
  ["cards.mjs", "game.ts"],
  ["game.mjs", "cards.ts"],
])("%s and then %s share one build of a package", (...names) =>
  expectFourStates({
    ...Object.fromEntries(names.map((name) => [name, name.startsWith("game") ? READS : ADDS])),
    ...loading("rulegate.config.cjs", ...names.map((name) => `./${name}`)),
  }),
);

test.each<[string, Record<string, string>]>([
  [
    "a package that is an ES module follows the project's TypeScript",
    { "game.ts": READS, ...loading("rulegate.config.ts", "./game", "plugin") },
  ],
  [
    "another entry of the package is of the same build",
    {
      "game.ts": READS,
      "cards.mjs": ADDS.replace("registry", "registry/more"),
      ...loading("rulegate.config.ts", "./game", "./cards.mjs"),
    },
  ],
  [
    "TypeScript shares with CommonJS, whatever an ES module config imported",
    {
      "game.ts": READS,
      "cards.cjs": 'require("registry").cards.push(1, 2, 3);',
      ...loading("rulegate.config.mts", "registry", "./game.js", "./cards.cjs"),
    },
  ],
  [
    "an ES module that follows gets that build's own default export",
    {
      "first.ts": 'import "registry";',
      "game.mjs": 'import build from "registry"; export const top = () => (build === "require" ? 3 : 0);',
      ...loading("rulegate.config.ts", "./first", "./game.mjs"),
    },
  ],
  [
    "an ES module that comes first gets the build for `import`",
    {
      "game.mjs": 'import build from "registry"; export const top = () => (build === "import" ? 3 : 0);',
      ...loading("rulegate.config.ts", "./game.mjs"),
    },
  ],
  [
    "a `require` in TypeScript keeps the build for `require`",
    {
      "cards.mjs": ADDS,
      "game.ts": 'import all = require("registry"); export const top = () => (all.default === "require" ? 3 : 0);',
      ...loading("rulegate.config.ts", "./cards.mjs", "./game"),
    },
  ],
  [
    "a file that runs as CommonJS imports a package that is only for `import`, and not the source beside it",
    {
      "node_modules/dice/package.json": '{ "type": "module", "exports": { "import": "./index.js" } }',
      "node_modules/dice/index.js": "export const top = () => 3;",
      "node_modules/dice/index.ts": "export const top = () => 1;",
      "game.ts": 'export { top } from "dice";',
      ...loading("rulegate.config.ts", "./game"),
    },
  ],
])("with two builds of a package, %s", (_what, files) => expectFourStates(files));
