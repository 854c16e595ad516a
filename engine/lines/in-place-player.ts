import { type Applier, CheckedRules, type Moves } from "../play/checked-rules.js";
import { type Covered, type Covers, UNSEEN } from "../play/covers.js";
import type { Line } from "../play/line.js";
import { actionIn, including, type Listing } from "../play/listing.js";
import { FAILED } from "../play/results.js";
import { addToSets, isObject } from "../util/data.js";

/** Plays a line of a `mutable` game without copying the game. */
export class InPlacePlayer {
  /** Whether a check looks at the state before a move. Then two games take turns to run ahead. */
  private needsBefore: boolean;
  /** It replays moves that `checked` has seen, and leaves that one's list of moves alone. */
  private readonly quiet: CheckedRules;
  private behind: { state: unknown; listing: Listing } | undefined;
  private isSpoilt = false;
  /** What `covers` said of the latest move before it was made, if that did not take the state after it. */
  private usedEarly: Covered | undefined;

  constructor(
    private readonly checked: CheckedRules,
    private readonly applier: Applier,
    private readonly covers: Covers,
  ) {
    const { chance, reward, everyStep = {} } = checked.rules;
    this.needsBefore = (chance ?? reward) !== undefined || Object.keys(everyStep).length > 0;
    this.quiet = new CheckedRules(checked.game, { line: () => checked.line() });
  }

  forget(): void {
    this.behind = undefined;
  }

  /** Like `expandLabel`. If the move leads nowhere, go on from `restored`. */
  play(state: unknown, line: Line, listed: Listing, label: number): Moves {
    const { checked, quiet, applier, behind } = this;
    const listing = including(listed, label, checked.labels);
    const at = listing.labels.indexOf(label);
    // Of two actions with one label, the first to be tried would spoil the game for the second.
    const isPlain = at >= 0 && listing.labels[at + 1] !== label;
    this.isSpoilt = isPlain && !this.needsBefore;
    this.behind = undefined;
    this.usedEarly = this.isSpoilt ? this.covers.ask(state, listing.actions[at], UNSEEN, label) : undefined;
    if (!isPlain || !this.needsBefore) return checked.expandLabel(state, listing, label, isPlain ? applier : undefined);
    const copy = behind
      ? quiet.follow(behind.state, line.labels[line.labels.length - 1], behind.listing, applier)
      : quiet.rebuild(line, applier);
    // An action that is an object may point into the game that listed it.
    const own =
      copy !== FAILED && isObject(listing.actions[at]) ? including(quiet.list(copy), label, checked.labels) : listing;
    const place = copy === FAILED ? -1 : own.labels.indexOf(label);
    const onCopy = place < 0 ? undefined : { apply: () => applier.apply(copy, own.actions[place]) };
    const moves = checked.expandLabel(state, listing, label, onCopy);
    if (moves.count > 0) this.behind = { state, listing };
    return moves;
  }

  /** Like `Covers.note`. Most lists look at only one of the two states, and then one game is enough. */
  noteUsed(used: Covered, line: Line, before: unknown, action: unknown, after: unknown, label: number): void {
    const { covers, quiet } = this;
    const known = this.isSpoilt && (this.usedEarly ?? covers.ask(UNSEEN, action, after, label));
    if (known) for (const [list, items] of known) addToSets(used, list, items);
    else if (!this.isSpoilt) covers.note(used, before, action, after, label);
    else {
      this.needsBefore = true;
      const copy = quiet.rebuild(line, this.applier);
      covers.note(used, copy, actionIn(quiet.list(copy), label, quiet.labels), after, label);
    }
  }

  /** The state as it was before a move that led nowhere. */
  restored(state: unknown, line: Line): unknown {
    return this.isSpoilt ? this.quiet.rebuild(line, this.applier) : state;
  }
}
