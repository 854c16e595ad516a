import type { Difference, Divergence } from "../../compare/difference.js";
import { byGravity, gravest, type Judgement } from "../../compare/judgement.js";
import type { PatchNote } from "../../compare/notes/note.js";
import { type Noted, type NoteRow, noteRows } from "../../compare/notes/rows.js";
import type { GateResult } from "../../compare/result.js";
import type { ClimbResult } from "../../fuzz/climb/result.js";
import type { AuditedReplay } from "../../lines/replay.js";
import { type Finding, sentenceOf } from "../../measure/finding.js";
import { originOf } from "../../play/line.js";
import { namesIn, own, sortedRecord } from "../../util/data.js";
import { warningText } from "../model/advice.js";
import { divergenceChanges, fieldChanges } from "../model/fields.js";
import { noteWords } from "../model/note-words.js";
import { noteCaveats, reviewedIn } from "../model/notes.js";

// What `--json` prints. Programs rely on every key here, so keys may be added but never changed.

function findingsJson(
  judgement: Judgement | undefined,
  against: "baseline" | "base",
): (Pick<Finding, "verdict"> & Record<string, unknown>)[] {
  const { findings = [], difference } = judgement ?? {};
  const [stateTrace, playTrace] = [difference?.state?.trace, difference?.play?.trace];
  const traceFor = ({ topic, trace, subject }: Finding): string[] | undefined => {
    if (topic === "corpus" && trace && difference?.isOnLine) return stateTrace;
    if (topic === "sequences") return playTrace ?? stateTrace;
    return topic === "states" || topic === "fingerprints" || (topic === "samples" && subject === "lines")
      ? stateTrace
      : undefined;
  };
  return findings.map((finding) => {
    const { verdict, cause, violation } = finding;
    const shared = finding.trace && finding.topic !== "corpus" ? undefined : traceFor(finding);
    const [trace, origin] = [shared ?? finding.trace, originOf((shared ? difference?.state : finding) ?? {})];
    const isOldTrace = shared ? undefined : finding.isOldTrace;
    const { check, otherTrace, otherOrigin, toLoop, loop, gain, where, output, fix } = violation ?? {};
    return {
      verdict,
      message: sentenceOf(finding),
      cause,
      trace,
      ...origin,
      isOldTrace,
      against,
      check,
      otherTrace,
      otherOrigin,
      toLoop,
      loop,
      gain,
      where,
      output,
      fix,
    };
  });
}

export function noteJson(row: PatchNote & Partial<NoteRow>): object {
  const { kind, move, moves = [move], effects, where, delay, isInferred, scenarios, trace } = row;
  const text = noteWords(row).join(": ");
  return {
    kind,
    text,
    moves: moves.length === 1 && move === "" ? [] : moves,
    effects,
    where,
    delay,
    isInferred,
    scenarios,
    trace,
    ...originOf(row),
  };
}

export function patchNotesJson(judgements: Noted): object {
  return { patchNotes: noteRows(judgements).map(noteJson), patchNoteCaveats: noteCaveats(judgements) };
}

export function gateJson(result: GateResult): object {
  const { passed, scenarios, base, gaps, warnings, coverage } = result;
  const entries = namesIn(scenarios, base?.scenarios ?? {}).map((name) => {
    const [now, againstBase] = [own(scenarios, name), own(base?.scenarios, name)];
    const findings = [...findingsJson(now, "baseline"), ...findingsJson(againstBase, "base")].sort(byGravity);
    const difference = now?.difference ?? againstBase?.difference;
    return [name, { verdict: gravest(findings), findings, ...(difference && tracesJson(difference)) }] as const;
  });
  const baseJson = base && {
    ref: base.ref,
    needsApproval: base.needsApproval,
    approvalCode: base.approvalCode ?? null,
  };
  return {
    passed,
    ...patchNotesJson(reviewedIn(result)),
    scenarios: sortedRecord(entries),
    base: baseJson,
    gaps,
    warnings: warnings.map(({ isToReplay, ...warning }) => ({
      ...warning,
      message: warningText({}, { ...warning, isToReplay }),
    })),
    coverage,
  };
}

function tracesJson({ state, play }: Difference): object {
  return { stateTrace: state?.trace ?? null, playTrace: play?.trace ?? null, ...originOf(state ?? {}) };
}

export function differenceJson(difference: Difference | { onlyIn: string }): object {
  if ("onlyIn" in difference) return { stateTrace: null, playTrace: null, ...difference };
  const divergenceJson = (divergence: Divergence | null): object | null =>
    divergence && {
      onlyOld: divergence.onlyBefore,
      onlyNew: divergence.onlyAfter,
      terms: divergence.terms,
      bounds: divergence.bounds,
      players: divergence.players,
      fields: divergenceChanges(divergence),
    };
  const { state, play, pairs, depth, isBranchCut, lines, huntedSteps } = difference;
  return {
    ...tracesJson(difference),
    state: divergenceJson(state),
    play: divergenceJson(play),
    violations: difference.violations,
    recorded: difference.recorded && {
      ...difference.recorded,
      groups: difference.recorded.groups.map(({ note, ...group }) => ({
        ...group,
        kind: note?.kind ?? null,
        move: note?.move ?? null,
      })),
    },
    warnings: difference.warnings?.map((warning) => warningText({}, warning)),
    searched: { pairs, depth, isBranchCut, lines, huntedSteps },
  };
}

export function replayJson(scenario: string, { steps, refused, legal, violations }: AuditedReplay): object {
  return {
    scenario,
    steps: steps.map((step, at) => ({
      label: step.label ?? null,
      fields: step.fields,
      changed: at === 0 ? [] : fieldChanges(steps[at - 1], step).map(({ path }) => path),
      outcome: step.outcome ?? null,
    })),
    refused: refused ?? null,
    legal,
    violations,
  };
}

export function climbJson({ replays: _replays, bookPath, book, best = null, ...rest }: ClimbResult): object {
  return { passed: rest.violations.length === 0, ...rest, best, book: { path: bookPath, ...book } };
}
