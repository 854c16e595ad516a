import { explore, mutable } from "rulegate";
import { expect, test } from "vitest";
import { codeBlock } from "./support/docs.js";
import { TempProject } from "./support/project.js";

test.each(["Engines that await", "Generators"])("the recipe for %s is searched whole", async (heading) => {
  const project = new TempProject({ "rulegate.config.ts": codeBlock("docs/reference/engines.md", heading) });
  const { duel } = (await project.rulegate("explore", "--json")).json().scenarios;
  expect([duel.states.perDepth, Object.keys(duel.outcomes), duel.violations]).toEqual([[1, 2, 1], ["over"], []]);
});

test("an engine that awaits plays as its synchronous twin, and each way to fail has its line", async () => {
  const project = new TempProject({
    "cost.txt": "1",
    "rulegate.config.js": `import { readFile } from "node:fs/promises";
      import { setTimeout as sleep } from "node:timers/promises";
      import { mutable } from "rulegate";
      const die = () => 1 + Math.floor(Math.random() * 2);
      const parts = {
        actions: () => ["jab", "smash"],
        view: ({ hp }) => ({ hp }),
        outcome: ({ hp }) => (hp <= 0 ? "over" : undefined),
      };
      class Prompted {
        hp = 5;
        constructor(act) { void this.run(act); }
        async run(act) {
          await null;
          while (this.hp > 0) await act(this, await new Promise((resolve) => { this.answer = resolve; }));
        }
      }
      const prompted = (act, more) =>
        mutable({ ...parts, ...more, create: () => new Prompted(act), play: async (game, choice) => game.answer(choice) });
      const atTheEnd = (fail) => (game, choice) => (--game.hp === 3 && choice === "smash" ? fail() : undefined);
      const lucky = { random: { seed: 3 }, samples: { count: 20, depth: 9, seed: 1 } };
      export default { scenarios: {
        plain: { ...lucky, rules: mutable({ ...parts, create: () => ({ hp: 5 }), play: (game, choice) => { game.hp -= choice === "jab" ? 1 : die(); } }) },
        awaiting: { ...lucky, rules: prompted(async (game, choice) => {
          await sleep(3_600_000);
          await new Promise(setImmediate);
          await new Promise(process.nextTick);
          clearTimeout(setTimeout(() => { game.hp = 99; }, 5));
          setTimeout(() => { game.hp = 99; }, 5).unref();
          await new Promise((resolve) => { let ticks = 0; const id = setInterval(() => ++ticks === 3 && resolve(clearInterval(id)), 900); });
          game.hp -= choice === "jab" ? Number(await readFile("cost.txt", "utf8")) : die();
        }) },
        broken: { rules: prompted((game, choice) => { game.hp -= choice === "jab" ? 1 : 9; }, { never: { "hp<0": ({ hp }) => hp < 0 } }) },
        rejects: { rules: prompted(atTheEnd(() => Promise.reject(new Error("no mana")))) },
        waits: { rules: mutable({ ...parts, create: async () => ({ hp: 5 }), play: atTheEnd(() => new Promise(() => {})) }) },
        spins: { timeoutSeconds: 1, rules: prompted(atTheEnd(async () => { for (;;) await null; })) },
      } };`,
  });
  const { scenarios } = (await project.rulegate("explore", "--json")).json();
  expect(scenarios.awaiting).toEqual({ ...scenarios.plain, auditedStates: expect.any(Number) });
  const found = (name) => scenarios[name].violations.map(({ check, trace }) => [check, trace.join(" ")]);
  expect(["broken", "rejects", "waits", "spins"].flatMap(found)).toEqual([
    ["hp<0", "smash"],
    ["throws", "jab smash"],
    ["never-settles", "jab smash"],
    ["timeout", "jab smash"],
  ]);
});

test("explore() refuses rules that await, and points to the config", () => {
  const rules = mutable({ create: () => ({}), actions: () => ["go"], play: async () => {} });
  expect(() => explore(rules)).toThrow(/await.*rulegate\.config\.ts/);
});
