import { defineRules, type Rules } from "rulegate";

/** A walk through a box of 100 × 100 × `height` cells. Its size can be set freely, and its frontier stays small. */
export function lattice(height: number): Rules<number, number> {
  const strides = [1, 100, 10_000];
  const sides = [100, 100, height];
  return defineRules({
    initial: () => 0,
    actions: (cell) => [0, 1, 2].filter((axis) => Math.floor(cell / strides[axis]) % sides[axis] < sides[axis] - 1),
    apply: (cell, axis) => cell + strides[axis],
  });
}

/** The same, where a step past the first side comes round again. With an end, it can be checked for soft-locks. */
export function ring(height: number, hasEnd: boolean): Rules<number, number> {
  const box = lattice(height);
  return {
    ...box,
    actions: (cell) => (cell % 100 === 99 ? [...box.actions(cell), -99] : box.actions(cell)),
    apply: (cell, axis) => (axis < 0 ? cell + axis : box.apply(cell, axis)),
    outcome: hasEnd ? (cell) => (cell === height * 10_000 - 1 ? "out" : undefined) : undefined,
  };
}
