import { explore } from "rulegate";
import { makeBaseline } from "../../engine/baseline/baseline.js";
import { makeFiles, parseStore } from "../../engine/baseline/files.js";
import { judge } from "../../engine/compare/judge.js";
import { policyOf } from "../../engine/measure/policy.js";
import { readBaselineFiles } from "../../engine/project/store.js";
import { mapRecord } from "../../engine/util/data.js";

/** A race up to `goal`, in steps of one and jumps of `jump`. */
function race({ goal = 10, jump = 2, name = "jump", cursed = -1 }) {
  return {
    initial: () => ({ at: 0 }),
    actions: () => ["step", name],
    apply: ({ at }, action) => ({ at: Math.min(goal, at + (action === "step" ? 1 : jump)) }),
    outcome: ({ at }) => (at === goal ? "won" : undefined),
    never: { cursed: ({ at }) => at === cursed },
  };
}

export const DRIFT = { race: { jump: 3 } };
export const COLLAPSE = { race: { goal: 4 } };

export type Specs = Record<string, { policy?: object } & Parameters<typeof race>[0]>;

export function configOf(specs: Specs) {
  const scenarios = Object.entries(specs).map(
    ([name, { policy, ...spec }]) =>
      `  ${JSON.stringify(name)}: { rules: race(${JSON.stringify(spec)}), policy: ${JSON.stringify(policy)} },`,
  );
  return `${race}\nexport default { scenarios: {\n${scenarios.join("\n")}\n} };\n`;
}

const baselinesOf = (specs: Specs) =>
  mapRecord(specs, (spec) => makeBaseline(explore(race(spec)), policyOf(spec.policy)));

/** What `rulegate update` would write, without the cost of a process. */
export function baselineFilesOf(specs: Specs) {
  const files = Object.entries(baselinesOf(specs)).flatMap(([name, baseline]) => [...makeFiles(name, baseline)]);
  return Object.fromEntries(files.filter(([, text]) => text).map(([path, text]) => [`baselines/${path}`, text]));
}

/** What `rulegate check --save-to` would write in a folder, but for the traces. */
export function resultOf(root: string, specs: Specs) {
  const [store, fresh] = [parseStore(readBaselineFiles(root)), baselinesOf(specs)];
  const names = [...new Set([...store.keys(), ...Object.keys(fresh)])];
  const scenarios = Object.fromEntries(names.map((name) => [name, judge(store.get(name), fresh[name])]));
  const passed = Object.values(scenarios).every(({ verdict }) => verdict === "same");
  return JSON.parse(JSON.stringify({ passed, scenarios, gaps: {}, warnings: [] }));
}
