import { cpSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parse } from "yaml";
import { evaluate, filled } from "./expressions.js";
import { TOKEN } from "./github-api.js";
import { run, TempProject } from "./project.js";

/** A job's machine: its own temporary folder, global packages and PATH. */
export class Machine {
  readonly temp = new TempProject({ path: "" });
  /** What its steps printed. */
  log = "";

  get env() {
    const { temp } = this;
    const added = temp.read("path").split("\n").filter(Boolean).reverse();
    return {
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
      npm_config_fetch_retries: "0",
      PATH: [...added, temp.path("global/bin"), process.env.PATH].join(delimiter),
      ...{ CI: "true", RUNNER_TEMP: temp.root, GITHUB_PATH: temp.path("path"), npm_config_prefix: temp.path("global") },
    };
  }

  async run(script: string, cwd: string) {
    const { code, stdout, stderr } = await run("bash", ["-e", "-c", script], { cwd, env: this.env });
    this.log += stdout + stderr;
    return code === 0;
  }

  /** A Python without any package. It has only this machine's version to give. */
  setUpPython(version: string) {
    const script = `python3 -V | grep -F " ${version}." && python3 -m venv python && echo "$PWD/python/bin" >> "$GITHUB_PATH"`;
    return this.run(script, this.temp.root);
  }
}

/**
 * Runs a workflow's jobs and steps in order. Artifacts go into `artifacts`, unless their names are `refused`. Returns each
 * job's name, result, outputs and log.
 */
export async function runWorkflow(
  hub,
  file: string,
  event: string,
  payload: object,
  artifacts: TempProject,
  refused: string[] = [],
) {
  const { origin } = hub;
  const sha = origin.git("rev-parse", event === "pull_request" ? "refs/pull/1/merge" : "main");
  const repository = { default_branch: "main" };
  const github = { event: { repository, ...payload }, event_name: event, sha, repository: "studio/game", token: TOKEN };
  const needs = {};
  for (const [id, job] of Object.entries(parse(origin.git("show", `${sha}:.github/workflows/${file}`)).jobs)) {
    const machine = new Machine();
    const scope = { github, needs, steps: {}, runner: { temp: machine.temp.root } };
    const holds = (condition) => evaluate(condition.replace(/^\$\{\{|\}\}$/g, ""), scope);

    const succeeds = async (step) => {
      const inputs = Object.fromEntries(
        Object.entries(step.with ?? {}).map(([key, value]) => [key, filled(value, scope)]),
      );
      const [kind] = step.uses?.split("@") ?? [];
      // This is all that it would do for a project with no other package, and takes no time.
      if (step.run === "npm ci") return hub.workspace.install("rulegate");
      if (step.run) return machine.run(step.run, hub.workspace.path(step["working-directory"] ?? ""));
      if (kind === "actions/checkout") return checkOut(hub, sha, inputs);
      if (kind === "actions/setup-python") return machine.setUpPython(inputs["python-version"]);
      if (kind === "actions/setup-node" || kind === "astral-sh/setup-uv") return true;
      if (kind === "actions/upload-artifact") {
        if (!refused.includes(inputs.name)) cpSync(inputs.path, artifacts.path(inputs.name), { recursive: true });
        return !refused.includes(inputs.name);
      }
      if (kind === "actions/download-artifact") {
        const name = "rulegate-measurement";
        if (artifacts.has(name)) cpSync(artifacts.path(name), join(inputs.path, name), { recursive: true });
        return true;
      }
      const { main } = parse(hub.workspace.read(join(kind, "action.yml"))).runs;
      const { code, outputs, log } = await hub.run({
        inputs: { "html-report": "true", ...inputs },
        ...{ event, payload, env: { PATH: machine.env.PATH }, main: hub.workspace.path(join(kind, main)) },
      });
      machine.log += log;
      scope.steps[step.id] = { outputs };
      return code === 0;
    };

    let result = job.if === undefined || holds(job.if) ? "success" : "skipped";
    for (const step of result === "skipped" ? [] : job.steps) {
      if ((result === "failure" && !step.if?.includes("cancelled()")) || (step.if && !holds(step.if))) continue;
      if (!(await succeeds(step)) && !step["continue-on-error"]) result = "failure";
    }
    const outputs = Object.entries(job.outputs ?? {}).map(([key, value]) => [key, filled(value, scope)]);
    needs[id] = { name: filled(job.name ?? id, scope), result, outputs: Object.fromEntries(outputs), log: machine.log };
  }
  return needs;
}

function checkOut(hub, sha: string, { path, ref, submodules, "sparse-checkout": sparse }) {
  const { workspace } = hub;
  const fresh = hub.checkOut(ref ?? sha).workspace;
  if (submodules) fresh.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive");
  if (!path) return true;
  hub.workspace = workspace;
  cpSync(join(fresh.root, sparse, ".."), workspace.path(join(path, sparse, "..")), { recursive: true });
  return true;
}
