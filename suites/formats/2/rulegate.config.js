import fc from "fast-check";

// The files beside this were written by the release of format 2. Neither they nor these rules may change.
const dice = {
  initial: (goal = 9) => ({ goal, total: 0, seen: new Set(), bonus: Math.floor(Math.random() * 3) }),
  actions: () => ["roll", "walk", "trip"],
  apply: (state, action) => {
    const step = action === "roll" ? 1 + Math.floor(Math.random() * 6) : action === "walk" ? 2 : -99;
    return { ...state, total: state.total + step, seen: new Set([...state.seen, step % 2]) };
  },
  outcome: ({ goal, total }) => (total >= goal ? "won" : undefined),
  reward: (before, _action, after) => after.total - before.total,
  never: { negative: ({ total }) => total < 0 },
  sometimes: { odd: ({ total }) => total % 2 === 1 },
  covers: { moves: { items: ["roll", "walk"], uses: (_before, action) => (action === "trip" ? undefined : action) } },
  metrics: { total: ({ total }) => total },
};

const ruin = {
  initial: () => new Map([["purse", 2]]),
  actions: () => ["up", "down"],
  apply: (state, action) => new Map([["purse", state.get("purse") + (action === "up" ? 1 : -1)]]),
  chance: (_state, action) => (action === "up" ? 2 : 3),
  outcome: (state) => ({ 0: "lost", 5: "won" })[state.get("purse")],
  alwaysReachable: { rich: (state) => state.get("purse") === 5 },
};

export default {
  policy: { forbid: ["soft-lock", "endless-gain", "nan"] },
  scenarios: {
    dice: {
      rules: dice,
      maxDepth: 2,
      random: { seed: 7 },
      starts: fc.constantFrom(9, 20),
      known: [{ check: "negative", label: "tr*", reason: "It is there to be excused" }],
    },
    ruin: { rules: ruin, odds: true },
    sampled: {
      rules: { ...dice, never: {} },
      maxDepth: 1,
      random: { seed: 7 },
      samples: { count: 8, depth: 6, seed: 1 },
    },
  },
};
