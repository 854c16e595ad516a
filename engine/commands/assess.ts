import type { Baseline } from "../baseline/baseline.js";
import { parseStore } from "../baseline/files.js";
import type { Store, Stored } from "../baseline/stored.js";
import { upgradeNotes } from "../baseline/upgrade.js";
import { coverageGaps, gapViolations, usedItems } from "../compare/gaps.js";
import { judge } from "../compare/judge.js";
import type { Judgements } from "../compare/judgement.js";
import { afterRenames } from "../compare/renames.js";
import type { GateResult } from "../compare/result.js";
import type { Warning } from "../compare/warning.js";
import { isStopped } from "../measure/depths.js";
import { withSource } from "../play/fault-list.js";
import { knownName } from "../play/known.js";
import { select } from "../project/selection.js";
import { readBaselineFiles } from "../project/store.js";
import { sortedRecord, without } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { LIMITS } from "../util/limits.js";
import { type Measured, type MeasureOptions, measureScenario, measureScenarios } from "./measure.js";
import { afterAdoptions } from "./orphans.js";
import type { Project } from "./project.js";
import { type News, topUp } from "./top-up.js";

export interface AssessOptions extends MeasureOptions {
  /** Takes a damaged baseline for a missing one, and judges the corpus as it is topped up. */
  regenerates?: boolean;
  /** What to top the corpus up for. */
  news?: News;
}

export interface Assessment {
  result: GateResult;
  /** With renamed scenarios under their new names, as is `base`. */
  store: Store;
  base: Store;
  measured: Map<string, Measured>;
  isSelected(name: string): boolean;
}

export function readStore({ root, names }: Project): Store {
  return parseStore(readBaselineFiles(root), (name) => names.includes(name));
}

/** Measures the selected scenarios and judges them against the baselines on disk. End with `withFaults`. */
export async function assess(project: Project, options: AssessOptions, committed?: Store): Promise<Assessment> {
  const { names: all, runner } = project;
  let [store, base] = [readStore(project), committed ?? new Map<string, Stored>()];
  const isSelected = select(options, all, [...store.keys(), ...base.keys()]);
  const damages = [...store].flatMap(([name, { damage }]) => (damage && isSelected(name) ? [damage] : []));
  if (damages.length > 0 && !options.regenerates) throw new RulegateError(damages.join("\n"));

  const { thorough } = options;
  const usedElsewhere = (name: string): string[] | undefined => {
    if (!store.get(name)?.corpus || !runner.info(name).policy.requireCoverage) return undefined;
    const others = [...store].flatMap(([other, { baseline }]) => (other !== name && baseline) || []);
    return others.flatMap((baseline) => [...usedItems(baseline).keys()]);
  };
  const measure = async (name: string): Promise<Measured> => {
    const { pins, corpus, baseline } = store.get(name) ?? {};
    // If it has changed, its graph spares the patch notes a second search.
    const keepsGraph = (baseline?.moves.total ?? Infinity) <= LIMITS.unaskedEdges;
    const job = { thorough, pins, corpus, keepsGraph, usedElsewhere: usedElsewhere(name) };
    const olds = [store.get(name), base.get(name)];
    const measured = await measureScenario(project, name, job, olds[0], committed && (olds[1] ?? { pins: {} }));
    const isChanged = (old: Stored | undefined): boolean =>
      !!old && judge(old, measured.baseline, [], measured.older).verdict !== "same";
    if (measured.graph && olds.some(isChanged)) project.searches.set(name, measured);
    return { ...measured, graph: undefined };
  };
  // Only their figures tell whether new scenarios are renamed ones, whichever of them are selected.
  const hasOrphans = without([...store.keys(), ...base.keys()], all).length > 0;
  const added = await measureScenarios(hasOrphans ? all.filter((name) => !store.get(name)?.baseline) : [], measure);
  const today = new Map(all.map((name) => [name, added.get(name)?.baseline ?? store.get(name)?.baseline]));
  [store, base] = [afterRenames(store, today), afterRenames(base, today)];
  store = await afterAdoptions(project, store, isSelected);
  const measured = await measureScenarios(all.filter(isSelected), async (name) => {
    const isRenamed = [store, base].some(
      (side) => side.get(name)?.renamedFrom !== undefined || side.get(name)?.adopted,
    );
    return (!isRenamed && added.get(name)) || measure(name);
  });
  // Scenarios that were not run still count towards coverage, by their baselines.
  const baselines = project.names.flatMap((name): Baseline[] => {
    const fresh = measured.get(name)?.baseline;
    const baseline = fresh && !isStopped(fresh) ? fresh : store.get(name)?.baseline;
    return baseline ? [baseline] : [];
  });
  const toppedUp = options.news ? await topUp(project, measured, baselines, options.news) : new Map<string, Baseline>();
  for (const [name, baseline] of options.regenerates ? toppedUp : [])
    Object.assign(measured.get(name)?.baseline ?? {}, baseline);
  const gaps = coverageGaps(baselines);
  const ofGaps = gapViolations(sortedRecord([...measured].map(([name, { baseline }]) => [name, baseline])), gaps);
  const names = new Set([...measured.keys(), ...[...store.keys()].filter(isSelected)]);
  const scenarios: Judgements = sortedRecord(
    [...names].map((name) => {
      const fresh = measured.get(name);
      // Those of further play wait until they are held against the old rules.
      const sure = runner
        .faultsOf(name)
        .violations(() => true)
        .map(withSource);
      const violations = [...sure, ...(ofGaps.get(name) ?? [])];
      const { auditedMerges } = fresh?.measures ?? {};
      return [
        name,
        {
          ...judge(store.get(name), fresh?.baseline, violations, fresh?.older),
          ...(auditedMerges !== undefined && { auditedMerges }),
          ...(toppedUp.has(name) && !options.regenerates && { toppedUp: toppedUp.get(name) }),
        },
      ];
    }),
  );
  const warnings = [
    ...warningsOf(project, measured, baselines),
    ...upgradeWarnings(scenarios),
    ...topUpWarnings(scenarios),
  ];
  const passed = Object.values(scenarios).every(({ verdict }) => verdict === "same");
  return { result: { passed, scenarios, gaps, warnings }, store, base, measured, isSelected };
}

