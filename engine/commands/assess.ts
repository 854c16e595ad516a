import type { Baseline } from "../baseline/baseline.js";
import { parseStore, type Store } from "../baseline/files.js";
import { coverageGaps, gapViolations } from "../compare/gaps.js";
import { judge } from "../compare/judge.js";
import type { Judgements } from "../compare/judgement.js";
import type { GateResult, Warning } from "../compare/result.js";
import { isStopped } from "../measure/depths.js";
import { knownName } from "../measure/figures/known.js";
import { select } from "../project/selection.js";
import { readBaselineFiles } from "../project/store.js";
import { sortedRecord } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { type Measured, type MeasureOptions, measureScenarios } from "./explore.js";
import type { Project } from "./project.js";

export interface AssessOptions extends MeasureOptions {
  /** Takes a damaged baseline for a missing one. */
  regenerates?: boolean;
}

export interface Assessment {
  result: GateResult;
  store: Store;
  measured: Map<string, Measured>;
  isSelected(name: string): boolean;
}

export function readStore({ root, names }: Project): Store {
  return parseStore(readBaselineFiles(root), (name) => names.includes(name));
}

/** Measures the selected scenarios and judges them against the baselines on disk. */
export async function assess(
  project: Project,
  options: AssessOptions,
  alsoKnown: Iterable<string> = [],
): Promise<Assessment> {
  const store = readStore(project);
  const isSelected = select(options, project.names, [...store.keys(), ...alsoKnown]);
  const damages = [...store].flatMap(([name, { damage }]) => (damage && isSelected(name) ? [damage] : []));
  if (damages.length > 0 && !options.regenerates) throw new RulegateError(damages.join("\n"));

  const { thorough } = options;
  const measured = await measureScenarios(project, project.names.filter(isSelected), (name) => ({
    thorough,
    pins: store.get(name)?.pins,
  }));
  // Scenarios that were not run still count towards coverage, by their baselines.
  const baselines = project.names.flatMap((name): Baseline[] => {
    const fresh = measured.get(name)?.baseline;
    const baseline = fresh && !isStopped(fresh) ? fresh : store.get(name)?.baseline;
    return baseline ? [baseline] : [];
  });
  const gaps = coverageGaps(baselines);
  const names = new Set([...measured.keys(), ...[...store.keys()].filter(isSelected)]);
  const scenarios: Judgements = sortedRecord(
    [...names].map((name) => {
      const fresh = measured.get(name);
      const violations = fresh ? [...fresh.measurement.violations, ...gapViolations(fresh.baseline, gaps)] : [];
      const judgement = judge(store.get(name), fresh?.baseline, violations);
      for (const [at, replay] of (fresh?.replays ?? []).entries()) if (replay) judgement.findings[at].replay = replay;
      return [name, judgement];
    }),
  );
  const passed = Object.values(scenarios).every(({ verdict }) => verdict === "same");
  return { result: { passed, scenarios, gaps, warnings: warningsOf(measured) }, store, measured, isSelected };
}

export function warningsOf(measured: Map<string, Measured>): Warning[] {
  return [...measured].flatMap(([scenario, { measurement }]) => {
    const idle = measurement.known.filter(({ count }) => count === 0);
    const stale = idle.map(
      (entry) => `The known violation ${knownName(entry)} no longer fires. Remove it from \`known\`.`,
    );
    return [...measurement.warnings, ...stale].map((message) => ({ scenario, message }));
  });
}
