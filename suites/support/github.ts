import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { StandIn, TOKEN } from "./github-api.js";
import { baselineFilesOf, configOf, resultOf, type Specs } from "./github-game.js";
import { REPOSITORY, run, TempProject } from "./project.js";

export const BUNDLER = join(REPOSITORY, "scripts/bundle-action.mjs");
const manifest = parse(readFileSync(join(REPOSITORY, "action.yml"), "utf8"));

let bundle: string | undefined;

/** Today's source, built far from any node_modules. */
export function bundleFolder() {
  if (!bundle) {
    bundle = new TempProject().path("action");
    execFileSync(process.execPath, [BUNDLER, "--out", bundle]);
  }
  return bundle;
}

/** The workflow commands in a log, found as the runner finds them. */
function commandsIn(log: string) {
  return log.split(/\r\n?|\n/).flatMap((line) => {
    const [, name, properties = "", message] =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[(.*?)\]/.exec(line) ?? [];
    const entries = properties.split(",").map((pair) => pair.split("=").map(decodeURIComponent));
    return name ? [{ name, ...Object.fromEntries(entries), message: decodeURIComponent(message ?? "") }] : [];
  });
}

interface Step {
  inputs?: Record<string, string>;
  event?: string;
  payload?: object;
  env?: object;
  /** The Action's own file. Default: today's source, bundled. */
  main?: string;
}

/** A repository on a stand-in GitHub, with one pull request from "change" into "main", and a runner's workspace. */
export class Hub {
  readonly origin = new TempProject();
  workspace: TempProject;
  /** The scenarios that each project's rules give on the pull request's branch. */
  private specs: Record<string, Specs> = {};

  private constructor(readonly api: StandIn) {
    api.gitFolder = this.origin.root;
  }

  /** Records the scenarios on main, in each of the folders. */
  static async start(specs: Specs = { race: {} }, folders = ["."]) {
    const hub = new Hub(await StandIn.start());
    for (const folder of folders) hub.record(specs, folder);
    hub.api.pull.base.sha = hub.origin.commit("Start");
    hub.origin.git("switch", "--create", "change");
    return hub;
  }

  /** Changes the rules alone. */
  edit(specs: Specs, folder = ".") {
    this.specs[folder] = specs;
    this.origin.write({ [posix.join(folder, "rulegate.config.js")]: configOf(specs) });
    return this;
  }

  /** Changes the rules and their baselines. */
  record(specs: Specs, folder = ".") {
    if (this.origin.has(`${folder}/baselines`)) this.origin.remove(`${folder}/baselines`);
    for (const [path, text] of Object.entries(baselineFilesOf(specs)))
      this.origin.write({ [`${folder}/${path}`]: text });
    return this.edit(specs, folder);
  }

  /** Commits to main. The pull request's payload keeps the old base, as GitHub's can. */
  advanceMain(files: Record<string, string>) {
    this.origin.git("switch", "main");
    this.origin.write(files).commit("Move on");
    this.origin.git("switch", "change");
    return this;
  }

  /** Commits the branch, makes the merge commit, and checks a ref out as actions/checkout does. */
  push(ref = "refs/pull/1/merge") {
    const { origin } = this;
    this.api.pull.head.sha = origin.commit();
    origin.git("switch", "--detach", "main");
    origin.git("merge", "--no-ff", "--message=Merge", "change");
    origin.git("update-ref", "refs/pull/1/merge", "HEAD");
    origin.git("switch", "change");
    return this.checkOut(ref);
  }

  checkOut(ref: string, ...settings: string[]) {
    const workspace = new TempProject();
    workspace.git("init");
    workspace.git("remote", "add", "origin", pathToFileURL(this.origin.root).href);
    workspace.git("fetch", "--depth=1", "origin", ref);
    workspace.git(...settings, "checkout", "--force", "--detach", "FETCH_HEAD");
    this.workspace = workspace;
    return this;
  }

  /** What a measuring job would upload for the workspace. */
  measurement(folder = ".") {
    const result = resultOf(this.workspace.path(folder), this.specs[folder]);
    const commit = this.workspace.git("rev-parse", "HEAD");
    return { folder, commit, pull: 1, head: this.api.pull.head.sha, shard: "1/1", result };
  }

  /** A folder as actions/download-artifact leaves it. */
  download(measurements: object[]) {
    const files = measurements.map((one, at) => [`artifact-${at}/measurement-1-of-1.json`, JSON.stringify(one)]);
    return new TempProject(Object.fromEntries(files)).root;
  }

  /** Runs the judging job, which needs no installed rulegate. */
  judge(step: Step = {}, measurements = [this.measurement(step.inputs?.["working-directory"])]) {
    return this.run({ ...step, inputs: { mode: "judge", measurements: this.download(measurements), ...step.inputs } });
  }

  /** Runs the bundle as the runner would, with action.yml's defaults. */
  async run({
    inputs = {},
    event = "pull_request",
    payload = { pull_request: this.api.pull },
    env = {},
    main,
  }: Step = {}) {
    const runner = new TempProject({ "event.json": JSON.stringify(payload), output: "", summary: "" });
    mkdirSync(runner.path("temp"));
    const given = { "github-token": TOKEN, "html-report": "false", ...inputs };
    for (const name of Object.keys(given))
      if (!manifest.inputs[name]) throw new Error(`action.yml has no input ${name}`);
    const variables = Object.entries(manifest.inputs).map(([name, input]) => [
      `INPUT_${name.toUpperCase()}`,
      given[name] ?? input.default ?? "",
    ]);
    const { code, stdout, stderr } = await run(
      process.execPath,
      [main ?? join(bundleFolder(), posix.basename(manifest.runs.main))],
      {
        cwd: this.workspace.root,
        env: {
          ...Object.fromEntries(variables),
          CI: "true",
          NO_PROXY: "127.0.0.1",
          no_proxy: "127.0.0.1",
          RUNNER_TEMP: runner.path("temp"),
          GITHUB_API_URL: this.api.url,
          GITHUB_SERVER_URL: this.api.url,
          GITHUB_REPOSITORY: "studio/game",
          GITHUB_RUN_ID: "7",
          GITHUB_SHA: this.workspace.git("rev-parse", "HEAD"),
          GITHUB_WORKSPACE: this.workspace.root,
          GITHUB_EVENT_NAME: event,
          GITHUB_EVENT_PATH: runner.path("event.json"),
          GITHUB_OUTPUT: runner.path("output"),
          GITHUB_STEP_SUMMARY: runner.path("summary"),
          ...env,
        },
      },
    );
    const written = [...runner.read("output").matchAll(/^(\S+)<<(\S+)\n(.*?)\n\2$/gms)];
    for (const [, name] of written) if (!manifest.outputs[name]) throw new Error(`action.yml has no output ${name}`);
    const commands = commandsIn(stdout + stderr);
    return {
      code,
      log: stdout + stderr,
      summary: runner.read("summary"),
      outputs: Object.fromEntries(written.map(([, name, , value]) => [name, value])),
      commands,
      /** The last error that was annotated. */
      error: commands.findLast(({ name }) => name === "error")?.message,
    };
  }
}
