import type { Difference, Divergence } from "../../compare/difference.js";
import type { Group } from "../../compare/groups.js";
import type { Judgement } from "../../compare/judgement.js";
import type { Replay } from "../../lines/replay.js";
import { isStopped } from "../../measure/depths.js";
import type { Finding } from "../../measure/finding.js";
import { leftInLoop } from "../../measure/loops/warnings.js";
import { knownEntry } from "../../play/known.js";
import type { Origin } from "../../play/line.js";
import type { Violation } from "../../play/violation.js";
import { boundText } from "../../rules/choice-values.js";
import { outputLines } from "../../rules/misbehaviour.js";
import { without } from "../../util/data.js";
import { counted, excerpts, listed, placeOf, traceText } from "../../util/text.js";
import { isSame } from "../../util/values.js";
import { aside, type Block, type LineBlock, says, scenarioWords, type Words } from "./blocks.js";
import { differenceExtent } from "./extent.js";
import { divergenceChanges, shownChanges } from "./fields.js";
import { type Invocation, replayCommand } from "./shell.js";

const MOST_OWN_FINDINGS = 10;
const MOST_OTHERS = 8;

function lineBlock(invocation: Invocation, scenario: string, lead: string, trace: string[], origin: Origin): LineBlock {
  const command = replayCommand(invocation, scenario, trace, origin);
  return { kind: "line", lead: `${lead} ${placeOf(trace)}`, trace, notes: [], changes: [], replays: [], command };
}

function violationBlocks(invocation: Invocation, scenario: string, violation: Violation, replay?: Replay): Block[] {
  const { trace, otherTrace, toLoop = [], loop, where, fix } = violation;
  const isShared = violation.check === "shared-state";
  const left = leftInLoop(violation);
  const known = knownEntry(violation);
  const steps = replay?.refused === undefined && !otherTrace ? (replay?.steps ?? []) : [];
  // What the move is meant to do is beside the point there.
  const isOfEngine = violation.check === "mutation" || violation.check === "nondeterminism";
  const changes = steps.length < 2 || isOfEngine ? [] : shownChanges(steps[steps.length - 2], steps[steps.length - 1]);
  return [
    where && says("at ", { code: where }),
    trace && {
      ...lineBlock(invocation, scenario, otherTrace && !isShared ? "one state," : "seen", trace, violation),
      changes: violation.gain === undefined ? changes : [],
      replays: [replay],
      ...(loop && { command: replayCommand(invocation, scenario, [...trace, ...toLoop, ...loop], violation) }),
    },
    left && says(left),
    otherTrace &&
      lineBlock(
        invocation,
        scenario,
        isShared ? "the game before it, which ends" : "the other,",
        otherTrace,
        violation.otherOrigin ?? {},
      ),
    ...outputLines(violation.output).map((line) => aside(line)),
    fix && says(`fix: ${fix}`),
    known && aside("or, to live with it for now: ", { code: known }),
  ].filter((block) => typeof block === "object");
}

export function findingBlock(invocation: Invocation, scenario: string, finding: Finding, lead: Words = []): Block {
  const { verdict, message, cause, trace, violation, replay, isOldTrace } = finding;
  const details = cause === undefined ? [] : [says(`Likely cause: ${cause}`)];
  if (violation) details.push(...violationBlocks(invocation, scenario, violation, replay));
  else if (trace && isOldTrace) details.push(says("the old rules got there by: ", { code: traceText(trace) }));
  else if (trace) details.push({ kind: "command", command: replayCommand(invocation, scenario, trace, finding) });
  return { kind: "finding", verdict, words: [...lead, message], details };
}

/** The actions and terms that differ at a divergence, a sentence each. */
function moveSentences({ onlyBefore, onlyAfter, terms, bounds = [], players }: Divergence): string[] {
  return [
    ...(players ? [`the player who chooses: ${players.before ?? "none"} → ${players.after ?? "none"}`] : []),
    ...(onlyBefore.length > 0 ? [`only the old rules allow: ${listed(onlyBefore, 20)}`] : []),
    ...(onlyAfter.length > 0 ? [`only the new rules allow: ${listed(onlyAfter, 20)}`] : []),
    ...bounds.slice(0, 8).map((change) => `${change.choice}: ${boundText(change)}`),
    ...terms
      .slice(0, 8)
      .map(({ label, term, before, after }) => `${term} of ${label}: ${before ?? "none"} → ${after ?? "none"}`),
    ...(terms.length > 8 ? [`and ${terms.length - 8} more chances or rewards`] : []),
  ];
}

