import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import { parseStore } from "../../engine/baseline/files.js";
import { CheckedRules } from "../../engine/play/checked-rules.js";
import { Game } from "../../engine/play/game.js";
import type { Origin } from "../../engine/play/line.js";
import { lineFrom } from "../../engine/play/line.js";
import { readBaselineFiles } from "../../engine/project/store.js";
import { unseeded } from "../../engine/rules/seeded.js";

// Run in a fuzzed project. It replays the corpus with Showdown alone, and says how much of the game that reaches.

const SCRIPT = `
  import { readFileSync } from "node:fs";
  import { Battle, Dex } from "@pkmn/sim";
  const rows = readFileSync("baselines/game.corpus.jsonl", "utf8").split("\\n").filter(Boolean).slice(1).map((row) => JSON.parse(row));
  const played = new Set(rows.flatMap(({ labels }) => labels));
  const legal = Dex.moves.all().filter(({ isNonstandard, isZ, isMax }) => !isNonstandard && !isZ && !isMax);
  for (const { start: [p1, p2], labels, luck } of JSON.parse(readFileSync("bare.json", "utf8"))) {
    const battle = new Battle({ formatid: "gen9customgame", seed: luck, p1: { team: p1 }, p2: { team: p2 } });
    battle.makeChoices();
    for (const label of labels) if (!battle.choose(battle.sides.find((side) => !side.isChoiceDone()).id, label)) throw new Error(label);
  }
  console.log(legal.filter(({ id }) => played.has("move " + id)).length + " of " + legal.length);`;

const { default: config } = await import("./games/showdown.js");
const game = new Game(config.scenarios.game.rules, config.scenarios.game);
const rows = parseStore(readBaselineFiles(".")).get("game")?.corpus ?? [];
// The simulator seeds itself once, so its seed is all the luck of a line.
const luckOf = (row: Origin): unknown =>
  (unseeded(new CheckedRules(game, { line: () => lineFrom(row) }).start(row)) as { prngSeed: unknown }).prngSeed;
writeFileSync("bare.json", JSON.stringify(game.run(() => rows.map((row) => ({ ...row, luck: luckOf(row) })))));
writeFileSync("bare.mjs", SCRIPT);

const bare = (env = {}): string =>
  execFileSync(process.execPath, ["bare.mjs"], { env: { ...process.env, ...env }, encoding: "utf8" });
const started = performance.now();
const moves = bare().trim();
const seconds = (performance.now() - started) / 1000;
bare({ NODE_V8_COVERAGE: "bare" });
const scripts: Profiler.ScriptCoverage[] = JSON.parse(
  readFileSync(join("bare", readdirSync("bare")[0]), "utf8"),
).result;
const tables = scripts.filter(({ url }) => /esm\/data\/(moves|abilities|items)\.mjs$/.test(url));
const functions = tables.flatMap(({ functions }) => functions.slice(1));
console.log(`  legal moves played: ${moves}`);
console.log(
  `  functions of moves, abilities and items run: ${functions.filter(({ ranges }) => ranges[0].count > 0).length}`,
);
console.log(
  `  a bare loop over the same lines: ${seconds.toFixed(1)} s, and check takes ${(Number(process.argv[2]) / seconds).toFixed(2)}× that`,
);
