const SINGLE_DEPTHS = 128;

const BANDS_PER_DOUBLING = 8;

/** The number of the row that holds a depth. */
export function bandOf(depth: number): number {
  if (depth < SINGLE_DEPTHS) return depth;
  const power = 2 ** (31 - Math.clz32(depth));
  return (
    SINGLE_DEPTHS +
    BANDS_PER_DOUBLING * Math.log2(power / SINGLE_DEPTHS) +
    Math.floor(((depth - power) * BANDS_PER_DOUBLING) / power)
  );
}

/** The first depth of each row, and the one after its last. Bands begin at fixed depths, so that two searches line up. */
export function bandsOf(depths: number): [from: number, to: number][] {
  const bands: [number, number][] = [];
  for (let depth = 0; depth < depths; depth = bands[bands.length - 1][1]) {
    const width = depth < SINGLE_DEPTHS ? 1 : 2 ** (31 - Math.clz32(depth)) / BANDS_PER_DOUBLING;
    bands.push([depth, Math.min(depth + width, depths)]);
  }
  return bands;
}
