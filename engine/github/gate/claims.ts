import * as z from "zod";
import { type Baseline, withListed } from "../../baseline/baseline.js";
import { makeFiles, parseStore } from "../../baseline/files.js";
import { validateScenarioNames } from "../../baseline/names.js";
import { gravest, type Judgement, type Judgements, judgementOf } from "../../compare/judgement.js";
import { NOTE_KINDS } from "../../compare/notes/note.js";
import type { Warning } from "../../compare/warning.js";
import { VERDICTS } from "../../measure/finding.js";
import { mapRecord } from "../../util/data.js";
import { messageOf, RulegateError } from "../../util/errors.js";
import { named, validate } from "../../util/schema.js";

/** What the project's own rulegate says that it found. The pull request's code may have written any of it. */
export interface Claims {
  /** Each `after` is a valid baseline. Each `before` is unchecked, and only good for comparing. */
  scenarios: Judgements;
  /** Traces against the base. */
  differences: Record<string, Pick<Judgement, "difference" | "noDifference" | "examples">>;
  warnings: Warning[];
}

const text = z.string();
const texts = z.array(text);
const lineNumber = z.int().min(1).optional();

// Only what a report reads is checked. Other keys are let be, so that the project's rulegate may be a little newer.
const replay = z.object({ steps: z.array(z.object({ fields: named(text), outcome: text.optional() })) }).optional();
const figure = z.number().nullable();
const divergence = z
  .object({
    trace: texts,
    onlyBefore: texts,
    onlyAfter: texts,
    terms: z.array(z.object({ label: text, term: text, before: figure, after: figure })),
    bounds: z
      .array(z.object({ choice: text, bound: text, before: text.optional(), after: text.optional() }))
      .optional(),
    before: replay,
    after: replay,
  })
  .nullable();
const finding = z.object({
  verdict: z.enum(VERDICTS).exclude(["same"]),
  topic: text,
  subject: text,
  message: text,
  cause: text.optional(),
  trace: texts.optional(),
  violation: z.object({ trace: texts, otherTrace: texts, where: text, fix: text }).partial().optional(),
  replay,
});
const notes = z.array(
  z.object({
    kind: z.enum(NOTE_KINDS),
    move: text,
    effects: z.array(
      z.object({
        field: text,
        player: text.optional(),
        from: text.optional(),
        before: text.optional(),
        after: text.optional(),
      }),
    ),
    moves: texts.optional(),
    where: text.optional(),
    delay: z.number().optional(),
    variants: texts,
    trace: texts,
    seed: z.number().optional(),
  }),
);
const patch = z.object({ notes, consequences: texts.optional(), importDraws: z.array(z.number()).optional() });
const judgement = z.object({
  examples: notes.optional(),
  renamedFrom: text.optional(),
  upgradedFrom: z.int().optional(),
  branchShare: z.int().min(0).max(100).optional(),
  auditedMerges: z.number().min(0).max(1).optional(),
  adopted: texts.optional(),
  rewritten: texts.optional(),
  olderLosses: z.array(finding).optional(),
  findings: z.array(finding),
  difference: z.object({ state: divergence, play: divergence, depth: figure, patch: patch.optional() }).optional(),
  noDifference: text.optional(),
});
const resultSchema = z.object({
  passed: z.boolean(),
  scenarios: named(judgement),
  base: z.object({ scenarios: named(judgement), needsApproval: texts }).optional(),
  warnings: z.array(
    z.object({
      message: text,
      scenario: text.optional(),
      file: text.optional(),
      line: lineNumber,
      endLine: lineNumber,
      trace: texts.optional(),
    }),
  ),
});

/** The baseline as it would be read back from its files, which is the only form that is judged or committed. */
function asStored(name: string, baseline: Baseline): Baseline {
  const files = [...makeFiles(name, baseline)].flatMap(([path, content]) =>
    content === undefined ? [] : [[path, Buffer.from(content)] as const],
  );
  const stored = parseStore(new Map(files), () => true).get(name);
  if (!stored?.baseline) throw new RulegateError(`the figures of "${name}" are not a valid baseline.`);
  return withListed(stored.baseline, baseline);
}

/** What explains a judgement, and has no part in its verdict. */
export function explanationOf({ difference, noDifference, examples }: Judgement): Claims["differences"][string] {
  return { difference, noDifference, examples };
}

/** What only a run of the rules can tell, and the files do not hold. */
export function asideOf({
  branchShare,
  auditedMerges,
  rewritten,
  olderLosses,
  toppedUp,
}: Judgement): Partial<Judgement> {
  return { branchShare, auditedMerges, rewritten, olderLosses, toppedUp };
}

function checked(claimed: Judgement, name: string): Judgement {
  const { findings, before, after, older, upgradedFrom, renamedFrom, adopted } = claimed;
  validateScenarioNames(adopted ?? []);
  if (renamedFrom !== undefined) validateScenarioNames([renamedFrom]);
  // A run with a violation may have been stopped, and has no valid baseline.
  const isViolated = findings.some(({ verdict }) => verdict === "violation");
  const valid = after && !isViolated ? asStored(name, after) : undefined;
  const upgrade = valid && { older: older && asStored(name, older), upgradedFrom };
  return judgementOf(findings, {
    before,
    after: valid,
    ...upgrade,
    renamedFrom,
    adopted,
    ...asideOf(claimed),
    toppedUp: valid && claimed.toppedUp && asStored(name, claimed.toppedUp),
    ...explanationOf(claimed),
  });
}

export function parseClaims(result: unknown): Claims {
  try {
    validate(resultSchema, result, "result");
    validateScenarioNames(Object.keys(result.scenarios));
    const scenarios = mapRecord(result.scenarios as Judgements, checked);
    const judgements = Object.values(scenarios);
    if (judgements.length === 0) throw new RulegateError("it has no scenario.");
    if (!result.passed && !result.base?.needsApproval.length && gravest(judgements) === "same")
      throw new RulegateError("it failed, for no reason that this Action knows.");
    const differences = mapRecord(result.base?.scenarios as Judgements, explanationOf);
    return { scenarios, differences, warnings: result.warnings };
  } catch (error) {
    throw new RulegateError(
      `The measurement cannot be used: ${messageOf(error)} The project's rulegate and this Action must be of one version.`,
    );
  }
}
