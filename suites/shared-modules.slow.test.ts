import { describe, expect, test } from "vitest";
import { CONFIG, withBug } from "./support/bug.js";
import { TempProject } from "./support/project.js";
import { statesIn } from "./support/states.js";

const WEAK = "const kept = new WeakMap(); const keep = (at) => kept.get(kept) ?? kept.set(kept, at).get(kept);";

/** Each defines `keep`, which gives the first number that it was ever given. */
const IN_MODULES = {
  variable: "let kept; const keep = (at) => (kept ??= at);",
  destructured: "let kept; const keep = (at) => { if (!kept) [kept] = [at]; return kept; };",
  "name-in-chinese": "let 记; const keep = (at) => (记 ??= at);",
  closure: "const keep = (() => { let kept; return (at) => kept || (kept = at); })();",
  map: "const kept = new Map(); const keep = (at) => kept.get(0) ?? kept.set(0, at).get(0);",
  "typed-array": "const kept = new Int32Array(1); const keep = (at) => (kept[0] ||= at);",
  prototype: "class Card {} const keep = (at) => (Card.prototype.kept ??= at);",
  "private-field":
    "const box = new (class { #kept; keep(at) { return (this.#kept ??= at); } })(); const keep = (at) => box.keep(at);",
  "weak-map": WEAK,
  this: "const { keep } = new (class { keep = (at) => (this.kept ??= at); })();",
  "bound-function": "const keep = function (at) { return (this.kept ??= at); }.bind({});",
  generator:
    "const run = (function* () { const kept = yield; for (;;) yield kept; })(); run.next(); const keep = (at) => run.next(at).value;",
  "import-meta": "const keep = (at) => (import.meta.kept ??= at);",
  json: 'import data from "./data.json"; const keep = (at) => (data.kept ??= at);',
  environment: "const keep = (at) => Number((process.env.KEPT ??= String(at)));",
  mark: 'const keep = (detail) => (performance.getEntriesByName("kept")[0] ?? performance.mark("kept", { detail })).detail;',
  "package-closure": 'import { once } from "memo"; const keep = once((at) => at);',
  "commonjs-package": 'import { keep } from "weak/index.cjs";',
  "es-package": 'import { keep } from "weak/index.mjs";',
  "required-package":
    'import { createRequire } from "node:module"; const keep = (at) => createRequire(import.meta.url)("weak/index.cjs").keep(at);',
  "settings-of-zod": 'import { z } from "zod"; const keep = (at) => z.config().kept ?? z.config({ kept: at }).kept;',
  "imported-later": 'const { keep } = await import("weak/index.mjs");',
};

/** No evaluation undoes these, so they take a new process. */
const IN_THE_PROCESS = {
  global: "const keep = (at) => (globalThis.kept ??= at);",
  "symbol-keyed-global": 'const keep = (at) => (globalThis[Symbol.for("kept")] ??= at);',
  "hidden-global":
    'const keep = (value) => globalThis.kept ?? Object.defineProperty(globalThis, "kept", { value }).kept;',
  process: "const keep = (at) => (process.kept ??= at);",
  "replaced-global":
    "const keep = (at) => { if (!performance.kept) globalThis.performance = { kept: at }; return performance.kept; };",
  "redefined-global":
    'const keep = (kept) => crypto.kept ?? Object.defineProperty(globalThis, "crypto", { value: { kept } }).crypto.kept;',
  listener:
    'let sum; process.on("hit", (box) => box.count++); const keep = (at) => { process.emit("hit", (sum = { count: 0 })); return at * sum.count; };',
  folder:
    'const moved = process.cwd().endsWith("node_modules"); const keep = (at) => (process.chdir(import.meta.dirname + "/node_modules"), moved ? 9 : at);',
  "built-in": "const keep = (at) => (Math.kept ??= at);",
  "typed-arrays": "const keep = (at) => (Object.getPrototypeOf(Uint8Array).prototype.kept ??= at);",
  "error-class": "const keep = (at) => (TypeError.kept ??= at);",
  emitters: 'import { EventEmitter } from "node:events"; const keep = (at) => (EventEmitter.prototype.kept ??= at);',
  "node-module": 'import util from "node:util"; const keep = (at) => (util.kept ??= at);',
  "imported-module": 'import { Readable } from "node:stream"; const keep = (at) => (Readable.kept ??= at);',
  "required-module":
    'import { createRequire } from "node:module"; const keep = (at) => (createRequire(import.meta.url)("zlib").kept ??= at);',
  "own-export": 'import { choice } from "rulegate"; const keep = (at) => (choice.kept ??= at);',
  "required-own-export":
    'import { createRequire } from "node:module"; const keep = (at) => (createRequire(import.meta.url)("rulegate").mutable.kept ??= at);',
  "data-url":
    'import { box } from "data:text/javascript,export const box = {}"; const keep = (at) => (box.kept ??= at);',
};

