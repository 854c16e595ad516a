import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** From this checkout, since the one that it is compared with may lack the file. */
const modelFile = (name: string): string => join(import.meta.dirname, "models", name);

/** A user's project in a scratch folder, with its baselines recorded and committed. It returns the config's path. */
function project(scratch: string, config: string, copies: Record<string, string>): string {
  const root = mkdtempSync(join(scratch, "project-"));
  for (const [to, from] of Object.entries(copies))
    cpSync(from, join(root, to), { recursive: true, filter: (path) => !/\.map$|\.d\.m?ts$|\.test\.ts$/.test(path) });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"), "junction");
  const files = {
    "package.json": '{ "type": "module" }',
    ".gitignore": "node_modules\n",
    "rulegate.config.ts": config,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  mkdirSync(join(root, "baselines"));
  execFileSync(process.execPath, [resolve("dist/cli.js"), "update"], { cwd: root });
  const user = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const words of [["init"], ["add", "--all"], [...user, "commit", "--message=Record"]])
    execFileSync("git", words, { cwd: root, stdio: "ignore" });
  return join(root, "rulegate.config.ts");
}

const family = (count: number, scenario: string): string =>
  `export default { scenarios: Object.fromEntries(Array.from({ length: ${count} }, (_, at) => ["family/" + at, ${scenario}])) };`;

/** Showdown's simulator as the project's own source, with a shallow scenario for each of some moves. */
export function largeEngine(scratch: string, count: number): string {
  const config = `import { mutable } from "rulegate";
    import { Battle, Dex } from "./sim/sim/index.mjs";
    const moves = Dex.moves.all().filter(({ isNonstandard, basePower }) => !isNonstandard && basePower > 0);
    const team = (move) => ({ team: [{ species: "mew", moves: [move, "protect"] }] });
    const chooser = (battle) => battle.sides.find((side) => !side.isChoiceDone()) ?? battle.p1;
    const rules = (move) => mutable({
      create: () => {
        const battle = new Battle({ formatid: "gen9customgame", p1: team(move), p2: team("tackle"), seed: "1,2,3,4" });
        battle.makeChoices();
        return battle;
      },
      actions: () => ["move 1"],
      play: (battle, choice) => battle.choose(chooser(battle).id, choice),
      view: ({ sides }) => sides.map((side) => [side.getChoice(), side.pokemon[0].hp, side.pokemon[0].moveSlots[0].pp]),
    });
    ${family(count, "{ rules: rules(moves[at].id), maxDepth: 2, random: { seed: 1 } }")}`;
  return project(scratch, config, { sim: "node_modules/@pkmn/sim/build/esm" });
}

const ASHDECK = `import { ashdeck, readSpec } from "./ashdeck/index.js";
  const spec = readSpec(new URL("ashdeck/spec.json", import.meta.url));`;

export function shuffles(scratch: string, count: number, isLazy = false): string {
  const rules = "ashdeck({ ...spec, drawOrder: undefined, seed: at })";
  const scenario = isLazy ? `{ get rules() { return ${rules}; }, maxDepth: 3 }` : `{ rules: ${rules}, maxDepth: 3 }`;
  return project(scratch, `${ASHDECK}\n${family(count, scenario)}`, { ashdeck: "games/ashdeck" });
}

/** Ashdeck, in which a guard may since have been changed to block 4. */
export function ashdeckProject(scratch: string, isChanged: boolean): string {
  const config = `${ASHDECK}\nexport default { scenarios: { ashdeck: { rules: ashdeck(spec), maxDepth: 12 } } };`;
  const path = project(scratch, config, { ashdeck: "games/ashdeck" });
  if (isChanged) replaceIn(join(path, "../ashdeck/spec.json"), '"block": 5', '"block": 4');
  return path;
}

/** chess.js as the project's own source, in which a pawn may since have lost its double step on one file. */
export function chessProject(scratch: string, isChanged: boolean): string {
  const model = readFileSync(modelFile("chess.ts"), "utf8").replace('"chess.js"', '"./chess.js"');
  const config = `${model}\nexport default { scenarios: { chess: { rules: chess, maxDepth: 3 } } };`;
  const path = project(scratch, config, { "chess.js": "node_modules/chess.js/dist/esm/chess.js" });
  if (isChanged)
    replaceIn(
      join(path, "../chess.js"),
      "SECOND_RANK[us] === rank(from)",
      "SECOND_RANK[us] === rank(from) && file(from) > 0",
    );
  return path;
}

export function largeViewProject(scratch: string): string {
  const config = `import { largeView } from "./large-view.js";
    export default { scenarios: { "large-view": { rules: largeView, maxDepth: 1 } } };`;
  return project(scratch, config, { "large-view.ts": modelFile("large-view.ts") });
}

export function replaceIn(path: string, from: string, to: string): void {
  const text = readFileSync(path, "utf8");
  if (!text.includes(from)) throw new Error(`${path} does not hold: ${from}`);
  writeFileSync(path, text.replace(from, to));
}
