import * as z from "zod";
import { validateScenarioNames } from "../baseline/names.js";
import {
  type Options,
  optionShape,
  type Settings,
  secondsFor,
  settingsOf,
  validateKnown,
  validateNames,
} from "../measure/options.js";
import { type Policy, policyOf } from "../measure/policy.js";
import { type Known, knownName } from "../play/known.js";
import { engineOf } from "../rules/external/engine.js";
import { connect } from "../rules/external/external.js";
import type { AnyRules } from "../rules/rules.js";
import { checkNames, validateRules } from "../rules/validate.js";
import { compareText, isObject, mapRecord } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { exactly, pathText, validate } from "../util/schema.js";

/** One rule set from one start. */
// biome-ignore lint/suspicious/noExplicitAny: one config holds rules of many state types
export interface Scenario extends Options<any, any> {
  rules: AnyRules;
}

export interface Config {
  /** A name may hold `/`, which makes a family. */
  scenarios: Record<string, Scenario>;
  policy?: Partial<Policy>;
  /** Globs from the config's folder: the code to cover. Default: all that runs during play. */
  source?: readonly string[];
  /** Violations that the team knows of, for every scenario that has the check. */
  known?: readonly Known[];
  /** Gives each scenario a process of its own, for rules that keep state inside a package. Default: false. */
  isolate?: boolean;
}

/** Returns its argument, and checks its type. */
export function defineConfig(config: Config): Config {
  return config;
}

/** What can be known of a scenario outside the process that runs it. */
export interface ScenarioInfo {
  name: string;
  settings: Settings;
  policy: Policy;
  timeoutSeconds: number;
  /** The names of the rules' checks, metrics and bots. */
  never: string[];
  metrics: string[];
  bots: string[];
  /** The items of their `covers`, by list. */
  items: Record<string, readonly string[]>;
  isExternal: boolean;
}

const configSchema = exactly({
  scenarios: z.record(z.string(), exactly({ rules: z.unknown(), ...optionShape })),
  policy: optionShape.policy,
  source: z.array(z.string().min(1)).min(1).optional(),
  known: optionShape.known,
  isolate: z.boolean().optional(),
});

export function validateConfig(config: unknown): asserts config is Config {
  if (!isObject(config))
    throw new RulegateError("it has no default export. Write: export default defineConfig({ scenarios: { … } })");
  for (const [name, scenario] of Object.entries(isObject(config.scenarios) ? config.scenarios : {})) {
    if (isObject(scenario) && "apply" in scenario && !("rules" in scenario)) {
      throw new RulegateError(`${pathText("scenarios", [name])} holds rules, not a scenario. Write: { rules }`);
    }
  }
  validate(configSchema, config as unknown, "");
  const scenarios = Object.entries(mapRecord(config.scenarios as Config["scenarios"], (scenario) => ({ ...scenario })));
  if (scenarios.length === 0) throw new RulegateError("`scenarios` is empty, so there is nothing to gate.");
  validateScenarioNames(scenarios.map(([name]) => name));
  for (const [name, scenario] of scenarios) {
    const at = pathText("scenarios", [name]);
    validateRules(scenario.rules, `${at}.rules`);
    connect(scenario.rules, secondsFor(scenario));
    validateNames(scenario.rules, scenario, at);
  }
  const checks = new Set(scenarios.flatMap(([, { rules }]) => checkNames(rules)));
  validateKnown((config.known ?? []) as Known[], [...checks], "known");
}

/** A scenario, with what the config gives to all. */
export function scenarioIn(config: Config, written: Scenario): Scenario {
  // `rules` may be a getter, which builds them.
  const scenario = { ...written };
  const { known = [], rules } = scenario;
  connect(rules, secondsFor(scenario), scenario.random);
  const shared = (config.known ?? []).filter(
    (entry) => checkNames(rules).includes(entry.check) && !known.map(knownName).includes(knownName(entry)),
  );
  return { ...scenario, known: [...known, ...shared], policy: policyOf(config.policy, scenario.policy) };
}

export function describeConfig(config: Config): ScenarioInfo[] {
  return Object.entries(config.scenarios)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, written]) => [name, scenarioIn(config, written)] as const)
    .map(([name, scenario]) => ({
      name,
      settings: settingsOf(scenario),
      policy: policyOf(config.policy, scenario.policy),
      timeoutSeconds: secondsFor(scenario),
      never: Object.keys(scenario.rules.never ?? {}),
      metrics: Object.keys(scenario.rules.metrics ?? {}),
      bots: Object.keys(scenario.rules.bots ?? {}),
      items: mapRecord(scenario.rules.covers, ({ items }) => [...items]),
      isExternal: engineOf(scenario.rules) !== undefined,
    }));
}
