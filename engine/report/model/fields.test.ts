import { expect, test } from "vitest";
import { fieldsOf } from "../../util/fields.js";
import { drawnText, shownChanges } from "./fields.js";

const shown = (view) => ({ depth: 0, fields: fieldsOf(view) });

test("a rectangular list of lists is drawn as a grid with its changed cells marked, also where it is long", () => {
  const board = (corner) => [[corner, 2, 0, 0, 0, 0, 0, 0], ...new Array(3).fill([0, 0, 0, 0, 0, 0, null, 4])];
  const [{ path, before, after }, ...others] = shownChanges(shown({ board: board(64) }), shown({ board: board(128) }));
  expect([path, others]).toEqual(["board", []]);
  expect(drawnText(after, before).split("\n").slice(0, 2)).toEqual([
    "[128]   2    0    0    0    0    0    0 ",
    "   0    0    0    0    0    0    ·    4 ",
  ]);
});

test.each(["[[1,2],[3]]", "[[1,2]]", "[[1,[2]],[3,4]]", '[["1",2],[1,2]]'])(
  "%s is no grid, or keeps its cells apart",
  (text) => {
    expect(drawnText(text)).toBe(text.includes('"') ? ' "1"    2 \n   1    2 ' : text);
  },
);
