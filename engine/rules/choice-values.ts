import { compareText, groupBy, isObject, namesIn, own, sortedRecord, uniqueBy } from "../util/data.js";
import { canonicalText, parsedJson } from "../util/values.js";
import { type Choice, type Chosen, isChoice, isLabelOf } from "./choice.js";
import { type Coding, codingOf } from "./choice-kinds.js";
import { allCounts, type CountRange, type Counts, drawCounts, isWithin, simplerCounts, someCounts } from "./counts.js";

/** A choice with more values is large: the search plays only some. */
export const MOST_VALUES = 16;

const labels = new WeakMap<object, string>();

export function chosen(name: string, value: unknown): Chosen {
  const action = { name, value };
  const hasObjects = Array.isArray(value) && value.some(isObject);
  labels.set(action, `${name} ${hasObjects ? canonicalText(value) : JSON.stringify(value)}`);
  return action;
}

/** Undefined for an action that is no value of a choice. */
export function chosenLabel(action: unknown): string | undefined {
  return isObject(action) ? labels.get(action) : undefined;
}

/** The name of the choice that an action is a value of. */
export function choiceName(action: unknown): string | undefined {
  return chosenLabel(action) === undefined ? undefined : (action as Chosen).name;
}

/** The value that a label spells, whatever the bounds. */
export function valueIn(name: string, label: string): unknown {
  return isLabelOf(name, label) ? parsedJson(label.slice(name.length + 1)) : undefined;
}

const MOST_REMEMBERED = 2000;
/** By range, since the same few come up in state after state. */
const remembered = new Map<string, { counts: Counts[]; isLarge: boolean }>();

function countsToList(range: CountRange): { counts: Counts[]; isLarge: boolean } {
  const key = `${range.least} ${range.most} ${range.caps}`;
  const known = remembered.get(key);
  if (known) return known;
  const all = allCounts(range, MOST_VALUES);
  const found = { counts: all ?? uniqueBy(someCounts(range), String), isLarge: all === undefined };
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, found);
  return found;
}

/** The values of one listed choice, as actions. */
export class ChoiceValues {
  readonly name: string;
  readonly coding: Coding;
  readonly isLarge: boolean;
  private readonly counts: Counts[];

  constructor(choice: Choice) {
    this.coding = codingOf(choice);
    this.name = choice.name as string;
    ({ counts: this.counts, isLarge: this.isLarge } = countsToList(this.coding));
  }

  /** All of them, or of a large choice the edges and a few between. */
  listed(): Chosen[] {
    return this.counts.map(this.actionOf);
  }

  draw(roll: () => number): Chosen {
    return this.actionOf(drawCounts(this.coding, roll));
  }

  /** The action with this label, if it is in range. */
  find(label: string): Chosen | undefined {
    const counts = this.countsIn(label);
    return counts && this.actionOf(counts);
  }

  *simplerThan(label: string): Generator<Chosen> {
    const counts = this.countsIn(label);
    for (const simpler of counts ? simplerCounts(this.coding, counts) : []) yield this.actionOf(simpler);
  }

  /** Values that are just out of range. */
  beyond(): Chosen[] {
    return this.coding.beyond().map((value) => chosen(this.name, value));
  }

  private countsIn(label: string): Counts | undefined {
    const value = valueIn(this.name, label);
    const counts = value === undefined ? undefined : this.coding.encode(value);
    return counts && isWithin(this.coding, counts) ? counts : undefined;
  }

  private readonly actionOf = (counts: Counts): Chosen => chosen(this.name, this.coding.decode(counts));
}

export function findChosen(choices: readonly ChoiceValues[] | undefined, label: string): Chosen | undefined {
  for (const values of choices ?? []) {
    const action = values.find(label);
    if (action) return action;
  }
  return undefined;
}

export function choicesAmong(actions: readonly unknown[]): ChoiceValues[] {
  return actions.filter(isChoice).map((choice) => new ChoiceValues(choice));
}

/** The bounds of a state's choices in words, by the name of each choice and bound. */
export type Bounds = Record<string, Record<string, string>>;

export function boundsOf(choices: readonly ChoiceValues[]): Bounds {
  // A state may list several ranges under one name.
  const join = (ranges: ChoiceValues[]): Record<string, string> => {
    if (ranges.length === 1) return ranges[0].coding.bounds();
    const all = ranges
      .map(({ coding }) => coding.bounds())
      .sort((a, b) => compareText(canonicalText(a), canonicalText(b)));
    return Object.fromEntries(namesIn(...all).map((bound) => [bound, all.map((one) => own(one, bound)).join(" or ")]));
  };
  return sortedRecord([...groupBy(choices, ({ name }) => name)].map(([name, ranges]) => [name, join(ranges)]));
}

/** Those of the large choices, whose labels do not tell them. Undefined if there is none. */
export function largeBounds(choices: readonly ChoiceValues[] | undefined): Bounds | undefined {
  const large = choices?.filter(({ isLarge }) => isLarge);
  return large?.length ? boundsOf(large) : undefined;
}

export interface ChangedBound {
  choice: string;
  bound: string;
  before?: string;
  after?: string;
}

/** Of the choices that both have. */
export function changedBounds(old: Bounds = {}, now: Bounds = {}): ChangedBound[] {
  return Object.entries(old).flatMap(([choice, was]) => {
    const is = own(now, choice) ?? was;
    return namesIn(was, is)
      .map((bound) => ({ choice, bound, before: own(was, bound), after: own(is, bound) }))
      .filter(({ before, after }) => before !== after);
  });
}

export function boundText({ bound, before = "none", after = "none" }: Omit<ChangedBound, "choice">): string {
  return `${bound} ${before} → ${after}`;
}

/** Where its bounds differ, the few values that stand for a choice say nothing of what is legal. */
export function withoutValuesOf(changes: readonly ChangedBound[], listed: readonly string[]): string[] {
  return listed.filter((label) => !changes.some(({ choice }) => isLabelOf(choice, label)));
}
