import Sqlite from "libsql";
import { describe, expect, test } from "vitest";
import { game2048 } from "../../../games/2048/index.js";
import { TempProject } from "../../../suites/support/project.js";
import { reproduce, shrink } from "../../lines/shrink.js";
import { Walker } from "../../lines/walker.js";
import { Game } from "../../play/game.js";
import { isStopping } from "../../play/violation.js";
import { climb } from "./climb.js";

const newBook = () => new TempProject().path("book.sqlite");

async function search(rules, { steps = 2000, book = newBook(), scenario = {}, ...options } = {}) {
  const chapter = { scenario: "game", metric: "value", rules: "r1", prefer: scenario.samples?.prefer };
  const game = new Game(rules, scenario);
  const outcome = await climb(game, {
    book,
    ...chapter,
    seed: 1,
    limit: { steps },
    depth: 1000,
    hangSeconds: 30,
    ...options,
  });
  const short = (found) => (isStopping(found.violation) ? found.violation : game.run(() => shrink(game, found)));
  return { ...outcome, violations: game.faults.violations().map(short) };
}

function rowsOf(book) {
  const database = new Sqlite(book);
  const rows = database.prepare("SELECT hex(key), hex(action_values), max_value FROM states").raw().all();
  database.close();
  return rows.map(([key, values, maxValue]) => ({
    key: [...Buffer.from(key, "hex")],
    actionValues: (values.match(/.{8}/g) ?? []).map((float) => Buffer.from(float, "hex").readFloatLE()),
    maxValue,
  }));
}

/** Each turn adds 0, 1 or 2. Random play all but never adds 2 every time. */
const adding = (turns, value = (sum) => sum) => ({
  initial: () => ({ turn: 0, sum: 0 }),
  actions: () => ["0", "1", "2"],
  apply: ({ turn, sum }, action) => ({ turn: turn + 1, sum: sum + Number(action) }),
  outcome: ({ turn }) => (turn === turns ? "done" : undefined),
  metrics: { value: ({ sum }) => value(sum) },
});
const threeByThree = game2048({ height: 3, width: 3 });

describe("the search", () => {
  test.each([
    ["positive", (sum) => sum, 24],
    ["negative", (sum) => sum - 100, -76],
    ["at most zero", (sum) => 0 - sum, 0],
  ])("finds the one best line in 531,441 where values are %s", async (_name, value, best) => {
    const { best: found, steps } = await search(adding(12, value), { steps: 5000 });
    expect(found).toMatchObject({ value: best, end: "over", outcome: "done" });
    expect(steps).toBe(5000);
  });

  test("repeats under a budget in steps, book and all, and differs by seed", async () => {
    const books = [newBook(), newBook()];
    const first = await search(threeByThree, { book: books[0], steps: 5000 });
    expect(await search(threeByThree, { book: books[1], steps: 5000 })).toEqual(first);
    expect(rowsOf(books[1])).toEqual(rowsOf(books[0]));
    expect((await search(threeByThree, { seed: 2 })).best.trace).not.toEqual(first.best.trace);
  });

  test("rolls chance by its weights, however well a roll would pay", async () => {
    const weights = { 0: 9, 1: 1, 2: 0 };
    const ends = [];
    const rules = { ...adding(1, (sum) => ends.push(sum) && sum), chance: (_state, action) => weights[action] };
    const { best, steps } = await search(rules, { steps: 3000 });
    expect(best.trace).toEqual(["1"]);
    expect(ends).not.toContain(2);
    expect(steps).toBe(3000);
    expect(ends.filter((sum) => sum === 0).length / steps).toBeGreaterThan(0.88);
  });

  test("follows the samples' preference", async () => {
    const samples = { count: 1, depth: 1, seed: 1, prefer: (_state, action) => Number(action !== "2") };
    expect((await search(adding(4), { scenario: { samples } })).best.value).toBe(4);
  });

  test("ends a line of an endless game at the depth", async () => {
    expect((await search(adding(-1), { depth: 5 })).best).toMatchObject({ value: 10, end: "depth", outcome: null });
  });

  test("has nothing to try in a game that is over at the start", async () => {
    expect(await search(adding(0))).toMatchObject({ steps: 0, best: { value: 0, trace: [] }, violations: [] });
  });

  test("plays rules that roll their own dice under `random`", async () => {
    const rules = {
      ...adding(6),
      apply: ({ turn, sum }, action) => ({ turn: turn + 1, sum: sum + action * Math.random() }),
    };
    const options = { book: newBook(), scenario: { random: { seed: 3 } }, steps: 500 };
    const { best } = await search(rules, options);
    expect(await search(rules, options)).toMatchObject({ violations: [], book: { startValue: best.value } });
    expect((await search(rules, { steps: 500 })).violations).toMatchObject([{ check: "nondeterminism" }]);
  });
});

