import { addToSets, compareText, uniqueBy } from "../util/data.js";
import { isSame } from "../util/values.js";
import { originOf } from "./line.js";
import { faultKey, hasCauses, type Violation } from "./violation.js";

/** Who was playing when a fault was met. The search and its audit have none. */
export interface Source {
  /** As in "in a sample". */
  text: string;
  /** Set for play that not every check repeats, such as a hunt. What it finds may be older than the change. */
  isFurther?: boolean;
  /** Set for lines that older rules drew, whose starts may name what has since been removed. */
  hasOldStarts?: boolean;
}

export interface FoundFault {
  violation: Violation;
  /** The policy does not forbid it, or it is not proved. */
  isWarning: boolean;
  source?: Source;
  /** The seed that drew its start, without which fast-check cannot shrink that. */
  startSeed?: number;
}

/** What a baseline recorded of the faults that do not fail it. What is missing here is not known, and is taken as it comes. */
export interface RecordedFaults {
  /** For each `known` entry without a message, by its name: the causes that it holds for. */
  causes?: Record<string, string[]>;
  /** Whether a refused move changed the game. */
  refusalChanges?: boolean;
}

/** A list as it is sent between threads and processes. */
export interface FaultReport {
  found: FoundFault[];
  /** The `known` entries that fired, by name, with the causes that they excused. */
  fired: Map<string, Set<string>>;
}

/** Rules that put a name into each error must not flood the report. */
const MOST_OF_A_CHECK = 50;
/** Further play keeps many lines to one fault, since the base's rules may show it on only some of them. */
const MOST_FURTHER_LINES = 200;

/** What each of these faults also shows as. The advice for those would mislead. */
const SYMPTOMS: Record<string, string[]> = {
  waits: ["mutation", "shared-state"],
  "shared-state": ["mutation", "nondeterminism", "lossy-clone"],
};

/** The shorter line first, and then label order, so that no order of threads or processes shows. */
export function byTrace(one: readonly string[], other: readonly string[]): number {
  const at = one.findIndex((label, step) => label !== other[step]);
  return one.length - other.length || (at < 0 ? 0 : compareText(one[at], other[at]));
}

function byRank(one: FoundFault, other: FoundFault): number {
  const [[a, aOrigin], [b, bOrigin]] = [one, other].map(({ source, violation }) => [
    (source ? 2 : 0) + (violation.trace ? 0 : 1),
    JSON.stringify(originOf(violation)),
  ]) as [number, string][];
  return a - b || byTrace(one.violation.trace ?? [], other.violation.trace ?? []) || compareText(aOrigin, bOrigin);
}

function extendsLine(longer: Violation, { trace = [], ...origin }: Violation): boolean {
  return trace.every((label, at) => label === longer.trace?.[at]) && isSame(originOf(origin), originOf(longer));
}

/** The distinct faults of one scenario, each with its best line. */
export class FaultList {
  readonly fired = new Map<string, Set<string>>();
  /** What the baseline holds, by which new faults are judged. */
  recorded: RecordedFaults = {};
  private readonly best = new Map<string, FoundFault>();
  private readonly further = new Map<string, FoundFault[]>();

  keep(found: FoundFault): void {
    const { violation, isWarning, source } = found;
    const key = isWarning ? `${violation.check} ${violation.isUnproved}` : faultKey(violation);
    if (source?.isFurther && !isWarning) {
      const lines = this.further.get(key) ?? [];
      const isNew = !lines.some((other) => extendsLine(violation, other.violation));
      if (isNew && lines.length < MOST_FURTHER_LINES) this.further.set(key, [...lines, found]);
      return;
    }
    const rival = this.best.get(key);
    const alike = rival ? [] : [...this.best.values()].filter((other) => other.violation.check === violation.check);
    if (rival ? byRank(found, rival) < 0 : alike.length < MOST_OF_A_CHECK) this.best.set(key, found);
  }

  join({ found, fired }: FaultReport): void {
    for (const one of found) this.keep(one);
    for (const [name, causes] of fired) addToSets(this.fired, name, causes);
  }

  get report(): FaultReport {
    return { found: [...this.best.values(), ...[...this.further.values()].flat()], fired: this.fired };
  }

  /** Whether it holds a violation that no older rules can excuse. */
  get hasFailed(): boolean {
    return [...this.best.values()].some(({ isWarning }) => !isWarning);
  }

  /** Each line on which further play met a violation that no other play did. */
  get furtherLines(): FoundFault[] {
    return [...this.further].flatMap(([key, lines]) => (this.best.has(key) ? [] : lines)).sort(byRank);
  }

  /** One line for each. Of further play's, it leaves out those that `isOld`. */
  violations(isOld: (found: FoundFault) => boolean = () => false): FoundFault[] {
    const sure = [...this.best.values()].filter(({ isWarning }) => !isWarning).sort(byRank);
    const all = uniqueBy([...sure, ...this.furtherLines.filter((found) => !isOld(found))], ({ violation }) =>
      faultKey(violation),
    );
    const cause = Object.keys(SYMPTOMS).find((check) => all.some(({ violation }) => violation.check === check));
    // A proof rests on the search's graph, which these faults falsify.
    const isGraphWrong = all.some(
      ({ violation: { check }, source }) => check === "coarse-key" || (check === "nondeterminism" && !source),
    );
    return all
      .filter(({ violation: { check } }) => !cause || check === cause || !SYMPTOMS[cause].includes(check))
      .filter(({ violation: { kind, check } }) => !isGraphWrong || kind !== "forbid" || check === "nan");
  }

  /** One for each check that is no violation as well. What is proved comes before what is only seen. */
  get warnings(): FoundFault[] {
    const isSeen = ({ violation }: FoundFault): number => Number(!!violation.isUnproved);
    const all = [...this.best.values()].sort(
      (a, b) => Number(a.isWarning) - Number(b.isWarning) || isSeen(a) - isSeen(b) || byRank(a, b),
    );
    return uniqueBy(all, ({ violation }) => `${violation.kind} ${violation.check}`).filter(
      ({ isWarning }) => isWarning,
    );
  }
}

/** The violation as it is reported, which says who met it. */
export function withSource({ violation, source }: FoundFault): Violation {
  return source?.text
    ? {
        ...violation,
        message: `${violation.message}, ${source.text}`,
        ...(hasCauses(violation) && { cause: violation.message }),
      }
    : violation;
}
