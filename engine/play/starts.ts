import { createRequire } from "node:module";
import type * as FastCheck from "fast-check";
import { hashText } from "../hash/hash.js";
import { isObject, isPlain } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { clipped } from "../util/text.js";
import { canonicalText } from "../util/values.js";
import { describeError } from "./violation.js";

/** Enough to learn what kind of names a place in a start holds. That they miss one proves nothing. */
const DRAWS = 300;
const MOST_SHRINKS = 300;

/** Loaded only when it is needed, which a plain search never does. */
function loadFastCheck(): typeof FastCheck {
  return createRequire(import.meta.url)("fast-check");
}

/** Each atom of JSON data, with its path. List indexes are left out. */
export function leavesOf(value: unknown, path = ""): [path: string, leaf: unknown][] {
  if (!isObject(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, part]) =>
    leavesOf(part, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

function asJson(value: unknown): unknown {
  const isJson = (part: unknown): boolean =>
    isObject(part)
      ? (Array.isArray(part) || isPlain(part)) &&
        Object.values(part).every((inner) => (inner === undefined ? !Array.isArray(part) : isJson(inner)))
      : part === null || typeof part === "string" || typeof part === "boolean" || Number.isFinite(part);
  if (isJson(value)) return JSON.parse(JSON.stringify(value));
  throw new RulegateError(
    `\`starts\` must give JSON data, which a line can store. It gave ${clipped(canonicalText(value), 200)}.`,
  );
}

/** A scenario's `starts`. */
export class Starts {
  /** The seed of each start that was drawn, by its hash. */
  private readonly seeds = new Map<string, number>();
  private readonly outdated = new Map<string, boolean>();
  private drawn: unknown[] | undefined;

  constructor(
    private readonly arbitrary: FastCheck.Arbitrary<unknown>,
    private readonly isSpelt?: (name: string) => boolean,
  ) {}

  draw(seed: number): unknown {
    let value: unknown;
    try {
      [value] = loadFastCheck().sample(this.arbitrary, { seed: seed | 0, numRuns: 1, unbiased: true });
    } catch (error) {
      throw new RulegateError(`\`starts\` threw ${describeError(error)}`);
    }
    const start = asJson(value);
    this.seeds.set(hashText(start), seed);
    return start;
  }

  seedOf(start: unknown): number | undefined {
    return start === undefined ? undefined : this.seeds.get(hashText(start));
  }

  /** The simplest start that still `fails`, as far as a bounded number of tries reaches. */
  shrink(start: unknown, seed: number | undefined, fails: (start: unknown) => boolean): void {
    const fc = loadFastCheck();
    // fast-check shrinks a mapped value only if it made that value itself.
    const first = seed === undefined ? { examples: [[start]] as [unknown][] } : { seed: seed | 0, unbiased: true };
    let triesLeft = MOST_SHRINKS;
    const holds = (value: unknown): boolean => triesLeft-- <= 0 || !fails(asJson(value));
    fc.check(fc.property(this.arbitrary, holds), { numRuns: 1, ...first });
  }

  /** Whether there is evidence that no game starts so any more, as when it names a card that was removed. */
  isOutdated(start: unknown): boolean {
    if (this.arbitrary.canShrinkWithoutContext(start)) return false;
    const id = hashText(start);
    this.drawn ??= Array.from({ length: DRAWS }, (_, seed) => this.draw(seed));
    if (!this.outdated.has(id))
      this.outdated.set(
        id,
        !this.seeds.has(id) && (this.knowsItsValues(this.drawn) || this.namesTheUnspelt(start, this.drawn)),
      );
    return this.outdated.get(id) as boolean;
  }

  /** If so, the arbitrary's word that a start is none of them counts. After a `map` or a `chain` it cannot tell. */
  private knowsItsValues(drawn: readonly unknown[]): boolean {
    const parts = new Set<object>([this.arbitrary]);
    for (const part of parts) {
      if ("chainer" in part || ("mapper" in part && !Reflect.get(part, "unmapper"))) return false;
      // It knows a constant by its identity, which a stored start has lost.
      if (
        "values" in part &&
        Array.isArray(part.values) &&
        part.values.some((value) => isObject(value) || value === undefined)
      )
        return false;
      for (const inner of Object.values(part)) if (isObject(inner)) parts.add(inner);
    }
    return drawn.every((start) => this.arbitrary.canShrinkWithoutContext(start));
  }

  /** The project's files spell every name that is drawn for some place, and no longer the one that the start has there. */
  private namesTheUnspelt(start: unknown, drawn: readonly unknown[]): boolean {
    const { isSpelt } = this;
    const leaves = drawn.flatMap((other) => leavesOf(other));
    return leavesOf(start).some(([path, leaf]) => {
      const names = new Set(leaves.flatMap(([place, name]) => (place === path ? [name] : [])));
      if (typeof leaf !== "string" || !isSpelt || names.size === 0 || names.has(leaf) || isSpelt(leaf)) return false;
      return [...names].every((name) => typeof name === "string" && isSpelt(name));
    });
  }
}
