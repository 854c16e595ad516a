import { cpSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { TOKEN } from "./github-api.js";
import { TempProject } from "./project.js";

/** Enough of GitHub's expressions for the workflows that `init` writes. */
function evaluate(text: string, scope: object) {
  const code = text.replace(/'[^']*'|\.([a-z][\w-]*)/g, (whole, key) => (key ? `?.["${key}"]` : whole));
  const functions = {
    always: () => true,
    cancelled: () => false,
    contains: (within, part) => (within ?? "").includes(part),
  };
  const names = { ...functions, ...scope };
  return new Function(...Object.keys(names), `return ${code}`)(...Object.values(names));
}

/** Runs a workflow's jobs and steps in order. Artifacts go into `artifacts`. Returns each job's result and outputs. */
export async function runWorkflow(hub, file: string, event: string, payload: object, artifacts: TempProject) {
  const { origin } = hub;
  const sha = origin.git("rev-parse", event === "pull_request" ? "refs/pull/1/merge" : "main");
  const github = { event: payload, sha, repository: "studio/game", token: TOKEN };
  const needs = {};
  for (const [name, job] of Object.entries(parse(origin.git("show", `${sha}:.github/workflows/${file}`)).jobs)) {
    const scope = { github, needs, steps: {}, runner: { temp: new TempProject().root } };
    const filled = (value) => String(value).replace(/\$\{\{(.*?)\}\}/g, (_, text) => evaluate(text, scope) ?? "");
    const holds = (condition) => evaluate(condition.replace(/^\$\{\{|\}\}$/g, ""), scope);
    let result = job.if === undefined || holds(job.if) ? "success" : "skipped";
    for (const step of result === "skipped" ? [] : job.steps) {
      if ((result === "failure" && !step.if?.includes("cancelled()")) || (step.if && !holds(step.if))) continue;
      const inputs = Object.fromEntries(Object.entries(step.with ?? {}).map(([key, value]) => [key, filled(value)]));
      const [kind] = (step.uses ?? step.run).split("@");
      if (kind === "actions/checkout" && inputs.path) {
        const { workspace } = hub;
        const { root } = hub.checkOut(inputs.ref).workspace;
        hub.workspace = workspace;
        cpSync(
          join(root, inputs["sparse-checkout"], ".."),
          workspace.path(join(inputs.path, inputs["sparse-checkout"], "..")),
          { recursive: true },
        );
      } else if (kind === "actions/checkout") hub.checkOut(sha);
      else if (kind === "npm ci") hub.workspace.install("rulegate");
      else if (kind === "exit 1") result = "failure";
      else if (kind === "actions/upload-artifact")
        cpSync(inputs.path, artifacts.path(inputs.name), { recursive: true });
      else if (kind === "actions/download-artifact")
        cpSync(artifacts.path("rulegate-measurement"), join(inputs.path, "rulegate-measurement"), { recursive: true });
      else if (kind.startsWith("./")) {
        const { main } = parse(hub.workspace.read(join(kind, "action.yml"))).runs;
        const { code, outputs } = await hub.run({
          inputs: { "html-report": "true", ...inputs },
          event,
          payload,
          main: hub.workspace.path(join(kind, main)),
        });
        scope.steps[step.id] = { outputs };
        if (code !== 0) result = "failure";
      } else if (kind !== "actions/setup-node") throw new Error(`No stand-in for the step ${kind}.`);
    }
    const outputs = Object.entries(job.outputs ?? {}).map(([key, value]) => [key, filled(value)]);
    needs[name] = { result, outputs: Object.fromEntries(outputs) };
  }
  return needs;
}
