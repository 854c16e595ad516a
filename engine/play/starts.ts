import { createRequire } from "node:module";
import type * as FastCheck from "fast-check";
import { isObject, isPlain } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { clipped } from "../util/text.js";
import { canonicalText } from "../util/values.js";
import { describeError } from "./violation.js";

const VOCABULARY_DRAWS = 3000;
const MOST_SHRINKS = 300;

/** Loaded only when it is needed, which a plain search never does. */
export function loadFastCheck(): typeof FastCheck {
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
  /** fast-check shrinks a mapped value only if it made that value itself. */
  private readonly seeds = new WeakMap<object, number>();
  private vocabulary: Map<string, Map<unknown, number>> | undefined;

  constructor(private readonly arbitrary: FastCheck.Arbitrary<unknown>) {}

  draw(seed: number): unknown {
    let value: unknown;
    try {
      [value] = loadFastCheck().sample(this.arbitrary, { seed: seed | 0, numRuns: 1, unbiased: true });
    } catch (error) {
      throw new RulegateError(`\`starts\` threw ${describeError(error)}`);
    }
    const start = asJson(value);
    if (isObject(start)) this.seeds.set(start, seed);
    return start;
  }

  /** The simplest start that still `fails`, as far as a bounded number of tries reaches. */
  shrink(start: unknown, fails: (start: unknown) => boolean): unknown {
    const fc = loadFastCheck();
    const seed = isObject(start) ? this.seeds.get(start) : undefined;
    const first = seed === undefined ? { examples: [[start]] as [unknown][] } : { seed: seed | 0, unbiased: true };
    let triesLeft = MOST_SHRINKS;
    const holds = (value: unknown): boolean => triesLeft-- <= 0 || !fails(asJson(value));
    const { counterexample } = fc.check(fc.property(this.arbitrary, holds), { numRuns: 1, ...first });
    return counterexample ? asJson(counterexample[0]) : start;
  }

  /** Whether a stored start names something, such as a card, that is no longer among the few that its place may hold. */
  isOutdated(start: unknown): boolean {
    if (this.arbitrary.canShrinkWithoutContext(start)) return false;
    this.vocabulary ??= this.drawVocabulary();
    return leavesOf(start).some(([path, leaf]) => {
      const counts = this.vocabulary?.get(path);
      if (!counts) return true;
      // A name that was drawn only once says that there are others which were not.
      return typeof leaf === "string" && !counts.has(leaf) && ![...counts.values()].includes(1);
    });
  }

  private drawVocabulary(): Map<string, Map<unknown, number>> {
    const vocabulary = new Map<string, Map<unknown, number>>();
    for (let seed = 0; seed < VOCABULARY_DRAWS; seed++) {
      for (const [path, leaf] of leavesOf(this.draw(seed))) {
        const counts = vocabulary.get(path) ?? new Map<unknown, number>();
        vocabulary.set(path, counts.set(leaf, (counts.get(leaf) ?? 0) + 1));
      }
    }
    return vocabulary;
  }
}
