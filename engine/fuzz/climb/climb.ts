import { following, type Prefer } from "../../lines/choosers.js";
import { Walker } from "../../lines/walker.js";
import { eachOf, inSlices, type Stepped, unlessInterrupted } from "../../play/deadline.js";
import type { Game } from "../../play/game.js";
import { misbehaviour, type Violation, violationOn } from "../../play/violation.js";
import { seedAt, seededRandom } from "../../rules/generator.js";
import { mapRecord } from "../../util/data.js";
import { type BestLine, Book, type Chapter, type ChapterKey } from "../book/book.js";
import type { Limit } from "../limit.js";
import { Budget } from "./budget.js";
import { Climber } from "./climber.js";
import type { ClimbOutcome, Found } from "./result.js";
import { retrace, type ScoredLine } from "./scored-line.js";

export interface ClimbOptions extends ChapterKey {
  /** The book's path. */
  book: string;
  seed: number;
  limit: Limit;
  /** The most steps in a line. */
  depth: number;
  /** How long one step may take before it counts as a hang. */
  hangSeconds: number;
  prefer?: Prefer;
  onProgress?(progress: { steps: number; shareUsed: number; value: number | undefined }): void;
}

/** Searches for the line that ends with the highest metric, with every check on every step. */
export async function climb(game: Game, options: ClimbOptions): Promise<ClimbOutcome> {
  const book = await Book.open(options.book);
  try {
    return await new Climb(game, options, book).run();
  } finally {
    book.close();
  }
}

class Climb {
  private readonly walker: Walker;
  private readonly budget: Budget;
  private chapter: Chapter;
  private climber: Climber | undefined;
  private savedSteps = 0;
  private inherited: ScoredLine | undefined;
  /** The latest line that was played again from the start, and seen to give its value. */
  private proven: { line: ScoredLine; record: BestLine; found: Found } | undefined;

  constructor(
    private readonly game: Game,
    private readonly options: ClimbOptions,
    private readonly book: Book,
  ) {
    this.walker = new Walker(this.game);
    this.budget = new Budget(options.limit);
    this.chapter = book.chapter(options);
  }

  private get steps(): number {
    return this.climber?.steps ?? 0;
  }

  private get hasFailed(): boolean {
    return this.game.faults.met > 0;
  }

  async run(): Promise<ClimbOutcome> {
    await this.resume();
    const startValue = this.proven?.line.value ?? null;
    if (!this.hasFailed && !this.proven) await this.inherit();
    if (!this.hasFailed) await this.climb();
    const { book, chapter, steps } = this;
    // A later run has other luck, and would pass where this one failed.
    if (this.hasFailed)
      book.write(chapter, {
        steps: steps - this.savedSteps,
        violationLabels: this.game.faults.violations()[0].violation.trace,
      });
    return {
      steps,
      tries: this.climber?.tries ?? 0,
      best: this.proven?.found ?? null,
      book: {
        status: startValue !== null ? "continued" : chapter.hasOthers ? "rules-changed" : "new",
        startValue,
        states: book.countStates(chapter),
      },
    };
  }

  /** Takes up the book's best line, if today's rules play it exactly as it was recorded. */
  private async resume(): Promise<void> {
    const { best, violationLabels } = this.chapter;
    if (violationLabels) await this.drive(retrace(this.walker, violationLabels, this.options.metric));
    if (!best || this.hasFailed) return;
    const proven = await this.drive(this.prove(best));
    if (this.hasFailed) return;
    if (proven?.record.fingerprint === best.fingerprint) this.proven = proven;
    else {
      this.book.setAside(this.chapter);
      this.chapter = this.book.chapter(this.options);
    }
  }

  /** A new chapter starts from the last one's best line, as far as that is still legal. */
  private async inherit(): Promise<void> {
    const { walker, options } = this;
    const { labels } = this.book.lastBest(options) ?? {};
    if (!labels) return;
    await this.drive(eachOf([labels.slice(0, options.depth)], (line) => walker.finish(following(line))));
    const played = await this.drive(retrace(walker, [...walker.line.labels], options.metric));
    const isComplete = walker.outcome !== undefined || walker.depth >= options.depth;
    this.inherited = played && { ...played, isComplete };
  }

  private async climb(): Promise<void> {
    const { book, budget, chapter } = this;
    const { metric, depth, seed } = this.options;
    const isSpent = (): boolean => budget.shareUsed(this.steps) >= 1;
    const climber = new Climber(
      this.walker,
      {
        metric,
        depth,
        prefer: this.options.prefer,
        // A run that goes on from the book must not repeat the tries of the one before it.
        roll: seededRandom(seedAt(seed, chapter.steps)),
        lookUp: (key) => book.read(chapter, key),
        isSpent,
      },
      this.proven?.line ?? this.inherited,
    );
    this.climber = climber;
    const isOver = (): boolean => this.hasFailed || isSpent() || climber.best?.labels.length === 0;
    function* tryUntilSave(): Stepped<void> {
      do {
        yield* climber.tryOnce();
        yield;
      } while (!isOver() && !budget.isSaveDue(climber.steps));
    }
    do {
      await this.drive(tryUntilSave());
      if (!this.hasFailed) await this.save(climber);
    } while (!isOver());
  }

  private async save(climber: Climber): Promise<void> {
    const { best, steps } = climber;
    if (best && best !== this.proven?.line) {
      const proven = await this.drive(this.prove(best));
      if (proven) this.proven = { ...proven, line: best };
      else if (!this.hasFailed) this.game.faults.add(unrepeatable(best));
    }
    const entries = this.hasFailed ? undefined : await this.drive(climber.takeEntries());
    if (this.hasFailed) return;
    this.book.write(this.chapter, { steps: steps - this.savedSteps, entries, best: this.proven?.record });
    this.savedSteps = steps;
    this.budget.noteSave(steps);
  }

  /** Undefined unless the line, played from the start, ends with this value. */
  private *prove({ labels, value, isComplete }: Omit<ScoredLine, "states">): Stepped<Climb["proven"]> {
    const { walker, options } = this;
    const played = yield* retrace(walker, labels, options.metric);
    if (played?.value !== value) return undefined;
    const isOver = walker.tryAll().count === 0;
    const found: Found = {
      value,
      trace: labels,
      end: isOver ? "over" : isComplete ? "depth" : "budget",
      outcome: walker.outcome ?? null,
      metrics: mapRecord(this.game.rules.metrics, (_, name) => walker.metric(name) ?? 0),
      fields: walker.fields(),
    };
    const record = { labels, value, isComplete, fingerprint: played.fingerprint };
    return { line: { ...played, isComplete }, record, found };
  }

  private async drive<Result>(work: Stepped<Result>): Promise<Result | undefined> {
    const { hangSeconds, onProgress } = this.options;
    const report = (): void =>
      onProgress?.({
        steps: this.steps,
        shareUsed: this.budget.shareUsed(this.steps),
        value: this.climber?.best?.value,
      });
    return inSlices(this.game, work, hangSeconds, report).catch(unlessInterrupted);
  }
}

function unrepeatable({ labels }: ScoredLine): Violation {
  const message =
    "a line gave another result when it was played again: the rules are not deterministic, or change a state";
  return violationOn(misbehaviour("nondeterminism", message), { labels });
}
