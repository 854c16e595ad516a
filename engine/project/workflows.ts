import { posix } from "node:path";
import { RulegateError } from "../util/errors.js";
import type { PythonSetup } from "./python.js";

/** Where `init` puts its copy of the Action, from the top of the repository. */
export const ACTION_FOLDER = ".github/actions/rulegate";

export interface WorkflowOptions {
  /** The config's folder, from the top of the repository. Default: the top. */
  workingDirectory?: string;
  /** The command that installs the project's packages. Default: `npm ci`. */
  install?: string;
  /** The folder that it runs in. Default: the config's. */
  installDirectory?: string;
  /** The version of Node that the baselines are recorded with. */
  node?: string;
  /** For an engine in Python. Its folder is from the top of the repository. */
  python?: PythonSetup;
  /** What the rules may need beyond a plain checkout. */
  submodules?: boolean;
  lfs?: boolean;
  /** The branch that pull requests merge into. Default: main. */
  branch?: string;
  /** How many machines share the scenarios. Default: 1. */
  shards?: number;
  /** What `uses:` names. Default: the copy in ACTION_FOLDER. */
  action?: string;
}

type Extras = "python" | "submodules" | "lfs";

interface Setup extends Required<Omit<WorkflowOptions, Extras>>, Pick<WorkflowOptions, Extras> {
  /** Of the gate's workflow, its file and its required check. Each project in a repository has its own. */
  name: string;
}

const expression = (text: string): string => `\${{ ${text} }}`;
const scalar = (text: string): string => (/^[a-z][\w./ -]*[/ ][\w.-]+$/i.test(text) ? text : JSON.stringify(text));

const CHECKOUT = `- uses: actions/checkout@v6
        with:
          persist-credentials: false`;
const MEASUREMENTS = `${expression("runner.temp")}/measurements`;
const DOWNLOAD = `- uses: actions/download-artifact@v8
        with:
          pattern: rulegate-measurement*
          path: ${MEASUREMENTS}`;

/** The line that points a step at the project, unless that is the top. */
function folderLine({ workingDirectory }: Pick<Setup, "workingDirectory">, indent: number): string {
  return workingDirectory === "." ? "" : `\n${" ".repeat(indent)}working-directory: ${scalar(workingDirectory)}`;
}

/** Long enough to read a report and ask for an update. Artifacts count against a quota, and a full one refuses uploads. */
const ARTIFACT_DAYS = 7;

function pythonSteps({ version, usesUv, install, folder }: PythonSetup): string {
  const run = `
      - name: Install the engine's packages
        run: |${install.map((command) => `\n          ${command}`).join("")}${folderLine({ workingDirectory: folder }, 8)}`;
  return `
      - uses: actions/setup-python@v6
        with:
          python-version: ${JSON.stringify(version)}${usesUv ? "\n      - uses: astral-sh/setup-uv@v7" : ""}${install.length > 0 ? run : ""}`;
}

function measureJob(setup: Setup): string {
  const { action, install, shards } = setup;
  const isSharded = shards > 1;
  const part = isSharded ? `-${expression("matrix.shard")}` : "";
  const spread = isSharded
    ? `strategy:
      fail-fast: false
      matrix:
        shard: [${Array.from({ length: shards }, (_, at) => at + 1).join(", ")}]`
    : `outputs:
      report-url: ${expression("steps.report.outputs.artifact-url")}`;
  const shard = isSharded ? `\n          shard: ${expression("matrix.shard")}/${expression("strategy.job-total")}` : "";
  const upload = (name: string, output: string): string =>
    `uses: actions/upload-artifact@v7
        if: ${expression(`!cancelled() && steps.measure.outputs.${output}`)}${name === "measurement" ? "" : "\n        continue-on-error: true"}
        with:
          name: rulegate-${name}${part}
          path: ${expression(`steps.measure.outputs.${output}`)}
          retention-days: ${ARTIFACT_DAYS}
          overwrite: true`;
  const extras = `${setup.submodules ? "\n          submodules: recursive" : ""}${setup.lfs ? "\n          lfs: true" : ""}`;
  return `  # Runs the pull request's code, so it can write nothing.
  measure:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: read
    ${spread}
    steps:
      ${CHECKOUT}${extras}
      - uses: actions/setup-node@v6
        with:
          node-version: ${JSON.stringify(setup.node)}${setup.python ? pythonSteps(setup.python) : ""}
      - run: ${scalar(install)}${folderLine({ workingDirectory: setup.installDirectory }, 8)}
      - id: measure
        uses: ${action}
        with:
          mode: measure${shard}${folderLine(setup, 10)}
      - ${upload("measurement", "measurement-path")}
      - ${upload("baselines", "baselines-path")}
      - id: report
        ${upload("report", "html-report-path")}
`;
}

