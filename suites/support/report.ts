import { makeBaseline } from "../../engine/baseline/baseline.js";
import { judge } from "../../engine/compare/judge.js";
import { explore } from "../../engine/index.js";
import { policyOf } from "../../engine/measure/policy.js";

/** Text that would be markup in HTML or SVG, and a formula in a spreadsheet. */
export const MARKUP = `=1+1,"</script></title><b id="intruder">&amp;<img src=x.png>\u0007\uffff`;

/** A walk from 0 to `goal`, by strides. */
export function walk(goal = 6, strides = [1, 2], extra = {}) {
  return {
    initial: () => ({ at: 0 }),
    actions: () => strides.map(String),
    apply: ({ at }, stride) => ({ at: Math.min(goal, at + Number(stride)) }),
    outcome: ({ at }) => (at === goal ? "won" : undefined),
    ...extra,
  };
}

/** One scenario, judged in this process. Either version of the rules may be missing. */
export function judged(old, now, options = {}) {
  const [before, after] = [old, now].map((rules) => rules && explore(rules, options));
  const stored = before && { baseline: makeBaseline(before, policyOf()), pins: {} };
  return judge(stored, after && makeBaseline(after, policyOf()), after?.violations);
}

/** As it comes back from a saved file. */
export function resultOf(scenarios, extra = {}) {
  const passed = Object.values<{ verdict: string }>(scenarios).every(({ verdict }) => verdict === "same");
  return JSON.parse(JSON.stringify({ passed, scenarios, gaps: {}, warnings: [], ...extra }));
}

/** Scenarios at the edges of what a report can be given. */
export function awkwardScenarios() {
  const loop = (labels) => ({ initial: () => 0, actions: () => labels, apply: () => 0 });
  const labels = (count) => Array.from({ length: count }, (_, at) => `label-${at}`);
  const marked = (goal) =>
    walk(goal, [], {
      actions: () => [MARKUP, "W".repeat(300)],
      apply: ({ at }) => ({ at: at + 1, [MARKUP]: MARKUP }),
      outcome: ({ at }) => (at === goal ? MARKUP : undefined),
      sometimes: { [MARKUP]: ({ at }) => at === 1 },
      covers: { [MARKUP]: { items: [MARKUP], uses: () => undefined } },
    });
  const stopped = judged(walk(), walk());
  stopped.after.states.truncated = ["stopped"];
  const timeout = { kind: "misbehaviour", check: "timeout", message: "the rules ran out of time" } as const;
  return {
    [MARKUP]: judged(marked(3), marked(2), { odds: true }),
    huge: judged(loop(labels(10)), loop(labels(9)), { sequenceDepth: 400 }),
    deep: judged(walk(300, [1]), walk(290, [1])),
    wide: judged(loop(labels(3000)), loop(labels(2999)), { sequenceDepth: 2 }),
    added: judged(undefined, walk(), { samples: { count: 20, depth: 4, seed: 1 } }),
    removed: judged(walk(), undefined),
    stopped: judge({ baseline: stopped.before, pins: {} }, stopped.after, [timeout]),
    over: judged(walk(0), walk(0)),
    [`long/${"name".repeat(45)}`]: judged(walk(), walk(), { maxDepth: 2, maxBranch: 1 }),
  };
}
