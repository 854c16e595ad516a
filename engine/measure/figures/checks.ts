import { promisesOf } from "../../rules/rules.js";
import { mapRecord, onlyIn, without } from "../../util/data.js";
import { named } from "../../util/schema.js";
import { quoted, within, wrappedList } from "../../util/text.js";
import { coveredDepth, type Extent, type Sides } from "../depths.js";
import { type Finding, settingChange } from "../finding.js";
import { namesSchema, type Played, type Reach, type Recorded, type Row, reachSchema } from "../parts.js";

const heldSchema = named(
  reachSchema.refine(({ count, firstDepth }) => count === 0 && firstDepth === null, "expected a check that held"),
);

export const shape = {
  never: heldSchema,
  everyStep: heldSchema,
  promises: namesSchema.optional(),
  untested: namesSchema.optional(),
};
type Figures = Recorded<typeof shape>;

export function measure({ game, graph, untested }: Played): Figures {
  const violations = game.faults.violations().flatMap(({ violation, source }) => (source ? [] : violation));
  const failures = (kind: "never" | "everyStep"): Record<string, Reach> =>
    mapRecord<unknown, Reach>(game.rules[kind], (_, check) => {
      const violation = violations.find((other) => other.kind === kind && other.check === check);
      const count = graph.total.checks.faults.get(`${kind} ${check}`)?.count ?? Number(violation !== undefined);
      return { count, firstDepth: violation?.trace?.length ?? null };
    });
  const promises = promisesOf(game.rules);
  return {
    never: failures("never"),
    everyStep: failures("everyStep"),
    ...(promises.length > 0 && { promises }),
    ...(untested.length > 0 && { untested }),
  };
}

export function compare({ before, after }: Sides<Figures>): Finding[] {
  const [made, makes] = [before.promises ?? [], after.promises ?? []];
  return [
    ...(["never", "everyStep"] as const).flatMap((kind) => checkChanges(kind, before[kind], after[kind])),
    ...without(made, makes).map((part) =>
      settingChange(true, part, `\`${part}\` was removed, so it is no longer checked`),
    ),
    ...without(made, before.untested ?? [])
      .filter((part) => after.untested?.includes(part))
      .map((part) => settingChange(true, part, `\`${part}\` no longer finds anything to check`)),
    ...without(makes, made).map((part) => settingChange(false, part, `\`${part}\` was added`)),
  ];
}

export function checkChanges(kind: string, before: object, after: object): Finding[] {
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  return [
    ...(removed.length > 0
      ? [settingChange(true, `${kind} ${removed}`, `removed from \`${kind}\`: ${quoted(removed)}`)]
      : []),
    ...(added.length > 0 ? [settingChange(false, `${kind} added`, `added to \`${kind}\`: ${quoted(added)}`)] : []),
  ];
}

export function rows(baseline: Extent & Figures): Row[] {
  const held = (kind: "never" | "everyStep", verb: string): Row => {
    const names = Object.keys(baseline[kind]).filter((name) => baseline[kind][name].count === 0);
    return [kind, ...(names.length > 0 ? wrappedList(`${verb}${within(coveredDepth(baseline))}:`, names, 12) : [])];
  };
  return [
    held("never", "not reached"),
    held("everyStep", "held"),
    ["promises", ...(baseline.promises ? [`checked: ${baseline.promises.join(", ")}`] : [])],
  ];
}
