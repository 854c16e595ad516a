import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, REPOSITORY, run, TempProject } from "./support/project.js";

/** Whole files that only read and validate input before a game begins. */
const INPUT_FILES = ["games/ashdeck/spec.ts", "games/ashdeck/spec-file.ts"];

/** Every other line that play cannot run in full, by a piece of its text, and why. */
const BEYOND_PLAY = [
  ["games/2048/options.ts", "if (!isValid) throw", "refuses bad options"],
  ["games/2048/index.ts", "hasWon(state) ? [] :", "a state with an outcome is never asked for its actions"],
  [
    "games/2048/index.ts",
    'if (action.kind === "tile") return action.weight',
    "`prefer` is not asked where chance chooses",
  ],
  ["games/ashdeck/rules.ts", "if (state.over) return []", "a state with an outcome is never asked for its actions"],
  ["games/pathogen/position.ts", "if (!isValid) throw", "refuses a misshapen position"],
  ["games/pathogen/position.ts", "who is yet to move", "refuses an impossible position"],
  ["games/pathogen/position.ts", "if (faults.length > 0) throw", "refuses an impossible position"],
  ["games/pathogen/position.ts", "? lastMover : undefined", "reads a position whose game is over before any play"],
  ["games/pathogen/setup.ts", "a world that has none left", "words the refusal of a bad set-up"],
  ["games/pathogen/view.ts", "ready ?? drawCell(", "draws a stack that only broken rules can make"],
];

test("the bundled scenarios run every line of the rules that play can reach", { tags: ["heavy"] }, async () => {
  const args = [CLI, "explore", "--json", "--coverage-dir", new TempProject().path("lines")];
  const { code, json, stderr } = await run(process.execPath, args, { cwd: REPOSITORY });
  expect(code, stderr).toBe(0);
  const { coverage } = json();
  expect(coverage.map(({ file }) => file)).toEqual(
    expect.arrayContaining([...INPUT_FILES, "games/ashdeck/rules.ts", "games/pathogen/turn.ts", "games/2048/slide.ts"]),
  );

  const unrun = coverage
    .filter(({ file }) => !INPUT_FILES.includes(file))
    .flatMap(({ file, unrun }) => {
      const lines = readFileSync(join(REPOSITORY, file), "utf8").split("\n");
      return unrun.map((line) => ({ file, line, text: lines[line - 1] }));
    });
  const excuses = ([file, piece]: string[], line) => line.file === file && line.text.includes(piece);
  expect(unrun.filter((line) => !BEYOND_PLAY.some((entry) => excuses(entry, line)))).toEqual([]);
  // Each reason excuses exactly one line, so that none goes stale or spreads.
  expect(BEYOND_PLAY.filter((entry) => unrun.filter((line) => excuses(entry, line)).length !== 1)).toEqual([]);
});