const TRUSTED_FOLDER = ".rulegate-action";

/** A step that gets the Action from where no fork can change it, and what `uses:` then names. */
function trustedAction(action: string): [step: string, uses: string] {
  if (!action.startsWith("./")) return ["", action];
  const pull = "github.event.pull_request";
  const step = `
      # This job holds a token that can write, so a fork's copy of the Action must not run in it.
      ${CHECKOUT}
          ref: ${expression(`${pull} && ${pull}.head.repo.full_name != github.repository && format('refs/heads/{0}', ${pull}.base.ref) || github.sha`)}
          path: ${TRUSTED_FOLDER}
          sparse-checkout: ${posix.join(action, "action")}`;
  return [step, `./${posix.join(TRUSTED_FOLDER, action).replace(/\/$/, "")}`];
}

/** A check belongs to a commit, not to a pull request. So a pass against one base must not bear the name of another's. */
function checkName(name: string): string {
  const base = "(github.event.merge_group.base_ref || format('refs/heads/{0}', github.event.pull_request.base.ref))";
  return [
    `github.event_name == 'push' && '${name} (push)'`,
    `${base} == format('refs/heads/{0}', github.event.repository.default_branch) && '${name}'`,
    `format('${name} ({0})', ${base})`,
  ].join("\n      || ");
}

function gateWorkflow(setup: Setup): string {
  const { name, shards, branch } = setup;
  const [fetchAction, action] = trustedAction(setup.action);
  const reportUrl =
    shards > 1
      ? `${expression("github.server_url")}/${expression("github.repository")}/actions/runs/${expression("github.run_id")}#artifacts`
      : expression("needs.measure.outputs.report-url");
  return `# Make the job "${name}" a required check. Add no path filter: it would leave that check pending.
name: ${name}
# One commit may head several pull requests, and a comment must start the right one's run again.
run-name: ${expression("github.event.pull_request && format('{0} [PR {1}]', github.event.pull_request.title, github.event.number) || ''")}

on:
  pull_request:
    # "edited" covers a change of base branch.
    types: [opened, synchronize, reopened, edited]
  merge_group:
  # Only branches that pull requests merge into: a push is not judged against a base.
  push:
    branches: [${/^[a-z][\w/-]*$/.test(branch) ? branch : JSON.stringify(branch)}]

concurrency:
  # A run that is started again has a group of its own, or it would cancel that of a newer commit.
  group: ${name}-${expression("github.event.pull_request.number || github.run_id")}-${expression("github.run_attempt == 1 && 'first' || github.sha")}
  # A new title or text is no reason to stop a run.
  cancel-in-progress: ${expression(`github.event.action != 'edited' || github.event.changes.base != null`)}

permissions: {}

jobs:
${measureJob(setup)}
  # Only reads files: it runs none of the pull request's rules or scripts.
  judge:
    # A pass on a push, or against another base, has another name. It must not count for this commit's other pull requests.
    name: >-
      ${expression(checkName(name))}
    needs: measure
    # A skipped job would count as a passed check.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      ${CHECKOUT}${fetchAction}
      ${DOWNLOAD}
      - uses: ${action}
        # A run that was cancelled leaves the report as it is.
        if: needs.measure.result != 'cancelled'
        with:
          mode: judge
          measurements: ${MEASUREMENTS}
          report-url: ${reportUrl}${folderLine(setup, 10)}
      - name: Fail unless all measuring succeeded
        if: needs.measure.result != 'success'
        run: exit 1
`;
}

