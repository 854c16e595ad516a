import { choice } from "rulegate";
import { expect, test } from "vitest";
import { nearPlay } from "../engine/commands/coverage.js";
import { judge } from "../engine/compare/judge.js";
import { reportFiles } from "../engine/report/html/files.js";
import { csvOf } from "../engine/report/tables/csv.js";
import { judged, resultOf, walk } from "./support/report.js";

// No figure of the report may mislead.

function reportOf(scenarios, extra = {}) {
  const files = reportFiles(resultOf(scenarios, extra));
  const textOf = (markup: string) => markup.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");
  const page = files.get("index.html");
  return { files, section: (id: string) => textOf(new RegExp(`<section id="${id}">.*?</section>`, "s").exec(page)[0]) };
}

const lottery = (wins: number, of = 100_000) => ({
  ...{ initial: () => "", actions: () => ["won", "lost"], apply: (_, end) => end, outcome: (end) => end || undefined },
  chance: (_, end) => (end === "won" ? wins : of - wins),
});

test("a stopped or removed scenario says so, and its old chances are not today's", () => {
  const { before, after } = judged(lottery(17, 27), lottery(17, 27), { odds: true });
  after.states.truncated = ["stopped"];
  const timeout = { kind: "misbehaviour", check: "timeout", message: "the rules ran out of time" } as const;
  const { section, files } = reportOf({
    stopped: judge({ baseline: before, pins: {} }, after, [timeout]),
    removed: judged(lottery(17, 27), undefined, { odds: true }),
  });
  for (const why of ["The search was stopped", "The scenario was removed"]) {
    expect(section("chances")).toContain(`chance to win ${why}. was 62.96%`);
    for (const text of [section("blind-spots"), files.get("tables/blind-spots.csv")]) expect(text).toContain(why);
  }
});

test("blind-spots.csv holds all that its section shows", () => {
  const alphabet = ["1", "2", ...Array.from({ length: 160 }, (_, at) => `unplayed${at}`)];
  const rules = walk(6, [1, 2], { alphabet });
  const { files } = reportOf({ cut: judged(rules, rules, { maxDepth: 2 }) }, { gaps: { cards: ["axe"] } });
  const text = files.get("tables/blind-spots.csv");
  for (const part of ["Searched only within 2 steps", "axe", ...alphabet.slice(2)]) expect(text).toContain(part);
});

test("one chance is written alike everywhere, and two are told apart", () => {
  const { section } = reportOf({ rare: judged(lottery(270), lottery(271), { odds: true }) });
  expect(
    ["changes", "chances", "scenarios"].map(
      (id) => /(?:to win|win in random play):? ([\d.]+% → [\d.]+%)/.exec(section(id))?.[1],
    ),
  ).toEqual(Array(3).fill("0.27% → 0.271%"));
  expect(section("scenarios")).toContain("Chance to lose, if playing to lose");
});

test("an outcome that chance never gives is not met, and one that rounds to 0% is told from it", () => {
  const { section } = reportOf({ dead: judged(lottery(1), lottery(0), { odds: true }) });
  expect(section("blind-spots")).toContain("Never met the outcome &quot;won");
  expect(section("scenarios")).toContain("only a move of weight 0 leads to it");
  expect(section("chances")).not.toContain("possible");
  const rare = reportOf({ rare: judged(lottery(1, 14e6), lottery(5, 14e6), { odds: true }) });
  expect(rare.section("chances")).toContain("possible, but under 0.0001%");
});

test("figures say that they leave out what lies behind a move that throws", () => {
  const { before, after } = judged(lottery(1, 2), lottery(1, 3), { odds: true });
  const thrown = { kind: "misbehaviour", check: "throws", message: "`apply` threw", trace: [] } as const;
  const { section } = reportOf({ broken: judge({ baseline: before, pins: {} }, after, [thrown]) });
  for (const id of ["patch-notes", "chances"]) expect(section(id)).toContain("Play that meets a violation is left out");
  expect(section("blind-spots")).toContain("Play did not go on past a violation");
});

test("notes that are not against the base say so", () => {
  const base = { ref: "main", scenarios: {}, accepted: [], needsApproval: [] };
  const { section } = reportOf({ stale: judged(lottery(1, 2), lottery(1, 3), { odds: true }) }, { base });
  expect(section("patch-notes")).toContain("For stale, this is against the committed baseline");
});

test("a negative number stays a number in a spreadsheet, and a formula text", () => {
  expect(csvOf({ columns: ["a", "b", "c"], rows: [["-3", "-0.5", "-3+1"]] })).toContain("\n-3,-0.5,'-3+1");
});

test("choices, promises and what each player sees have their place", () => {
  const table = (max, leaks) => ({
    ...walk(1, []),
    actions: () => [choice.amount("bet", { min: 1, max })],
    apply: () => ({ at: 1 }),
    seenBy: () => ({ north: { hand: "ace" }, south: { hand: leaks ? "ace" : null } }),
    reload: (state) => ({ ...state }),
  });
  const { section } = reportOf({ table: judged(table(200, false), table(150, true)) });
  expect(section("scenarios")).toMatch(
    /bet: at most 200 → 150 .*Field north south hand 100% 0% → 100% .*lossy-reload held/,
  );
  expect(section("blind-spots")).toContain("Not every value was played of bet");
});

test("coverage of some scenarios leaves out the folders of other games", () => {
  const files = Object.entries({
    "chess/moves.ts": [1],
    "chess/draws.ts": [],
    "chess/clock/tick.ts": [],
    "go/ko.ts": [],
  });
  const kept = nearPlay(files.map(([file, ran]) => ({ file, ran, unrun: [2] })));
  expect(kept.map(({ file }) => file)).toEqual(["chess/moves.ts", "chess/draws.ts", "chess/clock/tick.ts"]);
});
