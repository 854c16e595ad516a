import { expect, test } from "vitest";
import { explore } from "../measure/explore.js";
import { mutable } from "../rules/mutable.js";

/** The third hit in a row scores more. The view hides the count, and the history matters to nobody. */
const duel = (clone) =>
  mutable({
    create: () => ({ turn: 0, combo: 0, score: 0, history: [] }),
    clone,
    actions: ({ turn }) => (turn < 6 ? ["hit", "rest"] : []),
    play(game, action) {
      game.turn++;
      game.combo = action === "hit" ? game.combo + 1 : 0;
      game.score += game.combo >= 3 ? 100 : 0;
      game.history.push(action);
    },
    view: ({ turn, score }) => ({ turn, score }),
    key: ({ turn, score, combo }) => [turn, score, combo],
  });
const lossy = duel((game) => ({ ...structuredClone(game), combo: 0 }));

test("a clone that loses a hidden field that matters is a violation that names it", () => {
  const [violation] = explore(lossy).violations;
  expect(violation).toMatchObject({
    check: "lossy-clone",
    message: expect.stringMatching(/^`clone` loses `combo`:.*score/),
  });
  expect(violation.trace.slice(-3)).toEqual(["hit", "hit", "hit"]);
});

test("a clone that drops a history is no fault", () => {
  expect(
    explore(
      duel((game) => ({ ...game, history: [] })),
      { thorough: true },
    ).violations,
  ).toEqual([]);
});

test("a known loss is counted", () => {
  const { violations, known } = explore(lossy, { known: [{ check: "lossy-clone", reason: "saves lack it" }] });
  expect([violations, known]).toEqual([[], [{ check: "lossy-clone", count: 1 }]]);
});