/** A `known` entry is stale only if it fires in none of `baselines`, and on no stored line. */
export function warningsOf(
  { runner }: Project,
  measured: Map<string, Measured>,
  baselines: readonly Baseline[] = [],
): Warning[] {
  const fired = new Set([
    ...baselines.flatMap(({ known }) => known.filter(({ count }) => count > 0).map(knownName)),
    ...[...measured.keys()].flatMap((name) => [...runner.faultsOf(name).fired.keys()]),
  ]);
  return [...measured].flatMap(([scenario, { measures, baseline }]) => {
    // An entry for a check that still fails is not stale: it only does not cover that failure.
    const failing = runner
      .faultsOf(scenario)
      .violations()
      .map(({ violation }) => violation.check);
    const unmet = new Set(baseline.known.filter(({ causes }) => causes?.length === 0).map(knownName));
    const stale = without(measures.known.filter(({ check }) => !failing.includes(check)).map(knownName), fired).map(
      (name) =>
        unmet.has(name)
          ? `The known violation ${name} has not been met, so it excuses nothing yet. Give it a \`message\`, run \`rulegate fuzz\` to meet it, or remove it.`
          : `The known violation ${name} no longer fires. Remove it from \`known\`.`,
    );
    return [...measures.warnings, ...stale].map((message) => ({ scenario, message }));
  });
}

export const UPGRADE_WARNING =
  "The files hold less than today's would. `rulegate update` will upgrade them, and needs no approval for that.";

function upgradeWarnings(judgements: Judgements): Warning[] {
  return Object.entries(judgements).flatMap(([scenario, judgement]) => {
    const { upgradedFrom } = judgement;
    return (upgradedFrom ? [UPGRADE_WARNING, ...upgradeNotes(upgradedFrom, judgement)] : []).map((message) => ({
      scenario,
      message,
    }));
  });
}

function topUpWarnings(judgements: Judgements): Warning[] {
  const message = "No stored line plays some of what is new. An update adds lines that do, and so guards it.";
  return Object.entries(judgements).flatMap(([scenario, { toppedUp }]) => (toppedUp ? [{ scenario, message }] : []));
}