/** Three scenarios for each place, whose lengths should be 1, 2 and 3. */
function projectWith(places: Record<string, string>) {
  const names = Object.keys(places);
  return new TempProject({
    "node_modules/memo/package.json": '{ "name": "memo" }',
    "node_modules/memo/index.js": "exports.once = (read) => { let kept; return (at) => (kept ??= read(at)); };",
    "node_modules/weak/package.json": '{ "name": "weak" }',
    "node_modules/weak/index.cjs": `${WEAK} exports.keep = keep;`,
    "node_modules/weak/index.mjs": `${WEAK} export { keep };`,
    "data.json": "{}",
    ...Object.fromEntries(names.map((name) => [`${name}.ts`, `${places[name]}\nexport default keep;`])),
    "rulegate.config.ts": `import { mutable } from "rulegate";
      ${names.map((name, at) => `import keep${at} from "./${name}";`).join("\n")}
      const keeps = { ${names.map((name, at) => `"${name}": keep${at}`)} };
      const rules = (take) => mutable({ create: () => ({ left: take() }), actions: ({ left }) => (left > 0 ? ["down"] : []), play: (game) => { game.left--; } });
      const scenarios = Object.entries(keeps).flatMap(([name, keep]) => [1, 2, 3].map((at) => [name + "/" + at, { rules: rules(() => keep(at)) }]));
      export default { scenarios: Object.fromEntries(scenarios) };`,
  }).install("zod");
}

async function expectOwnLengths(places: Record<string, string>, ...words: string[]) {
  const { scenarios } = (await projectWith(places).rulegate("explore", "--json", ...words)).json();
  const lengths = Object.entries(scenarios).map(([name, { states }]) => [name, states.total - 1]);
  const own = Object.keys(places).flatMap((name) => [1, 2, 3].map((at) => [`${name}/${at}`, at]));
  expect(Object.fromEntries(lengths)).toEqual(Object.fromEntries(own));
}

test.each(["1", "2"])("state in a module reaches no other scenario, with %s jobs", (jobs) =>
  expectOwnLengths(IN_MODULES, "--jobs", jobs),
);

test.each(Object.entries(IN_THE_PROCESS))("state in the process reaches no other scenario: %s", (name, code) =>
  expectOwnLengths({ [name]: code }, "--jobs", "1"),
);

test.each([
  ["its rules", "{ scenarios: { a: { get rules() { return add(); } }, b: { get rules() { return add(); } } } }"],
  ["itself", "{ scenarios: { get a() { return { rules: add() }; }, get b() { return { rules: add() }; } } }"],
  ["its rules, isolated", "{ isolate: true, scenarios: { a: { get rules() { return add(); } }, b: { rules } } }", 1],
])("a scenario with a getter for %s sees what that getter did, once, and no other", async (_what, config, b = 2) => {
  const project = new TempProject({
    [CONFIG]: `let cards = 0;
      const rules = { initial: () => 0, actions: (n) => (n < cards ? ["up"] : []), apply: (n) => n + 1 };
      const add = () => { cards++; return rules; };
      export default ${config};`,
  });
  expect(await statesIn(project, "--jobs", "1")).toEqual([2, b]);
  expect(await statesIn(project, "b")).toEqual([b]);
});

