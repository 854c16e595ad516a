import { CheckedRules } from "../play/checked-rules.js";
import type { Game } from "../play/game.js";
import { vetting } from "../play/inspector.js";
import { type Line, lineWith, prefixOf } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { violationOn } from "../play/violation.js";
import { pick, seededRandom } from "../rules/generator.js";
import { inPlaceOf } from "../rules/in-place.js";
import { drewLuck, unseededKey } from "../rules/seeded.js";
import { sum } from "../util/data.js";
import { grouped, traceText } from "../util/text.js";

// A line that comes back to a state has gone round a loop. If the loop's rewards add up to more than 0, that is an
// endless gain. If every move from the line's end stays among a few states, and none of them is an ending, that is a
// soft-lock. A view may hide what would break the loop, so either is believed only after many more rounds.

/** A trap is sought only among so many states. A large one is the search's to find. */
const LARGEST_TRAP = 64;
/** A hidden counter that ends the loop within so many steps makes it no loop. */
const CONFIRMING_STEPS = 300;
/** Lines come back often in a game with idle moves. Proofs may add this share to their steps, after a first allowance. */
const [SHARE_OF_STEPS, FIRST_MOVES] = [0.1, 1000];

const CHANCE_TO_REPEAT = 0.9;

const SOFT_LOCK = { kind: "forbid", check: "soft-lock" } as const;
const ENDLESS_GAIN = { kind: "forbid", check: "endless-gain" } as const;

/** The depths between which a line went round. */
type Loop = [from: number, to: number];

/** Watches one walker's lines. */
export class Revisits {
  /** The latest visit to each view, with the rewards earned until then. */
  private readonly visits = new Map<string, { depth: number; earned: number }>();
  private earned = 0;
  private gaining: Loop | undefined;
  /** The loop that the latest step closed. */
  private closed: Loop | undefined;
  /** Whether chance chose a move of the loop that was confirmed last. */
  private takesLuck = false;
  private movesLeft = FIRST_MOVES;
  /** Views from which a trap was sought in vain. */
  private readonly open = new Set<string>();
  private print = "";
  private readonly checked: CheckedRules;
  private at: Line = { labels: [] };

  constructor(private readonly game: Game) {
    // Without `clone`, each move plays its whole line again.
    const onCall = (name: string): void => {
      if (name === "apply") this.movesLeft -= game.triesCheaply ? 1 : this.at.labels.length + 1;
    };
    this.checked = new CheckedRules(game, { line: () => this.at, onCall, vet: vetting(game, () => this.at) });
  }

  forget(): void {
    this.visits.clear();
    this.gaining = undefined;
  }

  note(print: string, depth: number, reward = 0, weight?: number): void {
    // A move that chance never makes closes no loop.
    if (weight === 0) this.visits.clear();
    const earlier = this.visits.get(print);
    this.print = print;
    this.earned += reward;
    this.movesLeft += SHARE_OF_STEPS;
    this.closed = earlier && [earlier.depth, depth];
    if (earlier && this.earned > earlier.earned) this.gaining ??= this.closed;
    this.visits.set(print, { depth, earned: this.earned });
  }

  /** Call it at a line's end, with its last state, or FAILED if the game is over there. */
  judge(line: Line, state: unknown): void {
    const { game, gaining, closed } = this;
    const mayLock = closed && state !== FAILED && game.rules.outcome && !this.open.has(this.print);
    if (gaining) this.attempt(() => this.judgeGain(line, gaining));
    if (mayLock && !this.attempt(() => this.judgeLock(line, closed, state))) this.open.add(this.print);
  }

  /** A proof that decides a verdict is free, so that each line into the loop shows it. */
  private attempt(prove: () => boolean): boolean {
    const { movesLeft } = this;
    let isProved = false;
    if (movesLeft > 0) this.game.aside(() => (isProved = prove()));
    if (isProved) this.movesLeft = movesLeft;
    return isProved;
  }

  private judgeGain(line: Line, [from, to]: Loop): boolean {
    const { faults } = this.game;
    const loop = line.labels.slice(from, to);
    const gain = this.gainOf(prefixOf(line, from), loop);
    if (gain === undefined || gain <= 0 || loop.some((label) => faults.excuse(ENDLESS_GAIN, label) >= 0)) return false;
    const message = gainMessage(this.game, loop, gain, this.takesLuck);
    faults.add({ ...violationOn({ ...ENDLESS_GAIN, message }, prefixOf(line, from)), loop, gain });
    return faults.isAsked("endless-gain");
  }

  private judgeLock(line: Line, [from, to]: Loop, state: unknown): boolean {
    const { checked, game } = this;
    const loop = line.labels.slice(from, to);
    if (!this.isTrapped(line, state) || this.gainOf(prefixOf(line, from), loop) === undefined || this.findsWayOut(line))
      return false;
    let [depth, isTrapped]: [number, boolean | undefined] = [from, true];
    for (; depth > 0; depth--) {
      isTrapped = this.isTrapped(prefixOf(line, depth - 1), checked.rebuild(prefixOf(line, depth - 1)));
      if (!isTrapped) break;
    }
    // Unless the state before is surely free, the move into the trap may be any earlier one.
    const entries = depth === 0 ? [undefined] : line.labels.slice(isTrapped === false ? depth - 1 : 0, depth);
    if (entries.some((label) => game.faults.excuse(SOFT_LOCK, label) >= 0)) return false;
    const message = `no outcome can be reached ${afterMove(line.labels[depth - 1])}`;
    const toLoop = depth < from && { toLoop: line.labels.slice(depth, from) };
    game.faults.add({ ...violationOn({ ...SOFT_LOCK, message }, prefixOf(line, depth)), ...toLoop, loop });
    return game.faults.isAsked("soft-lock");
  }

