import type { CheckedRules } from "../play/checked-rules.js";
import type { Inspector } from "../play/inspector.js";
import { type Line, lineWith } from "../play/line.js";
import { FAILED } from "../play/results.js";
import { type Fault, misbehaviour } from "../play/violation.js";
import { randomAt } from "../rules/generator.js";
import { without } from "../util/data.js";
import { listed } from "../util/text.js";

/** What a state shows of its future, one step ahead. */
interface NextStep {
  outcome: string;
  checks: string[];
  moves: Map<string, { state: unknown; name: string; terms: string }>;
}

interface Pair {
  states: unknown[];
  /** The steps since the merge. */
  line: string[];
}

/** A state, and the line that gives a new copy of it. */
export interface Merged {
  state: unknown;
  line(): Line;
}

/** Plays on from two states that the search takes for one, to see whether they part. */
export class MergeCheck {
  /** How many pairs of states to compare. The first half of those are the nearest; the rest follow one long line. */
  lookahead = 6;
  /** Whether looking further ahead could have shown more, in any comparison so far. */
  wasCutShort = false;
  /** Whether two states that are equal in every field are taken to have one future. */
  trustsSnapshots = true;
  /** Labels whose moves are known to change their state or to vary, and would spoil a comparison. */
  private readonly unsafe = new Map<string, Fault>();
  private readonly hasUnsafeMoves: boolean;
  private readonly checked: CheckedRules;
  private readonly faults: string[] = [];

  constructor(
    private readonly inspector: Inspector,
    private readonly canGoOn: () => boolean,
  ) {
    const onFault = ({ check, label }: Fault, entry: number): unknown =>
      entry < 0 && this.faults.push(label ? `${check} (on ${label})` : check);
    this.checked = inspector.counted({ onFault, vet: (label) => ({ fault: this.unsafe.get(label), next: FAILED }) });
    this.hasUnsafeMoves = inspector.game.faults.knows(["mutation", "nondeterminism"]);
  }

  /** The coarse key, if the two part. If another misbehaviour made them, that goes to the collector instead. */
  compare(a: Merged, b: Merged): Fault | undefined {
    const { inspector } = this;
    const { line } = inspector;
    const fault = this.divergence(a, b);
    inspector.line = line;
    return fault;
  }

  private divergence(a: Merged, b: Merged): Fault | undefined {
    const { faults } = this.inspector.game;
    const glimpse = this.hasUnsafeMoves ? undefined : this.walk([a, b], false);
    if (this.hasUnsafeMoves ? !this.isNews([a.state, b.state], new Set()) : !glimpse) return undefined;
    for (;;) {
      const fault = this.walk([this.rebuilt(a), this.rebuilt(b)], true) ?? glimpse;
      if (!fault) return undefined;
      if (fault.check === "coarse-key") return this.hiddenLuck(a) ?? { ...fault, otherTrace: b.line().labels };
      if (faults.take(fault, this.inspector) < 0 || fault.label === undefined) return undefined;
      this.unsafe.set(fault.label, fault);
    }
  }

  private rebuilt({ line }: Merged): Merged {
    return { line, state: this.inspector.checked.rebuild(line()) };
  }

  /** Two states also part if one line gives several, as after a shuffle that the view hides. */
  private hiddenLuck(side: Merged): Fault | undefined {
    const { inspector } = this;
    if (!inspector.hasSeenLuck) return undefined;
    const model = this.rebuilt(side);
    const divergence = (): string => this.walk([model, this.rebuilt(side)], true)?.message ?? "";
    return inspector.checkRepeatable("this line, played again, has a different future", divergence, "");
  }

  /** A careful walk checks each move before it trusts it, and pays no heed to the budget. */
  private walk(sides: Merged[], isCareful: boolean): Fault | undefined {
    const { inspector, lookahead } = this;
    const start = sides.map(({ state }) => state);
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
      const standOn = (side: number): unknown => {
        inspector.line = () => lineWith(sides[side].line(), ...line);
        return states[side];
      };
      const fault = isCareful ? (this.checkMoves(standOn(0)) ?? this.checkMoves(standOn(1))) : undefined;
      if (fault) return fault;
      const [first, second] = [0, 1].map((side) => this.nextStepOf(standOn(side)));
      const difference = differenceOf(first, second);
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
    if (!this.trustsSnapshots) return true;
    const [first, second] = states.map((state) => this.inspector.snapshot(state));
    const pair = `${first.exactHash} ${second.exactHash}`;
    const isOld = first.exactHash === second.exactHash || met.has(pair);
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
    checked.uncounted(() => checked.checkNever(state));
    const outcome = checked.outcome(state);
    const moves: NextStep["moves"] = new Map();
    if (outcome === undefined) {
      checks.push(`player ${checked.playerAt(state)}`);
      const { count, labels, states, weights, rewards } = checked.expand(state, Infinity);
      checked.checkResults(state, checked.moves);
      for (let index = 0; index < count; index++) {
        const [label, terms] = [checked.labels.names[labels[index]], `${weights[index]} ${rewards[index]}`];

        moves.set(label, { state: states[index], name: this.inspector.name(states[index], label), terms });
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
  return [...without(a, b), ...without(b, a)];
}

function differenceOf(a: NextStep, b: NextStep): string | undefined {
  if (a.outcome !== b.outcome) return `one is ${a.outcome} and the other ${b.outcome}`;
  const labels = inOneOnly([...a.moves.keys()], [...b.moves.keys()]);
  if (labels.length > 0) return `only one allows ${listed(labels)}`;
  const checks = inOneOnly(a.checks, b.checks);
  if (checks.length > 0) return `they differ in ${listed(checks)}`;
  for (const [label, move] of a.moves) {
    const other = b.moves.get(label);
    if (move.name !== other?.name) return `${label} leads to different states`;
    if (move.terms !== other?.terms) return `${label} has a different chance or reward`;
  }
  return undefined;
}
