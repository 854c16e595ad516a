import type { CheckedRules } from "../play/checked-rules.js";
import { FAILED } from "../play/results.js";
import { type Fault, findKnown, misbehaviour } from "../play/violation.js";
import { randomAt } from "../rules/generator.js";
import { listed } from "../util/text.js";
import type { Inspector } from "./inspector.js";

/** What a state shows of its future, one step ahead. */
interface NextStep {
  outcome: string;
  checks: string[];
  moves: Map<string, { state: unknown; terms: string }>;
}

interface Pair {
  states: unknown[];
  /** The steps since the merge. */
  line: string[];
}

/** A state, and the line that gives a new copy of it. */
export interface Merged {
  state: unknown;
  line(): string[];
}

/** Plays on from two states that the search takes for one, to see whether they part. */
export class MergeCheck {
  /** How many pairs of states to compare. The first half of those are the nearest; the rest follow one long line. */
  lookahead = 6;
  /** Whether looking further ahead could have shown more, in any comparison so far. */
  wasCutShort = false;
  /** Labels whose moves are known to change their state or to vary, and would spoil a comparison. */
  private readonly unsafe = new Map<string, Fault>();
  private readonly hasUnsafeMoves: boolean;
  private readonly checked: CheckedRules;
  private readonly faults: string[] = [];

  constructor(
    private readonly inspector: Inspector,
    private readonly canGoOn: () => boolean,
  ) {
    const { known } = inspector.game;
    this.checked = inspector.counted({
      onFault: ({ check, label }) => this.faults.push(label ? `${check} (on ${label})` : check),
      vet: (label) => ({ fault: this.unsafe.get(label), next: FAILED }),
    });
    this.hasUnsafeMoves = known.some(({ check }) => check === "mutation" || check === "nondeterminism");
  }

  /** The fault's steps start from the first state. It is a coarse key, unless another misbehaviour made them part. */
  compare(a: Merged, b: Merged): Fault | undefined {
    const states = [a.state, b.state];
    const glimpse = this.hasUnsafeMoves ? undefined : this.walk(states, false);
    if (this.hasUnsafeMoves ? !this.isNews(states, new Set()) : !glimpse) return undefined;
    const [lineA, lineB] = [a.line(), b.line()];
    for (;;) {
      const fault =
        this.walk(
          [this.inspector.checked.rebuild({ labels: lineA }), this.inspector.checked.rebuild({ labels: lineB })],
          true,
        ) ?? glimpse;
      if (fault?.check === "coarse-key") return this.hiddenLuck(lineA) ?? { ...fault, otherTrace: lineB };
      if (fault?.label === undefined || findKnown(this.inspector.game.known, fault.check, fault.label) < 0) {
        return fault;
      }
      this.unsafe.set(fault.label, fault);
    }
  }

  /** Two states also part if one line gives several, as after a shuffle that the view hides. */
  private hiddenLuck(labels: string[]): Fault | undefined {
    const { inspector } = this;
    if (!inspector.hasSeenLuck) return undefined;
    const model = inspector.checked.rebuild({ labels });
    const divergence = (): string => this.walk([model, inspector.checked.rebuild({ labels })], true)?.message ?? "";
    return inspector.checkRepeatable("this line, played again, has a different future", divergence, "");
  }

  /** A careful walk checks each move before it trusts it, and pays no heed to the budget. */
  private walk(start: unknown[], isCareful: boolean): Fault | undefined {
    const { inspector, lookahead } = this;
    if (start.includes(FAILED)) return undefined;
    let queue: Pair[] = [{ states: start, line: [] }];
    const met = new Set<string>();
    for (let step = 0; queue.length > 0; ) {
      if (step >= lookahead || !(isCareful || this.canGoOn())) {
        this.wasCutShort = true;
        break;
      }
      const isWalking = step * 2 >= lookahead;
      const [pair] = queue.splice(isWalking ? Math.floor(randomAt(met.size, step) * queue.length) : 0, 1);
      if (!this.isNews(pair.states, met)) continue;
      step++;
      const { states, line } = pair;
      const fault = isCareful ? (this.checkMoves(states[0]) ?? this.checkMoves(states[1])) : undefined;
      if (fault) return { ...fault, after: line };
      const [first, second] = states.map((state) => this.nextStepOf(state));
      const difference = differenceOf(inspector, first, second);
      if (difference) return coarseKey(line.length > 0 ? `after ${line.join(" ")}, ${difference}` : difference);
      if (isWalking && first.moves.size > 0) {
        this.wasCutShort ||= queue.length > 0;
        queue = [];
      }
      for (const [label, { state }] of first.moves) {
        queue.push({ states: [state, second.moves.get(label)?.state], line: [...line, label] });
      }
    }
    return undefined;
  }

  /** False if the two are surely the same, or were compared before. */
  private isNews(states: unknown[], met: Set<string>): boolean {
    const [first, second] = states.map((state) => this.inspector.snapshot(state));
    const pair = `${first.hash} ${second.hash}`;
    const isOld = first.hash === second.hash || met.has(pair);
    met.add(pair);
    return !(isOld && first.isWhole && second.isWhole);
  }

  private checkMoves(state: unknown): Fault | undefined {
    const { inspector } = this;
    const { checked } = inspector;
    if (checked.outcome(state) !== undefined) return undefined;
    const moves = checked.list(state);
    for (const label of moves.labels.map((id) => checked.labels.names[id])) {
      const fault = this.unsafe.has(label) ? undefined : inspector.checkMove(state, label, moves).fault;
      if (fault) return fault;
    }
    return undefined;
  }

  private nextStepOf(state: unknown): NextStep {
    const checked = this.checked;
    const checks = this.inspector.classesOf(state);
    const outcome = checked.outcome(state);
    const moves: NextStep["moves"] = new Map();
    if (outcome === undefined) {
      checks.push(`player ${checked.player(state)}`);
      const { count, labels, states, weights, rewards } = checked.expand(state, Infinity);
      for (let index = 0; index < count; index++) {
        const terms = `${weights[index]} ${rewards[index]}`;
        moves.set(checked.labels.names[labels[index]], { state: states[index], terms });
      }
    }
    checks.push(...this.faults.splice(0));
    return { outcome: typeof outcome === "string" ? outcome : "ongoing", checks, moves };
  }
}

function coarseKey(difference: string): Fault {
  return misbehaviour("coarse-key", `two states look the same but have different futures: ${difference}`);
}

function inOneOnly(a: readonly string[], b: readonly string[]): string[] {
  const [inA, inB] = [new Set(a), new Set(b)];
  return [...a.filter((name) => !inB.has(name)), ...b.filter((name) => !inA.has(name))];
}

function differenceOf(inspector: Inspector, a: NextStep, b: NextStep): string | undefined {
  if (a.outcome !== b.outcome) return `one is ${a.outcome} and the other ${b.outcome}`;
  const labels = inOneOnly([...a.moves.keys()], [...b.moves.keys()]);
  if (labels.length > 0) return `only one allows ${listed(labels)}`;
  const checks = inOneOnly(a.checks, b.checks);
  if (checks.length > 0) return `they differ in ${listed(checks)}`;
  for (const [label, move] of a.moves) {
    const other = b.moves.get(label);
    if (inspector.name(move.state) !== inspector.name(other?.state)) return `${label} leads to different states`;
    if (move.terms !== other?.terms) return `${label} has a different chance or reward`;
  }
  return undefined;
}
