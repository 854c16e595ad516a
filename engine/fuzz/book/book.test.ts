import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import Sqlite from "libsql";
import { describe, expect, test } from "vitest";
import { TempProject } from "../../../suites/support/project.js";
import { Book } from "./book.js";
import { actionValueOf } from "./entry.js";

const subject = { scenario: "game", metric: "value", rules: "r1" };
const key = Uint8Array.of(1, 2);
const entry = (maxValue, ...actionValues) => ({ key, maxValue, actionValues: Float32Array.from(actionValues) });
const line = (value, isComplete = true) => ({ labels: [`to ${value}`], value, isComplete, fingerprint: "f" });
const newPath = () => new TempProject().path("book.sqlite");

function madeWith(sql) {
  const path = newPath();
  const database = new Sqlite(path);
  database.exec(sql);
  database.close();
  return path;
}

// Never change this: it is a book as users have it.
const SCHEMA_1 = `
  PRAGMA application_id = 1919383138;
  PRAGMA user_version = 1;
  CREATE TABLE chapters (id INTEGER PRIMARY KEY, scenario TEXT NOT NULL, metric TEXT NOT NULL, rules TEXT NOT NULL,
    is_set_aside INTEGER NOT NULL DEFAULT 0, steps INTEGER NOT NULL DEFAULT 0, violation_labels TEXT);
  CREATE TABLE best_lines (chapter INTEGER PRIMARY KEY REFERENCES chapters, value REAL NOT NULL,
    is_complete INTEGER NOT NULL, fingerprint TEXT NOT NULL, labels TEXT NOT NULL);
  CREATE TABLE states (chapter INTEGER NOT NULL REFERENCES chapters, key BLOB NOT NULL, action_values BLOB NOT NULL,
    max_value REAL NOT NULL, PRIMARY KEY (chapter, key)) WITHOUT ROWID;
  INSERT INTO chapters VALUES (6, 'game', 'value', 'r1', 1, 5, NULL), (7, 'game', 'value', 'r1', 0, 900, '["down"]');
  INSERT INTO best_lines VALUES (7, 8.0, 1, 'abc', '["left","up"]');
  INSERT INTO states VALUES (7, x'0102', x'000040400000c07f000080ff', 8.0);
`;

test("a book of schema 1 opens, reads and takes more", async () => {
  const book = await Book.open(madeWith(SCHEMA_1));
  const chapter = book.chapter(subject);
  expect(chapter).toEqual({
    id: 7,
    steps: 900,
    best: { labels: ["left", "up"], value: 8, isComplete: true, fingerprint: "abc" },
    violationLabels: ["down"],
    hasOthers: true,
  });
  expect(book.read(chapter, key)).toEqual(entry(8, 3, Number.NaN, -Infinity));
  book.write(chapter, { steps: 100, entries: [entry(16, 3, 4, 0)], best: line(16) });
  expect(book.chapter(subject)).toMatchObject({ steps: 1000, best: line(16) });
  expect(book.read(chapter, key)).toEqual(entry(16, 3, 4, 0));
  book.close();
});

test("a state and the best line are replaced only by a higher value, whichever run writes", async () => {
  const path = newPath();
  const [one, other] = [await Book.open(path), await Book.open(path)];
  const chapter = one.chapter(subject);
  const offer = (book, value, actionValue) => {
    book.write(book.chapter(subject), { steps: 1, entries: [entry(value, actionValue)], best: line(value) });
    return [one.read(chapter, key), one.chapter(subject).best];
  };
  expect(offer(one, -5, 1)).toEqual([entry(-5, 1), line(-5)]);
  expect(offer(other, -5, 2)).toEqual([entry(-5, 1), line(-5)]);
  expect(offer(other, 2 ** 52, 3)).toEqual([entry(2 ** 52, 3), line(2 ** 52)]);
  expect(offer(one, 7, 4)).toEqual([entry(2 ** 52, 3), line(2 ** 52)]);
  expect(offer(one, 2 ** 52 + 1, 5)).toEqual([entry(2 ** 52 + 1, 5), line(2 ** 52 + 1)]);
  one.close();
  other.close();
});

test("a complete line beats any unfinished one", async () => {
  const book = await Book.open(newPath());
  const kept = [line(9, false), line(1), line(20, false)].map((best) => {
    book.write(book.chapter(subject), { steps: 1, best });
    return book.chapter(subject).best.value;
  });
  expect(kept).toEqual([9, 1, 1]);
  book.close();
});

test("values are not read across scenarios, metrics or rules, and none are lost", async () => {
  const project = new TempProject();
  const book = await Book.open(project.path("book.sqlite"));
  const chapter = book.chapter(subject);
  book.write(chapter, { steps: 1, entries: [entry(8, 3)], best: line(8) });
  for (const part of Object.keys(subject)) {
    const other = book.chapter({ ...subject, [part]: "other" });
    expect([other.best, book.read(other, key), other.hasOthers]).toEqual([undefined, undefined, part === "rules"]);
  }
  expect(book.chapter(subject).best).toEqual(line(8));
  book.setAside(chapter);
  expect(book.chapter(subject).best).toBeUndefined();
  expect(book.countStates(chapter)).toBe(1);
  book.close();
  expect(readdirSync(project.root).filter((name) => name.startsWith("book"))).toEqual(["book.sqlite"]);
});

test("the value bound of 10 × 10 and an empty key survive the book", async () => {
  const bound = 101 * 2 ** 102;
  const book = await Book.open(newPath());
  const chapter = book.chapter(subject);
  const empty = { key: new Uint8Array(0), actionValues: new Float32Array(0), maxValue: 0 };
  book.write(chapter, { steps: 1, entries: [entry(bound, actionValueOf(bound)), empty] });
  expect(book.read(chapter, key).maxValue).toBe(bound);
  expect(book.read(chapter, key).actionValues[0]).toBeCloseTo(108.66, 2);
  expect(book.read(chapter, empty.key)).toEqual(empty);
  book.close();
});

test("zero and negative values have the lowest action value", () => {
  expect([8, 1, 0.5, 0, -3].map(actionValueOf)).toEqual([3, 0, -1, -Infinity, -Infinity]);
});

describe("a file that is not a book of ours is refused, and left as it is", () => {
  const holding = (content) => {
    const path = newPath();
    writeFileSync(path, content);
    return path;
  };

  test.each([
    ["text", () => holding("my notes\n".repeat(50)), "is not a rulegate value book"],
    ["one byte", () => holding("\n"), "is not a rulegate value book"],
    ["another database", () => madeWith("CREATE TABLE states (name)"), "is not a rulegate value book"],
    ["a newer schema", () => madeWith(`${SCHEMA_1} PRAGMA user_version = 2`), "has schema 2"],
    ["a torn book", () => holding(readFileSync(madeWith(SCHEMA_1)).subarray(0, 1000)), "If it is damaged"],
  ])("%s", async (_name, make, message) => {
    const path = make();
    const before = readFileSync(path);
    await expect(Book.open(path)).rejects.toMatchObject({
      name: "RulegateError",
      message: expect.stringContaining(message),
    });
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  test("a folder", async () => {
    const path = newPath();
    mkdirSync(path);
    await expect(Book.open(path)).rejects.toThrow("cannot be used");
  });
});