  /** Whether no outcome is in reach. Undefined if luck, a fault or the size of the game leaves that open. */
  private isTrapped(line: Line, first: unknown): boolean | undefined {
    const { checked } = this;
    const seen = new Set<string>();
    const queue = [{ line, state: first }];
    for (const { line, state } of queue) {
      this.at = line;
      const { faults } = checked;
      if (state === FAILED) return undefined;
      checked.checkNever(state);
      if (checked.outcome(state) !== undefined) return false;
      const identity = this.identityOf(state);
      if (seen.has(identity)) continue;
      if (seen.add(identity).size > LARGEST_TRAP || this.movesLeft <= 0) return undefined;
      const { count, labels, states, weights, isCut } = checked.expand(state, Infinity);
      checked.checkResults(state, checked.moves);
      if (count === 0 || isCut || checked.faults !== faults) return undefined;
      for (let at = 0; at < count; at++) {
        const label = checked.labels.names[labels[at]];
        if (drewLuck(state, states[at])) return undefined;
        if (weights[at] !== 0) queue.push({ line: lineWith(line, label), state: states[at] });
      }
    }
    return true;
  }

  /** Wanders in what looks like a trap, mostly repeating its last move, as a door that counts pushes would need. */
  private findsWayOut(line: Line): boolean {
    const { checked, game } = this;
    const roll = seededRandom(line.labels.length);
    const leadsTo = new Map<string, string>();
    let [state, label] = [checked.rebuild(line), -1];
    this.at = lineWith(line);
    for (let step = 0; step < (game.triesCheaply ? CONFIRMING_STEPS : CONFIRMING_STEPS / 10); step++) {
      if (state === FAILED || checked.outcome(state) !== undefined) return true;
      const { count, labels, states, weights } = checked.expand(state, Infinity);
      const places = [...labels.slice(0, count).keys()].filter((at) => weights[at] !== 0);
      const identity = this.identityOf(state);
      const future = String(places.map((at) => [labels[at], this.identityOf(states[at])]));
      if (places.length === 0 || (leadsTo.get(identity) ?? future) !== future) return true;
      leadsTo.set(identity, future);
      const again = roll() < CHANCE_TO_REPEAT ? places.find((at) => labels[at] === label) : undefined;
      const at = again ?? pick(places, roll);
      [state, label] = [states[at], labels[at]];
      this.at.labels.push(checked.labels.names[label]);
      checked.checkNever(state);
    }
    return false;
  }

  /** What each round of a loop earns. Undefined unless many rounds each come back to the same state, without luck. */
  private gainOf(line: Line, loop: readonly string[]): number | undefined {
    const { checked } = this;
    // Played in place, since a copy of each state could cost its whole line.
    const inPlace = this.game.rules.reward ? undefined : inPlaceOf(this.game.rules);
    let state = checked.rebuild(line, inPlaceOf(this.game.rules));
    this.at = lineWith(line);
    const identity = state === FAILED ? "" : this.identityOf(state);
    const gains: number[] = [];
    this.takesLuck = false;
    const steps = this.game.triesCheaply || inPlace ? CONFIRMING_STEPS : CONFIRMING_STEPS / 10;
    while (gains.length < 2 || gains.length * loop.length < steps) {
      const rewards: number[] = [];
      for (const name of loop) {
        const label = checked.labels.idOf(name);
        if (state === FAILED || checked.outcome(state) !== undefined) return undefined;
        const listing = checked.list(state);
        const next = inPlace && checked.follow(state, name, listing, inPlace);
        const moves = inPlace ? undefined : checked.expandLabel(state, listing, label);
        const after = moves ? (moves.count > 0 ? moves.states[0] : FAILED) : next;
        if (after === FAILED || drewLuck(state, after)) return undefined;
        rewards.push(moves?.rewards[0] ?? 0);
        this.takesLuck ||= moves?.weights[0] !== undefined && listing.labels.length > 1;
        state = after;
        this.at.labels.push(name);
        checked.checkNever(state);
      }
      if (this.identityOf(state) !== identity) return undefined;
      gains.push(netGain(rewards));
    }
    return Math.min(...gains);
  }

  /** Without the place of the generator, which on a line moves with every step. */
  private identityOf(state: unknown): string {
    return this.checked.print(unseededKey(state, this.checked.key(state)));
  }
}

/** A sum that is this small beside the rewards is rounding: 0.1 + 0.2 − 0.3 is no gain. */
export const ROUNDING = 1e-12;

export function netGain(rewards: readonly number[]): number {
  const gain = sum(rewards);
  return Math.abs(gain) > ROUNDING * sum(rewards.map(Math.abs)) ? Number(gain.toPrecision(12)) : 0;
}

export function afterMove(label: string | undefined): string {
  return label === undefined ? "from the start" : `after \`${traceText([label])}\``;
}

export function gainMessage({ rules }: Game, loop: readonly string[], gain: number, takesLuck: boolean): string {
  const name = `the loop \`${traceText(loop)}\``;
  return rules.player || takesLuck
    ? `${name} can repeat without end, as far as ${takesLuck ? "chance lets" : "the players let"} it, and earns ${grouped(gain)} each time`
    : `${name} earns ${grouped(gain)} each time, for ever`;
}
