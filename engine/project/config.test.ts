import { expect, test } from "vitest";
import { validateConfig } from "./config.js";

const rules = { initial: () => 0, actions: () => [], apply: () => 0 };
const scenario = (entry) => ({ scenarios: { game: { rules, ...entry } } });
const withRules = (entry) => scenario({ rules: { ...rules, ...entry } });
const named = (...names) => ({ scenarios: Object.fromEntries(names.map((name) => [name, { rules }])) });

test.each([
  [undefined, "no default export"],
  [{ scenario: {} }, 'unknown key "scenario". Did you mean "scenarios"?'],
  [{ scenarios: {} }, "`scenarios` is empty"],
  [{ scenarios: [{ rules }] }, "scenarios: expected record"],
  [{ ...scenario(), policy: { colapse: 0.5 } }, 'policy: unknown key "colapse". Did you mean "collapse"?'],
  [scenario({ maxdepth: 3 }), 'scenarios.game: unknown key "maxdepth". Did you mean "maxDepth"?'],
  [scenario({ maxDepth: -1 }), "scenarios.game.maxDepth: expected a whole number of 0 or more"],
  [scenario({ maxStates: 1e12 }), "scenarios.game.maxStates"],
  [scenario({ random: true }), "scenarios.game.random"],
  [scenario({ random: { sed: 1 } }), 'Did you mean "seed"?'],
  [scenario({ rules: undefined }), "scenarios.game.rules must be an object"],
  [{ scenarios: { game: rules } }, "scenarios.game holds rules, not a scenario. Write: { rules }"],
  [scenario({ rules: { default: rules } }), "scenarios.game.rules is a module, not its default export"],
  [withRules({ apply: undefined }), "scenarios.game.rules.apply must be a function"],
  [withRules({ outcomes: () => "won" }), 'unknown key "outcomes". Did you mean "outcome"?'],
  [withRules({ nevr: { bad: () => true } }), 'Did you mean "never"?'],
  [withRules({ invariants: { good: () => true } }), 'unknown key "invariants"'],
  [withRules({ never: () => true }), "never must be an object"],
  [withRules({ never: { bad: true } }), 'never["bad"] must be a function'],
  [withRules({ alphabet: [1] }), "alphabet must be an array of strings"],
  [named("../up"), "cannot name a scenario"],
  [named("/etc/game"), "cannot name a scenario"],
  [named("a\\..\\..\\b"), "cannot name a scenario"],
  [named("Game", "game"), "differ only in case"],
  [named("Deck/a", "deck/b"), "differ only in case"],
])("mistake %#: %j", (config, message) => {
  expect(() => validateConfig(config)).toThrow(message);
});

test("rules may be a whole module, with constants and helpers of its own", () => {
  const module = withRules({ players: 2, keys: ["gold"], labels: { a: "Attack" }, shuffle: () => [] });
  expect(() => validateConfig(module)).not.toThrow();
  expect(() => validateConfig(named("五子棋/small board"))).not.toThrow();
});
