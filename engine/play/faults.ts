import type { Forbiddable } from "../rules/misbehaviour.js";
import { addToSets, own } from "../util/data.js";
import { byTrace, FaultList, type FoundFault, type RecordedFaults, type Source } from "./fault-list.js";
import { causeGlob, entriesFor, type Known, knownName, matchesGlob } from "./known.js";
import type { Line } from "./line.js";
import type { Starts } from "./starts.js";
import { causeOf, type Fault, hasCauses, sourceOf, type Violation, violationOn } from "./violation.js";

// Every fault of the rules ends here, whoever was playing: a `Game` has one collector, and nothing calls the rules
// without a game. It alone decides whether a fault is known, a warning or a violation. A player may listen to it, or
// ask whether a move would be excused, but cannot keep anything from it.

/** Where play is. */
export interface Place {
  /** The line to the current state. */
  line(): Line;
  /** Its length, if that is cheaper to tell. */
  depth?(): number;
}

/** A fault, whose text may not be known yet. */
type Named = Pick<Fault, "kind" | "check"> & Partial<Pick<Fault, "message">>;

export interface Excuses {
  known: readonly Known[];
  forbid: readonly string[];
  /** The names of the rules' own checks. */
  ownChecks: readonly string[];
  starts: Starts | undefined;
}

export class Faults extends FaultList {
  /** Who is playing now. */
  source: Source | undefined;
  /** Rises with each violation, however often that was met before. */
  met = 0;
  /** For each fault, the best line that was worded so far. Most hits of a large search need no more than this. */
  private readonly traces = new Map<string, string[]>();
  private listeners: FoundFault[][] = [];

  constructor(
    private readonly excuses: Excuses,
    recorded: RecordedFaults = {},
  ) {
    super();
    this.recorded = recorded;
  }

  /** The `known` entry that would excuse a fault of this move, or -1. */
  entryFor(fault: Named, label: string | undefined): number {
    const { known, ownChecks } = this.excuses;
    // A check of the rules' own keeps its name to itself.
    if (known.length === 0 || (fault.kind === "forbid" && ownChecks.includes(fault.check))) return -1;
    const fits = (entry: Known): boolean => {
      if (fault.message === undefined) return true;
      if (entry.message !== undefined) return matchesGlob(`*${entry.message}`, fault.message);
      // An entry excuses one bug, and not whatever goes wrong under its label.
      const causes = hasCauses(fault) ? own(this.recorded.causes, knownName(entry)) : undefined;
      return causes?.some((cause) => matchesGlob(cause, fault.message)) ?? true;
    };
    return known.indexOf(entriesFor(known, fault.check, label).find(fits) as Known);
  }

  /** Whether `known` lists one of these checks, for this label if one is given. */
  knows(checks: readonly string[], label?: string): boolean {
    return this.excuses.known.some(
      (entry) => checks.includes(entry.check) && (label === undefined || matchesGlob(entry.label, label)),
    );
  }

  /** Whether `known` lists this check with no label. */
  knowsOfEveryMove(check: string): boolean {
    return this.excuses.known.some((entry) => entry.check === check && entry.label === undefined);
  }

  /** Whether a proof of this check decides something: a verdict, or the count of a `known` entry. */
  isAsked(check: Forbiddable): boolean {
    return this.excuses.forbid.includes(check) || this.knows([check]);
  }

  /** Like `entryFor`, for a fault that was really met. */
  excuse(fault: Named, label: string | undefined): number {
    const entry = this.entryFor(fault, label);
    const causes =
      entry >= 0 && hasCauses(fault) && fault.message !== undefined
        ? [causeGlob({ check: fault.check, message: fault.message }, label)]
        : [];
    if (entry >= 0) addToSets(this.fired, knownName(this.excuses.known[entry]), causes);
    return entry;
  }

  /** Takes a fault of the current state or of one of its moves. Returns the `known` entry that excuses it, or -1. */
  take(fault: Fault, place: Place, error?: unknown): number {
    const entry = this.excuses.known.length > 0 ? this.excuse(fault, fault.label ?? place.line().labels.at(-1)) : -1;
    if (entry >= 0) return entry;
    if (!this.allows(fault)) this.met++;
    // One message may be thrown from two places. Reading every stack would be slow, so one is read for each label.
    const key = `${this.source?.text} ${causeOf(fault)} ${error === undefined ? "" : fault.label}`;
    const wantsEach = this.listeners.length > 0 || this.source?.isFurther || this.source?.hasOldStarts;
    const best = wantsEach ? undefined : this.traces.get(key);
    if (best && best.length < (place.depth?.() ?? 0) + Number(fault.label !== undefined)) return -1;
    const violation = violationOn(fault, place.line());
    if (best && byTrace(best, violation.trace as string[]) <= 0) return -1;
    this.traces.set(key, violation.trace as string[]);
    const where = error === undefined ? undefined : sourceOf(error);
    this.add(where ? { ...violation, where } : violation);
    return -1;
  }

  /** Takes a violation that `known` does not excuse, or cannot. */
  add(violation: Violation): void {
    const { source } = this;
    const { start, isUnproved = false } = violation;
    const isWarning = isUnproved || this.allows(violation);
    const found = { violation, isWarning, source, startSeed: this.excuses.starts?.seedOf(start) };
    if (!isWarning) this.met++;
    for (const listener of this.listeners) listener.push(found);
    if (!source?.hasOldStarts || !this.isOutdated(start)) this.keep(found);
  }

  private allows({ kind, check }: Pick<Fault, "kind" | "check">): boolean {
    // Glue may rightly make a move on a copy and then refuse it, so only one that begins to is a violation.
    if (kind === "misbehaviour" && check === "refusal-changes") return this.recorded.refusalChanges !== false;
    return kind === "forbid" && !this.excuses.forbid.includes(check);
  }

  /** No game starts so any more, so what goes wrong in one is no fault of the rules. */
  isOutdated(start: unknown): boolean {
    return start !== undefined && (this.excuses.starts?.isOutdated(start) ?? true);
  }

  /** Does some work as another player. */
  from<Result>(source: Source, work: () => Result): Result {
    const outer = this.source;
    this.source = source;
    const result = work();
    this.source = outer;
    return result;
  }

  /** Does some work, and gives the faults that it met. They are collected all the same. */
  during(work: (heard: readonly FoundFault[]) => unknown): FoundFault[] {
    const heard: FoundFault[] = [];
    this.listeners.push(heard);
    try {
      work(heard);
    } finally {
      this.listeners.pop();
    }
    return heard;
  }

  /** A time-out skips every `finally`. */
  interrupt(source: Source | undefined): void {
    this.listeners = [];
    this.source = source;
  }
}

export function violationsAmong(found: readonly FoundFault[]): Violation[] {
  return found.flatMap(({ violation, isWarning }) => (isWarning ? [] : violation));
}
