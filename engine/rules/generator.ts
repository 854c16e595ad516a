/** A uniform number in [0, 1) that depends on the seed and its position alone, so any draw can be revisited. */
export function randomAt(seed: number, position: number): number {
  const high = scramble(scramble(scramble(seed + 0x6a09e667) ^ position) + seed);
  const low = scramble(high + scramble(position ^ 0x3c6ef372));
  return ((high >>> 5) * 2 ** 26 + (low >>> 6)) / 2 ** 53;
}

function scramble(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

export function seededRandom(seed: number): () => number {
  let position = 0;
  return () => randomAt(seed, position++);
}

/** The index that a roll in [0, 1) lands on. At least one weight must be above 0. */
export function weightedIndex(weights: readonly number[], total: number, roll: number): number {
  let left = roll * total;
  const index = weights.findIndex((weight) => {
    left -= weight;
    return left < 0;
  });
  return index >= 0 ? index : weights.findLastIndex((weight) => weight > 0);
}

/** A seed that depends on these two alone. */
export function seedAt(seed: number, position: number): number {
  return Math.floor(randomAt(seed, position) * 2 ** 32);
}

export function pick<Item>(items: readonly Item[], roll: () => number): Item {
  return items[Math.floor(roll() * items.length)];
}
