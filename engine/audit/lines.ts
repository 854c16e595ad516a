import { following } from "../lines/choosers.js";
import { firstChange, inFormOf, playLine, type StoredLine, stepsIn } from "../lines/stored-line.js";
import { Walker } from "../lines/walker.js";
import { eachOf, type Stepped } from "../play/deadline.js";
import type { Game } from "../play/game.js";
import { Inspector, tryApart } from "../play/inspector.js";
import { type Line, lineFrom, lineWith, prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { type Violation, violationOn } from "../play/violation.js";
import { inPlaceOf } from "../rules/in-place.js";
import { randomness } from "../rules/randomness.js";
import { checkClones } from "./clones.js";
import { type Offers, STEPS_BEYOND } from "./offers.js";

// A stored line that is new, or no longer plays as it did, is about to be recorded. So it is played once more, in every
// way that should make no difference: with new modules, in another order, and through `clone`. Where its states may offer
// moves that they did not, those are noted for offers.ts.

/** Trying moves and repeating lines may each add this share to the lines' steps, after a first allowance. */
const [SHARE_OF_STEPS, FIRST_STEPS] = [0.2, 1000];
/** Each costs three more plays, and luck that no seed fixes seldom keeps to one line. */
export const MOST_LUCKY_LINES = 3;

export interface Suspect {
  line: StoredLine;
  /** The depth from which its states may offer other moves than they did. */
  changedFrom?: number;
}

export interface AuditedLines {
  /** The first line that went another way for no cause that one line shows, up to that step. */
  unsteady: Line | undefined;
  offers: Offers;
}

export class LineAudit {
  private unsteady: Line | undefined;
  private readonly offers: Offers = { along: [], doubtful: [] };
  private readonly doubted = new Set<string>();
  private stepsForDoubts: number;
  private readonly walker: Walker;
  private readonly tried = new Set<string>();
  /** For labels that no stored line had, and for the others, which must not crowd those out. */
  private readonly movesLeft: [number, number];
  private luckyLines = 0;
  private paidDepth = 0;

  constructor(
    private readonly game: Game,
    private readonly suspects: readonly Suspect[],
    /** The labels of the lines as they were stored. */
    private readonly vocabulary: ReadonlySet<string>,
  ) {
    const byCopies = game.triesCheaply && !game.faults.knows(["lossy-clone"]);
    const isThorough = byCopies && !game.faults.knowsOfEveryMove("mutation");
    this.walker = new Walker(game, { inPlace: !byCopies, isThorough, onLuck: (label) => this.doubt(label) });
    this.stepsForDoubts = this.allowance;
    this.movesLeft = [this.allowance / 2, this.allowance / 2];
  }

  private get allowance(): number {
    return FIRST_STEPS + SHARE_OF_STEPS * stepsIn(this.suspects.map(({ line }) => line));
  }

  *run(): Stepped<AuditedLines> {
    yield* eachOf(this.suspects.toReversed(), (suspect) => this.replay(suspect));
    // A game may change nothing but the next game like it.
    let stepsLeft = this.allowance;
    for (const { line } of this.suspects) {
      stepsLeft -= line.labels.length;
      if (stepsLeft >= 0) this.replay({ line });
      else if (line === this.suspects[0].line) this.replayStart(line);
      yield;
    }
    return { unsteady: this.unsteady, offers: this.offers };
  }

  private replay({ line, changedFrom = Infinity }: Suspect): void {
    const { game, walker } = this;
    const { calls } = randomness;
    const known = following(line.labels);
    const labelsAt = new Map<number, string[]>();
    this.paidDepth = 0;
    const again = playLine(walker, line, () => {
      const labels = walker.depth >= changedFrom && walker.refused.size === 0 ? this.toTry(line, changedFrom) : [];
      if (labels.length > 0) labelsAt.set(walker.depth, labels);
      return known(walker);
    });
    if (labelsAt.size > 0) this.offers.along.push({ line: lineFrom(line, line.labels), labelsAt });
    const drew = randomness.luck === undefined && randomness.calls !== calls;
    if (drew && (this.luckyLines++ < MOST_LUCKY_LINES || again.print !== line.print))
      auditLuck(game, (other) => playLine(other, line));
    if (again.print !== line.print && !game.faults.hasFailed) this.explain(line, again, drew);
  }

  /** As much of a line as the allowance pays for. */
  private replayStart(line: StoredLine): void {
    const start = { ...prefixOf(line, Math.floor(this.allowance)), tries: line.tries };
    const again = playLine(this.walker, start);
    const change = firstChange(line, inFormOf(line, again));
    if (change && change.step <= start.labels.length) this.replay({ line });
  }

  /** All of them where the line first changed. Later states differ as a result, so there each label is tried once. */
  private toTry({ labels, tries }: StoredLine, changedFrom: number): string[] {
    const { game, walker, movesLeft } = this;
    const { depth } = walker;
    const wereTried = tries?.includes(depth) ?? game.triesCheaply;
    return walker.listed().filter((label) => {
      const kind = Number(this.vocabulary.has(label));
      if (kind === 0) this.doubt(label);
      const isRepeat = depth > changedFrom && kind === 1 && this.tried.has(label);
      if (wereTried || label === labels[depth] || movesLeft[kind] <= 0 || isRepeat) return false;
      // The line is played once more to get here.
      movesLeft[kind] -= depth - this.paidDepth + (game.triesCheaply ? 1 : depth + 1);
      this.paidDepth = depth;
      this.tried.add(label);
      return true;
    });
  }

  /** Notes a move of the current state for a closer look, once for each label. */
  private doubt(label: string): void {
    if (this.doubted.has(label) || this.stepsForDoubts <= 0) return;
    this.doubted.add(label);
    this.stepsForDoubts -= 2 * this.walker.depth + STEPS_BEYOND;
    this.offers.doubtful.push(lineWith(this.walker.line, label));
  }

  private explain(line: StoredLine, again: StoredLine, drew: boolean): void {
    const { game } = this;
    const step = firstChange(line, inFormOf(line, again))?.step ?? Infinity;
    // Beside a known move that draws, nothing else has looked at this line's luck.
    const lucky = drew && moveBehind(game, line, step);
    if (lucky) {
      game.faults.add(lucky);
      return;
    }
    // Each way of playing gives its own result every time, so the difference is between the ways.
    const isSteady =
      playLine(new Walker(game, { inPlace: true }), line).print === line.print &&
      playLine(this.walker, line).print === again.print;
    const loss = isSteady && inPlaceOf(game.rules)?.clone && checkClones(game, following(line.labels), line).violation;
    if (loss) game.faults.add(loss);
    else this.unsteady ??= prefixOf(line, step);
  }
}

/** Plays a line again, also with the lowest and highest luck. Luck that no seed fixes gives figures that no run matches. */
export function auditLuck(game: Game, play: (walker: Walker) => StoredLine): void {
  // A known move would show too, under the extremes of luck. The others are then judged one by one, in offers.ts.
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
  game.faults.add(moveBehind(game, runs[0], step) ?? violationOn(fault, prefixOf(runs[0], step)));
}

/** The move that sent a line another way at this step, which a `known` entry could name. It may be one that was only tried. */
function moveBehind(game: Game, line: Line, step: number): Violation | undefined {
  if (step === 0) return undefined;
  const walker = new Walker(game, { inPlace: true });
  const before = prefixOf(line, step - 1);
  if (!walker.finish(following(before.labels), lineFrom(before))) return undefined;
  for (const label of walker.listed()) {
    const { fault } = tryApart(game, before, label);
    if (fault && game.faults.entryFor(fault, label) < 0) return violationOn(fault, before);
  }
  return undefined;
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