function commandsWorkflow(setup: Setup): string {
  const { name, action } = setup;
  const target = `${name === "rulegate" ? "" : `\n          workflow: ${name}.yml`}${folderLine(setup, 10)}`;
  return `# Answers "/rulegate approve" and "/rulegate update". It runs from the default branch, and runs no pull request's code.
name: ${name} commands

on:
  issue_comment:
    types: [created, edited, deleted]
  workflow_run:
    workflows: [rulegate review]
    types: [completed]

permissions: {}

jobs:
  respond:
    if: >-
      github.event.workflow_run.conclusion == 'success' || (github.event.issue.pull_request &&
      (contains(github.event.comment.body, '/rulegate') || contains(github.event.changes.body.from, '/rulegate')))
    runs-on: ubuntu-latest
    permissions:
      actions: write
      contents: read
      pull-requests: write
    outputs:
      run-id: ${expression("steps.respond.outputs.run-id")}
    steps:${action.startsWith("./") ? `\n      ${CHECKOUT}` : ""}
      - id: respond
        uses: ${action}
        with:
          mode: respond${target}

  # Commits the baselines that the pull request's own run measured.
  commit:
    needs: respond
    if: needs.respond.outputs.run-id
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: write
      pull-requests: write
    steps:
      ${CHECKOUT}
      ${DOWNLOAD}
          run-id: ${expression("needs.respond.outputs.run-id")}
          github-token: ${expression("github.token")}
      - uses: ${action}
        with:
          mode: commit
          measurements: ${MEASUREMENTS}${target}
`;
}

const REVIEW_WORKFLOW = `# A review of a fork's pull request gets no right to re-run a check. This run's end starts a workflow that has it.
name: rulegate review

on:
  pull_request_review:
    types: [submitted, edited, dismissed]

permissions: {}

jobs:
  relay:
    if: >-
      contains(github.event.review.body, '/rulegate') || contains(github.event.changes.body.from, '/rulegate') ||
      github.event.review.state == 'changes_requested' || github.event.action == 'dismissed'
    runs-on: ubuntu-latest
    steps:
      - run: echo "This review may give or withdraw an approval."
`;

/**
 * The workflows for a project, by their path from the top of the repository. The first is the whole gate; the others
 * answer comments and reviews. Projects in one repository share the last, whose text is always the same.
 */
export function workflowFiles(options: WorkflowOptions = {}): Record<string, string> {
  const { install = "npm ci", shards = 1, action = `./${ACTION_FOLDER}`, node = "24", branch = "main" } = options;
  const workingDirectory = posix.normalize(`${options.workingDirectory || "."}/`.replaceAll("\\", "/")).slice(0, -1);
  if (/^(\.\.)?(\/|$)|\$\{\{/.test(workingDirectory))
    throw new RulegateError(
      `A workflow cannot work in "${options.workingDirectory}": name a folder of the repository.`,
    );
  const name = ["rulegate", ...(workingDirectory.match(/[\p{L}\p{N}_]+/gu) ?? [])].join("-");
  const installDirectory = (options.installDirectory ?? workingDirectory) || ".";
  const setup = { ...options, name, workingDirectory, install, installDirectory, node, branch, shards, action };
  return {
    [`.github/workflows/${name}.yml`]: gateWorkflow(setup),
    [`.github/workflows/${name}.commands.yml`]: commandsWorkflow(setup),
    ".github/workflows/rulegate.review.yml": REVIEW_WORKFLOW,
  };
}
