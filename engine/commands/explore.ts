import type { Measurement } from "../measure/measurement.js";
import { measurementOf } from "../measure/measurement.js";
import { select } from "../project/selection.js";
import type { Verdicts } from "./faults.js";
import { judgeFaults } from "./faults.js";
import type { Measured, MeasureOptions } from "./measure.js";
import { measureScenario, measureScenarios } from "./measure.js";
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
