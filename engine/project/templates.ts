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

${suiteImportOf(`./${configName}`)}
`;
}

/** vitest picks the tests of a change by what they import. The rules must not load in its process, so this never runs. */
export function suiteImportOf(configPath: string): string {
  return `// Never run: it lets \`vitest --changed\` see that the gate depends on the rules.
void (() => import(${JSON.stringify(configPath.replace(/\.([cm]?)ts$/, ".$1js"))}));`;
}

export const PYTHON_CONFIG = `import { defineConfig, external } from "rulegate";

// The game is in engine.py. Checks may stand there or here, where they see its view.
const rules = external({ command: ["python3", "engine.py"] });

${EXAMPLE_CONFIG.slice(EXAMPLE_CONFIG.indexOf("export default")).replace("calls Math.random", "uses the random module")}`;

export const PYTHON_ENGINE = `"""An example to replace with your game: two players take 1 to 3 sticks in turn, and whoever takes the last one wins."""

from dataclasses import dataclass

import rulegate


@dataclass
class Game:
    sticks: int = 10
    turn: str = "first"


def take(game: Game, count: int) -> None:
    game.sticks -= count
    game.turn = "second" if game.turn == "first" else "first"


def winner(game: Game) -> "str | None":
    if game.sticks > 0:
        return None
    return "second" if game.turn == "first" else "first"


rulegate.serve(
    initial=Game,
    # The legal actions.
    actions=lambda game: [count for count in (1, 2, 3) if count <= game.sticks],
    # It changes the game. For a function that returns the next state, write apply= in its place.
    play=take,
    # None while play goes on.
    outcome=winner,
    label=lambda count, game: f"take{count}",
    # States that must not be reached.
    never={"sticks<0": lambda game: game.sticks < 0},
)
`;
