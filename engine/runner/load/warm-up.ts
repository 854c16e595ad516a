import { Exploration } from "../../measure/exploration.js";
import { Game } from "../../play/game.js";
import { defineRules } from "../../rules/rules.js";

const SIDE = 14;

const rules = defineRules({
  initial: () => ({ x: 0, y: 0, z: 0, recent: ["x"], isOver: false }),
  actions: () => ["x", "y", "z"] as const,
  apply: (state, axis) => ({ ...state, [axis]: state[axis] + 1, recent: [axis], isOver: state[axis] === SIDE }),
  view: (state) => ({ ...state }),
  outcome: ({ isOver }) => (isOver ? "over" : undefined),
  never: { negative: ({ x }) => x < 0 },
});

/** Has V8 compile the search while there is nothing else to do. A short check runs mostly in code that is still cold. */
export function warmUp(): void {
  const exploration = new Exploration(
    new Game(rules),
    { samples: { count: 40, depth: 20, seed: 1 } },
    { keepsGraph: true },
  );
  exploration.resume();
}
