import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";

/** Twenty scenarios, each of which takes its length from `take(at)`. `prelude` may keep the first answer. */
async function lengthsWith(prelude: string) {
  const project = new TempProject({
    "node_modules/memo/package.json": '{ "name": "memo" }',
    "node_modules/memo/index.js": "exports.once = (read) => { let kept; return (at) => (kept ??= read(at)); };",
    "state.ts": prelude,
    "rulegate.config.ts": `import { mutable } from "rulegate";
      import { take } from "./state";
      const rules = (at) => mutable({ create: () => ({ left: take(at) }), actions: ({ left }) => (left > 0 ? ["down"] : []), play: (game) => { game.left--; } });
      export default { scenarios: Object.fromEntries(Array.from({ length: 20 }, (_, at) => ["s" + (at + 10), { rules: rules(at + 1) }])) };`,
  });
  const { scenarios } = (await project.rulegate("explore", "--json", "--jobs", "1")).json();
  return Object.values(scenarios).map(({ states }) => states.total - 1);
}

const OWN_LENGTHS = Array.from({ length: 20 }, (_, at) => at + 1);

test.each([
  ["a variable", "let kept; const keep = (at) => (kept ??= at);"],
  [
    "a variable that is destructured into",
    "let kept; const keep = (at) => { if (!kept) [kept] = [at]; return kept; };",
  ],
  ["a variable with a name in Chinese", "let 记; const keep = (at) => (记 ??= at);"],
  ["a closure", "const keep = (() => { let kept; return (at) => kept || (kept = at); })();"],
  ["a Map", "const kept = new Map(); const keep = (at) => kept.get(0) ?? kept.set(0, at).get(0);"],
  ["a typed array", "const kept = new Int32Array(1); const keep = (at) => (kept[0] ||= at);"],
  ["a prototype", "class Card {} const keep = (at) => (Card.prototype.kept ??= at);"],
  [
    "a private field",
    "const box = new (class { #kept; keep(at) { return (this.#kept ??= at); } })(); const keep = (at) => box.keep(at);",
  ],
  ["a WeakMap", "const kept = new WeakMap(); const keep = (at) => kept.get(kept) ?? kept.set(kept, at).get(kept);"],
  ["an arrow function's `this`", "const { keep } = new (class { keep = (at) => (this.kept ??= at); })();"],
  ["a bound function", "const keep = function (at) { return (this.kept ??= at); }.bind({});"],
  [
    "a generator",
    "const run = (function* () { const kept = yield; for (;;) yield kept; })(); run.next(); const keep = (at) => run.next(at).value;",
  ],
  ["a package's closure", 'import { once } from "memo"; const keep = once((at) => at);'],
])("state in %s reaches no other scenario", async (_where, prelude) => {
  const lengths = await lengthsWith(`${prelude}\nexport const take = (at) => (at < 6 ? at : keep(at));`);
  expect(lengths).toEqual(OWN_LENGTHS);
});
