// What `init` writes. Both texts are valid as TypeScript and as JavaScript.

export const EXAMPLE_CONFIG = `import { defineConfig, defineRules } from "rulegate";

// An example to replace with your game: two players take 1 to 3 sticks in turn, and whoever takes the last one wins.
// For an engine that changes itself, import \`mutable\` instead of \`defineRules\`.
const rules = defineRules({
  initial: () => ({ sticks: 10, turn: "first" }),
  // The legal actions.
  actions: ({ sticks }) => [1, 2, 3].filter((count) => count <= sticks),
  // The next state. Leave the old one as it is.
  apply: ({ sticks, turn }, count) => ({ sticks: sticks - count, turn: turn === "first" ? "second" : "first" }),
  // Undefined while play goes on.
  outcome: ({ sticks, turn }) => (sticks > 0 ? undefined : turn === "first" ? "second" : "first"),
  label: (count) => \`take\${count}\`,
  // States that must not be reached.
  never: { "sticks<0": ({ sticks }) => sticks < 0 },
});

export default defineConfig({
  // Fails on a game that can no longer end, a loop that pays for ever, and a NaN in a view.
  policy: { forbid: ["soft-lock", "endless-gain", "nan"] },
  // A large game needs a limit: add \`maxDepth: 3\`, and run \`rulegate fuzz\` to see the rest.
  // One that calls Math.random needs \`random: { seed: 1 }\`.
  scenarios: { example: { rules } },
});
`;

/** The config is named from the suite's own place, so that vitest may be started in any folder. */
export function suiteFor(configName: string): string {
  return `import { fileURLToPath } from "node:url";
import { gate } from "rulegate/vitest";

// Holds each scenario against its baseline. \`vitest -u\` records a change that is meant.
await gate({ config: fileURLToPath(new URL("./${configName}", import.meta.url)) });
`;
}
