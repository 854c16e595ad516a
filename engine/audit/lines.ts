import { following } from "../lines/choosers.js";
import type { StoredLine } from "../lines/stored-line.js";
import { asRow, firstChange, playLine, SHORT_PRINT_LENGTH, stepsIn } from "../lines/stored-line.js";
import { Walker } from "../lines/walker.js";
import type { Stepped } from "../play/deadline.js";
import { eachOf } from "../play/deadline.js";
import type { Source } from "../play/fault-list.js";
import type { Game } from "../play/game.js";
import { Inspector, tryApart } from "../play/inspector.js";
import type { Line } from "../play/line.js";
import { prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { violationOn } from "../play/violation.js";
import { inPlaceOf } from "../rules/in-place.js";
import { randomness } from "../rules/randomness.js";
import { checkClones } from "./clones.js";

// A stored line that is new, or no longer plays as it did, is about to be recorded. So it is played once more, in every
// way that should make no difference: with new modules, in another order, and through `clone`. Where its states may offer
// moves that they did not, those are tried.

export const TRYING: Source = { text: "in a move that is offered on a changed line", isFurther: true };

/** Trying moves and repeating lines may each add this share to the lines' steps, after a first allowance. */
const [SHARE_OF_STEPS, FIRST_STEPS] = [0.2, 1000];
/** Each costs three more plays, and luck that no seed fixes seldom keeps to one line. */
export const MOST_LUCKY_LINES = 3;

export interface Suspect {
  line: StoredLine;
  /** The depth from which its states may offer other moves than they did. */
  changedFrom?: number;
}

export class LineAudit {
  /** The first line that went another way for no cause that one line shows, up to that step. */
  unsteady: Line | undefined;
  private readonly walker: Walker;
  private readonly tried = new Set<string>();
  /** For labels that no stored line had, and for the others, which must not crowd those out. */
  private readonly movesLeft: [number, number];
  private luckyLines = 0;

  constructor(
    private readonly game: Game,
    private readonly suspects: readonly Suspect[],
    /** The labels of the lines as they were stored. */
    private readonly vocabulary: ReadonlySet<string>,
  ) {
    const byCopies = game.triesCheaply && !game.faults.knows(["lossy-clone"]);
    this.walker = new Walker(game, { inPlace: !byCopies, isThorough: byCopies && !game.faults.knows(["mutation"]) });
    this.movesLeft = [this.allowance / 2, this.allowance / 2];
  }

  private get allowance(): number {
    return FIRST_STEPS + SHARE_OF_STEPS * stepsIn(this.suspects.map(({ line }) => line));
  }

  *run(): Stepped<Line | undefined> {
    yield* eachOf(this.suspects.toReversed(), (suspect) => this.replay(suspect));
    // A game may change nothing but the next game like it.
    let stepsLeft = this.allowance;
    for (const { line } of this.suspects) {
      stepsLeft -= line.labels.length;
      if (stepsLeft >= 0 || line === this.suspects[0].line) this.replay({ line });
      yield;
    }
    return this.unsteady;
  }

  private replay({ line, changedFrom = Infinity }: Suspect): void {
    const { game, walker } = this;
    const { calls } = randomness;
    const known = following(line.labels);
    const again = playLine(walker, line, () => {
      const triesAll = line.tries?.includes(walker.depth) ?? game.triesCheaply;
      if (walker.depth >= changedFrom && walker.refused.size === 0 && !triesAll)
        game.faults.from(TRYING, () => this.tryOffered(line.labels[walker.depth], walker.depth === changedFrom));
      return known(walker);
    });
    const drew = randomness.luck === undefined && randomness.calls !== calls;
    if (drew && (this.luckyLines++ < MOST_LUCKY_LINES || again.print !== line.print))
      auditLuck(game, (other) => playLine(other, line));
    if (again.print !== line.print && !game.faults.hasFailed) this.explain(line, again);
  }

  /** All of them where the line first changed. Later states differ as a result, so there each label is tried once. */
  private tryOffered(own: string | undefined, isFirst: boolean): void {
    const { walker, movesLeft } = this;
    for (const label of walker.listed()) {
      const kind = Number(this.vocabulary.has(label));
      if (label === own || movesLeft[kind] <= 0 || (!isFirst && kind === 1 && this.tried.has(label))) continue;
      movesLeft[kind] -= this.game.triesCheaply ? 1 : walker.depth + 1;
      this.tried.add(label);
      walker.tryOne(label);
    }
  }

  private explain(line: StoredLine, again: StoredLine): void {
    const { game } = this;
    const change = firstChange(line, line.prints[0].length === SHORT_PRINT_LENGTH ? asRow(again) : again);
    const prefix = prefixOf(line, change?.step ?? Infinity);
    // Each way of playing gives its own result every time, so the difference is between the ways.
    const isSteady =
      playLine(new Walker(game, { inPlace: true }), line).print === line.print &&
      playLine(this.walker, line).print === again.print;
    const loss = isSteady && inPlaceOf(game.rules)?.clone && checkClones(game, following(line.labels), line).violation;
    if (loss) game.faults.add(loss);
    else this.unsteady ??= prefix;
  }
}

/** Plays a line again, also with the lowest and highest luck. Luck that no seed fixes gives figures that no run matches. */
export function auditLuck(game: Game, play: (walker: Walker) => StoredLine): void {
  if (game.faults.knows(["nondeterminism"])) return;
  const walker = new Walker(game, { inPlace: true });
  const runs: StoredLine[] = [];
  const run = (): string => {
    runs.push(play(walker));
    const metrics =
      walker.state === FAILED ? [] : Object.keys(game.rules.metrics ?? {}).map((name) => walker.metric(name));
    return `${runs[runs.length - 1].print} ${metrics}`;
  };
  const fault = new Inspector(game, () => walker.line).checkRepeatable(
    "this line, played again, goes another way",
    run,
  );
  if (!fault) return;
  const step = firstChange(runs[0], runs[runs.length - 1])?.step ?? Infinity;
  const line = prefixOf(runs[0], step);
  // If one move shows it, a `known` entry can name that move.
  const ofMove =
    step > 0 && step <= runs[0].labels.length
      ? tryApart(game, prefixOf(line, step - 1), line.labels[step - 1]).fault
      : undefined;
  game.faults.add(ofMove ? violationOn(ofMove, prefixOf(line, step - 1)) : violationOn(fault, line));
}

/** Reports a fault of a line's last state or last move that only playing it again shows. */
export function auditEnd(game: Game, line: Line): void {
  const { labels } = line;
  const inspector = new Inspector(game, () => prefixOf(line, -1));
  const before = labels.length > 0 ? inspector.checked.rebuild(prefixOf(line, -1)) : FAILED;
  const label = labels[labels.length - 1];
  const { fault: ofMove, next } =
    before === FAILED ? { fault: undefined, next: FAILED } : inspector.checkMove(before, label);
  let fault = ofMove ?? (next === FAILED ? undefined : inspector.checkViewsApart(before, next, label));
  if (!fault) {
    inspector.line = () => line;
    const state = inspector.checked.rebuild(line);
    fault =
      (state === FAILED ? undefined : inspector.checkReaders(state, inspector.name(state)).fault) ??
      inspector.checkLine(line);
  }
  const violation = fault
    ? violationOn(fault, inspector.line())
    : inPlaceOf(game.rules)?.clone && checkClones(game, following(labels), line).violation;
  if (violation) game.faults.add(violation);
}
