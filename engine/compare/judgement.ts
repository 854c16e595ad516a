import type { Baseline } from "../baseline/baseline.js";
import { type Finding, finding, type Topic, VERDICTS, type Verdict } from "../measure/finding.js";
import { lineId, originOf } from "../play/line.js";
import type { Violation } from "../play/violation.js";
import type { Difference } from "./difference.js";
import type { PatchNote } from "./notes/note.js";

/** One scenario, old against new. */
export interface Judgement {
  verdict: Verdict;
  findings: Finding[];
  before?: Baseline;
  /** For a stopped run it has no figures: see `isStopped`. */
  after?: Baseline;
  /** The same with further rows for what is new, which an update records and no verdict asks for. */
  toppedUp?: Baseline;
  /** The same rules as a stored format measured them, for baseline/upgrade.ts. */
  older?: Baseline;
  /** The format of what is stored, if that holds less than today's files would. Then it is worth recording even if it is the same. */
  upgradedFrom?: number;
  /** The commit whose rules were found to reproduce `before`. */
  oldCommit?: string;
  /** How much of the source play ran, in percent: when it was last fuzzed, unless it `wasWatched` in this run. */
  branchShare?: number;
  wasWatched?: boolean;
  /** Where the old and new rules part, when both could be run. */
  difference?: Difference;
  /** Why there is no `difference`, although one was looked for. */
  noDifference?: string;
  /** What its new moves do. */
  examples?: PatchNote[];
  /** Names without a scenario, whose stored lines it takes over. */
  adopted?: string[];
  /** The share of the search's merges that were checked, if that is not all. */
  auditedMerges?: number;
  /** Given a base: the checks whose own code differs from that of its rules. */
  rewritten?: string[];
  /** Given a base with files of an older format: the grave changes since its rules, which those files may not show. */
  olderLosses?: Finding[];
  /** The scenario whose files `before` comes from, if that had another name. */
  renamedFrom?: string;
}

export type Judgements = Record<string, Judgement>;

export function violationFinding(violation: Violation): Finding {
  const { kind, check, message, trace } = violation;
  const text =
    kind === "misbehaviour" || kind === "range" ? message : `${kind === "forbid" ? check : kind}: ${message}`;
  return { ...finding("violation", "check", `${kind} ${check}`, text, trace), ...originOf(violation), violation };
}

export function byGravity(a: { verdict: Verdict }, b: { verdict: Verdict }): number {
  return VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict);
}

export function gravest(items: Iterable<{ verdict: Verdict }>): Verdict {
  return [...items].sort(byGravity)[0]?.verdict ?? "same";
}

export function judgementOf(findings: readonly Finding[], sides: Omit<Judgement, "verdict" | "findings">): Judgement {
  return { ...sides, verdict: gravest(findings), findings: findings.toSorted(byGravity) };
}

/** The kinds of finding that occur, gravest first. */
export function verdictsIn(judgements: Iterable<Judgement>): Finding["verdict"][] {
  const found = new Set([...judgements].flatMap(({ findings }) => findings.map(({ verdict }) => verdict)));
  return VERDICTS.filter((verdict) => verdict !== "same").filter((verdict) => found.has(verdict));
}

/** The scenarios whose files `update` would write or remove. */
export function toRecord(judgements: Judgements): Judgements {
  return Object.fromEntries(
    Object.entries(judgements).filter(
      ([, { verdict, upgradedFrom, toppedUp }]) => verdict !== "same" || upgradedFrom || toppedUp,
    ),
  );
}

const OF_PLAY: readonly Topic[] = [
  "states",
  "outcomes",
  "sequences",
  "fingerprints",
  "seenBy",
  "samples",
  "pins",
  "corpus",
];

/** Whether a move may do something else than it did. */
export function isOfPlay({ findings }: Pick<Judgement, "findings">): boolean {
  return findings.some(({ topic, subject }) => OF_PLAY.includes(topic) && !(topic === "corpus" && subject === "added"));
}

/** Whether rows of the corpus were replaced, so that what `fuzz` said of it no longer holds. */
export function isRepaired(before: Pick<Baseline, "corpus"> | undefined, after: Baseline | undefined): boolean {
  const ids = new Set(after?.corpus?.map(lineId));
  return before?.corpus?.some((row) => !ids.has(lineId(row))) ?? false;
}