test.each([
  ["among the rules", "{ ...rules, get initial() { cards = 3; return () => 0; } }"],
  ["of the rules' class", 'Object.assign(new (class { get alphabet() { cards = 3; return ["up"]; } })(), rules)'],
  [
    "deep in the rules",
    "{ ...rules, covers: { cards: { get items() { cards = 3; return ['ace']; }, uses: () => 'ace' } } }",
  ],
])("a getter %s reaches no other scenario", async (_where, lazy) => {
  const project = new TempProject({
    [CONFIG]: `let cards = 1;
      const rules = { initial: () => 0, actions: (n) => (n < cards ? ["up"] : []), apply: (n) => n + 1 };
      export default { scenarios: { a: { rules: ${lazy} }, b: { rules } } };`,
  });
  expect(await statesIn(project, "b")).toEqual([2]);
});

test("what a getter draws is held to the seed, and is nondeterminism without one", async () => {
  const project = new TempProject({
    [CONFIG]: `const shuffled = (top) => ({ initial: () => top, actions: () => [], apply: (n) => n });
      const scenario = (random) => ({ get rules() { return shuffled(Math.random()); }, random });
      export default { scenarios: { a: scenario({ seed: 1 }), b: scenario({ seed: 2 }), open: scenario() } };`,
  });
  expect((await project.rulegate("update", "a", "b")).code).toBe(0);
  expect((await project.rulegate("check", "b")).code).toBe(0);
  const { violations } = (await project.rulegate("explore", "open", "--json")).json().scenarios.open;
  expect(violations).toMatchObject([{ check: "nondeterminism" }]);
});

describe("the verdict is the same for any selection and any number of jobs", () => {
  const level = (damage: string) =>
    `({ maxDepth: 1, rules: { initial: () => ({ hp: 100 }), actions: () => ["wait"], apply: (s) => ({ hp: s.hp - ${damage} }) } })`;
  const verdictsOf = async (project, last: string) => {
    const runs = [["--jobs", "1"], ["--jobs", "2"], [last]].map((words) =>
      project.rulegate("check", "--json", ...words),
    );
    return (await Promise.all(runs)).map(({ json }) => json().scenarios[last].verdict);
  };

  test("with a cache that only an arrow function's `this` reaches", async () => {
    const project = await withBug(`class Bestiary {
        cache = new Map();
        damageOf = (name, level) => this.cache.get(name) ?? this.cache.set(name, BUG && level === 16 ? 90 : level).get(name);
      }
      const { damageOf } = new Bestiary();
      const level = (n) => ${level('damageOf("ogre", n)')};
      export default { scenarios: Object.fromEntries(Array.from({ length: 16 }, (_, at) => ["level/" + (10 + at), level(at + 1)])) };`);
    expect(await verdictsOf(project, "level/25")).toEqual(["drift", "drift", "drift"]);
    expect(await verdictsOf(project.edit(CONFIG, "BUG = true", "BUG = false"), "level/25")).toEqual([
      "same",
      "same",
      "same",
    ]);
  });

  test("with a registry inside a package", async () => {
    const project = new TempProject({
      "node_modules/kit/package.json": '{ "type": "module", "main": "kit.js" }',
      "node_modules/kit/kit.js":
        "const all = new Map(); export const define = (name, card) => all.get(name) ?? (all.set(name, card), card);",
      [CONFIG]: `import { define } from "kit";
        const level = (damage) => ${level('define("ogre", { damage }).damage')};
        export default { scenarios: { easy: level(3), hard: level(6) } };`,
    });
    await project.rulegate("update", "--jobs", "1");
    expect(await verdictsOf(project, "hard")).toEqual(["same", "same", "same"]);
    expect(await verdictsOf(project.edit(CONFIG, "level(6)", "level(60)"), "hard")).toEqual([
      "drift",
      "drift",
      "drift",
    ]);
  });
});
