import { describe, expect, test } from "vitest";
import { baselineOf, counter, textOf } from "../../suites/support/judging.js";
import { judge } from "../compare/judge.js";
import { makeFiles, parseStore } from "./files.js";
import { validateScenarioNames } from "./names.js";

const names = ["__proto__", "constructor", "toString", "10", "9", "灰烬 🂡", 'a"b\\'];
const named = (value) => Object.fromEntries(names.map((name) => [name, value]));
const awkward = {
  initial: () => -1,
  actions: () => names,
  apply: (_, name) => names.indexOf(name),
  outcome: (at) => names[at],
  view: named,
  never: named(() => false),
  sometimes: named(() => true),
  metrics: named((at) => at),
  covers: named({ items: names, uses: (_, name) => name }),
};
const baseline = baselineOf({ rules: awkward, odds: true, samples: { count: 20, depth: 2, seed: 1 } });
const text = textOf(baseline);
const read = (content, path = "game.json") =>
  parseStore(new Map([[path, Buffer.from(content)]]), (name) => name === "game");

const reversed = (value) =>
  typeof value !== "object" || value === null || Array.isArray(value)
    ? value
    : Object.fromEntries(
        Object.entries(value)
          .reverse()
          .map(([key, part]) => [key, reversed(part)]),
      );

test("names like __proto__ are kept wherever a baseline holds names", () => {
  const stored = read(text).get("game").baseline;
  for (const part of ["labels", "never", "sometimes", "outcomes", "fields", "covers"]) {
    expect(Object.keys(stored[part]).sort(), part).toEqual(names.toSorted());
  }
});

test.each([
  ["no change", text],
  ["CRLF", text.replaceAll("\n", "\r\n")],
  ["a byte order mark", `\ufeff${text}`],
  ["UTF-16LE", Buffer.from(`\ufeff${text}`, "utf16le")],

  ["UTF-16BE", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["one line", JSON.stringify(JSON.parse(text))],
  ["tabs and another key order", JSON.stringify(reversed(JSON.parse(text)), undefined, "\t")],
  ["a trailing comma", text.replace(/\n}\n$/, ",\n}\n")],
  ["a comment", `// Generated\n${text}`],
])("a baseline saved with %s means the same", (_, content) => {
  expect(judge(read(content).get("game"), baseline)).toMatchObject({ verdict: "same" });
});

test.each([
  ["merge conflict markers, at line 2", text.replace("\n", "\n<<<<<<< HEAD\n[\n=======\n]\n>>>>>>> main\n")],
  ["it is empty", ""],
  ["not valid JSON", text.slice(0, 500)],
  ["not valid JSON", text + text],
  ["not valid JSON", "// nothing else"],
  ["nested too deeply", "[".repeat(200_000)],
  ["no valid formatVersion", "null"],
  ["a byte order mark", Buffer.from(text, "utf16le")],
  ["UTF-16 without a byte order mark", Buffer.from("{}", "utf16le")],
  ["not UTF-8 or UTF-16", Buffer.from([0x7b, 0xff, 0xff])],
  ["states.total: expected number", text.replace('"total": 8', '"total": "8"')],
  ['Did you mean "entropy"?', text.replace('"entropy"', '"entropi"')],
  ["expected each depth once", text.replace('"depth": 1', '"depth": 0')],
  ["its hash is not", text.replace('"hash": "', '"hash": "other-')],
])("damage names the file and the fix: %s", (problem, content) => {
  const stored = read(content).get("game");
  expect(stored.baseline).toBeUndefined();
  expect(stored.damage).toMatch(/^baselines\/game\.json is damaged: .*`rulegate update`/);
  expect(stored.damage).toContain(problem);
});

test("a newer format asks for an upgrade", () => {
  expect(() => read('{ "formatVersion": 4 }')).toThrow(/game\.json is in format 4.*Upgrade rulegate/);
});

test("another tool's file is no baseline, but an obsolete one of ours is", () => {
  expect([...read('{ "screenshots": [] }', "other.json").keys()]).toEqual([]);
  expect([...read(text, "old/game.json").keys()]).toEqual(["old/game"]);
});

test("damaged pins are never made anew", () => {
  expect(() => read("{", "game.pins.json")).toThrow(/game\.pins\.json is damaged.*restore it from git/);
});

test("the layout is a line per depth, and a scenario without pins has one file", () => {
  const files = makeFiles("a/b", baselineOf({ rules: counter(2) }));
  expect(files.get("a/b.json")).toMatch(/\n {6}\{ "depth": 1, "states": 2, "views": "\w{16}", "moves": "\w{16}" }\n/);
  expect(files.get("a/b.pins.json")).toBeUndefined();
});

describe("scenario names", () => {
  test.each(["", "../up", "/root", "a//b", "a\\b", "-x", "a.pins", "con", "a:b", "dot."])("%j is refused", (name) => {
    expect(() => validateScenarioNames([name])).toThrow("cannot name a scenario");
  });

  test("two that differ only in case are refused", () => {
    expect(() => validateScenarioNames(["Cards/a", "cards/b"])).toThrow("differ only in case");
    expect(() => validateScenarioNames(["__proto__", "cards", "cards/a b", "灰烬"])).not.toThrow();
  });
});

test.each([
  ["odds.bestReward", { reward: () => Number.MAX_VALUE }, { odds: true }],
  ["samples.means.far", { metrics: { far: ({ n }) => n * 1e200 } }, { samples: { count: 20, depth: 3, seed: 1 } }],
])("%s is not recorded once it overflows, since it could not be read back", (figure, parts, options) => {
  expect(() => textOf(baselineOf({ rules: counter(10, [1, 2], parts), ...options }))).toThrow(figure);
});
