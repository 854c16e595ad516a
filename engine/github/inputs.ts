import { isAbsolute, posix, relative } from "node:path";
import { getInput } from "@actions/core";
import { parseShard } from "../project/selection.js";
import { RulegateError, suggest } from "../util/errors.js";

const MODES = ["all", "measure", "judge", "respond", "commit"] as const;
export type Mode = (typeof MODES)[number];

/** action.yml describes each. */
export interface Inputs {
  mode: Mode;
  token: string;
  workspace: string;
  /** The config's folder, which holds the baselines: from the workspace, with `/`, and "." for the workspace itself. */
  folder: string;
  /** The config's name within that folder, if one was given. */
  config?: string;
  base?: string;
  comment: boolean;
  allowsSelfApproval: boolean;
  htmlReport: boolean;
  shard?: string;
  measurements?: string;
  reportUrl?: string;
  workflow: string;
}

const optional = (name: string): string | undefined => getInput(name) || undefined;

function choice<Choice extends string>(name: string, choices: readonly Choice[], fallback: Choice): Choice {
  const text = optional(name) ?? fallback;
  const chosen = choices.find((other) => other === text.toLowerCase());
  if (!chosen) throw new RulegateError(`The input "${name}" cannot be "${text}". ${suggest(text, choices)}`);
  return chosen;
}

function flag(name: string, fallback: boolean): boolean {
  return choice(name, ["true", "false"], String(fallback)) === "true";
}

/** The inputs alone say where the baselines are, so a pull request cannot move them out of the base's sight. */
function locate(workspace: string): Pick<Inputs, "folder" | "config"> {
  const from = (start: string, path: string): string =>
    posix.join(
      isAbsolute(path) ? "." : start,
      (isAbsolute(path) ? relative(workspace, path) : path).replaceAll("\\", "/"),
      ".",
    );
  const workingDirectory = from(".", optional("working-directory") ?? ".");
  const config = optional("config");
  if (config === undefined) return { folder: workingDirectory };
  const path = from(workingDirectory, config);
  return { folder: posix.dirname(path), config: posix.basename(path) };
}

export function readInputs(): Inputs {
  const workspace = process.env.GITHUB_WORKSPACE || process.cwd();
  const inputs: Inputs = {
    mode: choice("mode", MODES, "all"),
    token: getInput("github-token"),
    workspace,
    ...locate(workspace),
    base: optional("base"),
    comment: flag("comment", true),
    allowsSelfApproval: flag("allow-self-approval", false),
    htmlReport: flag("html-report", true),
    shard: optional("shard"),
    measurements: optional("measurements"),
    reportUrl: optional("report-url"),
    workflow: optional("workflow") ?? "rulegate.yml",
  };
  const { mode, shard, measurements, reportUrl } = inputs;
  if (shard !== undefined) parseShard(shard);
  if (shard !== undefined && mode !== "measure")
    throw new RulegateError(
      'One shard cannot pass the gate. Use "shard" with "mode: measure", then "mode: judge" once.',
    );
  if ((measurements !== undefined) !== (mode === "judge" || mode === "commit"))
    throw new RulegateError('The modes "judge" and "commit" need the input "measurements", and no other takes it.');
  if (
    reportUrl !== undefined &&
    !(/^https?:\/\//.test(reportUrl) && URL.canParse(reportUrl) && reportUrl.length < 2000)
  )
    throw new RulegateError('The input "report-url" is not a web address.');
  return inputs;
}
