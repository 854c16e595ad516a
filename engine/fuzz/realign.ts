import { randomly } from "../lines/choosers.js";
import type { Goals } from "../lines/goals.js";
import type { Chooser } from "../lines/walker.js";
import { partsOf } from "../lines/words.js";
import { type Line, lineId } from "../play/line.js";
import { seededRandom } from "../rules/generator.js";

// Follows a line under rules that may refuse some of it. A refused label is one of three things. It answered a prompt that
// is gone: then one of the next labels is legal, and it is skipped. A new prompt came before it: then another move is made,
// after which it is legal again. Or it was renamed or forbidden: then that other move stays in its place.

/** The most steps of one prompt. */
const LONGEST_PROMPT = 4;

/** The labels of a whole corpus, and their parts. */
export class Vocabulary {
  readonly parts: ReadonlySet<string>;

  constructor(readonly labels: ReadonlySet<string>) {
    this.parts = new Set([...labels].flatMap(partsOf));
  }
}

export function seedOf(line: Line): number {
  return Number.parseInt(lineId(line).slice(0, 8), 16);
}

/** There may be a new prompt after every move. */
export function longestRepair({ labels }: Line): number {
  return 2 * labels.length + LONGEST_PROMPT;
}

export class Realigner {
  /** Whether it took a label for renamed that it could have skipped. */
  wasInDoubt = false;
  /** The depth of the old line at which it takes the latest state to be. */
  oldDepth = 0;
  private readonly roll: () => number;
  /** The place of the next label, and of the one that the latest run of other moves stands in for. */
  private next = 0;
  private owed: number | undefined;
  private repaid = -1;
  private hasStrayed = false;

  constructor(
    private readonly line: Line & Goals,
    private readonly vocabulary: Vocabulary,
    private readonly prefersSkipping = false,
  ) {
    this.roll = seededRandom(seedOf(line));
  }

  readonly choose: Chooser = (walker) => {
    const { labels } = this.line;
    if (walker.depth >= longestRepair(this.line)) return undefined;
    const isFirstTry = walker.refused.size === 0;
    if (isFirstTry && this.owed !== undefined) {
      const isBack = this.next - this.owed <= LONGEST_PROMPT && walker.listed().includes(labels[this.owed]);
      if (isBack) [this.next, this.repaid, this.owed] = [this.owed, this.owed, undefined];
      else if (walker.listed().includes(labels[this.next])) this.owed = undefined;
    }
    if (!isFirstTry) return this.instead(walker);
    this.oldDepth = this.next;
    if (this.next < labels.length) return labels[this.next++];
    // A line that went another way is played out, as far as the old one was.
    const length = this.line.outcome === undefined ? labels.length : Math.ceil(1.25 * labels.length);
    return this.hasStrayed && walker.depth < length ? randomly(this.roll)(walker) : undefined;
  };

  private readonly instead: Chooser = (walker) => {
    const { line, vocabulary, roll } = this;
    const offered = walker.namesOf(walker.choices());
    const unheard = offered.filter((label) => !vocabulary.labels.has(label));
    const renamed = unheard.filter((label) => !partsOf(label).every((part) => vocabulary.parts.has(part)));
    const skipped = line.labels
      .slice(this.next, this.next + LONGEST_PROMPT)
      .findIndex((label) => offered.includes(label));
    if (skipped >= 0 && (this.prefersSkipping || renamed.length === 0)) {
      this.next += skipped;
      this.owed = undefined;
      return line.labels[this.next++];
    }
    this.wasInDoubt ||= skipped >= 0;
    this.hasStrayed = true;
    if (this.next - 1 > this.repaid) this.owed ??= this.next - 1;
    const others = renamed.length > 0 ? renamed : unheard;
    return others.length > 0 ? others[Math.floor(roll() * others.length)] : randomly(roll)(walker);
  };
}
