import type { Baseline } from "../baseline/baseline.js";
import type { Finding } from "../measure/finding.js";
import { WHOLE_VIEW } from "../util/fields.js";
import { byGravity, isOfPlay, type Judgement, type Judgements } from "./judgement.js";
import { noteRows } from "./notes/rows.js";

/** Scenarios that show one change, so that a report can say it once. */
export interface Group {
  /** The scenario that is shown in full. */
  name: string;
  judgement: Judgement;
  others: string[];
  /** Whether the others are known to show the same, by their patch notes or their violation. */
  isKnownAlike?: boolean;
  /** What the others show that the first does not, each subject once. */
  ownFindings: { name: string; finding: Finding }[];
}

const subjectOf = ({ verdict, topic, subject }: Finding): string => `${verdict} ${topic} ${subject}`;

/** What two scenarios must share to show one change: the verdict, the grave findings, and the game's fields. */
function kindOf({ verdict, findings, before, after }: Judgement): string {
  const grave = findings.filter((finding) => finding.verdict !== "drift");
  const game = verdict === "new" || Object.keys((before ?? after)?.fields ?? {}).sort();
  // One check may fail for several reasons, which the place in the source tells apart, or else the words.
  const causeOf = ({ subject, violation }: Finding): unknown =>
    violation?.kind === "misbehaviour" ? [subject, violation.where ?? violation.message] : subject;
  return JSON.stringify([verdict, grave.map(causeOf), game]);
}

/** Views with no named field look alike in every game, so there the labels tell two games apart. */
export function arePlainlyTwoGames(one: Baseline, other: Baseline): boolean {
  const labels = Object.keys(one.labels);
  const hasNames = Object.keys(one.fields).some((field) => field !== WHOLE_VIEW);
  return !hasNames && labels.length > 0 && !labels.some((label) => Object.hasOwn(other.labels, label));
}

/** Two drifts of one game are two changes if they move different fields, or have no finding in common. */
function mayBeOneChange(first: Judgement, other: Judgement): boolean {
  const [one, another] = [first, other].map(({ before, after }) => before ?? after);
  if (first.verdict !== "new" && one && another && arePlainlyTwoGames(one, another)) return false;
  if (first.verdict !== "drift") return true;
  const fields = [first, other].map(({ findings }) => findings.flatMap(({ fields = [] }) => fields));
  const [mine, theirs] = fields.every((names) => names.length > 0)
    ? fields
    : [first, other].map(({ findings }) => findings.map(subjectOf));
  return mine.some((name) => theirs.includes(name));
}

/** The smaller example first: the shorter line, and then the fewer states. */
function bySize(one: Judgement, other: Judgement): number {
  const [[a, aStates], [b, bStates]] = [one, other].map(({ findings, difference, after }) => {
    const trace = findings.find(({ violation }) => violation)?.trace ?? difference?.state?.trace;
    return [trace?.length ?? Number.MAX_SAFE_INTEGER, trace ? (after?.states.total ?? 0) : 0];
  });
  return a - b || aStates - bStates;
}

/** Groups the scenarios that changed, gravest first. */
export function groupChanges(judgements: Judgements): Group[] {
  const groups: { group: Group; kind: string; said: Set<string> }[] = [];
  const changed = Object.entries(judgements).filter(([, { verdict }]) => verdict !== "same");
  const rows = noteRows(judgements);
  for (const [name, judgement] of changed.sort(([, a], [, b]) => byGravity(a, b) || bySize(a, b))) {
    const own = rows.flatMap(({ kind, scenarios }, at) => (kind !== "example" && scenarios.includes(name) ? [at] : []));
    const kind = kindOf(judgement) + own;
    const home = groups.find(
      (other) => other.kind === kind && (own.length > 0 || mayBeOneChange(other.group.judgement, judgement)),
    );
    const isKnownAlike = own.length > 0 || judgement.verdict === "violation" || !isOfPlay(judgement);
    if (!home) {
      const said = new Set(judgement.findings.map(subjectOf));
      groups.push({ group: { name, judgement, others: [], isKnownAlike, ownFindings: [] }, kind, said });
      continue;
    }
    home.group.isKnownAlike &&= isKnownAlike;
    home.group.others.push(name);
    for (const finding of judgement.findings) {
      if (!home.said.has(subjectOf(finding))) home.group.ownFindings.push({ name, finding });
      home.said.add(subjectOf(finding));
    }
  }
  return groups.map(({ group }) => group);
}
