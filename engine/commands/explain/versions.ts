import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import type { Warning } from "../../compare/warning.js";
import { withCheckout } from "../../project/checkout.js";
import { topOf } from "../../project/git.js";
import { configIn } from "../../project/locate.js";
import { allOf } from "../../runner/parent/lines.js";
import { ifRefused, messageOf, RulegateError } from "../../util/errors.js";
import { type Project, withProject } from "../project.js";

export const USE_BASE_DIR =
  "Check the base out in another folder, install its own dependencies there, and pass --base-dir.";

/** Lends the project's counterpart in another folder. Two versions of the rules never share a process. */
export function withVersionIn<Result>(
  { runner, root }: Project,
  { folder, top }: { folder: string; top: string },
  use: (old: Project) => Promise<Result>,
): Promise<Result> {
  const sameName = join(folder, basename(runner.configPath));
  const config = existsSync(sameName) ? sameName : configIn(folder);
  if (!config)
    throw new RulegateError(`The base has no ${basename(runner.configPath)}, so there are no old rules to run.`);
  const copy = { top: realpathSync(top), workTree: realpathSync(topOf(root) ?? root) };
  return withProject({ ...runner.options, onPrinted: undefined, cwd: folder, config, copy }, use);
}

export async function withVersionAt<Result>(
  project: Project,
  commit: string,
  use: (old: Project) => Promise<Result>,
): Promise<Result> {
  if (project.versionAt) return use(await project.versionAt(commit));
  return withCheckout(project.root, commit, async (place) => {
    let isLoaded = false;
    // A missing config is thrown at once, and has nothing to do with packages.
    const running = withVersionIn(project, place, (old) => {
      isLoaded = true;
      return use(old);
    });
    try {
      return await running;
    } catch (error) {
      if (isLoaded) throw error;
      throw new RulegateError(
        `The rules of ${commit.slice(0, 7)} could not be run with today's node_modules. ${messageOf(error)}\n${USE_BASE_DIR}`,
      );
    }
  });
}

export type OldWork = [oldName: string, work: (old: Project, oldName: string) => Promise<void>];

/** Does work on some scenarios with the rules of a commit, under their old names. Where that fails, it warns after `lead`. */
export async function askOldRules(
  project: Project,
  commit: string,
  works: OldWork[],
  lead: string,
): Promise<Warning[]> {
  const doAll = async (old: Project): Promise<Warning[]> => {
    await allOf(works.flatMap(([oldName, work]) => (old.names.includes(oldName) ? work(old, oldName) : [])));
    return [];
  };
  if (works.length === 0) return [];
  return withVersionAt(project, commit, doAll).catch(ifRefused(({ message }) => [{ message: `${lead} ${message}` }]));
}
