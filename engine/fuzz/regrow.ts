import { byBot } from "../lines/bots.js";
import { type Prefer, randomly, upTo } from "../lines/choosers.js";
import { goingBack, playOn } from "../lines/fork.js";
import { GoalLog, goalsOf, wordGoal } from "../lines/goals.js";
import type { StoredLine } from "../lines/stored-line.js";
import type { Chooser, Walker } from "../lines/walker.js";
import { mentions, wordsIn } from "../lines/words.js";
import type { Stepped } from "../play/deadline.js";
import { type Line, lineFrom, type Origin, prefixOf } from "../play/line.js";
import { pick, seededRandom } from "../rules/generator.js";
import type { Feature } from "./features.js";
import { locateBranches, type TakeBranches } from "./locate.js";
import { Realigner, Vocabulary } from "./realign.js";
import { REPAIRING, soundRow } from "./repair.js";

// Adds rows for goals that the corpus lost, or never had. Unlike `fuzz`, it knows what it is looking for, and stops there.

const EXTRA_STEPS = 50;
/** Drawing a start plays no move. So many find one card of a thousand in a small hand. */
const MOST_DRAWS = 1000;
/** A bot may be slow, and no budget counts its thinking. */
const MOST_BOT_MOVES = 10_000;

export interface Regrowth {
  /** What the rows were, in the same order, if they have lost goals. */
  stored: StoredLine[];
  rows: StoredLine[];
  /** The goals that the rows do not meet. */
  wanted: Set<string>;
  /** The most that it may play. */
  moves: number;
}

/** Branches of changed code that no line runs. */
export interface Aims {
  branches: Set<Feature>;
  take: TakeBranches;
}

const allGoalsOf = (row: StoredLine): string[] => [...goalsOf([row]), ...[...wordsIn(row.labels)].map(wordGoal)];
const nameIn = (goal: string): string => goal.slice(goal.indexOf('"') + 1, goal.lastIndexOf('"'));

export class Regrower {
  private readonly roll = seededRandom(0);
  private readonly grown: StoredLine[] = [];
  private readonly metBefore: string[][];
  private readonly vocabulary: Vocabulary;
  private doStartsMention: boolean;
  private botMovesLeft = MOST_BOT_MOVES;

  constructor(
    private readonly walker: Walker,
    private readonly regrowth: Regrowth,
    private readonly prefer?: Prefer,
    private readonly aims?: Aims,
  ) {
    this.metBefore = regrowth.stored.map((row) => allGoalsOf(row).filter((goal) => regrowth.wanted.has(goal)));
    this.vocabulary = new Vocabulary(new Set(regrowth.stored.flatMap(({ labels }) => labels)));
    this.doStartsMention = walker.game.starts !== undefined;
  }

  *run(): Stepped<StoredLine[]> {
    const { game } = this.walker;
    const { source } = game.faults;
    const { wanted, moves } = this.regrowth;
    game.faults.source = REPAIRING;
    for (let left = moves; left > 0 && wanted.size + (this.aims?.branches.size ?? 0) > 0; ) {
      const played = game.moves;
      yield* this.tryOnce();
      left -= Math.max(1, game.moves - played);
    }
    game.faults.source = source;
    return this.grown;
  }

  private *tryOnce(): Stepped<void> {
    const { walker, roll, aims } = this;
    const { stored, rows, wanted } = this.regrowth;
    const names = [...wanted].map(nameIn);
    const near = [...rows.keys()].filter((at) => this.metBefore[at]?.some((goal) => wanted.has(goal)));
    const at = near.length > 0 && roll() < 0.7 ? pick(near, roll) : Math.floor(roll() * rows.length);
    const [row, old] = [rows[at], near.includes(at) && roll() < 0.5 ? stored[at] : undefined];
    // What no row ever met is seldom close to one.
    const isNew = !old && roll() < (near.length > 0 ? 0.3 : 0.7);
    const line = isNew ? lineFrom(this.originFor(names)) : prefixOf(row, old ? 0 : goingBack(row.labels.length, roll));
    const log = new GoalLog(walker);
    const found = new Set<string>();
    let length = -1;
    for (const step of playOn(walker, { line }, upTo(2 * row.labels.length + EXTRA_STEPS, this.chooser(names, old)))) {
      log.note(step);
      const words = [...wordsIn(step ? [step.label] : [])].map(wordGoal);
      const news = [...goalsOf([log.goals]), ...words].filter((goal) => wanted.has(goal) && !found.has(goal));
      for (const goal of news) found.add(goal);
      if (news.length > 0) length = walker.depth;
      yield;
    }
    const played = walker.line;
    const aimed = aims ? yield* this.aimsOn(played, aims) : new Map<Feature, number>();
    length = Math.max(length, ...aimed.values());
    if (length < 0) return;
    const sound = soundRow(walker, { ...prefixOf(played, length), tries: [] });
    const goals = allGoalsOf(sound).filter((goal) => wanted.delete(goal));
    const branches = [...aimed].filter(
      ([branch, depth]) => depth <= sound.labels.length && aims?.branches.delete(branch),
    );
    if (goals.length + branches.length > 0) this.grown.push(sound);
  }

  /** The wanted branches that a line runs, with their depths. */
  private *aimsOn(line: Line, { branches, take }: Aims): Stepped<Map<Feature, number>> {
    const isAimed = (branch: Feature): boolean => branches.has(branch);
    if (!take().some(isAimed)) return new Map();
    const depths = yield* locateBranches(this.walker, line, take, isAimed);
    return new Map([...depths].filter(([branch]) => isAimed(branch)));
  }

  /** A new start, and if there is one, a start that mentions one of the names. */
  private originFor(names: readonly string[]): Origin {
    const draw = (): Origin => this.walker.game.originFor(Math.floor(this.roll() * 2 ** 32));
    if (!this.doStartsMention || names.length === 0) return draw();
    for (let draws = 0; draws < MOST_DRAWS; draws++) {
      const origin = draw();
      const text = JSON.stringify(origin.start);
      if (names.some((name) => mentions(text, name))) return origin;
    }
    this.doStartsMention = false;
    return draw();
  }

  /** It favours moves that mention one of the names. Otherwise it keeps as close as it can to `old`, the row that met one. */
  private chooser(names: readonly string[], old?: StoredLine): Chooser {
    const { roll, walker } = this;
    const bots = Object.keys(walker.game.rules.bots ?? {});
    const bot = bots.length > 0 && roll() < 0.6 ? byBot(pick(bots, roll), roll) : undefined;
    const any = randomly(roll, roll() < 0.5 ? this.prefer : undefined);
    const usual: Chooser = () => (bot && this.botMovesLeft-- > 0 ? bot : any)(walker);
    const guide = old && new Realigner(old, this.vocabulary, roll() < 0.3, roll);
    const isNaming = new Map<string, boolean>();
    const naming = (label: string): boolean => {
      if (!isNaming.has(label))
        isNaming.set(
          label,
          names.some((name) => mentions(label, name)),
        );
      return isNaming.get(label) as boolean;
    };
    return () => {
      const named = walker.namesOf(walker.choices()).filter(naming);
      const own = guide?.choose(walker);
      if (named.length === 0 || roll() > 0.8) return own ?? usual(walker);
      return own !== undefined && named.includes(own) ? own : pick(named, roll);
    };
  }
}