/** In one line, for where there is no room for blocks. */
export function divergenceText(divergence: Divergence): string {
  const changes = divergenceChanges(divergence).map(
    ({ path, before = "(absent)", after = "(absent)" }) => `${path} ${excerpts(before, after, 80).join(" → ")}`,
  );
  return listed([...moveSentences(divergence), ...changes], 4);
}

/** With `isBrief`, only what the patch notes do not say. */
export function differenceBlocks(
  invocation: Invocation,
  scenario: string,
  difference: Difference,
  isBrief = false,
): Block[] {
  const { state, play } = difference;
  if (!state && isBrief) return [];
  if (!state) return [says(`The old and new rules do not differ ${differenceExtent(difference)}.`)];
  const block = (lead: string, divergence: Divergence): Block => ({
    ...lineBlock(invocation, scenario, lead, divergence.trace, divergence),
    notes: moveSentences(divergence),
    changes: divergenceChanges(divergence, shownChanges),
    replays: [divergence.before, divergence.after],
  });
  if (difference.isOnLine) return isBrief ? [] : [block("Beyond the search, the rules differ", state)];
  if (play && isSame(play.trace, state.trace)) return isBrief ? [] : [block("The rules first differ", play)];
  // Beyond the search, or behind another change, the notes may have found what its walk did not.
  const isOfLegality = difference.patch?.notes.some(({ kind }) =>
    ["allowed", "refused", "renamed", "bounds"].includes(kind),
  );
  const alike = isOfLegality
    ? []
    : [says(`The same moves are legal, and games end the same way, ${differenceExtent(difference)}.`)];
  const later = play ? [block("The first other legal move, chance, reward or ending comes", play)] : alike;
  return isBrief ? later : [block("The states first differ", state), ...later];
}

/** Findings that say only that something changed, where the patch notes say what. */
function isToldByNotes({ verdict, topic, subject }: Finding): boolean {
  const told = ["corpus changed", "samples lines", "settings bound"];
  return verdict === "drift" && (topic === "fingerprints" || told.includes(`${topic} ${subject}`));
}

export function hasNotes({ difference }: Judgement): boolean {
  return !!difference?.patch?.notes.length;
}

/** Those that patch notes above them leave to be said. */
export function untoldFindings(judgement: Judgement, findings = judgement.findings): Finding[] {
  return hasNotes(judgement) ? findings.filter((finding) => !isToldByNotes(finding)) : findings;
}

export function othersWords({ others, isKnownAlike }: Group, most = MOST_OTHERS): Words {
  const count = counted(others.length, "more scenario");
  return [
    isKnownAlike ? `The same in ${count}: ` : `Also changed, perhaps in other ways, in ${count}: `,
    ...scenarioWords(others, most),
  ];
}

/** One change, a paragraph at a time. Its findings come first. Unless it `isFull`, it leaves out what patch notes say. */
export function changeParagraphs(invocation: Invocation, group: Group, isFull = false): Block[][] {
  const { name, judgement, others } = group;
  const { before, after, difference, noDifference } = judgement;
  const shown = (findings: Finding[]): Finding[] => {
    const untold = untoldFindings(judgement, findings);
    return isFull ? [...untold, ...without(findings, untold)] : untold;
  };
  const ownFindings = group.ownFindings.filter(({ finding }) => shown([finding]).length > 0);
  const isShownBelow = ({ topic }: Finding): boolean => topic === "corpus" && !!difference?.state;
  const unshown = ownFindings.length - MOST_OWN_FINDINGS;
  return [
    shown(judgement.findings).map((finding) =>
      findingBlock(invocation, name, isShownBelow(finding) ? { ...finding, trace: undefined } : finding),
    ),
    difference ? differenceBlocks(invocation, name, difference, !isFull && hasNotes(judgement)) : [],
    noDifference ? `No patch notes: ${noDifference}`.split("\n").map((line) => aside(line)) : [],
    before && after && !isStopped(after) ? [{ kind: "depths", before, after }] : [],
    [
      ...(others.length > 0 ? [says(...othersWords(group, isFull ? Infinity : MOST_OTHERS))] : []),
      ...ownFindings
        .slice(0, MOST_OWN_FINDINGS)
        .map(({ name, finding }) => findingBlock(invocation, name, finding, [{ scenario: name }, ": "])),
      ...(unshown > 0 ? [says(`and ${counted(unshown, "more finding")}: name a scenario to see all of its own`)] : []),
    ],
  ];
}
