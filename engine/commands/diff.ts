import { existsSync, realpathSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { parseStore } from "../baseline/files.js";
import type { Store } from "../baseline/stored.js";
import type { Difference, Diffs } from "../compare/difference.js";
import type { LinePlan } from "../lines/stored-line.js";
import { changedLinesOf, changesSince, type FileChange } from "../project/changes.js";
import { baseFilesAt, git, resolveCommit, topOf } from "../project/git.js";
import { configIn } from "../project/locate.js";
import { type Selection, select } from "../project/selection.js";
import { sortedRecord } from "../util/data.js";
import { RulegateError } from "../util/errors.js";
import { readStore } from "./assess.js";
import { differenceOf, unfaithful, withNotes } from "./explain/difference.js";
import { forHunting, hunt, storedTrials } from "./explain/lines.js";
import { diffRecorded } from "./explain/recorded.js";
import { withVersionAt, withVersionIn } from "./explain/versions.js";
import { judgeFaults, shownBy } from "./faults.js";
import { measureScenarios, recall } from "./measure.js";
import type { Project } from "./project.js";
import { recordingsIn } from "./recorded.js";

export interface DiffOptions extends Selection {
  /** A git ref. Default: HEAD. */
  base?: string;
  /** A folder that holds the old version, with its own packages. */
  baseDir?: string;
  /** Files of recorded games, which are then all that is compared. */
  from?: string[];
  /** The budget of the hunt, for all scenarios together: one or the other. */
  steps?: number;
  seconds?: number;
}

export const HUNT_STEPS = 5000;
const MOST_HUNTED = 20;

const DEPENDENCY_FILES = /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

export function diff(project: Project, options: DiffOptions): Promise<Diffs> {
  if (options.baseDir !== undefined) {
    return withVersionIn(project, placeIn(project, resolve(options.baseDir)), (old) =>
      diffAll(old, project, options, new Map(), []),
    );
  }
  const commit = resolveCommit(project.root, options.base ?? "HEAD");
  const store = parseStore(baseFilesAt(project.root, commit));
  return withVersionAt(project, commit, async (old) => {
    const diffs = await diffAll(old, project, options, store, changesSince(project.root, commit));
    const unproven = Object.entries(diffs).find(
      ([name, found]) => "state" in found && !found.state && !store.get(name)?.baseline,
    );
    const bumped = unproven && changedDependencyFile(project.root, commit);
    if (unproven && bumped)
      throw unfaithful(unproven[0], `${bumped} has changed, and the base has no baseline to check its rules against`);
    return diffs;
  });
}

function changedDependencyFile(root: string, commit: string): string | undefined {
  // Unlike `git diff`, this never refreshes the index; so a file that was only touched shows no lines.
  const changes = git(topOf(root) as string, ["diff-index", "--numstat", "-z", commit]).split("\0");
  return changes
    .map((change) => change.replace(/^(?!0\t0\t)\S+\t\S+\t/, ""))
    .find((path) => DEPENDENCY_FILES.test(path) && !path.includes("\t"));
}

/** The folder may be the project's counterpart, or that of its whole repository. */
function placeIn({ root, runner }: Project, folder: string): { folder: string; top: string } {
  if (!existsSync(folder)) throw new RulegateError(`There is no folder ${folder}.`);
  const nested = join(folder, relative(topOf(root) ?? root, root));
  const found = existsSync(join(nested, basename(runner.configPath))) || configIn(nested) ? nested : folder;
  if (realpathSync(found) === root)
    throw new RulegateError(`${folder} holds this very project. --base-dir takes a folder with the old rules.`);
  const steps = relative(root, topOf(root) ?? root);
  return { folder: found, top: join(found, steps) };
}

async function diffAll(
  old: Project,
  now: Project,
  options: DiffOptions,
  base: Store,
  changes: FileChange[],
): Promise<Diffs> {
  const isSelected = select(options, now.names, old.names);
  const recordings = options.from && recordingsIn(now, options.from, now.names.filter(isSelected));
  const names = recordings ? [...recordings.keys()] : [...new Set([...now.names, ...old.names])].filter(isSelected);
  const store = readStore(now);
  const trialsOf = (name: string): LinePlan[] => storedTrials([base.get(name), store.get(name)]);
  const diffOne = async (name: string): Promise<Diffs[string]> => {
    if (!old.names.includes(name)) return { onlyIn: "new" };
    if (!now.names.includes(name)) return { onlyIn: "old" };
    recall(now.runner, name, store.get(name));
    const recorded = recordings?.get(name);
    if (recorded) return diffRecorded({ old, now, name }, recorded);
    const expected = base.get(name)?.baseline;
    return differenceOf({ old, now, name }, { expected, lines: trialsOf(name), movesLeft: () => Infinity });
  };
  const diffs = sortedRecord(await measureScenarios(names, diffOne));
  const compared = Object.entries(diffs).filter((entry): entry is [string, Difference] => "state" in entry[1]);
  const open = compared.filter(
    ([, { state, depth, isBranchCut, isOneOfMany }]) => !state && (depth !== null || isBranchCut || isOneOfMany),
  );
  const { seconds, steps = HUNT_STEPS } = options;
  const limit = seconds === undefined ? { steps: Math.ceil(steps / open.length) } : { seconds: seconds / open.length };
  const huntAll = async (watched: Project): Promise<void> => {
    const changed = await changedLinesOf(changes);
    for (const [name, difference] of open) {
      // Stored lines say where changed code lies, which is worth a replay only if there is some.
      const stored = Object.keys(changed).length > 0 ? trialsOf(name) : [];
      const { lines, steps: huntedSteps } = await hunt({ old, now: watched, name }, { limit, changed, stored });
      const hunted = { ...difference, huntedSteps };
      diffs[name] =
        lines.length > 0
          ? await withNotes({ old, now, name }, hunted, { trials: lines.slice(0, MOST_HUNTED), moves: Infinity })
          : hunted;
    }
  };
  if (open.length > 0) await forHunting(now, limit, huntAll);
  for (const [name] of compared) {
    const { violations, warnings } = await judgeFaults(now, name, (further) => shownBy(old, name, further));
    Object.assign(diffs[name], violations.length > 0 && { violations }, warnings.length > 0 && { warnings });
  }
  return diffs;
}
