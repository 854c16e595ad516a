import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeFiles, parseStore } from "../engine/baseline/files.js";
import { hashInstanceV1 } from "../engine/baseline/v1/hash.js";
import { UPGRADE_WARNING } from "../engine/commands/assess.js";
import { judgeAgainstBase } from "../engine/compare/approval.js";
import { hashText } from "../engine/hash/hash.js";
import { Game } from "../engine/play/game.js";
import { readBaselineFiles } from "../engine/project/store.js";
import { defaultLabel } from "../engine/util/values.js";
import { REPOSITORY, TempProject } from "./support/project.js";

// Users have committed files made with these values. If a test here fails, do not change its vectors: the change needs
// a new format version, and a migration. The value book's schema is frozen in engine/fuzz/book.

const FORMAT_1 = join(REPOSITORY, "suites/formats/1");
const FORMAT_2 = join(REPOSITORY, "suites/formats/2");
const FORMAT_3 = join(REPOSITORY, "suites/formats/3");

class Card {
  cost = 1;
}

test.each([
  [0, "de3cd5086110ced1", "0"],
  [-1, "fa6a9d0dee1496ba", "-1"],
  [2 ** 31, "d12c4cac65354216", "2147483648"],
  [0.1, "2309156d8541828b", "0.1"],
  [Number.NaN, "8741031b88721d31", "NaN"],
  [true, "3782523a9ca17f3b", "true"],
  [null, "fa07392653219f6d", "null"],
  [undefined, "23f797fbda5e1d92", "undefined"],
  ["", "cd6ed8d807204f92", ""],
  ["ash 灰 🂡", "ea9910b84e68b777", "ash 灰 🂡"],
  [2n ** 70n, "b4fe1dddd505494b", "1180591620717411303424n"],
  [Symbol.for("ace"), "565c10b6a9b8fe68", "Symbol(ace)"],
  [[], "2713f0c05841f13d", "[]"],
  [[1, "1", [2.5]], "949658e44a798bf8", '[1,"1",[2.5]]'],
  [{}, "8ad857c3fab4475b", "{}"],
  [{ b: [1], a: { c: null } }, "2470883be8182e1b", '{"a":{"c":null},"b":[1]}'],
  [new Map([[1, "a"]]), "dc2f3d93f5c9526b", 'Map{1:"a"}'],
  [new Set([2, 1]), "04a41393cba0f549", "Set{1,2}"],
  [Uint8Array.of(1, 2, 3, 4, 5), "8611955ee23da7a4", "Uint8Array[1,2,3,4,5]"],
  [Int8Array.of(-1), "ddf2866d9663fa9c", "Int8Array[-1]"],
  [Float32Array.of(0.5), "75cff7d7fc91fd8b", "Float32Array[0.5]"],
  [new Date(86_400_000), "88da78c90cb2cc83", "Date(86400000)"],
  [/a/g, "102d8d386123b4f4", "/a/g"],
  [new Card(), "e281fa4413a56939", 'Card{"cost":1}'],
])("the hash rg64-1 and the default label of value %#", (value, hash, label) => {
  const game = new Game({}, {}, { hashInstance: hashInstanceV1 });
  expect([game.run(() => hashText(value)), defaultLabel(value)]).toEqual([hash, label]);
});

test("format 1 baselines and pinned lines still pass, and still catch a change", async () => {
  const project = new TempProject();
  cpSync(FORMAT_1, project.root, { recursive: true });
  const same = await project.rulegate("check", "--json");
  expect([same.code, Object.keys(same.json().scenarios)]).toEqual([0, ["dice/cut", "dice/whole", "pairs", "walk"]]);
  project.edit("rulegate.config.js", "state.total + 2", "state.total + 1");
  expect((await project.rulegate("check", "dice/whole")).stdout).toContain('"win" leads somewhere else at step 3');
});

test("format 2 baselines, pins and corpora still pass, and still catch a change", async () => {
  const project = new TempProject().install("fast-check");
  cpSync(FORMAT_2, project.root, { recursive: true });
  const { code, json } = await project.rulegate("check", "--json");
  expect([code, Object.keys(json().scenarios), json().warnings.map(({ message }) => message)]).toEqual([
    0,
    ["dice", "ruin", "sampled"],
    Array(3).fill(UPGRADE_WARNING),
  ]);
  project.edit("rulegate.config.js", "state.total + step,", "state.total + step + Number(state.total > 14),");
  const { findings } = (await project.rulegate("check", "dice", "--json")).json().scenarios.dice;
  expect(findings.map(({ message }) => message)).toEqual(
    expect.arrayContaining([expect.stringContaining("pinned line"), expect.stringContaining("corpus")]),
  );
});

test("format 3 baselines, pins and corpora still pass, and still catch a change", async () => {
  const project = new TempProject().install("fast-check");
  cpSync(FORMAT_3, project.root, { recursive: true });
  const { code, json } = await project.rulegate("check", "--json");
  expect([code, Object.keys(json().scenarios)]).toEqual([0, ["coin", "table"]]);
  project
    .edit("rulegate.config.js", "hand: null, shown }", "hand: shown && hand, shown }")
    .edit("rulegate.config.js", "  undo: () => ILLEGAL,\n", "");
  const { findings } = (await project.rulegate("check", "table", "--json")).json().scenarios.table;
  expect(findings.flatMap(({ verdict, message }) => (verdict === "weakened" ? message : []))).toEqual([
    expect.stringContaining("`undo` was removed"),
    "south now sees hand",
    expect.stringContaining("stored lines"),
  ]);
});

test.each([FORMAT_1, FORMAT_2, FORMAT_3])(
  "stored files are read whole: written again, they have the same bytes (%#)",
  (folder) => {
    const files = new Map([...readBaselineFiles(folder)].filter(([path]) => !path.endsWith(".branches.txt")));
    const written = [...parseStore(files)].flatMap(([name, { baseline }]) => [...makeFiles(name, baseline)]);
    expect(new Map(written.filter(([, text]) => text !== undefined))).toEqual(
      new Map([...files].map(([path, bytes]) => [path, String(bytes)])),
    );
  },
);

test("an approval given under one release holds under the next", () => {
  expect(judgeAgainstBase(parseStore(readBaselineFiles(FORMAT_1)), new Map()).approvalCode).toBe(
    "2cb6486a17e24cfc9a6d11c45bd7988e",
  );
});

test.each([
  [[1, "1", [2.5], { a: null }], "1cb1accd00353bd2"],
  [new Map([[1, "a"]]), "c918750901a3e172"],
  [new Set([2, 1]), "b1fc1647c82e6e2a"],
  [
    new Map([
      [0, new Set([1])],
      [1, new Set([0])],
    ]),
    "41c305cabad5b167",
  ],
  [Object.assign([1], { extra: 2 }), "db0c3e616d109835"],
  [{ [Symbol("mark")]: 1 }, "c2a2b0ce1a3118f9"],
  [new RangeError("far"), "e324f718f89c15e6"],
  [Uint8Array.of(1, 2, 3, 4, 5), "8611955ee23da7a4"],
  [Float32Array.of(0.5), "75cff7d7fc91fd8b"],
  [new Date(86_400_000), "88da78c90cb2cc83"],
  [/a/g, "102d8d386123b4f4"],
  [new Card(), "e281fa4413a56939"],
])("the hash of format 2, of value %#", (value, hash) => {
  expect(hashText(value)).toBe(hash);
});
