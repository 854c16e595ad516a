import fc from "fast-check";

const LABELS = ["a", "b", "B", "10", "9", "é"];

/** A random small game, as a table: state 0 is the start, and cycles and idle moves are common. */
export function smallGames(mostStates = 12) {
  return fc.integer({ min: 1, max: mostStates }).chain((size) => {
    const seldom = fc.integer({ min: 0, max: 7 }).map((roll) => roll === 7);
    const move = fc.record({ label: fc.constantFrom(...LABELS), to: fc.nat(size - 1), breaksRule: seldom });
    const state = fc.record({
      moves: fc.uniqueArray(move, { selector: ({ label }) => label, minLength: 1, maxLength: 4 }),
      outcome: fc.constantFrom(undefined, undefined, undefined, undefined, undefined, "won", "lost"),
      isForbidden: seldom,
      isWanted: seldom,
    });
    return fc.array(state, { minLength: size, maxLength: size });
  });
}

export function rulesOf(game) {
  return {
    initial: () => ({ at: 0 }),
    actions: ({ at }) => game[at].moves,
    apply: (_state, { to }) => ({ at: to }),
    label: ({ label }) => label,
    outcome: ({ at }) => game[at].outcome,
    never: { forbidden: ({ at }) => game[at].isForbidden },
    sometimes: { wanted: ({ at }) => game[at].isWanted },
    everyStep: { rule: (_before, { breaksRule }) => !breaksRule },
    domains: { at: game.length },
  };
}

export const smallLimits = fc.record(
  {
    maxDepth: fc.nat(5),
    maxStates: fc.integer({ min: 1, max: 12 }),
    maxBranch: fc.integer({ min: 1, max: 4 }),
    sequenceDepth: fc.nat(6),
  },
  { requiredKeys: ["sequenceDepth"] },
);

/** A random game as a table. Some states are chance's, and some of their moves cannot happen. */
export const weightedGames = fc.integer({ min: 1, max: 7 }).chain((size) => {
  const move = fc.record({
    label: fc.constantFrom("a", "b", "c"),
    to: fc.nat(size - 1),
    reward: fc.constantFrom(0, 0, 0, 1, 2, -1, -2, -3),
    weight: fc.constantFrom(1, 2, 0),
    isBroken: fc.nat(11).map((roll) => roll === 11),
  });
  const state = fc
    .record({
      moves: fc.uniqueArray(move, { selector: ({ label }) => label, minLength: 1, maxLength: 3 }),
      outcome: fc.constantFrom(undefined, undefined, undefined, undefined, undefined, "x", "o"),
      player: fc.constantFrom("x", "o", "chance"),
      isGoal: fc.nat(4).map((roll) => roll === 4),
    })
    .map((state) => {
      const moves = state.moves.toSorted((a, b) => a.label.localeCompare(b.label));
      return { ...state, moves: moves.map((move, at) => (at === 0 ? { ...move, weight: 1, isBroken: false } : move)) };
    });
  return fc.array(state, { minLength: size, maxLength: size });
});

export const weightedRulesOf = (game) => ({
  initial: () => 0,
  actions: (at) => game[at].moves,
  apply: (_at, { to }) => to,
  label: ({ label }) => label,
  outcome: (at) => game[at].outcome,
  chance: (at, { weight }) => (game[at].player === "chance" ? weight : undefined),
  reward: (_before, { reward }) => reward,
});
