import { Chess } from "chess.js";
import { defineConfig, mutable } from "rulegate";

const rules = mutable({
  create: () => new Chess(),
  clone: (game) => new Chess(game.fen()),
  actions: (game) => game.moves(),
  play: (game, move) => game.move(move),
  view: (game) => game.fen().split(" ").slice(0, 4).join(" "),
  outcome: (game) => (game.isCheckmate() ? "checkmate" : game.isStalemate() ? "stalemate" : undefined),
});

export default defineConfig({ scenarios: { game: { rules, maxDepth: 3 } } });
