import { defineRules, type Rules } from "rulegate";

// The 8-puzzle, from the solved position with the blank in a corner.

const OFFSETS = { up: -3, down: 3, left: -1, right: 1 };
type Slide = keyof typeof OFFSETS;

const slidesOn = (side: number): Slide[][] =>
  Array.from({ length: side * side }, (_, blank): Slide[] => [
    ...(blank >= side ? (["up"] as const) : []),
    ...(blank < side * (side - 1) ? (["down"] as const) : []),
    ...(blank % side > 0 ? (["left"] as const) : []),
    ...(blank % side < side - 1 ? (["right"] as const) : []),
  ]);
const SLIDES = slidesOn(3);

interface Board {
  rows: (number | null)[][];
  blank: { row: number; column: number };
}

export const puzzleObjects: Rules<Board, Slide> = defineRules({
  initial: (): Board => ({
    rows: [
      [null, 1, 2],
      [3, 4, 5],
      [6, 7, 8],
    ],
    blank: { row: 0, column: 0 },
  }),
  actions: ({ blank }) => SLIDES[blank.row * 3 + blank.column],
  apply: ({ rows, blank }, slide) => {
    const cell = blank.row * 3 + blank.column + OFFSETS[slide];
    const [row, column] = [Math.floor(cell / 3), cell % 3];
    const next = rows.map((tiles) => tiles.slice());
    next[blank.row][blank.column] = rows[row][column];
    next[row][column] = null;
    return { rows: next, blank: { row, column } };
  },
});

function arraysOn(side: number): Rules<number[], Slide> {
  const [slides, offsets] = [slidesOn(side), { ...OFFSETS, up: -side, down: side }];
  return defineRules({
    initial: () => Array.from({ length: side * side }, (_, tile) => tile),
    actions: (tiles) => slides[tiles.indexOf(0)],
    apply: (tiles, slide) => {
      const blank = tiles.indexOf(0);
      const next = tiles.slice();
      next[blank] = tiles[blank + offsets[slide]];
      next[blank + offsets[slide]] = 0;
      return next;
    },
  });
}

export const puzzleArrays = arraysOn(3);
/** The 15-puzzle, which is too large to search whole. */
export const puzzleFifteen = arraysOn(4);
