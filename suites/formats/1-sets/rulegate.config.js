// Views with Sets, which format 1 hashed otherwise. Neither these scenarios nor their baselines may change.
const CELLS = 9;

// Format 1 took all nine results for one state.
const chains = {
  initial: () => new Map(),
  actions: (chain) => (chain.size > 0 ? [] : Array.from({ length: CELLS }, (_, cell) => cell)),
  apply: (_chain, cell) => new Map([[cell, new Set([cell])]]),
};

const GOAL = 12;
const collecting = {
  initial: () => ({ turn: 0, keys: new Set(), roll: 0 }),
  actions: () => ["red", "blue"],
  apply: ({ turn, keys }, key) => ({
    turn: turn + 1,
    keys: new Set([...keys, key]),
    roll: Math.ceil(Math.random() * 6),
  }),
  outcome: ({ turn, roll }) => (turn < GOAL ? undefined : roll > 3 ? "won" : "lost"),
};

export default {
  policy: { requireApproval: ["collapse", "weakened", "drift", "new"] },
  scenarios: {
    chains: { rules: chains },
    keys: { rules: collecting, maxDepth: 3, random: { seed: 4 }, samples: { count: 40, depth: 12, seed: 2 } },
  },
};
