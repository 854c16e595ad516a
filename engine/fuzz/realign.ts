import { hashWord } from "../hash/hash.js";
import { randomly } from "../lines/choosers.js";
import type { Goals } from "../lines/goals.js";
import type { Chooser, Walker } from "../lines/walker.js";
import { partsOf } from "../lines/words.js";
import { CheckedRules } from "../play/checked-rules.js";
import { type Line, lineFrom } from "../play/line.js";
import { lists } from "../play/listing.js";
import { FAILED } from "../play/results.js";
import { findChosen } from "../rules/choice-values.js";
import { pick, seededRandom } from "../rules/generator.js";

// Follows a line under rules that may refuse some of it. A refused label is one of three things. It answered a prompt that
// is gone: then one of the next labels is legal, and it is skipped. A new prompt came before it: then another move is made,
// after which it is legal again. Or it was renamed or forbidden: then that other move stays in its place.

/** The most steps of one prompt. */
const LONGEST_PROMPT = 4;
const MOST_ANSWERS = 6;
/** As much as a fifth of the parts in common. */
const WORTH_OF_A_NEW_PART = 0.2;

/** The labels of a whole corpus, and their parts. */
export class Vocabulary {
  readonly parts: ReadonlySet<string>;

  constructor(readonly labels: ReadonlySet<string>) {
    this.parts = new Set([...labels].flatMap(partsOf));
  }
}

export function seedOf(line: Line): number {
  return hashWord(lineFrom(line, line.labels));
}

/** There may be a new prompt after every move. */
export function longestRepair({ labels }: Line): number {
  return (1 + LONGEST_PROMPT) * labels.length;
}

/** The refused label that the latest other moves stand in for: its place in the old line, and the depth in the new one. */
interface Owed {
  place: number;
  depth: number;
}

export class Realigner {
  /** Whether it replaced a label that it could have skipped. */
  wasInDoubt = false;
  /** The depth of the old line at which it takes the latest state to be. */
  oldDepth = 0;
  /** The place of the next label. */
  private next = 0;
  private owed: Owed | undefined;
  private repaid = -1;
  private hasStrayed = false;
  private readonly answers = new Map<string, string[]>();

  constructor(
    private readonly line: Line & Goals,
    private readonly vocabulary: Vocabulary,
    private readonly prefersSkipping = false,
    private readonly roll = seededRandom(seedOf(line)),
  ) {}

  readonly choose: Chooser = (walker) => {
    const { labels } = this.line;
    if (walker.depth >= longestRepair(this.line)) return undefined;
    if (walker.refused.size > 0) return this.instead(walker);
    if (this.owed) this.goBackIfDue(this.owed, walker);
    this.oldDepth = this.next;
    if (this.next < labels.length) return labels[this.next++];
    if (this.owed && walker.listed().length === 1) return walker.listed()[0];
    // A line that went another way is played out, as far as the old one was.
    const length = this.line.outcome === undefined ? labels.length : Math.ceil(1.25 * labels.length);
    return this.hasStrayed && walker.depth < length ? randomly(this.roll)(walker) : undefined;
  };

  /** Notes the label that was just refused. Each is gone back to only once. */
  private owe(depth: number): void {
    if (this.next - 1 > this.repaid) this.owed ??= { place: this.next - 1, depth };
  }

  private goBackIfDue({ place, depth }: Owed, walker: Walker): void {
    const { labels } = this.line;
    const isDue = walker.lists(labels[place]);
    if (isDue) [this.next, this.repaid] = [place, place];
    const goesOn = walker.listed().length > 1 && this.next < labels.length && walker.lists(labels[this.next]);
    if (isDue || goesOn || walker.depth - depth >= LONGEST_PROMPT) this.owed = undefined;
  }

  /** The labels most like a refused one, if any is: by the parts that they share, and by one that no row has, as after a rename. */
  private nearestTo(refused: string, offered: readonly string[]): string[] {
    const own = new Set(partsOf(refused));
    const scores = offered.map((label) => {
      const parts = new Set(partsOf(label));
      const shared = [...parts].filter((part) => own.has(part)).length;
      const isNew = [...parts].some((part) => !this.vocabulary.parts.has(part));
      return shared / Math.max(1, own.size + parts.size - shared) + (isNew ? WORTH_OF_A_NEW_PART : 0);
    });
    const best = Math.max(WORTH_OF_A_NEW_PART, ...scores);
    return offered.filter((_, at) => scores[at] === best);
  }

  /** If these are the few answers to a new prompt, those after which the refused label is due. Each prompt is tried once. */
  private answersAmong(labels: string[], walker: Walker): string[] {
    const { game, state, line } = walker;
    const due = this.owed && this.line.labels[this.owed.place];
    if (
      labels.length < 2 ||
      labels.length > MOST_ANSWERS ||
      labels.length < walker.listed().length ||
      due === undefined
    )
      return labels;
    const key = JSON.stringify(labels);
    if (!this.answers.has(key)) {
      const checked = new CheckedRules(game, { line: () => line });
      const worths = labels.map((label) => {
        const next = checked.follow(state, label);
        if (next === FAILED || checked.outcome(next) !== undefined) return 0;
        return lists(checked.list(next), due, game.labels) ? 2 : 1;
      });
      this.answers.set(
        key,
        labels.filter((_, at) => worths[at] === Math.max(...worths)),
      );
    }
    return this.answers.get(key) as string[];
  }

  private readonly instead: Chooser = (walker) => {
    const { line, vocabulary, roll } = this;
    const offered = walker.namesOf(walker.choices());
    const unheard = offered.filter((label) => !vocabulary.labels.has(label));
    const nearest = this.nearestTo([...walker.refused][0], offered);
    const skipped = line.labels
      .slice(this.next, this.next + LONGEST_PROMPT)
      .findIndex(
        (label) => offered.includes(label) || (!walker.refused.has(label) && findChosen(walker.listedChoices, label)),
      );
    if (skipped >= 0 && (this.prefersSkipping || nearest.length === 0)) {
      // A forced move may as well be a new prompt, after which the refused label is due.
      if (offered.length === 1) this.owe(walker.depth);
      else this.owed = undefined;
      this.next += skipped;
      return line.labels[this.next++];
    }
    this.wasInDoubt ||= skipped >= 0;
    this.hasStrayed = true;
    this.owe(walker.depth);
    const others = this.answersAmong(nearest.length > 0 ? nearest : unheard, walker);
    return others.length > 0 ? pick(others, roll) : randomly(roll)(walker);
  };
}
