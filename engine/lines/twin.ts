// A twin is a second game that follows a line, and is put through something at every step which should make no
// difference: a reload, an undo, or a refusal. It is held against the line's own game after each. The twin goes on from
// what it was put through, so a loss that no view shows comes out at whichever later step it matters.

import type { Player } from "../play/checked-calls.js";
import { CheckedRules } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import { type Line, prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { type Fault, misbehaviour } from "../play/violation.js";
import { inPlaceOf } from "../rules/in-place.js";
import type { PromiseCheck } from "../rules/misbehaviour.js";
import { differences, type Shown, shownAt, showsAlike } from "./shown.js";

/** A state of the line's own game. If that is played in place, only the latest is still there. */
export interface Stop {
  state: unknown;
  shown: Shown;
}

/** After a known fault a twin is rebuilt from its line. That may cost so many steps, and so many more for each of the line's. */
const [FIRST_REBUILT, REBUILT_PER_STEP] = [200, 2];

export abstract class Twin {
  /** Whether the rules have let it be put through anything yet. */
  wasTested = false;
  protected readonly checked: CheckedRules;
  /** Undefined after it was found unlike, until it is rebuilt. */
  protected own: Stop | undefined;
  protected line: Line = { labels: [] };
  /** The labels on which `known` has excused it on this line. Trying those again would only cost more rebuilds. */
  protected readonly excused = new Set<string>();
  /** What it was last put through, as in "after a reload,". */
  protected lead = "";
  /** Whether it stands before the line's last move. */
  protected isBehind = false;
  private stepsLeft = 0;
  private hasFailed = false;

  constructor(
    protected readonly game: Game,
    /** The part of the rules that makes the promise. */
    readonly part: string,
    private readonly check: PromiseCheck,
    /** The lead for a difference that shows only later. */
    private readonly history: string,
    onFault: Player["onFault"],
  ) {
    this.checked = new CheckedRules(game, {
      line: () => (this.isBehind ? prefixOf(this.line, -1) : this.line),
      onFault: (fault, entry) => {
        this.hasFailed ||= entry < 0;
        onFault?.(fault, entry);
      },
      // The line's own game has just done the same without throwing.
      recast: (fault) => (fault.check === "throws" ? this.fault(`${this.lead} ${fault.message}`) : fault),
    });
  }

  /** The line's own game has come to `real`. Without `before`, a line begins there. */
  follow(line: Line, real: Stop, before: Stop | undefined): void {
    this.line = line;
    this.lead = this.history;
    this.stepsLeft = before ? this.stepsLeft + REBUILT_PER_STEP : FIRST_REBUILT + line.labels.length;
    if (!before) {
      [this.own, this.hasFailed] = [undefined, false];
      this.excused.clear();
    }
    if (this.own && before) this.advance(real, before);
    if (!this.own && !this.hasFailed) this.rebuild(real);
    if (this.own) this.disturb?.(real);
  }

  /** What it is put through at each state. */
  protected disturb?(real: Stop): void;

  /** Makes the line's last move. */
  protected advance(real: Stop, _before: Stop): void {
    const { checked, own, line } = this;
    const label = line.labels.at(-1) as string;
    const { faults } = checked;
    this.isBehind = true;
    const next = checked.follow(own?.state, label, own?.shown.listing, inPlaceOf(this.game.rules));
    this.isBehind = false;
    if (next === FAILED && checked.faults === faults)
      checked.report(this.fault(`${this.lead} \`${label}\` is refused`));
    this.standOn(next, real);
  }

  /** Goes on from a state if it shows what `real` did, and otherwise reports how it does not. */
  protected standOn(
    state: unknown,
    real: Stop,
    { isEarlier = false, label = undefined as string | undefined } = {},
  ): void {
    const { checked, game } = this;
    const shown = shownAt(checked, state);
    this.own = shown && showsAlike(shown, real.shown) ? { state, shown } : undefined;
    if (!shown || this.own) return;
    const line = isEarlier ? prefixOf(this.line, -1) : this.line;
    const right = isEarlier && inPlaceOf(game.rules) ? this.replayed(line) : real.state;
    // `known` excuses a field at a time, so that one bug hides no other.
    const faults = differences(checked, [state, shown], [right, real.shown]).map((text) =>
      this.fault(`${this.lead} ${text}`, label),
    );
    const isKnown = (fault: Fault): boolean => game.faults.entryFor(fault, label ?? this.line.labels.at(-1)) >= 0;
    const first = faults.find((fault) => !isKnown(fault));
    if (!first) this.excused.add(label ?? this.line.labels.at(-1) ?? "");
    // If a plain replay differs too, the rules are at fault in another way, which their audit names.
    const control = first && shownAt(checked, this.replayed(line));
    this.hasFailed ||= !!first;
    if (!first || (control && showsAlike(control, real.shown)))
      for (const fault of first ? [first] : faults) checked.report(fault);
  }

  protected fault(message: string, label?: string): Fault {
    return misbehaviour(this.check, message, label === undefined ? {} : { label });
  }

  private replayed(line: Line): unknown {
    return this.checked.rebuild(line, inPlaceOf(this.game.rules));
  }

  private rebuild(real: Stop): void {
    const { length } = this.line.labels;
    if (!inPlaceOf(this.game.rules)) this.own = real;
    if (this.own || this.stepsLeft < length) return;
    this.stepsLeft -= length;
    const state = this.replayed(this.line);
    const shown = shownAt(this.checked, state);
    this.own = shown && showsAlike(shown, real.shown) ? { state, shown } : undefined;
  }
}