describe("a violation", () => {
  const rules = { ...adding(30), never: { rich: ({ sum }) => sum >= 50 } };

  test("comes with a shrunk line that replays, and is met again by the next run", async () => {
    const book = newBook();
    const { violations } = await search(rules, { book, steps: 100_000 });
    expect(violations).toMatchObject([{ check: "rich" }]);
    expect(violations[0].trace).not.toContain("0");
    expect([reproduce(new Walker(new Game(rules)), violations[0], { labels: violations[0].trace })]).toMatchObject([
      { check: "rich" },
    ]);
    expect((await search(rules, { book, steps: 1 })).violations).toEqual(violations);
  });

  test("that is known leads nowhere", async () => {
    const scenario = { known: [{ check: "rich", reason: "a test" }] };
    const capped = { ...adding(5), never: { rich: ({ sum }) => sum >= 8 } };
    expect(await search(capped, { scenario })).toMatchObject({ violations: [], best: { value: 7 } });
  });

  test.each([
    ["initial", { initial: () => undefined }],
    ["a metric", { metrics: { value: () => Number.NaN } }],
    ["another metric", { metrics: { value: () => 1, other: () => "many" } }],
  ])("is reported for a bad result of %s", async (_name, fault) => {
    expect((await search({ ...adding(3), ...fault })).violations).toMatchObject([{ check: "bad-result" }]);
  });

  test("is reported for rules that change their state", async () => {
    const apply = (state, action) => Object.assign(state, { turn: state.turn + 1, sum: state.sum + Number(action) });
    const outcome = ({ turn }) => (turn >= 12 ? "done" : undefined);
    const { violations } = await search({ ...adding(12), apply, outcome });
    expect(violations).toMatchObject([{ check: "mutation", trace: ["0"] }]);
  });

  test("is reported for a call that never returns", async () => {
    const apply = ({ turn }) => {
      while (turn === 2);
      return { turn: turn + 1, sum: 0 };
    };
    const { violations } = await search({ ...adding(5), actions: () => ["go"], apply }, { hangSeconds: 0.5 });
    expect(violations).toMatchObject([{ check: "timeout", trace: ["go", "go", "go"] }]);
  });
});

describe("the book", () => {
  test("holds the log2 of each action's best final value, and the max value", async () => {
    const book = newBook();
    await search(
      { ...adding(1, (sum) => [-7, 0, 10][sum]), key: ({ turn, sum }) => Int8Array.of(turn, -sum) },
      { book },
    );
    expect(rowsOf(book)).toContainEqual({
      key: [0, 0],
      actionValues: [-Infinity, -Infinity, Math.fround(Math.log2(10))],
      maxValue: 10,
    });
    expect(rowsOf(book)).toContainEqual({ key: [1, 254], actionValues: [], maxValue: 10 });
  });

  test("hashes a key that is not bytes", async () => {
    const book = newBook();
    await search(adding(3), { book });
    expect(new Set(rowsOf(book).map(({ key }) => key.length))).toEqual(new Set([8]));
  });

  test("steers a later run by its action values", async () => {
    const book = newBook();
    const taken = Array(50).fill(0);
    const rules = { ...adding(1, (sum) => ++taken[sum] && 1), actions: () => [...taken.keys()] };
    await search(rules, { book, steps: 1 });
    const database = new Sqlite(book);
    // The legal actions are in label order, where "0" is first. 2^9 through it, and 2^0 through the rest.
    database.exec(`UPDATE states SET action_values = x'00001041${"00000000".repeat(49)}' WHERE length(action_values)`);
    database.close();
    await search(rules, { book, steps: 500 });
    expect(taken[0]).toBeGreaterThan(200);
  });

  test("lets each run go on from the last, and never end lower", async () => {
    const book = newBook();
    const runs = [];
    for (const steps of [10, 10, 2000, 1, 2000, 4000]) runs.push(await search(threeByThree, { book, steps }));
    expect(runs.slice(0, 2).map(({ best }) => [best.end, best.trace.length])).toEqual([
      ["budget", 10],
      ["budget", 20],
    ]);
    for (const [at, { book: news, best }] of runs.slice(1).entries()) {
      expect(news).toMatchObject({ status: "continued", startValue: runs[at].best.value });
      expect(best.value).toBeGreaterThanOrEqual(runs[at].best.value);
    }
    expect(runs[5].best.value).toBeGreaterThan(runs[2].best.value);
  });

  const late = adding(8);
  test.each([
    [
      "a move that the best line does not make",
      { apply: (state, action) => late.apply(state, state.turn === 7 && action === "0" ? "1" : action) },
    ],
    ["the legal moves", { actions: ({ turn }) => (turn === 7 ? ["0"] : ["0", "1", "2"]) }],
    ["the metric", adding(8, (sum) => sum / 2)],
  ])("is set aside after a late change to %s, which no source file shows", async (_name, change) => {
    const book = newBook();
    await search(late, { book });
    const fresh = await search({ ...late, ...change });
    const { best, book: read } = await search({ ...late, ...change }, { book, steps: 30 });
    // Only the best line is taken over, and it is played anew. Thirty steps alone would not find it.
    expect([read.status, read.startValue, best.value]).toEqual(["rules-changed", null, fresh.best.value]);
    expect(read.states).toBeLessThan(fresh.book.states);
  });

  test("keeps the size code, exponent 101 and values near the bound on 10 × 10", async () => {
    const start = Array.from({ length: 10 }, (_, row) => [...(row === 0 ? [100, 100] : [0, 0]), ...Array(8).fill(0)]);
    const rules = game2048({ height: 10, width: 10, start });
    const options = { book: newBook(), steps: 100, depth: 10 };
    const { best } = await search(rules, options);
    expect(best.value).toBe(100 * 2 ** 101);
    const rows = rowsOf(options.book);
    expect(new Set(rows.map(({ key }) => (key[0] << 8) | key[1]))).toEqual(new Set([0x0a0a]));
    const merged = rows.find(({ key, actionValues }) => key.includes(101) && actionValues.some(Number.isFinite));
    expect(merged.maxValue).toBe(100 * 2 ** 101);
    expect(merged.actionValues).toContain(Math.fround(101 + Math.log2(100)));
    expect(merged.maxValue).toBeLessThan(101 * 2 ** 102);
    expect((await search(rules, options)).book).toMatchObject({ status: "continued", startValue: best.value });
  });
});
