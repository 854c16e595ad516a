import { type Measurement, measurementOf } from "../measure/measurement.js";
import { select } from "../project/selection.js";
import { judgeFaults, type Verdicts } from "./faults.js";
import { type Measured, type MeasureOptions, measureScenario, measureScenarios } from "./measure.js";
import type { Project } from "./project.js";

export interface Explored extends Measured, Verdicts {
  measurement: Measurement;
}

/** Measures the selected scenarios, and holds them against nothing. */
export function exploreSelected(project: Project, options: MeasureOptions): Promise<Map<string, Explored>> {
  return measureScenarios(project.names.filter(select(options, project.names)), async (name) => {
    const measured = await measureScenario(project, name, { thorough: options.thorough });
    const verdicts = await judgeFaults(project, name);
    const measurement = measurementOf(measured.measures, verdicts.violations, project.runner.faultsOf(name).warnings);
    return { ...measured, ...verdicts, measurement };
  });
}
