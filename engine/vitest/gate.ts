import { readFileSync } from "node:fs";
import { basename, dirname, extname, relative } from "node:path";
import picocolors from "picocolors";
import { beforeEach, describe, expect, test } from "vitest";
import { assess } from "../commands/assess.js";
import { explainChanges } from "../commands/explain/explain.js";
import { withFaults } from "../commands/faults.js";
import { localInvocation } from "../commands/invocation.js";
import { withProject } from "../commands/project.js";
import { record } from "../commands/update.js";
import type { Judgement, Judgements } from "../compare/judgement.js";
import { isStopped } from "../measure/depths.js";
import type { Finding, Topic } from "../measure/finding.js";
import { findConfig, isNearestConfig, nearestConfig } from "../project/locate.js";
import { select } from "../project/selection.js";
import { suiteImportOf } from "../project/templates.js";
import { updateCommand } from "../report/model/advice.js";
import { groupLines, noteLines } from "../report/terminal/changes.js";
import { warningLines } from "../report/terminal/gate.js";
import { spaced, type Terminal } from "../report/terminal/layout.js";
import { own } from "../util/data.js";
import { pathFrom } from "../util/paths.js";

export interface GateOptions {
  /** A path. Default: the nearest rulegate.config.ts above the test file, or else above the working directory. */
  config?: string;
  /** Names, families or globs. Default: all. */
  scenarios?: readonly string[];
}

const FIGURES: Record<string, readonly Topic[]> = {
  "states per depth": ["states", "outcomes"],
  "legal sequences per depth": ["sequences"],
  entropies: ["entropy"],
  "truncation flags": ["truncation"],
  fingerprints: ["fingerprints"],
};
const THE_REST = "every other check and figure";
// Scenarios keep their own time limits.
const NO_TIMEOUT = 2 ** 31 - 1;
const CI_VARIABLES = ["CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"];

/** Declares the tests that hold each scenario against its baseline. Each scenario is explored once. */
export async function gate({ config: named, scenarios }: GateOptions = {}): Promise<void> {
  const config = shortestPath(named === undefined ? configBesideTest() : findConfig(process.cwd(), named));
  const place = { cwd: process.cwd(), config };
  const { root, infos } = await withProject(place, async ({ root, runner, names }) => {
    const isSelected = select({ scenarios }, names);
    return { root, infos: runner.scenarios.filter(({ name }) => isSelected(name)) };
  });
  warnIfUnrelated(findConfig(process.cwd(), config));
  let judgements: Judgements = {};
  let exploring: Promise<Judgements> | undefined;
  const exploreAll = (): Promise<Judgements> =>
    withProject(place, async (project) => {
      const { result } = await assess(project, { scenarios });
      await explainChanges(project, result.scenarios);
      const { scenarios: judged, gaps, warnings } = await withFaults(project, result);
      const notes = warningLines(plainTerminal(config), warnings, gaps);
      if (notes.length > 0) console.warn(notes.join("\n"));
      return judged;
    });
  // Each scenario is recorded by its own first test, so that `-u -t name` leaves the others alone.
  const settled = async (name: string): Promise<Judgement> => {
    const judgement = own(judgements, name) as Judgement;
    if (isToRecord(judgement)) {
      await record(root, { [name]: judgement });
      Object.assign(judgement, { verdict: "same", findings: [], upgradedFrom: undefined });
    }
    return judgement;
  };

  describe("rulegate", () => {
    // Not beforeAll: vitest tells only a test whether it runs with -u, and a failure there would read as skipped tests.
    beforeEach(async () => {
      exploring ??= exploreAll();
      judgements = await exploring;
    }, NO_TIMEOUT);

    for (const { name, never } of infos) {
      const declare = (title: string, concerns: (finding: Finding) => boolean): void =>
        test(title, async () => demandNone(name, await settled(name), concerns, config));
      const isNever = ({ violation }: Finding, check: string): boolean =>
        violation?.kind === "never" && violation.check === check;
      describe(name, () => {
        for (const check of never) declare(`never ${check}`, (finding) => isNever(finding, check));
        for (const [title, topics] of Object.entries(FIGURES))
          declare(title, ({ topic }) => topic === "scenario" || topics.includes(topic));
        declare(
          THE_REST,
          (finding) =>
            !never.some((check) => isNever(finding, check)) && !Object.values(FIGURES).flat().includes(finding.topic),
        );
      });
    }

    test("every baseline has a scenario", () => {
      for (const [name, judgement] of Object.entries(judgements))
        if (!judgement.after) demandNone(name, judgement, () => true, config);
    });
  });
}

function plainTerminal(config: string | undefined): Terminal {
  return { ...localInvocation(process.cwd(), config), colors: picocolors.createColors(false) };
}

/** `vitest --changed` and `vitest related` would skip a suite that does not import the config. */
function warnIfUnrelated(configPath: string): void {
  const { testPath } = expect.getState();
  if (!testPath) return;
  const stem = basename(configPath, extname(configPath));
  const imports = readFileSync(testPath, "utf8").match(/(?:import|from)\s*\(?\s*["'][^"']*/g) ?? [];
  if (imports.some((text) => text.includes(stem))) return;
  const path = pathFrom(dirname(testPath), configPath).replace(/^(?!\.\.\/)/, "./");
  console.warn(
    `\`vitest --changed\` would skip this gate. Add these lines to ${basename(testPath)}:\n${suiteImportOf(path)}`,
  );
}

/** In a monorepo vitest may start far above the test's own project. */
function configBesideTest(): string | undefined {
  const { testPath } = expect.getState();
  return testPath ? nearestConfig(dirname(testPath)) : undefined;
}

/** The config as a printed command should name it: not at all, if the command would find it anyway. */
function shortestPath(config: string | undefined): string | undefined {
  return config === undefined || isNearestConfig(process.cwd(), config) ? undefined : relative(process.cwd(), config);
}

/** Only `vitest -u` writes, never in CI, and only drift or a new baseline. */
function isToRecord({ verdict, upgradedFrom }: Judgement): boolean {
  const isCi = CI_VARIABLES.some((name) => !/^(|0|false)$/i.test(process.env[name] ?? ""));
  const isUpdating = !isCi && expect.getState().snapshotState.snapshotUpdateState === "all";
  return isUpdating && (verdict === "drift" || verdict === "new" || (verdict === "same" && !!upgradedFrom));
}

function demandNone(
  name: string,
  judgement: Judgement,
  concerns: (finding: Finding) => boolean,
  config: string | undefined,
): void {
  // A run that was stopped has shown nothing to hold.
  const findings =
    judgement.after && isStopped(judgement.after) ? judgement.findings : judgement.findings.filter(concerns);
  const terminal = plainTerminal(config);
  const update = updateCommand(terminal, { [name]: judgement }, [name]);
  const group = { name, judgement: { ...judgement, findings }, others: [], ownFindings: [] };
  const lines = spaced([noteLines(terminal, { [name]: judgement }), groupLines(terminal, group, "✗")]);
  if (findings.length > 0)
    expect.fail([...lines, ...(update ? ["", `If the change is meant, record it: ${update}`] : [])].join("\n"));
  expect(findings).toHaveLength(0);
}
