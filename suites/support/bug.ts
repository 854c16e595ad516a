import { ONE_JOB, TempProject } from "./project.js";

export const CONFIG = "rulegate.config.js";

/** A project whose config has a constant `BUG`. It is recorded, set up and committed without the bug, and then has it. */
export async function withBug(config: string, ...setup: string[][]) {
  const project = new TempProject({ [CONFIG]: `const BUG = false;\n${config}` }).install("fast-check");
  for (const args of [["update"], ...setup]) {
    const { code, stdout, stderr } = await project.rulegate(...args, ...(args[0] === "fuzz" ? ONE_JOB : []));
    if (code !== 0) throw new Error(stdout + stderr);
  }
  project.commit();
  return project.edit(CONFIG, "BUG = false", "BUG = true");
}

/** Runs a command, and gives its exit code with the findings of one kind. */
export async function found(project: TempProject, verdict: string, ...args: string[]) {
  const { code, json } = await project.rulegate(...args, "--json");
  const findings = Object.values(json().scenarios).flatMap(
    (one) => one.findings ?? one.violations?.map((violation) => ({ ...violation, verdict: "violation" })) ?? [],
  );
  return { code, findings: findings.filter((finding) => finding.verdict === verdict), warnings: json().warnings };
}
