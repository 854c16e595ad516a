import { hash } from "node:crypto";
import { compareText } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { defaultLabel } from "../util/values.js";

/**
 * A shuffle in which adding or removing an item leaves the others in their order: each is ranked by the seed and its own
 * name alone. Baselines depend on this order, and the Python client gives the same.
 */
export function shuffled<Item>(
  items: Iterable<Item>,
  seed: number | string,
  nameOf: (item: Item) => string = defaultLabel,
): Item[] {
  if (typeof seed !== "string" && !Number.isFinite(seed))
    throw new RulegateError(`shuffled(…) takes a number or a string as its seed, not ${String(seed)}.`);
  const copies = new Map<string, number>();
  const ranked = Array.from(items, (item) => {
    const name = nameOf(item);
    if (typeof name !== "string")
      throw new RulegateError(`shuffled(…) needs a name for each item, not ${String(name)}.`);
    copies.set(name, (copies.get(name) ?? 0) + 1);
    return { item, rank: hash("sha256", `${seed}\n${copies.get(name)}\n${name}`) };
  });
  return ranked.sort((a, b) => compareText(a.rank, b.rank)).map(({ item }) => item);
}
