import * as z from "zod";
import type { FaultList, RecordedFaults } from "../../play/fault-list.js";
import { knownName, matchesGlob } from "../../play/known.js";
import { hasCauses } from "../../play/violation.js";
import { FORBIDDABLE, PROMISE_CHECKS } from "../../rules/misbehaviour.js";
import { compareText, namesIn, own, without } from "../../util/data.js";
import { exactly } from "../../util/schema.js";
import { arrow, counted, quoted } from "../../util/text.js";
import type { Sides } from "../depths.js";
import { type Finding, settingChange } from "../finding.js";
import { countSchema, namesSchema, type Played, type Recorded, type Row } from "../parts.js";
import type { LoopFigures } from "./loops.js";
import type { OutcomeFigures } from "./outcomes.js";

export const shape = {
  known: z.array(
    exactly({
      check: z.string(),
      label: z.string().optional(),
      message: z.string().optional(),
      count: countSchema,
      /** What an entry without a message has excused, as globs. It holds for no other. */
      causes: namesSchema.optional(),
    }),
  ),
  /** Set if a refused move was seen to change the game. */
  refusalChanges: z.literal(true).optional(),
};
type Figures = Recorded<typeof shape>;
type Entry = Figures["known"][number];

export function measure({ options, graph, sampled }: Played): Figures {
  const known = (options.known ?? []).map(({ check, label, message }, entry) => ({
    check,
    ...(label !== undefined && { label }),
    ...(message !== undefined && { message }),
    count: (graph.total.checks.known.get(entry)?.count ?? 0) + (sampled?.knownCounts.get(entry) ?? 0),
  }));
  const order = ({ label, message = "" }: Entry): string => `${label?.length}${label}${message}`;
  return { known: known.sort((a, b) => compareText(a.check, b.check) || compareText(order(a), order(b))) };
}

/** Whether one entry's label matches all that another's does. A `?` does not stand for all that a `*` does. */
function takesIn(wider: string | undefined, label: string | undefined): boolean {
  return matchesGlob(wider, label) && !(wider?.includes("?") && label?.includes("*"));
}

/** Whether an old entry excused all that a new one does. */
function excusedAll(old: Entry, entry: Entry): boolean {
  const messages = old.message === undefined ? old.causes : [`*${old.message}`];
  const wanted = entry.message === undefined ? (entry.causes ?? ["*"]) : [entry.message];
  const hasAll = wanted.every((text) => messages?.some((message) => takesIn(message, text)) ?? true);
  return old.check === entry.check && takesIn(old.label, entry.label) && hasAll;
}

/** What is judged by a baseline when the rules are next played. `learns` lets an entry that has excused nothing take what comes. */
export function recordedFaults({ known, refusalChanges }: Figures, learns = false): RecordedFaults {
  const settled = known.flatMap((entry) =>
    entry.causes && !(learns && entry.causes.length === 0) ? [[knownName(entry), entry.causes] as const] : [],
  );
  return { causes: Object.fromEntries(settled), refusalChanges: !!refusalChanges };
}

/** The figures with what was recorded before, and with what was met where nothing was. */
export function withFaultsMet<Of extends Figures>(figures: Of, faults: FaultList, isWholeGame: boolean): Of {
  const { causes, refusalChanges } = faults.recorded;
  const known = figures.known.map((entry) => {
    const kind = entry.check === "nan" ? "forbid" : "misbehaviour";
    if (entry.message !== undefined || !hasCauses({ kind, check: entry.check })) return entry;
    return {
      ...entry,
      causes: own(causes, knownName(entry)) ?? [...(faults.fired.get(knownName(entry)) ?? [])].sort(compareText),
    };
  });
  const isMet = faults.warnings.some(({ violation }) => violation.check === "refusal-changes");
  // Only a search of the whole game shows that it is gone.
  return { ...figures, known, ...(isMet || (refusalChanges && !isWholeGame) ? { refusalChanges: true } : {}) };
}

/** Whether `known` kept the search from following some move. */
export function isCutByKnown(
  figures: Figures & OutcomeFigures & LoopFigures & Record<"never" | "everyStep", object>,
): boolean {
  const { known, sometimes, alwaysReachable, never, everyStep } = figures;
  const others = [
    "dead-end",
    "lossy-clone",
    "refusal-changes",
    ...PROMISE_CHECKS,
    ...FORBIDDABLE,
    ...Object.keys({ ...sometimes, ...alwaysReachable }),
  ];
  const harmless = without(others, namesIn(never, everyStep));
  return known.some(({ check, count }) => count > 0 && !harmless.includes(check));
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  const findings = after.known.flatMap((entry): Finding[] => {
    const name = knownName(entry);
    const old = before.known.find((other) => knownName(other) === name);
    if (!old) {
      const isNarrower = before.known.some((other) => excusedAll(other, entry));
      return [
        settingChange(
          !isNarrower,
          `known ${name}`,
          `a new \`known\` entry lets ${name} pass (${counted(entry.count, "time")})`,
        ),
      ];
    }
    const causes = without(entry.causes ?? [], old.causes ?? []);
    // `fuzz` may be the first to meet what the entry was written for.
    if (causes.length > 0)
      return [settingChange(!!old.causes?.length, `known ${name}`, `${name} now excuses ${quoted(causes)}`)];
    if (old.count === entry.count) return [];
    const news = entry.count === 0 ? "no longer fires here" : `fires ${arrow(old.count, entry.count)} times`;
    return [settingChange(false, `known ${name}`, `the known violation ${name} ${news}`)];
  });
  const removed = without(before.known.map(knownName), after.known.map(knownName));
  const refusals = `a refused move ${after.refusalChanges ? "now changes" : "no longer changes"} the game`;
  return [
    ...(before.refusalChanges === after.refusalChanges
      ? []
      : [settingChange(!!after.refusalChanges, "refusals", refusals)]),
    ...findings,
    ...removed.map((name) => settingChange(false, `known ${name}`, `${name} is no longer listed as known`)),
  ];
}

export function rows({ known }: Figures): Row[] {
  return [["known", ...known.map((entry) => `${knownName(entry)}: ${counted(entry.count, "time")}`)]];
}
