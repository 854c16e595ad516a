// @ts-expect-error The package has no types.
import { Game } from "js-chess-engine-0.6.2/lib/js-chess-engine.mjs";
import { defineConfig, mutable } from "rulegate";

const rules = mutable({
  create: () => new Game(),
  clone: (game) => new Game(structuredClone(game.exportJson())),
  actions: (game) =>
    Object.entries<string[]>(game.moves()).flatMap(([from, targets]) => targets.map((to) => from + to)),
  play: (game, move) => game.move(move.slice(0, 2), move.slice(2)),
  view: (game) => game.exportFEN().split(" ").slice(0, 4).join(" "),
});

export default defineConfig({ scenarios: { game: { rules, maxDepth: 2 } } });
