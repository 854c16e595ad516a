import { distil } from "../../engine/fuzz/distil.js";
import { Fuzzer } from "../../engine/fuzz/fuzzer.js";
import { Vocabulary } from "../../engine/fuzz/realign.js";
import { replayRow } from "../../engine/fuzz/repair.js";
import { asRow, playLine } from "../../engine/lines/stored-line.js";
import { Walker } from "../../engine/lines/walker.js";
import { Game } from "../../engine/play/game.js";
import { runFuzzing } from "../../engine/runner/parent/fuzzing.js";

function finish(work) {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

const onWalker = (scenario, play) => {
  const game = new Game(scenario.rules, scenario);
  return game.run(() => play(new Walker(game, { inPlace: true })));
};

export const rowOf = (scenario, labels, more = {}) =>
  onWalker(scenario, (walker) => asRow(playLine(walker, { labels, tries: [], ...more })));

export const repaired = (scenario, row, rows = [row]) =>
  onWalker(scenario, (walker) => replayRow(walker, row, new Vocabulary(new Set(rows.flatMap(({ labels }) => labels)))));

/** `fuzz` in this process, which has no branches to go by. */
export async function fuzzed(scenario, steps, options = {}) {
  const violations = [];
  const run = async (_kind, _name, { task }) => {
    const game = new Game(scenario.rules, scenario);
    const result = game.run(() => finish(new Fuzzer(game, task, () => []).run()));
    violations.push(...game.faults.violations().map(({ violation }) => violation));
    return { ...result, aims: [], triesCheaply: game.triesCheaply };
  };
  const runner = { run, info: () => ({ timeoutSeconds: 600 }), options: { jobs: 1 } };
  const { pool } = await runFuzzing(runner, "game", {
    seed: 1,
    limit: { steps },
    stored: [],
    source: { text: "" },
    ...options,
  });
  return {
    pool,
    violations,
    rows: distil(pool, [], false).plans.map((plan) => rowOf(scenario, plan.labels, plan)),
  };
}
