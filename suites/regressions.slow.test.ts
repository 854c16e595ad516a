import { expect, test } from "vitest";
import { TempProject } from "./support/project.js";

// Real changes of the rules between published versions of two chess packages, each found by `diff` alone.

async function diffOf(config, oldVersion, newVersion, ...flags) {
  const [old, current] = [oldVersion, newVersion].map((version) =>
    new TempProject({ "package.json": "{}", "rulegate.config.ts": config }).install(version, "engine"),
  );
  const { code, json } = await current.rulegate("diff", "--base-dir", old.root, "--json", ...flags);
  return { code, ...json().scenarios.chess };
}

const chessJs = (fen, maxDepth) => `import { Chess } from "engine";
  import { mutable } from "rulegate";
  const rules = mutable({
    create: () => new Chess(${JSON.stringify(fen)}),
    clone: (game) => new Chess(game.fen()),
    actions: (game) => game.moves({ verbose: true }).map(({ from, to, promotion = "" }) => from + to + promotion),
    play: (game, move) => game.move({ from: move.slice(0, 2), to: move.slice(2, 4), promotion: move[4] }),
    view: (game) => {
      const [pieces, turn, castling, enPassant] = game.fen().split(" ");
      return { pieces, turn, castling, enPassant };
    },
  });
  export default { scenarios: { chess: { rules, maxDepth: ${maxDepth} } } };`;

test("chess.js 0.1.0 keeps a castling right that 0.9.0 takes away", async () => {
  const config = chessJs("b3k2r/5p2/4p3/1p5p/6p1/2PR2P1/BP3qNP/6QK b k - 2 28", 1);
  expect(await diffOf(config, "chess.js-0.1", "chess.js-0.9")).toMatchObject({
    code: 1,
    stateTrace: ["a8b7"],
    state: { fields: [{ path: "castling", before: '"kq"', after: '"k"' }] },
  });
});

test("js-chess-engine 0.6.1 lacks an en passant capture that 0.6.2 has", async () => {
  const config = `import { Game } from "engine";
    import { mutable } from "rulegate";
    const rules = mutable({
      create: () => new Game("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2"),
      actions: (game) => Object.entries(game.moves()).flatMap(([from, targets]) => targets.map((to) => from + to)),
      play: (game, move) => game.move(move.slice(0, 2), move.slice(2)),
      view: (game) => game.exportFEN().split(" ").slice(0, 4),
    });
    export default { scenarios: { chess: { rules, maxDepth: 2 } } };`;
  expect(await diffOf(config, "js-chess-engine-0.6.1", "js-chess-engine-0.6.2")).toMatchObject({
    code: 1,
    playTrace: [],
    play: { onlyOld: [], onlyNew: ["E5D6"] },
  });
});

test("chess.js 1.0.0 and 1.4.0 do not differ to depth 2", { tags: ["heavy"] }, async () => {
  expect(await diffOf(chessJs(undefined, 2), "chess.js-1.0", "chess.js", "--steps", "300")).toMatchObject({
    code: 0,
    stateTrace: null,
    playTrace: null,
    searched: { pairs: 421 },
  });
});
