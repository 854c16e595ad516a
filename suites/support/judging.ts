import { makeBaseline } from "../../engine/baseline/baseline.js";
import { makeFiles, parseStore } from "../../engine/baseline/files.js";
import { compareGraphs, playGraphOf } from "../../engine/compare/graphs.js";
import { judge } from "../../engine/compare/judge.js";
import { Exploration } from "../../engine/measure/exploration.js";
import { sentenceOf } from "../../engine/measure/finding.js";
import { measurementOf } from "../../engine/measure/measurement.js";
import { policyOf } from "../../engine/measure/policy.js";
import { withSource } from "../../engine/play/fault-list.js";
import { Game } from "../../engine/play/game.js";

/** All that the gate learns of one scenario, in this process. */
export function measured({ rules, policy = undefined, pins = undefined, ...options }, keepsGraph = false) {
  const game = new Game(rules, options);
  const exploration = new Exploration(game, options, { keepsGraph });
  const measures = exploration.resume();
  const measurement = measurementOf(measures, game.faults.violations().map(withSource), game.faults.warnings);
  return {
    measurement,
    baseline: makeBaseline(measurement, policyOf(policy), pins),
    graph: exploration.graph && playGraphOf(exploration.graph, options.maxBranch),
  };
}

export const baselineOf = (scenario) => measured(scenario).baseline;
export const textOf = (baseline) => makeFiles("game", baseline).get("game.json");

/** Baselines by scenario, as they are after being written and read again. */
export function storeOf(baselines) {
  const files = Object.entries(baselines).flatMap(([name, baseline]) => [...makeFiles(name, baseline)]);
  return parseStore(new Map(files.flatMap(([path, text]) => (text ? [[path, Buffer.from(text)]] : []))));
}

export function judgeRun(before, { baseline, measurement }) {
  return judge(storeOf({ game: before }).get("game"), baseline, measurement.violations);
}

export const judgeChange = (before, after) => judgeRun(baselineOf(before), measured(after));
export const differenceOf = (before, after) =>
  compareGraphs(measured(before, true).graph, measured(after, true).graph).difference;

/** A judgement's findings, as "verdict: message". */
export const said = ({ findings }) => findings.map((finding) => `${finding.verdict}: ${sentenceOf(finding)}`);

/** Counts up to `goal`, by any of `steps`. */
export function counter(goal = 10, steps = [1, 2], parts = {}) {
  return {
    initial: () => ({ n: 0 }),
    actions: ({ n }) => steps.filter((step) => n + step <= goal).map((step) => `+${step}`),
    apply: ({ n }, action) => ({ n: n + Number(action) }),
    outcome: ({ n }) => (n === goal ? "won" : undefined),
    ...parts,
  };
}

/** Rules from a table: each node has a `look`, maybe an `end`, and `moves` of [target, reward] by label. */
export function tableRules(nodes) {
  return {
    initial: () => 0,
    actions: (at) => Object.keys(nodes[at].moves),
    apply: (at, label) => nodes[at].moves[label][0] % nodes.length,
    reward: (at, label) => nodes[at].moves[label][1],
    outcome: (at) => nodes[at].end ?? (Object.keys(nodes[at].moves).length === 0 ? "stuck" : undefined),
    view: (at) => ({ look: nodes[at].look }),
    key: (at) => at,
  };
}
